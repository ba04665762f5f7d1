#include "remap/formats/gcda/naming.h"

#include <cstddef>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/profile_name.h"

namespace cxxremap::gcov {
namespace {

// Keeps the time linear where thousands of objects are called "main".
constexpr size_t kMostNamesakes = 16;

auto KeyOf(const FunctionId& id) {
  return std::tuple(id.ident, id.lineno_checksum, id.cfg_checksum);
}

// Each way in which a command line may have named this path.
void AddEndings(const std::string& path, std::set<std::string>& endings) {
  endings.insert(path);
  for (size_t at = 0; (at = path.find('/', at) + 1) != 0;) {
    for (const char* start : {"", "./", "../"}) endings.insert(start + path.substr(at));
  }
}

// The file itself, and last what it was before the change.
std::vector<std::string> FileSpellings(const std::string& file, OldSpellings spellings) {
  std::vector<std::string> files;
  for (const std::string& name : spellings(file + ";main")) {
    files.emplace_back(ProfileName::Split(name).file);
  }
  if (files.size() > 1) std::swap(files[1], files.back());
  return files;
}

}  // namespace

void NameFromNotes(const std::vector<Notes>& notes, std::vector<Counts>& profile) {
  absl::flat_hash_map<decltype(KeyOf({})), const NotedFunction*> anywhere;
  absl::flat_hash_map<std::pair<uint32_t, decltype(KeyOf({}))>, const NotedFunction*> by_stamp;
  for (const Notes& object : notes) {
    for (const NotedFunction& function : object.functions) {
      by_stamp.try_emplace({object.header.stamp, KeyOf(function.id)}, &function);
      anywhere.try_emplace(KeyOf(function.id), &function);
    }
  }
  for (Counts& object : profile) {
    for (Record& record : object.records) {
      const auto any = anywhere.find(KeyOf(record.id));
      if (any == anywhere.end()) continue;
      const auto own = by_stamp.find(std::pair(object.header.stamp, KeyOf(record.id)));
      const NotedFunction& function = *(own != by_stamp.end() ? own->second : any->second);
      record.name = function.name;
      record.counted_arcs = function.counted_arcs;
    }
  }
}

NameGuesser::NameGuesser(std::vector<Counts>& profile) : sources_(profile.size()) {
  for (size_t i = 0; i < profile.size(); ++i) {
    const size_t before = unnamed_.size();
    for (Record& record : profile[i].records) {
      if (!record.name.empty()) continue;
      by_ident_[record.id.ident].push_back(unnamed_.size());
      by_lineno_checksum_[record.id.lineno_checksum].push_back(unnamed_.size());
      unnamed_.push_back({&record, i});
    }
    if (unnamed_.size() == before) continue;
    const std::string path = Unflattened(profile[i].path.object);
    objects_by_base_name_[std::string(BaseName(path))].push_back(&profile[i].path);
  }
}

void NameGuesser::TryOldName(std::string_view name) {
  Offer({Guess::kPublic, "", name, PublicIdent(name), {}, {}});
}

void NameGuesser::TryNewBuild(const std::vector<const Notes*>& objects, OldSpellings spellings) {
  absl::flat_hash_set<std::pair<std::string_view, uint32_t>> tried;
  // The functions of the source files go first, and show which old object had which source.
  for (const bool in_header : {false, true}) {
    for (const Notes* notes : objects) {
      const std::vector<std::string> paths = ObjectSpellings(*notes);
      for (const NotedFunction& function : notes->functions) {
        const uint32_t graph = function.id.cfg_checksum;
        if ((function.file != notes->source) != in_header) continue;
        if (!function.is_local() && !tried.emplace(function.symbol, graph).second) continue;
        TryFunction(*notes, function, paths, spellings);
      }
    }
  }
}

void NameGuesser::TryFunction(const Notes& notes, const NotedFunction& function,
                              const std::vector<std::string>& objects, OldSpellings spellings) {
  const bool in_header = function.file != notes.source;
  llvm::StringRef inner = function.symbol;
  const std::string prefix(inner.consume_front(kFileInitializer) ? kFileInitializer : "");
  const std::vector<std::string> files = FileSpellings(function.file, spellings);
  const std::string likely_source =
      in_header && function.is_local() ? FileSpellings(notes.source, spellings).back() : "";

  for (const std::string& spelling : spellings(inner)) {
    const std::string symbol = prefix + spelling;
    for (const std::string& file : files) {
      Guess guess = {in_header ? Guess::kLocalInHeader : Guess::kLocal,
                     in_header ? std::string_view(likely_source) : std::string_view(file),
                     symbol,
                     0,
                     LinenoChecksum(file, function.line, symbol),
                     function.id.cfg_checksum};
      if (!function.is_local()) {
        guess.kind = Guess::kPublic;
        guess.ident = PublicIdent(symbol);
        Offer(guess);
        continue;
      }
      // The ident covers the object's path. If that cannot be guessed, the line may be the same.
      if (!in_header) Offer(guess);
      for (const std::string& object : objects) {
        guess.ident = LocalIdent(file, symbol, object);
        Offer(guess);
      }
    }
  }
}

std::vector<std::string> NameGuesser::ObjectSpellings(const Notes& notes) const {
  const auto namesakes = objects_by_base_name_.find(std::string(BaseName(notes.path.object)));
  if (namesakes == objects_by_base_name_.end()) return {};
  std::set<std::string> endings;
  const std::string own = notes.path.Absolute();
  AddEndings(own, endings);
  llvm::StringRef folder = own;
  folder.consume_back(notes.path.object);
  for (const ObjectPath* old : llvm::ArrayRef(namesakes->second).take_front(kMostNamesakes)) {
    AddEndings(Unflattened(old->Absolute()), endings);
    AddEndings(folder.str() + old->object, endings);  // If the profile was copied away.
  }
  return {endings.begin(), endings.end()};
}

void NameGuesser::Offer(const Guess& guess) {
  const Positions& positions = guess.ident != 0 ? by_ident_ : by_lineno_checksum_;
  const auto found = positions.find(guess.ident != 0 ? guess.ident : *guess.lineno_checksum);
  if (found == positions.end()) return;
  for (const size_t position : found->second) {
    auto& [record, object, best] = unnamed_[position];
    const bool is_in_place = guess.lineno_checksum == record->id.lineno_checksum;
    std::string& source = sources_[object];
    if (source.empty() &&
        (guess.kind == Guess::kLocal || (guess.kind == Guess::kPublic && is_in_place))) {
      source = guess.source;
    }
    const bool is_shown = guess.kind == Guess::kLocalInHeader && !source.empty();
    const std::string name =
        guess.kind == Guess::kPublic
            ? std::string(guess.symbol)
            : LocalName(is_shown ? std::string_view(source) : guess.source, guess.symbol);
    // Many functions have one control-flow graph, so that counts for less.
    const int confirmations = (guess.ident != 0 ? 2 : 0) + (is_in_place ? 2 : 0) +
                              (guess.cfg_checksum == record->id.cfg_checksum ? 1 : 0);
    if (confirmations > best) {
      best = confirmations;
      record->name = name;
    } else if (confirmations == best && record->name != name) {
      record->name.clear();
    }
  }
}

}  // namespace cxxremap::gcov
