#ifndef REMAP_SUPPORT_SIGNALS_H_
#define REMAP_SUPPORT_SIGNALS_H_

// Cleans up, or reports the cause, when a signal ends the process.

#include <string>
#include <string_view>

namespace cxxremap {

// Has the file removed if a signal ends the process. A signal that is ignored, as under nohup,
// stays ignored.
void RemoveOnSignal(const std::string& path);

// LLVM's readers of bitcode and debug info trust their input, and crash on some damage. An object
// of this class marks the time in which one of them has a file.
class ReadingWithLlvm {
 public:
  // From now on, such a crash prints "error: FILE: cause" and exits with this status. For main()
  // alone, as a library must leave its host's signals alone.
  static void ExitOnCrash(int status);

  explicit ReadingWithLlvm(std::string_view file);
  ReadingWithLlvm(const ReadingWithLlvm&) = delete;
  ReadingWithLlvm& operator=(const ReadingWithLlvm&) = delete;
  ~ReadingWithLlvm();

 private:
  const std::string message_;  // Made ahead, since a signal handler cannot allocate.
  const std::string* const outer_message_;
};

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_SIGNALS_H_
