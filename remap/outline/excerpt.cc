#include "remap/outline/excerpt.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/profile_name.h"
#include "remap/outline/builder.h"
#include "remap/outline/importer.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

// A key that more entries share says too little, as `main` does, and is left out of the index.
constexpr size_t kMostPerKey = 16;

constexpr size_t kItemsPerBucket = 128;

// Shorter lines, such as `return 0;`, do not tell which source they are from.
constexpr int kTokensOfATellingLine = 5;

// Code has moved in from another source if this many of its lines have. Only a few such sources are
// read, so that the cost stays in proportion to the module.
constexpr size_t kLeastMovedLines = 3;
constexpr size_t kMostOtherUnits = 3;

// What the index is asked for. These numbers are stored, as a part of each key.
enum Question : uint8_t {
  kFunctionsNamed = 1,
  kFunctionsDeclaredBy = 2,  // The text of a line.
  kUnitsWithIr = 3,
  kUnitsWithPath = 4,
  kUnitsWhosePathEndsIn = 5,
  kUnitsWhoseSourceHas = 6,  // The text of a line.
  kFilesWithDigest = 7,
};

uint64_t Key(Question question, uint64_t subject) {
  uint8_t bytes[1 + sizeof(subject)] = {question};
  llvm::support::endian::write64le(bytes + 1, subject);
  return llvm::xxh3_64bits(bytes);
}

uint64_t NameKey(std::string_view name) {
  return Key(kFunctionsNamed, llvm::xxh3_64bits(WithSemicolon(name)));
}

// The same for a line wherever it moves, as long as its function keeps its unqualified name.
uint64_t TextOf(const Line& line) { return uint64_t{line.scope} << 32 | line.text; }

const Line& DeclarationOf(const Outline& outline, const Function& function) {
  return outline.lines[outline.subprograms[function.subprogram].line];
}

uint64_t DeclarationKey(const Outline& outline, const Function& function) {
  return Key(kFunctionsDeclaredBy, TextOf(DeclarationOf(outline, function)));
}

// For "src/a.cc", the keys of "a.cc" and "src/a.cc". Another checkout shares only the first few.
std::vector<uint64_t> KeysOfPathEnds(llvm::StringRef path) {
  std::vector<uint64_t> keys;
  for (auto part = llvm::sys::path::rbegin(path); part != llvm::sys::path::rend(path); ++part) {
    const uint64_t rest = keys.empty() ? 0 : keys.back();
    keys.push_back(Key(kUnitsWhosePathEndsIn, rest + llvm::xxh3_64bits(*part)));
  }
  return keys;
}

// Whether a line is from the unit's source, or from a source that it includes, as in a unity build.
// One from a header could be any unit's.
bool IsOwn(const Outline& outline, const Unit& unit, const Line& line) {
  const std::string& file = outline.strings[outline.files[line.file].path];
  return file == BaseName(outline.strings[unit.source]) || IsSourceFile(file);
}

// They leave out the function's name, so that a line is found after a rename too.
std::vector<uint64_t> KeysOfOwnLines(const Outline& outline, const Unit& unit) {
  absl::flat_hash_set<Id> lines;
  for (const Id id : unit.functions) {
    for (const Block& block : outline.functions[id].blocks) {
      for (const Instruction& each : block.instructions)
        lines.insert(outline.locations[each.location].line);
    }
  }
  std::vector<uint64_t> keys;
  for (const Id id : lines) {
    const Line& line = outline.lines[id];
    if (llvm::popcount(line.tokens) >= kTokensOfATellingLine && IsOwn(outline, unit, line))
      keys.push_back(Key(kUnitsWhoseSourceHas, line.text));
  }
  llvm::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

// Very rarely, an id is that of another key.
std::vector<Id> Find(OutlineFile& file, uint64_t key) {
  std::vector<Id> ids;
  const Bucket& bucket = file.At<Bucket>(static_cast<uint32_t>(key) % file.SizeOf<Bucket>());
  for (const Bucket::Item& item : bucket.items) {
    if (item.key == key >> 32) ids.push_back(item.id);
  }
  return ids;
}

// Finds what one module was in the old build.
class Search {
 public:
  Search(OutlineFile& file, const Outline& module)
      : file_(file), module_(module), unit_(module.units.front()) {
    for (const Line& line : module.lines) texts_.insert(TextOf(line));
    for (const uint64_t key : KeysOfOwnLines(module, unit_))
      units_of_lines_.push_back(Find(file, key));
  }

  // A unit with the module's path is the module. Otherwise the source may be in another checkout or
  // folder, or renamed; but a new source may also have the base name of an old one, and no more.
  std::vector<Id> OldUnits() {
    const std::string& source = module_.strings[unit_.source];
    std::vector<Id> units = Find(file_, Key(kUnitsWithPath, llvm::xxh3_64bits(source)));
    if (!units.empty()) return units;

    // For each unit, the lines and the parts of the path that it shares with the module.
    std::map<Id, std::pair<size_t, size_t>> shared;
    for (const auto& [id, lines] : CountSharedLines({})) shared[id].first = lines;
    for (const auto [shorter, key] : llvm::enumerate(KeysOfPathEnds(source))) {
      for (const Id id : Find(file_, key)) shared[id].second = shorter + 1;
    }
    std::pair<size_t, size_t> most;
    for (const auto& [id, each] : shared) {
      const auto [lines, parts] = each;
      const bool has_moved = parts > 0 && (lines == units_of_lines_.size() || IsMuch(lines));
      const bool was_renamed = IsMuch(lines) && 2 * lines > units_of_lines_.size();
      if (!(has_moved || was_renamed) || each < most) continue;
      if (std::exchange(most, each) < each) units.clear();
      units.push_back(id);
    }
    return units;
  }

  // Whether some old unit had much of the module's own source, or one of its functions.
  bool HasOldCode() {
    size_t most = 0;
    for (const auto& [unit, lines] : CountSharedLines({})) most = std::max(most, lines);
    if (IsMuch(most) || (IsSome(most) && HasMostlyNewHeaders())) return true;
    return llvm::any_of(unit_.functions, [&](Id id) {
      const Function& function = module_.functions[id];
      std::vector<Id> old_ones = Find(file_, DeclarationKey(module_, function));
      llvm::append_range(old_ones, Find(file_, NameKey(module_.NameOf(function))));
      return IsOwn(module_, unit_, DeclarationOf(module_, function)) &&
             llvm::any_of(old_ones, [&](Id old_one) { return IsMostlyInModule(old_one); });
    });
  }

  // The functions that the module needs besides those that its old units have.
  std::set<Id> OtherFunctions(const std::vector<Id>& old_units,
                              absl::Span<const std::string_view> old_names) {
    absl::flat_hash_set<Id> in_old_units;
    for (const Id unit : old_units) {
      const std::vector<Id>& functions = file_.At<Unit>(unit).functions;
      in_old_units.insert(functions.begin(), functions.end());
    }
    const auto find_elsewhere = [&](uint64_t key) {
      std::vector<Id> ids = Find(file_, key);
      if (llvm::any_of(ids, [&](Id id) { return in_old_units.contains(id); })) ids.clear();
      return ids;
    };
    std::set<Id> others;
    for (const std::string_view name : old_names) {
      for (const Id id : find_elsewhere(NameKey(name))) others.insert(id);
    }
    for (const Function& function : llvm::drop_begin(module_.functions)) {
      if (!Find(file_, NameKey(module_.NameOf(function))).empty()) continue;
      for (const Id id : find_elsewhere(DeclarationKey(module_, function))) {
        if (IsMostlyInModule(id)) others.insert(id);
      }
    }
    // A function that was renamed and edited as it moved is told only by a diff of the two sources.
    for (const Id unit : UnitsThatCodeMovedFrom(old_units)) {
      for (const Id id : file_.At<Unit>(unit).functions) {
        if (!in_old_units.contains(id)) others.insert(id);
      }
    }
    others.erase(0);
    return others;
  }

 private:
  // Sources that have nothing to do with each other still share a few lines, and longer ones share
  // a few more. This takes 11 of 50 lines, or 45 of 1,000.
  bool IsMuch(size_t lines) const {
    return lines >= kLeastMovedLines && lines * lines > 2 * units_of_lines_.size();
  }

  // Sources of one project often share this many, even if neither came from the other.
  bool IsSome(size_t lines) const {
    return lines >= kLeastMovedLines && 10 * lines > units_of_lines_.size();
  }

  // Whether most of the code that the module has from headers is from ones that the old build did
  // not have. Then it is no source that merely stood beside the profiled ones, and was not linked.
  bool HasMostlyNewHeaders() {
    std::vector<int> lines(module_.files.size());
    for (const Line& line : llvm::drop_begin(module_.lines))
      lines[line.file] += IsOwn(module_, unit_, line) ? 0 : 1;
    int margin = 0;
    for (const auto [file, count] : llvm::zip(module_.files, lines)) {
      if (count == 0 || file.digest == 0) continue;
      margin += Find(file_, Key(kFilesWithDigest, file.digest)).empty() ? count : -count;
    }
    return margin > 0;
  }

  // For each unit, how many of the module's own lines it has, but for those that these units have.
  std::map<Id, size_t> CountSharedLines(const std::vector<Id>& but_for) const {
    std::map<Id, size_t> counts;
    for (const std::vector<Id>& units : units_of_lines_) {
      if (llvm::any_of(units, [&](Id id) { return llvm::is_contained(but_for, id); })) continue;
      for (const Id id : units) ++counts[id];
    }
    return counts;
  }

  std::vector<Id> UnitsThatCodeMovedFrom(const std::vector<Id>& old_units) const {
    std::vector<std::pair<size_t, Id>> ranked;
    for (const auto& [id, lines] : CountSharedLines(old_units)) {
      if (lines >= kLeastMovedLines) ranked.emplace_back(lines, id);
    }
    llvm::sort(ranked, std::greater());
    std::vector<Id> units;
    for (const auto& each : llvm::ArrayRef(ranked).take_front(kMostOtherUnits))
      units.push_back(each.second);
    return units;
  }

  // Whether the module has the text of most of an old function's lines. Two functions may start
  // with one line, such as `static void init() {`, and share nothing else.
  bool IsMostlyInModule(Id old_function) {
    const Function& function = file_.At<Function>(old_function);
    absl::flat_hash_set<Id> lines;
    for (const Block& block : function.blocks) {
      for (const Instruction& each : block.instructions) {
        const Location& location = file_.At<Location>(each.location);
        if (location.subprogram == function.subprogram) lines.insert(location.line);
      }
    }
    lines.erase(0);
    const size_t shared =
        llvm::count_if(lines, [&](Id id) { return texts_.contains(TextOf(file_.At<Line>(id))); });
    return 2 * shared > lines.size();
  }

  OutlineFile& file_;
  const Outline& module_;
  const Unit& unit_;
  absl::flat_hash_set<uint64_t> texts_;  // Of the module's lines.
  std::vector<std::vector<Id>>
      units_of_lines_;  // For each of KeysOfOwnLines(), those that have it.
};

}  // namespace

bool IsSourceFile(std::string_view name) {
  return llvm::sys::path::extension(name).starts_with_insensitive(".c");
}

std::vector<Bucket> MakeIndex(const Outline& outline) {
  std::vector<std::pair<uint64_t, Id>> items;
  for (Id id = 1; id < outline.functions.size(); ++id) {
    const Function& function = outline.functions[id];
    items.emplace_back(NameKey(outline.NameOf(function)), id);
    if (DeclarationOf(outline, function).number != 0)
      items.emplace_back(DeclarationKey(outline, function), id);
  }
  for (Id id = 1; id < outline.files.size(); ++id)
    items.emplace_back(Key(kFilesWithDigest, outline.files[id].digest), id);
  absl::flat_hash_set<uint64_t> digests = {0};
  for (Id id = 0; id < outline.units.size(); ++id) {
    const Unit& unit = outline.units[id];
    if (unit.failed) continue;
    if (digests.insert(unit.ir_digest).second)
      items.emplace_back(Key(kUnitsWithIr, unit.ir_digest), id);
    const std::string& source = outline.strings[unit.source];
    items.emplace_back(Key(kUnitsWithPath, llvm::xxh3_64bits(source)), id);
    for (const uint64_t key : KeysOfPathEnds(source)) items.emplace_back(key, id);
    for (const uint64_t key : KeysOfOwnLines(outline, unit)) items.emplace_back(key, id);
  }
  llvm::sort(items);

  std::vector<Bucket> buckets(items.size() / kItemsPerBucket + 1);
  for (llvm::ArrayRef rest(items); !rest.empty();) {
    const uint64_t key = rest.front().first;
    const auto with_key = rest.take_while([&](const auto& item) { return item.first == key; });
    rest = rest.drop_front(with_key.size());
    if (with_key.size() > kMostPerKey) continue;
    Bucket& bucket = buckets[static_cast<uint32_t>(key) % buckets.size()];
    for (const auto& item : with_key)
      bucket.items.push_back({static_cast<uint32_t>(key >> 32), item.second});
  }
  return buckets;
}

absl::StatusOr<bool> HasUnitWithIr(OutlineFile& file, uint64_t ir_digest) {
  const bool found = llvm::any_of(Find(file, Key(kUnitsWithIr, ir_digest)),
                                  [&](Id id) { return file.At<Unit>(id).ir_digest == ir_digest; });
  RETURN_IF_ERROR(file.status());
  return found;
}

absl::StatusOr<Outline> ReadExcerpt(OutlineFile& file, const Outline& module,
                                    absl::Span<const std::string_view> old_names) {
  Search search(file, module);
  const std::vector<Id> old_units = search.OldUnits();
  Builder builder;
  Importer importer(file, builder);
  for (const Id id : old_units) importer.ImportUnit(file.At<Unit>(id));
  if (!old_units.empty() || search.HasOldCode()) {
    // The other functions are taken to have been compiled as this unit was.
    const Unit& model = file.At<Unit>(old_units.empty() ? 0 : old_units.front());
    const std::set<Id> others = search.OtherFunctions(old_units, old_names);
    Unit rest;
    rest.clang_version = model.clang_version;
    rest.has_references = model.has_references;
    rest.flags = module.units.front().flags;
    rest.functions.assign(others.begin(), others.end());
    importer.ImportUnit(std::move(rest));
  }
  RETURN_IF_ERROR(file.status());
  return std::move(builder).Finish();
}

}  // namespace cxxremap::outline
