// Convert() works on several inputs at once. This lets the thread sanitizer watch it do so.

#include "cxxremap/convert.h"

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace cxxremap {
namespace {

std::string WriteFile(const std::string& name, const std::string& text) {
  std::string path = testing::TempDir() + "/" + name;
  std::ofstream(path) << text;
  return path;
}

// Inputs 0 and 1 are of one build, and so on in pairs. That makes more builds than stay in memory.
TEST(Convert, AddsUpTheProfilesOfManyBuilds) {
  constexpr int kInputs = 16;
  std::vector<std::string> profiles;
  std::string new_names = "_ZN5forge4stepEv\n";  // forge::step()
  for (int i = 0; i < kInputs; ++i) {
    const std::string own = absl::StrCat("only_in_build_", i / 2);
    // Each record is a name, a hash, the number of counters and the counters. This is mill::step().
    profiles.push_back(WriteFile(absl::StrCat(i, ".proftext"),
                                 ":ir\n_ZN4mill4stepEv\n7\n1\n100\n\n" + own + "\n9\n1\n3\n"));
    if (i % 2 == 0) new_names += own + "\n";
  }
  ConvertOptions options;
  options.rules = *Rules::Parse("rename mill forge\n", "rules");
  options.to = {WriteFile("new.txt", new_names)};
  const std::string output = testing::TempDir() + "/sum.proftext";

  const absl::StatusOr<Conversion> conversion = Convert(profiles, output, options);
  ASSERT_EQ(conversion.status(), absl::OkStatus());
  EXPECT_EQ(conversion->fit_percent, 100);
  std::ifstream file(output);
  std::string values;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && line[0] != '#') values += line + " ";
  }
  EXPECT_NE(values.find("_ZN5forge4stepEv 7 1 1600 "), std::string::npos) << values;
  for (int build = 0; build < kInputs / 2; ++build) {
    EXPECT_NE(values.find(absl::StrCat("only_in_build_", build, " 9 1 6 ")), std::string::npos);
  }
}

}  // namespace
}  // namespace cxxremap
