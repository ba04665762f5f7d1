#include "remap/cli/console.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

namespace cxxremap {
namespace {

using Clock = std::chrono::steady_clock;

// Owns standard error, so that a message never lands in the middle of the progress line.
class Console {
 public:
  static Console& Get() {
    static Console console;
    return console;
  }

  ~Console() {
    SetStep("");
    {
      const std::lock_guard lock(mutex_);
      finished_ = true;
    }
    wake_.notify_one();
    if (ticker_.joinable()) ticker_.join();
  }

  void Write(std::string_view text) {
    const std::lock_guard lock(mutex_);
    Erase();
    std::fwrite(text.data(), 1, text.size(), stderr);
  }

  void SetStep(std::string step) {
    const std::lock_guard lock(mutex_);
    step_ = std::move(step);
    if (step_.empty()) Erase();
  }

 private:
  Console() {
    if (isatty(STDERR_FILENO) != 0) ticker_ = std::thread([this] { Tick(); });
  }

  void Tick() {
    using std::chrono_literals::operator""ms;
    const Clock::time_point start = Clock::now();
    std::unique_lock lock(mutex_);
    for (auto pause = 1000ms; !wake_.wait_for(lock, pause, [&] { return finished_; });
         pause = 100ms) {
      if (step_.empty()) continue;
      const std::chrono::duration<double> elapsed = Clock::now() - start;
      // A line that wrapped could not be erased, hence the limit.
      std::fprintf(stderr, "\r[%.1f s] %.66s\x1b[K", elapsed.count(), step_.c_str());
      drawn_ = true;
    }
  }

  void Erase() {
    if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::string step_;
  bool drawn_ = false;
  bool finished_ = false;
  std::thread ticker_;
};

}  // namespace

void Say(std::string_view text) { Console::Get().Write(text); }

void Warn(std::string_view message) { Say(std::string("warning: ").append(message).append("\n")); }

void WarnEach(const std::vector<std::string>& messages) {
  for (const std::string& message : messages) Warn(message);
}

void ShowProgress(std::string step) { Console::Get().SetStep(std::move(step)); }

void HideProgress() { Console::Get().SetStep(""); }

}  // namespace cxxremap
