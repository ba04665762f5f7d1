#include "remap/formats/sample/gcc_format.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/Support/EndianStream.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/sample/samples.h"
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

namespace {

class GccWriter {
 public:
  explicit GccWriter(const Samples& samples)
      : samples_(samples), has_files_(samples.gcc.version == afdo::kVersionWithFiles) {
    names_[""];  // GCC takes the first index for no name.
    ForEachInstance(samples, [&](const SampleName& name, const FunctionSamples& function) {
      names_[name.text];
      for (const auto& [place, line] : function.lines) {
        for (const auto& [target, count] : line.targets) names_[target.text];
      }
    });
    uint32_t next = 0;
    for (auto& [name, index] : names_) index = next++;
  }

  std::string Write() && {
    out_ << afdo::kMagic;
    Word(samples_.gcc.version);
    Word(0);
    if (has_files_) WriteSummary();
    WriteSection(afdo::kNamesTag, [&] { WriteNames(); });
    WriteSection(afdo::kFunctionsTag, [&] {
      Word(samples_.functions.size());
      for (const auto& [context, function] : samples_.functions) {
        Counter(function.head);
        if (has_files_) Counter(function.first_sampled);
        WriteBody(context.back().first, function);
      }
    });
    if (samples_.gcc.trailer.empty()) {
      for (const uint32_t word : {afdo::kModulesTag, 0U, 0U}) Word(word);
    }
    out_ << samples_.gcc.trailer;
    return std::move(bytes_);
  }

 private:
  void Word(uint32_t value) { llvm::support::endian::write(out_, value, llvm::endianness::little); }
  void Counter(uint64_t value) {
    llvm::support::endian::write(out_, value, llvm::endianness::little);
  }
  void Place(Location place) { Word(place.line << 16 | place.discriminator); }

  void String(std::string_view text) {
    const uint32_t unit = afdo::StringUnit(samples_.gcc.version);
    const size_t units = text.size() / unit + 1;
    Word(units);
    (out_ << text).write_zeros(units * unit - text.size());
  }

  void WriteSection(uint32_t tag, absl::FunctionRef<void()> write) {
    Word(tag);
    Word(0);
    const size_t start = bytes_.size();
    write();
    llvm::support::endian::write32le(&bytes_[start - sizeof(uint32_t)],
                                     (bytes_.size() - start) / sizeof(uint32_t));
  }

  // Six totals, then for each cut-off a word and two counters.
  void WriteSummary() {
    constexpr size_t kTotals = 6;
    const std::vector<uint64_t> figures =
        samples_.gcc.summary.empty() ? Summarize(samples_) : samples_.gcc.summary;
    Word(afdo::kSummaryTag);
    for (size_t i = 0; i < figures.size(); ++i) {
      i >= kTotals&& i % 3 == 0 ? Word(figures[i]) : Counter(figures[i]);
    }
  }

  std::pair<std::string_view, std::string_view> FileAndSymbol(std::string_view name) const {
    const size_t end = name.rfind(';');
    if (!has_files_ || end == std::string_view::npos || end == 0) return {"", name};
    return {name.substr(0, end), name.substr(end + 1)};
  }

  void WriteNames() {
    std::map<std::string_view, uint32_t> files;
    for (const auto& [name, index] : names_) files[FileAndSymbol(name).first];
    files.erase("");
    if (has_files_) Word(files.size());
    uint32_t next = 0;
    for (auto& [file, index] : files) {
      index = next++;
      String(file);
    }
    Word(names_.size());
    for (const auto& [name, index] : names_) {
      const auto [file, symbol] = FileAndSymbol(name);
      String(symbol);
      if (has_files_) Word(file.empty() ? afdo::kNoFile : files[file]);
    }
  }

  void WriteBody(const SampleName& name, const FunctionSamples& function) {
    Word(names_[name.text]);
    Word(function.lines.size());
    Word(function.inlined.size());
    for (const auto& [place, line] : function.lines) {
      Place(place);
      Word(line.targets.size());
      Counter(line.count);
      for (const auto& [target, count] : line.targets) {
        Word(samples_.gcc.histogram_type);
        Counter(names_[target.text]);
        Counter(count);
      }
    }
    for (const auto& [site, callee] : function.inlined) {
      Place(site.first);
      WriteBody(site.second, callee);
    }
  }

  const Samples& samples_;
  const bool has_files_;
  std::map<std::string_view, uint32_t> names_;
  std::string bytes_;
  llvm::raw_string_ostream out_{bytes_};
};

}  // namespace

std::string WriteGccSamples(const Samples& samples) { return GccWriter(samples).Write(); }

}  // namespace cxxremap
