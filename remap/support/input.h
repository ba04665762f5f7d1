#ifndef REMAP_SUPPORT_INPUT_H_
#define REMAP_SUPPORT_INPUT_H_

// Reads input files.

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace cxxremap {

// The bytes of a file. Copies share them, and views of them are valid while any copy lives.
class Input {
 public:
  // Maps the file into memory. "-" is standard input.
  static absl::StatusOr<Input> Read(const std::string& path);

  // The same, but a folder is no error. It has no bytes.
  static absl::StatusOr<Input> ReadFileOrFolder(const std::string& path);

  // Copies the bytes.
  static Input FromBytes(std::string_view bytes, std::string_view name);

  // The same file as text: UTF-8 with no byte-order mark, and "\n" at the end of each line that had
  // any line end. Shares the bytes if they are like that already.
  absl::StatusOr<Input> AsText() const;

  // A NUL follows the last byte, as LLVM's text readers need.
  std::string_view bytes() const { return bytes_; }

  // What messages call the file.
  const std::string& name() const { return name_; }

  bool is_folder() const { return owner_ == nullptr; }

 private:
  Input(std::shared_ptr<const void> owner, std::string_view bytes, std::string_view name)
      : owner_(std::move(owner)), bytes_(bytes), name_(name) {}

  std::shared_ptr<const void> owner_;
  std::string_view bytes_;
  std::string name_;
};

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_INPUT_H_
