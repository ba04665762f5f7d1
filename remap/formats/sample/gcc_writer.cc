#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/Support/EndianStream.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/sample/gcc_format.h"
#include "remap/formats/sample/summary.h"

namespace cxxremap {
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
