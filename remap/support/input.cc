#include "remap/support/input.h"

#include <cstring>

#include "absl/strings/str_replace.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

absl::StatusOr<Input> Input::Read(const std::string& path) {
  const std::string name = path == "-" ? "<stdin>" : path;
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) return FileError(name, buffer.getError().message());
  const std::string_view bytes = (*buffer)->getBuffer();
  return Input(std::shared_ptr(std::move(*buffer)), bytes, name);
}

absl::StatusOr<Input> Input::ReadFileOrFolder(const std::string& path) {
  if (path != "-" && llvm::sys::fs::is_directory(path)) return Input(nullptr, "", path);
  return Read(path);
}

Input Input::FromBytes(std::string_view bytes, std::string_view name) {
  const std::shared_ptr copy = llvm::MemoryBuffer::getMemBufferCopy(bytes);
  return {copy, copy->getBuffer(), name};
}

absl::StatusOr<Input> Input::AsText() const {
  llvm::StringRef text = bytes_;
  if (const llvm::ArrayRef raw(text.data(), text.size()); llvm::hasUTF16ByteOrderMark(raw)) {
    std::string utf8;
    if (raw.size() % 2 != 0 || !llvm::convertUTF16ToUTF8String(raw, utf8)) {
      return FileError(name_, "not valid UTF-16; save it as UTF-8");
    }
    return FromBytes(utf8, name_).AsText();
  }
  text.consume_front(kByteOrderMark);
  // One quick pass finds that most files have nothing of what follows.
  if (std::strcspn(text.data(), "\r\xEF") == text.size()) {
    return Input(owner_, text, name_);
  }
  const auto error_at = [&](size_t offset, std::string_view cause) {
    return LineError(name_, text.take_front(offset).count('\n') + 1, cause);
  };
  if (const size_t nul = text.find('\0'); nul != llvm::StringRef::npos) {
    return error_at(nul, "a NUL byte, so this is not UTF-8 text");
  }
  if (const size_t mark = std::string_view(text).find(kByteOrderMark);
      mark != llvm::StringRef::npos) {
    return error_at(mark, "a byte-order mark in mid-file, as joining files leaves; remove it");
  }
  if (!text.contains('\r')) return Input(owner_, text, name_);
  return FromBytes(absl::StrReplaceAll({text.data(), text.size()}, {{"\r\n", "\n"}, {"\r", "\n"}}),
                   name_);
}

}  // namespace cxxremap
