#include "remap/support/output.h"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "gtest/gtest.h"
#include "llvm/Support/raw_ostream.h"

namespace cxxremap {
namespace {

void WriteHalfAndRaise(const std::string& path, int signal) {
  std::signal(signal, SIG_DFL);  // A job in the background starts with some ignored.
  StreamOutput(path, [&](llvm::raw_ostream& out) {
    out << "half";
    out.flush();
    std::raise(signal);
  }).IgnoreError();
}

TEST(OutputDeathTest, AnInterruptLeavesTheOldFileAndNoOther) {
  const std::filesystem::path folder = testing::TempDir() + "/interrupted";
  std::filesystem::create_directory(folder);
  const std::string path = folder / "result";
  std::ofstream(path) << "before";

  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT(WriteHalfAndRaise(path, signal), testing::KilledBySignal(signal), "");
    std::string content;
    std::ifstream(path) >> content;
    EXPECT_EQ(content, "before");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  }
}

TEST(OutputDeathTest, AnIgnoredSignalStaysIgnored) {
  const std::string path = testing::TempDir() + "/ignored";
  const auto write_despite = [&](int signal) {
    std::signal(signal, SIG_IGN);
    const absl::Status status = StreamOutput(path, [&](llvm::raw_ostream& out) {
      std::raise(signal);
      out << signal;
    });
    std::_Exit(status.ok() ? 0 : 1);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR2}) {
    EXPECT_EXIT(write_despite(signal), testing::ExitedWithCode(0), "");
    int content = 0;
    std::ifstream(path) >> content;
    EXPECT_EQ(content, signal);
  }
}

}  // namespace
}  // namespace cxxremap
