#include "remap/support/signals.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

namespace cxxremap {
namespace {

thread_local const std::string* crash_message = nullptr;
int crash_status = 0;

void OnCrash(int signal) {
  if (crash_message == nullptr) {
    std::raise(signal);  // A fault of our own, which takes its usual course.
    return;
  }
  [[maybe_unused]] const auto written =
      write(STDERR_FILENO, crash_message->data(), crash_message->size());
  std::_Exit(crash_status);
}

// Left to itself, LLVM exits with status 1 on some of these.
void OnFatalError(void* /*data*/, const char* reason, bool /*is_a_bug*/) {
  if (crash_message == nullptr) std::fprintf(stderr, "LLVM ERROR: %s\n", reason);
  std::abort();
}

}  // namespace

// LLVM installs its handlers over whatever was there.
void RemoveOnSignal(const std::string& path) {
  sigset_t all;
  sigset_t blocked_before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &blocked_before);
  std::vector<int> ignored;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) ignored.push_back(signal);
  }
  llvm::sys::RemoveFileOnSignal(path);
  for (const int signal : ignored) std::signal(signal, SIG_IGN);
  pthread_sigmask(SIG_SETMASK, &blocked_before, nullptr);
}

void ReadingWithLlvm::ExitOnCrash(int status) {
  crash_status = status;
  static std::array<char, size_t{1} << 17> spare_stack;  // For a crash by endless recursion.
  stack_t stack = {};
  stack.ss_sp = spare_stack.data();
  stack.ss_size = spare_stack.size();
  sigaltstack(&stack, nullptr);

  struct sigaction action = {};
  action.sa_handler = OnCrash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
  llvm::install_fatal_error_handler(OnFatalError);
  llvm::install_bad_alloc_error_handler(OnFatalError);
}

ReadingWithLlvm::ReadingWithLlvm(std::string_view file)
    : message_(
          "error: " + std::string(file) +
          ": LLVM's reader broke down on it; it is damaged, or needs more memory than there is\n"),
      outer_message_(std::exchange(crash_message, &message_)) {}

ReadingWithLlvm::~ReadingWithLlvm() { crash_message = outer_message_; }

}  // namespace cxxremap
