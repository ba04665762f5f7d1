#include "remap/support/input.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

// Files that were joined, or saved twice, have a mark on a later line or two on the first.
std::string WithPlainLines(llvm::StringRef text) {
  const std::string ended =
      absl::StrReplaceAll({text.data(), text.size()}, {{"\r\n", "\n"}, {"\r", "\n"}});
  std::string plain;
  plain.reserve(ended.size());
  for (llvm::StringRef rest = ended; !rest.empty();) {
    if (rest.consume_front(kByteOrderMark)) continue;
    const llvm::StringRef line = rest.take_front(std::min(rest.find('\n'), rest.size()) + 1);
    plain += line;
    rest = rest.drop_front(line.size());
  }
  return plain;
}

}  // namespace

absl::StatusOr<Input> Input::Read(const std::string& path) {
  const std::string name = path == "-" ? "<stdin>" : path;
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) return FileError(name, buffer.getError().message());
  const std::string_view bytes = (*buffer)->getBuffer();
  return Input(std::shared_ptr(std::move(*buffer)), bytes, name);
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
  if (const size_t nul = text.find('\0'); nul != llvm::StringRef::npos) {
    return LineError(name_, text.take_front(nul).count('\n') + 1,
                     "a NUL byte, so this is not UTF-8 text");
  }
  text.consume_front(kByteOrderMark);
  const bool clean = !text.contains('\r') && !text.contains(kByteOrderMark.front());
  return clean ? Input(owner_, text, name_) : FromBytes(WithPlainLines(text), name_);
}

}  // namespace cxxremap
