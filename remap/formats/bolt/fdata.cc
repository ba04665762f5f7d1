// After the optional lines "boltedcollection" and "no_lbr [EVENT]...", each line is one of:
//
//   PLACE PLACE MISPREDICTIONS COUNT   a branch
//   PLACE COUNT                        a sample, if there is no_lbr
//   PLACE PLACE COUNT                  an access to memory
//
// A PLACE is "KIND NAME HEX_OFFSET". Kind 0 is a library, 1 and 2 are symbols, and an access to
// memory adds 3 to both its kinds.

#include "remap/formats/bolt/fdata.h"

#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/bolt/bolt_name.h"
#include "remap/formats/text_profile.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

constexpr uint8_t kFirstMemoryKind = 3;

// A backslash makes a blank part of the field.
StringRef TakeField(StringRef& line) {
  size_t end = 0;
  while (end < line.size() && line[end] != ' ') end += line[end] == '\\' ? 2 : 1;
  const StringRef field = line.take_front(end);
  line = line.substr(end).ltrim(' ');
  return field;
}

std::string Unescaped(std::string_view field) {
  std::string name;
  for (size_t i = 0; i < field.size(); ++i) {
    name += field[i] == '\\' && i + 1 < field.size() ? field[++i] : field[i];
  }
  return name;
}

std::string Escaped(std::string_view name) {
  std::string field;
  for (const char c : name) field.append(c == ' ' || c == '\\' ? "\\" : "").push_back(c);
  return field;
}

struct Place {
  uint8_t kind = 0;
  std::string_view name;
  uint64_t offset = 0;

  bool IsSymbol() const { return kind % kFirstMemoryKind != 0; }
  bool IsMemory() const { return kind >= kFirstMemoryKind; }
  auto Tie() const { return std::tuple(kind, name, offset); }
};

bool TakePlace(StringRef& line, Place& place) {
  if (TakeField(line).getAsInteger(10, place.kind) || place.kind >= 2 * kFirstMemoryKind) {
    return false;
  }
  place.name = TakeField(line);
  return !TakeField(line).getAsInteger(16, place.offset);
}

struct Record {
  Place from;
  std::optional<Place> to;
  std::optional<uint64_t> mispredictions;
  uint64_t count = 0;
};

std::optional<Record> ParseRecord(StringRef line, bool has_branches) {
  Record record;
  if (!TakePlace(line, record.from)) return std::nullopt;
  const bool memory = record.from.IsMemory();
  if (memory || has_branches) {
    Place& to = record.to.emplace();
    if (!TakePlace(line, to) || to.IsMemory() != memory) return std::nullopt;
    if (!memory && TakeField(line).getAsInteger(10, record.mispredictions.emplace())) {
      return std::nullopt;
    }
  }
  return line.getAsInteger(10, record.count) ? std::nullopt : std::optional(record);
}

bool IsHeader(StringRef line) {
  return line == "boltedcollection" || line.split(' ').first == "no_lbr";
}

void WritePlace(const Place& place, llvm::raw_ostream& out) {
  out << unsigned{place.kind} << ' ' << place.name << ' ';
  out.write_hex(place.offset) << ' ';
}

void WriteRecord(const Record& record, llvm::raw_ostream& out) {
  WritePlace(record.from, out);
  if (record.to) WritePlace(*record.to, out);
  if (record.mispredictions) out << *record.mispredictions << ' ';
  out << record.count << '\n';
}

class BoltData final : public Profile {
 public:
  explicit BoltData(const Input& text) : file_(text.name()), text_(text) {}

  absl::Status Read() {
    bool has_branches = true;
    for (llvm::line_iterator lines({text_.bytes(), ""}); !lines.is_at_end(); ++lines) {
      const StringRef line = lines->trim();
      if (line.empty()) continue;
      if (records_.empty() && IsHeader(line)) {
        header_.append(line).push_back('\n');
        has_branches &= !line.starts_with("no_lbr");
        continue;
      }
      const std::optional<Record> record = ParseRecord(line, has_branches);
      if (!record) {
        return LineError(file_, lines.line_number(),
                         "not a record of a BOLT profile: '" + line.take_front(200).str() + "'");
      }
      ParseNames(records_.emplace_back(*record));
    }
    WarnIfCutInsideCount(text_, warnings_);
    return absl::OkStatus();
  }

  ProfileKind kind() const override { return ProfileKind::kBoltData; }
  Convention convention() const override { return Convention::kBolt; }

  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override {
    uint32_t visited = 0;
    for (const Record& record : records_) {
      uint32_t caller = NameUse::kNoCaller;
      if (record.from.IsSymbol()) {
        visit({NameUse::Role::kFunction, names_.at(record.from.name).name, 0, record.count, {}});
        caller = visited++;
      }
      if (!record.to || !record.to->IsSymbol()) continue;
      const std::string_view name = names_.at(record.to->name).name;
      const bool is_call = record.mispredictions && record.to->offset == 0;
      visit(is_call ? NameUse{NameUse::Role::kCallTarget, name, 0, record.count, {}, 0, caller}
                    : NameUse{NameUse::Role::kMention, name, 0, 0, {}});
    }
  }

  absl::Status Rename(const Renaming& renaming) override {
    std::vector<std::string_view> fields;
    std::vector<const BoltName*> names;
    for (const auto& [field, name] : names_) {
      fields.push_back(field);
      names.push_back(&name);
    }
    const std::vector<std::string> spellings = Respell(names, renaming);
    absl::flat_hash_map<std::string_view, std::string_view> respelled;
    for (const auto& [field, spelling] : llvm::zip(fields, spellings)) {
      if (!spelling.empty()) respelled.emplace(field, Keep(Escaped(spelling)));
    }
    for (Record& record : records_) {
      ForEachSymbol(record, [&](Place& place) {
        const auto found = respelled.find(place.name);
        if (found != respelled.end()) place.name = found->second;
      });
      ParseNames(record);
    }
    positions_.clear();
    return absl::OkStatus();
  }

  absl::Status Scale(uint64_t weight) override {
    for (Record& record : records_) {
      record.count = llvm::SaturatingMultiply(record.count, weight);
      if (record.mispredictions) {
        record.mispredictions = llvm::SaturatingMultiply(*record.mispredictions, weight);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Merge(std::unique_ptr<Profile> other) override {
    const auto& added = static_cast<const BoltData&>(*other);
    if (added.header_ != header_) {
      return FileError(added.file_, "cannot be merged with " + file_ +
                                        ": they differ in no_lbr, its events or boltedcollection");
    }
    llvm::append_range(warnings_, added.warnings_);
    if (positions_.empty()) {
      for (const Record& record : std::exchange(records_, {})) AddUp(record);
    }
    for (Record record : added.records_) {
      record.from.name = Keep(record.from.name);
      if (record.to) record.to->name = Keep(record.to->name);
      AddUp(record);
    }
    return absl::OkStatus();
  }

  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override {
    RETURN_IF_ERROR(RequireText(options, file_, "a BOLT profile"));
    out << header_;
    for (const bool memory : {false, true}) {  // BOLT reads accesses to memory only after all else.
      for (const Record& record : records_) {
        if (record.from.IsMemory() == memory) WriteRecord(record, out);
      }
    }
    return absl::OkStatus();
  }

  std::vector<std::string> Warnings() const override { return warnings_; }

 private:
  static void ForEachSymbol(Record& record, absl::FunctionRef<void(Place&)> visit) {
    if (record.from.IsSymbol()) visit(record.from);
    if (record.to && record.to->IsSymbol()) visit(*record.to);
  }

  void ParseNames(Record& record) {
    ForEachSymbol(record, [this](const Place& place) {
      if (!names_.contains(place.name))
        names_.emplace(place.name, BoltName::Parse(Unescaped(place.name)));
    });
  }

  void AddUp(const Record& record) {
    const auto [entry, added] = positions_.try_emplace(
        {record.from.Tie(), record.to.value_or(Place()).Tie()}, records_.size());
    if (added) return ParseNames(records_.emplace_back(record));
    Record& sum = records_[entry->second];
    sum.count = llvm::SaturatingAdd(sum.count, record.count);
    if (sum.mispredictions && record.mispredictions) {
      sum.mispredictions = llvm::SaturatingAdd(*sum.mispredictions, *record.mispredictions);
    }
  }

  std::string file_;
  Input text_;
  std::string header_;
  std::vector<std::string> warnings_;
  std::vector<Record> records_;
  // Of the records by their two places, once there is a sum.
  absl::flat_hash_map<std::array<decltype(Place().Tie()), 2>, size_t> positions_;
  absl::node_hash_map<std::string_view, BoltName> names_;  // By spelling. None is ever removed.
};

}  // namespace

bool IsBoltData(std::string_view text) {
  // The second line gives away a profile whose first is damaged.
  const auto [first, rest] = StringRef(text).split('\n');
  for (StringRef line : {first.trim(), rest.split('\n').first.trim()}) {
    if (Place place; IsHeader(line) || (TakePlace(line, place) && !line.empty())) return true;
  }
  return false;
}

absl::StatusOr<std::unique_ptr<Profile>> OpenBoltData(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  auto profile = std::make_unique<BoltData>(text);
  RETURN_IF_ERROR(profile->Read());
  return profile;
}

}  // namespace cxxremap
