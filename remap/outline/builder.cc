#include "remap/outline/builder.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"
#include "remap/outline/importer.h"
#include "remap/outline/outline_file.h"

namespace cxxremap::outline {
namespace {

template <typename Map, typename Key, typename Entry>
Id Intern(Map& ids, const Key& key, std::vector<Entry>& table, Entry entry) {
  const auto [found, is_new] = ids.try_emplace(key, static_cast<Id>(table.size()));
  if (is_new) table.push_back(std::move(entry));
  return found->second;
}

std::shared_ptr<const Outline> WithOneForm(std::shared_ptr<const Outline> outline,
                                           bool for_samples) {
  const auto is_other = [&](const Function& each) { return each.IsForSamples() != for_samples; };
  if (llvm::none_of(llvm::drop_begin(outline->functions), is_other)) return outline;
  std::vector<Unit> units = outline->units;
  for (Unit& unit : units)
    llvm::erase_if(unit.functions, [&](Id id) { return is_other(outline->functions[id]); });
  Builder builder;
  builder.Import(*outline, units);
  return std::make_shared<const Outline>(std::move(builder).Finish());
}

}  // namespace

Id Builder::Add(std::string_view text) {
  return text.empty() ? 0 : Intern(strings_, text, outline_.strings, std::string(text));
}

Id Builder::Add(const File& file) {
  return Intern(files_, std::pair(file.path, file.digest), outline_.files, file);
}

Id Builder::Add(const Line& line) {
  return Intern(lines_, std::tuple(line.file, line.number, line.scope), outline_.lines, line);
}

Id Builder::Add(const Subprogram& subprogram) {
  return Intern(subprograms_, std::pair(subprogram.symbol, subprogram.line), outline_.subprograms,
                subprogram);
}

Id Builder::Add(const Location& location) {
  const std::tuple key(location.inlined_at, location.subprogram, location.line, location.token,
                       location.discriminator);
  return Intern(locations_, key, outline_.locations, location);
}

Id Builder::Add(Function function) {
  const uint64_t digest = Digest(function);
  return Intern(functions_, digest, outline_.functions, std::move(function));
}

void Builder::Import(const Outline& other, absl::Span<const Unit> units) {
  Importer importer(other, *this);
  for (const Unit& unit : units) importer.ImportUnit(unit);
}

uint16_t ShortHash(std::string_view text) { return static_cast<uint16_t>(llvm::xxh3_64bits(text)); }

std::shared_ptr<const Outline> ForCounters(std::shared_ptr<const Outline> outline) {
  return WithOneForm(std::move(outline), /*for_samples=*/false);
}

std::shared_ptr<const Outline> ForSamples(std::shared_ptr<const Outline> outline) {
  const bool has_any = outline->IsForSamples();
  return WithOneForm(std::move(outline), has_any);
}

uint64_t DigestOfInputs(const Outline& outline, const Unit& unit) {
  uint64_t digest = unit.ir_digest;
  for (const Id id : unit.inputs) digest = digest * 31 + outline.files[id].digest;
  return digest;
}

Outline Sorted(const Outline& outline) {
  // One command may be run in two folders, on different files of one name.
  const auto key = [&](const Unit& unit) {
    return std::tuple(std::string_view(outline.strings[unit.source]), unit.command,
                      DigestOfInputs(outline, unit));
  };
  std::vector<Unit> units = outline.units;
  llvm::sort(units, [&](const Unit& a, const Unit& b) { return key(a) < key(b); });
  const auto same = [&](const Unit& a, const Unit& b) { return key(a) == key(b); };
  units.erase(std::unique(units.begin(), units.end(), same), units.end());
  Builder builder;
  builder.Import(outline, units);
  return std::move(builder).Finish();
}

}  // namespace cxxremap::outline
