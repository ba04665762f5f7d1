#include "remap/formats/sample/gcc_format.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr uint32_t kVersion407 = 0x3430372a;  // "407*", the only one that LLVM reads.
constexpr uint32_t kNamesTag = 0xaa000000;
constexpr uint32_t kFunctionsTag = 0xac000000;
constexpr uint32_t kModulesTag = 0xae000000;

class GccReader {
 public:
  explicit GccReader(const Input& input) : input_(input), in_(input.bytes()) {}

  absl::StatusOr<Samples> Read() && {
    Word();  // The magic.
    const uint32_t version = Word();
    Word();
    if (in_.ok() && version != kVersion407 && version != 1 && version != 2) {
      return FileError(input_.name(),
                       "not a GCC AutoFDO profile of version 1, 2 or 0x3430372a; if it is the "
                       ".gcda file of an instrumented build, it holds no names");
    }
    for (uint32_t n = StartSection(kNamesTag); n > 0 && in_.ok(); --n) {
      // Version 2 counts a string's bytes, the others its words.
      const std::string_view padded = in_.Take(uint64_t{Word()} * (version == 2 ? 1 : 4));
      names_.push_back({padded.substr(0, padded.find('\0'))});
    }
    for (uint32_t n = StartSection(kFunctionsTag); n > 0 && in_.ok(); --n) ReadFunction();
    // What follows names no function, and is for GCC alone.
    if (!in_.AtEnd()) StartSection(kModulesTag);
    if (!in_.ok()) return FileError(input_.name(), "the AutoFDO profile is cut short or damaged");
    samples_.encoding = Samples::Encoding::kGcc;
    samples_.storage.push_back(input_);
    return std::move(samples_);
  }

 private:
  uint32_t Word() { return in_.Read<uint32_t>(); }
  uint64_t Counter() { return in_.Read<uint64_t>(); }

  // Returns how many items the section has.
  uint32_t StartSection(uint32_t tag) {
    if (Word() != tag) in_.Fail();
    Word();  // Its length, which writers get wrong.
    return Word();
  }

  SampleName Name(uint64_t index) {
    if (index >= names_.size()) in_.Fail();
    return in_.ok() ? names_[index] : SampleName();
  }

  Location Place() {
    const uint32_t word = Word();
    return {word >> 16, word & 0xffff};
  }

  void ReadFunction() {
    const uint64_t head = Counter();
    FunctionSamples& function = samples_.functions[{{Name(Word()), {}}}];
    AddSaturating(function.head, head);
    // A function comes once for each of its aliases, with the same body.
    FunctionSamples repeat;
    ReadBody(function.total == 0 ? function : repeat, 0);
  }

  // Returns the samples read, since the file has no totals.
  uint64_t ReadBody(FunctionSamples& function, size_t depth) {
    if (depth > kMaxInlineDepth) in_.Fail();
    uint64_t total = 0;
    uint32_t lines = Word();
    uint32_t callees = Word();
    for (; lines > 0 && in_.ok(); --lines) {
      LineSamples& line = function.lines[Place()];
      uint32_t targets = Word();
      const uint64_t count = Counter();
      AddSaturating(line.count, count);
      AddSaturating(total, count);
      for (; targets > 0 && in_.ok(); --targets) {
        Word();  // The type of histogram, whose number differs between versions of GCC.
        uint64_t& calls = line.targets[Name(Counter())];
        AddSaturating(calls, Counter());
      }
    }
    for (; callees > 0 && in_.ok(); --callees) {
      AddSaturating(total, ReadBody(function.inlined[{Place(), Name(Word())}], depth + 1));
    }
    AddSaturating(function.total, total);
    return total;
  }

  const Input& input_;
  Cursor in_;
  Samples samples_;
  std::vector<SampleName> names_;
};

}  // namespace

bool IsGccSamples(std::string_view bytes) {
  // The NUL, of the version or of the word after it, tells the file from a list of names.
  return bytes.substr(0, 4) == "adcg" && bytes.substr(0, 12).find('\0') != std::string_view::npos;
}

absl::StatusOr<Samples> ReadGccSamples(const Input& input) { return GccReader(input).Read(); }

}  // namespace cxxremap
