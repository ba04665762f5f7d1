#include "remap/formats/order/order_file.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/text_profile.h"
#include "remap/names/profile_name.h"
#include "remap/support/lines.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

struct Line {
  std::string_view before;
  std::string_view name;  // Empty on a line that is blank or a comment.
  std::string_view after;
};

// The length of what a linker's syntax puts in front of the name.
size_t PrefixSize(StringRef entry) {
  // GNU linkers order sections, which are named after their function: ".text.hot._Z3runv".
  if (entry.starts_with(".")) {
    for (const StringRef section : {".text.hot.", ".text.unlikely.", ".text.startup.",
                                    ".text.exit.", ".text.split.", ".text."}) {
      if (entry.starts_with(section)) return section.size();
    }
    if (const size_t mangled = entry.find("._Z"); mangled != StringRef::npos) return mangled + 1;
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

class OrderFile final : public Profile {
 public:
  OrderFile(const Input& text, std::vector<Line> lines)
      : storage_{text}, lines_(std::move(lines)) {}

  ProfileKind kind() const override { return ProfileKind::kOrderFile; }

  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override {
    for (const Line& line : lines_) {
      if (!line.name.empty()) visit({NameUse::Role::kFunction, line.name, 0, 1, {}});
    }
  }

  absl::Status Rename(const Renaming& renaming) override {
    for (Line& line : lines_) {
      if (!line.name.empty()) line.name = renaming.NewName(line.name);
    }
    return absl::OkStatus();
  }

  // A symbol keeps the first place that it is given, as it would in the linker.
  absl::Status Merge(std::unique_ptr<Profile> other) override {
    const auto& added = static_cast<const OrderFile&>(*other);
    storage_.insert(storage_.end(), added.storage_.begin(), added.storage_.end());
    absl::flat_hash_set<std::pair<std::string_view, std::string_view>> placed;
    const auto key = [](const Line& line) {
      return std::pair<std::string_view, std::string_view>(StringRef(line.before).ltrim(),
                                                           line.name);
    };
    for (const Line& line : lines_) placed.insert(key(line));
    for (const Line& line : added.lines_) {
      if (line.name.empty() || !placed.contains(key(line))) lines_.push_back(line);
    }
    return absl::OkStatus();
  }

  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override {
    RETURN_IF_ERROR(RequireText(options, storage_.front().name(), "a list of names"));
    for (const Line& line : lines_) out << line.before << line.name << line.after << '\n';
    return absl::OkStatus();
  }

 private:
  std::vector<Input> storage_;
  std::vector<Line> lines_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Profile>> OpenOrderFile(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  std::vector<Line> split;
  for (Lines lines(text.bytes()); lines.Next();) {
    if (!CanBeName(split.emplace_back(SplitLine(lines.text())).name)) {
      return LineError(text.name(), lines.number(),
                       "not one symbol, so this is no order file, nor any other known profile");
    }
  }
  return std::make_unique<OrderFile>(text, std::move(split));
}

}  // namespace cxxremap
