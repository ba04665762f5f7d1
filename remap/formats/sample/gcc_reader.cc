#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "remap/formats/sample/gcc_format.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

// Each name gets a copy of its file, so this keeps memory linear.
constexpr size_t kLongestPath = 4096;

class GccReader {
 public:
  explicit GccReader(const Input& input) : input_(input), in_(input.bytes()) {}

  absl::StatusOr<Samples> Read() && {
    Word();  // The magic.
    const uint32_t version = samples_.gcc.version = Word();
    Word();
    if (in_.ok() && version != afdo::kVersion407 && (version < 1 || version > 3)) {
      return FileError(input_.name(),
                       "not a GCC AutoFDO profile of version 1, 2, 3 or 0x3430372a, nor a .gcda "
                       "file of GCC 11 or later");
    }
    if (has_files()) ReadSummary();
    ReadNames();
    StartSection(afdo::kFunctionsTag);
    for (uint32_t n = Word(); n > 0 && in_.ok(); --n) ReadFunction();
    samples_.gcc.trailer = in_.rest();
    if (!in_.AtEnd()) {
      StartSection(afdo::kModulesTag);
      Word();  // How many modules there are.
    }
    if (!in_.ok()) return FileError(input_.name(), "the AutoFDO profile is cut short or damaged");
    samples_.encoding = Samples::Encoding::kGcc;
    samples_.storage.push_back(input_);
    return std::move(samples_);
  }

 private:
  uint32_t Word() { return in_.Read<uint32_t>(); }
  uint64_t Counter() { return in_.Read<uint64_t>(); }

  bool has_files() const { return samples_.gcc.version == afdo::kVersionWithFiles; }

  std::string_view String() {
    const std::string_view padded = in_.Take(Word(), afdo::StringUnit(samples_.gcc.version));
    return padded.substr(0, padded.find('\0'));
  }

  void StartSection(uint32_t tag) {
    if (Word() != tag) in_.Fail();
    Word();  // Its length, which writers get wrong.
  }

  void ReadSummary() {
    if (Word() != afdo::kSummaryTag) in_.Fail();
    std::vector<uint64_t>& figures = samples_.gcc.summary;
    figures = {Counter(), Counter(), Counter(), Counter(), Counter(), Counter()};
    for (uint64_t cutoffs = figures.back(); cutoffs > 0 && in_.ok(); --cutoffs) {
      figures.insert(figures.end(), {Word(), Counter(), Counter()});
    }
  }

  void ReadNames() {
    StartSection(afdo::kNamesTag);
    std::vector<std::string_view> files;
    for (uint32_t n = has_files() ? Word() : 0; n > 0 && in_.ok(); --n) {
      if (files.emplace_back(String()).size() > kLongestPath) in_.Fail();
    }
    for (uint32_t n = Word(); n > 0 && in_.ok(); --n) {
      std::string_view& name = names_.emplace_back(SampleName{String()}).text;
      const uint32_t file = has_files() ? Word() : afdo::kNoFile;
      if (file != afdo::kNoFile && file >= files.size()) in_.Fail();
      if (file >= files.size() || files[file].empty() || name.empty()) continue;
      const std::string in_file = std::string(files[file]).append(";").append(name);
      name = samples_.storage.emplace_back(Input::FromBytes(in_file, "")).bytes();
    }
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
    const uint64_t first_sampled = has_files() ? Counter() : 0;
    FunctionSamples& function = samples_.functions[{{Name(Word()), {}}}];
    AddSaturating(function.head, head);
    if (function.first_sampled == 0) function.first_sampled = first_sampled;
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
        samples_.gcc.histogram_type = Word();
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
  return bytes.substr(0, 4) == afdo::kMagic &&
         bytes.substr(0, 12).find('\0') != std::string_view::npos;
}

absl::StatusOr<Samples> ReadGccSamples(const Input& input) { return GccReader(input).Read(); }

}  // namespace cxxremap
