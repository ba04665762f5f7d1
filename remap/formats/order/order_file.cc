#include "remap/formats/order/order_file.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/text_profile.h"
#include "remap/names/profile_name.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

struct Line {
  std::string_view before;
  std::string_view name;  // Empty on a line that is blank or a comment.
  std::string_view after;
};

constexpr StringRef kBoltHeader = "symbols";

constexpr std::array kSectionPrefixes = {"hot.",  "unlikely.", "unknown.", "startup.",
                                         "exit.", "split.",    "eh.",      "sorted."};

// The length of what a linker's syntax puts in front of the name.
size_t PrefixSize(StringRef entry) {
  // GNU linkers order sections, which are named after their function: ".text.hot._Z3runv". gold
  // takes a glob in place of any part of that.
  if (entry.starts_with(".") || entry.starts_with("*")) {
    const size_t mangled = std::min(entry.find("._Z"), entry.find("*_Z"));
    if (mangled != StringRef::npos) return mangled + 1;
    StringRef rest = entry;
    if (rest.consume_front(".text.")) {
      for (const StringRef prefix : kSectionPrefixes) {
        if (rest.consume_front(prefix)) break;
      }
    } else if (rest.starts_with(".text*")) {
      rest = rest.drop_front(StringRef(".text").size());
    }
    if (rest.consume_front("*")) rest.consume_front(".");
    return entry.size() - rest.size();
  }
  // Mach-O linkers take "arm64:main.o:_run", which restricts the entry and is no source file.
  size_t size = 0;
  for (const StringRef cpu : {"arm:", "arm64:", "arm64e:", "i386:", "x86_64:", "ppc:", "ppc64:"}) {
    if (entry.starts_with(cpu)) size = cpu.size();
  }
  for (const StringRef object : {".o:", ".o):"}) {
    if (const size_t end = entry.find(object); end != StringRef::npos) size = end + object.size();
  }
  return size;
}

Line SplitLine(StringRef line) {
  const size_t start = std::min(line.find_first_not_of(" \t"), line.size());
  StringRef entry = line.drop_front(start);
  entry =
      entry.take_front(entry.starts_with("#") ? 0 : std::min(entry.find(" #"), entry.find("\t#")));
  entry = entry.rtrim(" \t");
  const size_t prefix = PrefixSize(entry);
  if (entry.size() > prefix + 1 && entry.consume_back("*")) entry.consume_back(".");
  return {line.take_front(start + prefix), entry.drop_front(prefix),
          line.drop_front(start + entry.size())};
}

// Every other format is recognised first, so this is what keeps any text from passing for a
// profile.
bool CanBeName(std::string_view name) {
  const ProfileName parts = ProfileName::Split(name);
  const StringRef symbol = name.substr(parts.separator != '\0' ? parts.file.size() + 1 : 0);
  if (!llvm::json::isUTF8(symbol)) return false;
  const bool is_selector = symbol.contains("-[") || symbol.contains("+[");
  return std::none_of(
             symbol.begin(), symbol.end(),
             [is_selector](unsigned char c) { return c < ' ' || (c == ' ' && !is_selector); }) &&
         (parts.separator != ':' || !StringRef(parts.file).contains(": "));
}

std::pair<std::string_view, std::string_view> KeyOf(const Line& line) {
  return {StringRef(line.before).ltrim(), line.name};
}

// A Mach-O linker's underscore is no part of the name that rules and builds know.
void SplitOffUnderscores(std::vector<Line>& lines) {
  std::vector<std::string_view> names;
  for (const Line& line : lines) {
    if (!line.name.empty()) names.push_back(line.name);
  }
  if (!HaveMachOUnderscores(names, /*may_guess=*/true)) return;
  for (Line& line : lines) {
    if (line.name.size() < 2 || line.name.front() != '_') continue;
    line.before = {line.before.data(), line.before.size() + 1};
    line.name.remove_prefix(1);
  }
}

class OrderFile final : public Profile {
 public:
  OrderFile(const Input& text, std::vector<Line> lines, bool for_bolt)
      : text_(text), lines_(std::move(lines)), for_bolt_(for_bolt) {}

  ProfileKind kind() const override { return ProfileKind::kOrderFile; }
  Convention convention() const override { return Convention::kLinker; }

  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override {
    for (const Line& line : lines_) {
      if (!line.name.empty()) visit({NameUse::Role::kFunction, line.name, 0, 1, {}});
    }
  }

  absl::Status Rename(const Renaming& renaming) override {
    std::multimap<std::string_view, std::string_view> aliases;
    for (const auto& [name, alias] : renaming.Aliases()) aliases.emplace(name, alias);
    // A function that was there under its old and its new name keeps the first place.
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>, std::string_view> placed_as;
    for (Line line : std::exchange(lines_, {})) {
      const std::string_view old_name = line.name;
      if (!old_name.empty()) line.name = renaming.NewName(old_name);
      if (placed_as.try_emplace(KeyOf(line), old_name).first->second != old_name) continue;
      lines_.push_back(line);
      const auto [first, last] = aliases.equal_range(line.name);
      for (auto alias = first; alias != last; ++alias)
        lines_.push_back({line.before, alias->second, line.after});
    }
    return absl::OkStatus();
  }

  // A symbol keeps the first place that it is given, as it would in the linker.
  absl::Status Merge(std::unique_ptr<Profile> other) override {
    const auto& added = static_cast<const OrderFile&>(*other);
    for_bolt_ |= added.for_bolt_;
    absl::flat_hash_set<std::pair<std::string_view, std::string_view>> placed;
    for (const Line& line : lines_) placed.insert(KeyOf(line));
    for (const Line& line : added.lines_) {
      if (!line.name.empty() && placed.contains(KeyOf(line))) continue;
      lines_.push_back({Keep(line.before), Keep(line.name), Keep(line.after)});
    }
    return absl::OkStatus();
  }

  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override {
    RETURN_IF_ERROR(RequireText(options, text_.name(), "a list of names"));
    if (for_bolt_) out << kBoltHeader << '\n';
    for (const Line& line : lines_) out << line.before << line.name << line.after << '\n';
    return absl::OkStatus();
  }

 private:
  Input text_;
  std::vector<Line> lines_;
  bool for_bolt_;  // kBoltHeader comes before the lines.
};

}  // namespace

bool IsBoltSymbols(std::string_view text) {
  return StringRef(text).split('\n').first.rtrim() == kBoltHeader;
}

absl::StatusOr<std::unique_ptr<Profile>> OpenOrderFile(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  std::vector<Line> split;
  for (llvm::line_iterator line({text.bytes(), ""}, /*SkipBlanks=*/false); !line.is_at_end();
       ++line) {
    if (!CanBeName(split.emplace_back(SplitLine(*line)).name)) {
      return LineError(text.name(), line.line_number(),
                       "not one symbol, so this is no order file, nor any other known profile");
    }
  }
  const bool for_bolt = IsBoltSymbols(text.bytes());
  if (for_bolt) split.erase(split.begin());
  SplitOffUnderscores(split);
  return std::make_unique<OrderFile>(text, std::move(split), for_bolt);
}

}  // namespace cxxremap
