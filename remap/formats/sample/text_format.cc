#include "remap/formats/sample/text_format.h"

#include <optional>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/support/status.h"

namespace cxxremap {

// function:TOTAL:HEAD               or [caller:PLACE @ ... @ function]:TOTAL:HEAD
//  PLACE: COUNT [target:COUNT]...   where PLACE is LINE[.DISCRIMINATOR]
//  PLACE: vtables [vtable:COUNT]...
//  PLACE: inlined:TOTAL             whose own lines follow, one blank further in
//  !CFGChecksum: N                  or !Attributes: N, or !Flat

namespace {

using llvm::StringRef;

template <typename T>
bool ParseNumber(StringRef text, T& number) {
  return !text.getAsInteger(10, number);
}

// Removes ":NUMBER" from the end. A name that is not mangled may hold colons and blanks.
bool ConsumeCount(StringRef& text, uint64_t& count) {
  const auto [rest, digits] = text.rsplit(':');
  text = rest;
  return ParseNumber(digits, count);
}

bool ParsePlace(StringRef text, Location& place) {
  const auto [line, discriminator] = text.split('.');
  return ParseNumber(line, place.line) &&
         (line.size() == text.size() || ParseNumber(discriminator, place.discriminator));
}

bool ParseCounts(StringRef text, NamedCounts& counts) {
  for (size_t from = 0; !(text = text.ltrim(' ')).empty();) {
    const size_t colon = text.find(':', from);
    if (colon == StringRef::npos || colon == 0) return false;
    const StringRef digits = text.substr(colon + 1).take_while(llvm::isDigit);
    const StringRef rest = text.substr(colon + 1 + digits.size());
    from = colon + 1;
    if (uint64_t count = 0; (rest.empty() || rest.front() == ' ') && ParseNumber(digits, count)) {
      AddSaturating(counts[{text.take_front(colon)}], count);
      text = rest;
      from = 0;
    }
  }
  return true;
}

bool ParseContext(StringRef text, Context& context) {
  if (!text.consume_front("[")) {
    context.push_back({{text}, {}});
    return true;
  }
  if (!text.consume_back("]")) return false;
  for (const StringRef frame : llvm::split(text, " @ ")) {
    auto [name, spelled] = frame.split(':');
    const bool negative = spelled.consume_front("-");
    Location place;
    if (name.empty() || (!spelled.empty() && !ParsePlace(spelled, place))) return false;
    place.line = (negative ? 0U - place.line : place.line) & kMaxLineOffset;
    context.push_back({{name}, place});
  }
  context.back().second = {};
  return true;
}

bool IsComment(StringRef line) { return line.trim().empty() || line.ltrim().starts_with("#"); }

class TextReader {
 public:
  explicit TextReader(const Input& text) : text_(text), lines_({text.bytes(), ""}) {}

  absl::StatusOr<Samples> Read() && {
    for (; !lines_.is_at_end(); ++lines_) {
      const StringRef line = lines_->rtrim();
      if (IsComment(line)) continue;
      if (line.front() == '\t') return Error("indented with a tab; each level is one blank");
      RETURN_IF_ERROR(line.front() == ' ' ? ReadIndented(line) : ReadHead(line));
    }
    RETURN_IF_ERROR(EndFunction());
    samples_.storage.push_back(text_);
    return std::move(samples_);
  }

 private:
  absl::Status Error(std::string_view cause) const {
    return LineError(text_.name(), lines_.line_number(), cause);
  }

  absl::Status Expected(std::string_view form) const {
    return Error("expected '" + std::string(form) + "', found '" +
                 lines_->trim().take_front(200).str() + "'");
  }

  absl::Status EndFunction() {
    if (open_.empty()) return absl::OkStatus();
    if (first_has_checksum_.value_or(has_checksum_) != has_checksum_) {
      return LineError(text_.name(), head_line_,
                       "only some functions have a !CFGChecksum; is the file cut short?");
    }
    first_has_checksum_ = has_checksum_;
    return absl::OkStatus();
  }

  absl::Status ReadHead(StringRef line) {
    RETURN_IF_ERROR(EndFunction());
    uint64_t head = 0;
    uint64_t total = 0;
    Context context;
    if (!ConsumeCount(line, head) || !ConsumeCount(line, total) || !ParseContext(line, context)) {
      return Expected("NAME:TOTAL:HEAD");
    }
    if (open_.empty()) samples_.traits.contexts = line.starts_with("[");
    if (samples_.traits.contexts != line.starts_with("[")) {
      return Error("only some functions have a calling context");
    }
    FunctionSamples& function = samples_.functions[std::move(context)];
    AddSaturating(function.total, total);
    AddSaturating(function.head, head);
    open_ = {&function};
    has_checksum_ = false;
    head_line_ = lines_.line_number();
    return absl::OkStatus();
  }

  absl::Status ReadIndented(StringRef line) {
    const size_t depth = line.find_first_not_of(' ');
    if (open_.empty()) return Expected("NAME:TOTAL:HEAD");
    // Like LLVM, take a line that is indented too far to belong to the innermost function.
    if (depth < open_.size()) open_.resize(depth);
    line = line.drop_front(depth);
    if (line.consume_front("!")) return ReadMetadata(line);

    auto [spelled, rest] = line.split(": ");
    Location place;
    if (!ParsePlace(spelled, place) || rest.empty()) return Expected("LINE[.DISCRIMINATOR]: COUNT");
    if (place.line > kMaxLineOffset) return Error("a line offset does not fit in 16 bits");
    return ReadSamplesAt(place, rest.ltrim(' '));
  }

  absl::Status ReadSamplesAt(Location place, StringRef rest) {
    FunctionSamples& function = *open_.back();
    uint64_t count = 0;
    if (llvm::isDigit(rest.front())) {
      const auto [digits, targets] = rest.split(' ');
      LineSamples& samples = function.lines[place];
      if (!ParseNumber(digits, count) || !ParseCounts(targets, samples.targets)) {
        return Expected("LINE: COUNT [TARGET:COUNT]...");
      }
      AddSaturating(samples.count, count);
    } else if (rest.consume_front("vtables ")) {
      if (!ParseCounts(rest, function.vtables[place])) return Expected("LINE: vtables NAME:COUNT");
      samples_.traits.vtables = true;
    } else {
      if (!ConsumeCount(rest, count)) return Expected("LINE: NAME:TOTAL");
      if (open_.size() > kMaxInlineDepth) return Error("functions are inlined over 1000 deep");
      open_.push_back(&function.inlined[{place, {rest}}]);
      AddSaturating(open_.back()->total, count);
    }
    return absl::OkStatus();
  }

  absl::Status ReadMetadata(StringRef line) {
    FunctionSamples& function = *open_.back();
    const auto [key, value] = line.split(':');
    if (key == "CFGChecksum" && ParseNumber(value.trim(), function.checksum)) {
      samples_.traits.probes = true;
      has_checksum_ |= open_.size() == 1;
    } else if (key == "Attributes" && ParseNumber(value.trim(), function.attributes)) {
      samples_.traits.preinlined |= (function.attributes & FunctionSamples::kShouldBeInlined) != 0;
    } else if (line == "Flat") {
      function.marked_flat = samples_.traits.split_layout = true;
    } else {
      return Expected("!CFGChecksum: N', '!Attributes: N' or '!Flat");
    }
    return absl::OkStatus();
  }

  const Input& text_;
  llvm::line_iterator lines_;
  Samples samples_;
  std::vector<FunctionSamples*> open_;  // A function, and those being inlined into it.
  size_t head_line_ = 0;
  bool has_checksum_ = false;
  std::optional<bool> first_has_checksum_;
};

}  // namespace

bool IsTextSamples(std::string_view text) {
  int seen = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    if (seen == 2) break;
    line = line.rtrim();
    if (IsComment(line)) continue;
    // A line of the body gives away a profile whose first line is damaged.
    if (Location place; line.contains(": ") && ParsePlace(line.ltrim().split(':').first, place)) {
      return true;
    }
    uint64_t count = 0;
    if (seen++ == 0 && ConsumeCount(line, count) && ConsumeCount(line, count)) return true;
  }
  return false;
}

absl::StatusOr<Samples> ReadTextSamples(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  return TextReader(text).Read();
}

namespace {

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Location place) {
  out << place.line;
  return place.discriminator != 0 ? out << '.' << place.discriminator : out;
}

void WriteContext(const Context& context, llvm::raw_ostream& out) {
  out << '[';
  for (size_t i = 0; i + 1 < context.size(); ++i) {
    out << context[i].first.text << ':' << context[i].second << " @ ";
  }
  out << context.back().first.text << ']';
}

void WriteBody(const FunctionSamples& function, bool probes, unsigned depth,
               llvm::raw_ostream& out) {
  for (const auto& [place, line] : function.lines) {
    out.indent(depth) << place << ": " << line.count;
    for (const auto& [name, count] : HottestFirst(line.targets)) {
      out << ' ' << name.text << ':' << count;
    }
    out << '\n';
  }
  for (const auto& [place, counts] : function.vtables) {
    out.indent(depth) << place << ": vtables";
    for (const auto& [name, count] : counts) out << ' ' << name.text << ':' << count;
    out << '\n';
  }
  for (const auto& [site, callee] : function.inlined) {
    out.indent(depth) << site.first << ": " << site.second.text << ':' << callee.total << '\n';
    WriteBody(callee, probes, depth + 1, out);
  }
  if (probes) out.indent(depth) << "!CFGChecksum: " << function.checksum << '\n';
  if (function.attributes != 0) out.indent(depth) << "!Attributes: " << function.attributes << '\n';
  if (function.marked_flat) out.indent(depth) << "!Flat\n";
}

}  // namespace

std::string WriteTextSamples(const Samples& samples) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto* entry : HottestFirst(samples)) {
    const auto& [context, function] = *entry;
    if (samples.traits.contexts) {
      WriteContext(context, out);
    } else {
      out << context.back().first.text;
    }
    out << ':' << function.total << ':' << function.head << '\n';
    WriteBody(function, samples.traits.probes, 1, out);
  }
  return text;
}

}  // namespace cxxremap
