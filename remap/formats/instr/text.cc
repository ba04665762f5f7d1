#include "remap/formats/instr/text.h"

#include <algorithm>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/instr/version.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

using llvm::StringRef;

// Steps over blank lines and comments. The line is empty at the end.
class ContentLines {
 public:
  explicit ContentLines(std::string_view text) : lines_({text, ""}, /*SkipBlanks=*/false) {
    Take();
  }

  StringRef peek() const { return line_; }
  size_t number() const { return number_; }

  // What was stepped over to reach this line.
  StringRef comment_before() const { return comment_; }
  bool blank_before() const { return blank_; }

  StringRef Take() {
    const StringRef taken = std::exchange(line_, "");
    comment_ = "";
    blank_ = false;
    for (; line_.empty() && !lines_.is_at_end(); ++lines_) {
      line_ = lines_->trim();
      number_ = lines_.line_number();
      blank_ |= line_.empty();
      if (line_.starts_with("#")) comment_ = std::exchange(line_, "");
    }
    return taken;
  }

 private:
  llvm::line_iterator lines_;  // Past `line_`.
  size_t number_ = 0;
  StringRef line_;
  StringRef comment_;
  bool blank_ = false;
};

bool IsNumber(StringRef text, unsigned radix) {
  uint64_t value = 0;
  return !text.getAsInteger(radix, value);
}

// Keeps its first error, after which every number reads as zero, so that loops end.
class TextReader {
 public:
  explicit TextReader(const Input& text) : text_(text.bytes()), lines_(text_) {
    data_.file = text.name();
    data_.versions = {kVTablesVersion};
    data_.storage.push_back(std::make_shared<Input>(text));
  }

  absl::StatusOr<Data> Read() {
    while (status_.ok() && lines_.peek().starts_with(":")) ReadFlag();
    while (status_.ok() && !lines_.peek().empty()) ReadRecord();
    CheckEnd();
    RETURN_IF_ERROR(status_);
    data_.Combine();
    return std::move(data_);
  }

 private:
  static constexpr unsigned kAnyRadix = 0;

  void Fail(const std::string& cause) {
    status_.Update(LineError(data_.file, lines_.number(), cause));
  }

  void Expected(const char* what) {
    const bool unended = lines_.peek().end() == text_.end();
    if (lines_.peek().empty() || unended) return Fail(std::string("cut short: expected ") + what);
    Fail(std::string("expected ") + what + ", not '" + lines_.peek().take_front(80).str() + "'");
  }

  // Takes the line, of which `digits` is a part.
  uint64_t Number(StringRef digits, const char* what, unsigned radix = 10,
                  uint64_t most = ~uint64_t{0}) {
    uint64_t value = 0;
    if (digits.getAsInteger(radix, value) || value > most) Expected(what);
    lines_.Take();
    return status_.ok() ? value : 0;
  }

  uint64_t Number(const char* what, unsigned radix = 10, uint64_t most = ~uint64_t{0}) {
    return Number(lines_.peek(), what, radix, most);
  }

  void ReadFlag() {
    const std::string line = lines_.peek().lower();
    const auto* const flag =
        llvm::find_if(kTextFlags, [&](const TextFlag& known) { return known.line == line; });
    if (flag != kTextFlags.end()) {
      data_.flags |= flag->flags;
    } else if (line == ":not_entry_first") {
      data_.flags &= ~kEntryFirst;
    } else if (line != ":fe" && line != kTracesLine) {
      Expected("a kind of profile, such as :ir or :fe");
    }
    lines_.Take();
    if (line == kTracesLine) ReadTraces();
  }

  void ReadTraces() {
    data_.flags |= kTemporal;
    uint64_t traces = Number("the number of traces", kAnyRadix);
    data_.traces_seen = Number("the number of traces seen", kAnyRadix);
    for (; traces > 0 && status_.ok(); --traces) {
      Trace& trace = data_.traces.emplace_back();
      trace.weight = Number("the weight of a trace", kAnyRadix);
      if (lines_.peek().empty()) Expected("the functions of a trace");
      for (const StringRef name : llvm::split(lines_.Take(), ',')) {
        if (!name.trim().empty()) trace.functions.push_back(data_.AddName(name.trim()));
      }
    }
  }

  void ReadRecord() {
    if (lines_.peek().starts_with(":")) Expected("a function, as flags belong at the top");
    InstrRecord& record = data_.records.emplace_back();
    record.name = lines_.Take();
    record.name_hash = data_.AddName(record.name);
    labelled_ = lines_.comment_before() == StringRef(kHashComment);
    record.body_hash = Number("the function's hash", kAnyRadix);
    if (lines_.peek().find_first_not_of('0') == StringRef::npos) Expected("at least one counter");
    for (uint64_t left = Number("the number of counters"); left > 0 && status_.ok(); --left) {
      record.counters.push_back(Number("a counter"));
    }
    if (lines_.peek().starts_with("$") && IsNumber(lines_.peek().drop_front().trim(), kAnyRadix)) {
      uint64_t left = Number(lines_.peek().drop_front().trim(), "the bitmap's size", kAnyRadix);
      for (; left > 0 && status_.ok(); --left) {
        record.bitmap.push_back(Number("a byte of the bitmap", kAnyRadix, 0xff));
      }
    }
    if (IsNumber(lines_.peek(), 10)) ReadValues(record);
    // Text is also written by hand, so this is no proof of damage.
    if (status_.ok() && !IsMarker(record) && Weight(record) > kMaxPlausibleCount) {
      data_.Warn("the counts of " + std::string(record.name) +
                 " are more than any run can reach, and will make all other code look cold");
    }
  }

  void ReadValues(InstrRecord& record) {
    const size_t kinds = record.value_sites.size();
    for (uint64_t left = Number("up to 3 kinds of value", 10, kinds); left > 0; --left) {
      const uint64_t kind = Number("a kind of value from 0 to 2", 10, kinds - 1);
      if (!record.value_sites[kind].empty()) Fail("a kind of value is given twice");
      for (uint64_t sites = Number("the number of sites"); sites > 0 && status_.ok(); --sites) {
        ValueSite& site = record.value_sites[kind].emplace_back();
        for (uint64_t values = Number("the number of values"); values > 0 && status_.ok();
             --values) {
          site.push_back(ReadValue(kind));
        }
        SortByCount(site);
      }
    }
  }

  ValueCount ReadValue(uint64_t kind) {
    const auto [name, count] = lines_.peek().rsplit(':');
    uint64_t value = kUnknownTarget;
    if (kind == InstrRecord::kMemOpSizes ? name.getAsInteger(10, value) : name.empty()) {
      Expected("VALUE:COUNT");
    } else if (kind != InstrRecord::kMemOpSizes && name != StringRef(kUnknownTargetName)) {
      value = data_.AddName(name);
      if (kind == InstrRecord::kVTables) data_.vtables.emplace_back(name);
    }
    return {value, Number(count, "VALUE:COUNT")};
  }

  // The format has no end mark, but most cuts leave a trace.
  void CheckEnd() {
    const StringRef comment = lines_.comment_before();
    if (comment.empty() && !lines_.blank_before() && !text_.ends_with("\n")) {
      return Fail("cut short, as the last line has no line end; add one if the line is whole");
    }
    if (data_.records.empty()) return;
    const bool after_bitmap = !data_.records.back().bitmap.empty();
    if (!comment.empty() && (after_bitmap || !lines_.blank_before()) &&
        (StringRef(kValuesComment).starts_with(comment) ||
         StringRef(kBitmapComment).starts_with(comment))) {
      return Fail("cut short: the record of " + std::string(data_.records.back().name) +
                  " should go on");
    }
    if (labelled_ && !lines_.blank_before()) {
      data_.Warn("may be cut short: llvm-profdata ends each record with a blank line");
    }
  }

  const StringRef text_;
  ContentLines lines_;
  Data data_;
  absl::Status status_;
  bool labelled_ = false;  // The last record has the comments that LLVM writes.
};

}  // namespace

bool IsText(const Input& input) {
  constexpr size_t kEnough = size_t{1} << 16;
  const absl::StatusOr<Input> start =
      Input::FromBytes(input.bytes().substr(0, kEnough), input.name()).AsText();
  if (!start.ok()) return false;
  ContentLines lines(start->bytes());
  const auto introduces = [&](const TextFlag& flag) {
    return lines.comment_before() == StringRef(flag.comment);
  };
  if (lines.peek().starts_with(":") || llvm::any_of(kTextFlags, introduces)) {
    return !lines.peek().starts_with("::");
  }
  lines.Take();  // A front-end profile has no flag, but a name and then its hash.
  return IsNumber(lines.peek(), 0) || lines.comment_before() == StringRef(kHashComment);
}

absl::StatusOr<Data> ReadText(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  return TextReader(text).Read();
}

namespace {

constexpr std::array kValueKindNames = {"IPVK_IndirectCallTarget", "IPVK_MemOPSize",
                                        "IPVK_VTableTarget"};

// Whether a reader would take the line for this name and nothing else.
bool FitsOnALine(llvm::StringRef name) {
  uint64_t number = 0;
  return name == name.trim() && name.find_first_of(llvm::StringRef("\n\r\0", 3)) == name.npos &&
         !name.starts_with("#") && !name.starts_with(":") &&
         name.ltrim("$ \t\v\f").getAsInteger(0, number) && name.getAsInteger(10, number);
}

class TextWriter {
 public:
  TextWriter(const Data& data, llvm::raw_ostream& out) : data_(data), out_(out) {}

  void WriteFlags() {
    uint64_t left = data_.flags;
    for (const TextFlag& flag : kTextFlags) {
      if ((left & flag.flags) != flag.flags) continue;
      left &= ~flag.flags;
      out_ << flag.comment << '\n' << flag.line << '\n';
    }
    if ((data_.flags & kTemporal) != 0) {
      WriteTraces();
    } else if (data_.records.empty() && left == data_.flags) {
      out_ << ":fe\n";  // An empty file would be no profile.
    }
  }

  void WriteRecord(const InstrRecord& record) {
    out_ << record.name << '\n' << kHashComment << '\n' << record.body_hash << '\n';
    out_ << "# Num Counters:\n" << record.counters.size() << "\n# Counter Values:\n";
    for (const uint64_t count : record.counters) out_ << count << '\n';
    if (!record.bitmap.empty()) {
      out_ << kBitmapComment << "\n$" << record.bitmap.size() << "\n# Bitmap Byte Values:\n";
      for (const uint8_t byte : record.bitmap) (out_ << "0x").write_hex(byte) << '\n';
      out_ << '\n';
    }
    const auto kinds = std::count_if(record.value_sites.begin(), record.value_sites.end(),
                                     [](const auto& sites) { return !sites.empty(); });
    if (kinds > 0) out_ << kValuesComment << '\n' << kinds << '\n';
    for (size_t kind = 0; kind < record.value_sites.size(); ++kind) {
      if (!record.value_sites[kind].empty()) WriteSites(kind, record.value_sites[kind]);
    }
    out_ << '\n';
  }

  size_t nameless() const { return nameless_; }

 private:
  std::string_view NameOf(uint64_t hash) {
    const auto name = data_.names.find(hash);
    if (name != data_.names.end()) return name->second;
    if (hash != kUnknownTarget) ++nameless_;
    return kUnknownTargetName;
  }

  void WriteTraces() {
    out_ << kTracesLine << "\n# Num Temporal Profile Traces:\n" << data_.traces.size() << '\n';
    out_ << "# Temporal Profile Trace Stream Size:\n" << data_.traces_seen << '\n';
    for (const Trace& trace : data_.traces) {
      out_ << "# Weight:\n" << trace.weight << '\n';
      for (const uint64_t function : trace.functions) out_ << NameOf(function) << ',';
      out_ << (trace.functions.empty() ? ",\n" : "\n");
    }
    out_ << '\n';
  }

  void WriteSites(size_t kind, const std::vector<ValueSite>& sites) {
    out_ << "# ValueKind = " << kValueKindNames[kind] << ":\n" << kind << '\n';
    out_ << "# NumValueSites:\n" << sites.size() << '\n';
    for (const ValueSite& site : sites) {
      out_ << site.size() << '\n';
      for (const ValueCount& seen : site) {
        (kind == InstrRecord::kMemOpSizes ? out_ << seen.value : out_ << NameOf(seen.value))
            << ':' << seen.count << '\n';
      }
    }
  }

  const Data& data_;
  llvm::raw_ostream& out_;
  size_t nameless_ = 0;
};

absl::Status CheckFitsInText(const Data& data) {
  const auto refuse = [&](const std::string& what) {
    return FileError(data.file, "a text profile cannot hold " + what + "; use --format indexed");
  };
  if (data.memprof) return refuse("its MemProf data");
  if ((data.flags & kEntryOnly) != 0) return refuse("coverage of function entries");
  std::string_view unfit;
  for (const auto& [hash, name] : data.names) {
    if (!FitsOnALine(name)) unfit = std::max(unfit, name);
  }
  for (const Trace& trace : data.traces) {
    for (const uint64_t function : trace.functions) {
      const auto name = data.names.find(function);
      const bool splits = name != data.names.end() && llvm::StringRef(name->second).contains(',');
      if (splits) unfit = std::max(unfit, name->second);
    }
  }
  return unfit.empty() ? absl::OkStatus() : refuse("the name '" + std::string(unfit) + "'");
}

}  // namespace

absl::Status WriteText(Data& data, llvm::raw_ostream& out) {
  RETURN_IF_ERROR(CheckFitsInText(data));
  std::vector<const InstrRecord*> sorted;
  sorted.reserve(data.records.size());
  for (const InstrRecord& record : data.records) sorted.push_back(&record);
  std::sort(sorted.begin(), sorted.end(), [](const InstrRecord* a, const InstrRecord* b) {
    return std::tie(a->name, a->body_hash) < std::tie(b->name, b->body_hash);
  });

  TextWriter writer(data, out);
  writer.WriteFlags();
  for (const InstrRecord* record : sorted) writer.WriteRecord(*record);
  if (writer.nameless() > 0) {
    data.Warn("text has no room for hashes, so " + std::to_string(writer.nameless()) +
              " targets without a name became '" + std::string(kUnknownTargetName) + "'");
  }
  if (!data.binary_ids.empty()) data.Warn("text has no room for its binary ids");
  return absl::OkStatus();
}

}  // namespace cxxremap::instr
