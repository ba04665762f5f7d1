#include <memory>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "remap/formats/instr/text.h"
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

}  // namespace cxxremap::instr
