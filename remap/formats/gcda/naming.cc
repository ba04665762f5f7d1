#include "remap/formats/gcda/naming.h"

#include <cstddef>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/iterator.h"
#include "remap/formats/gcda/layout.h"
#include "remap/names/profile_name.h"

namespace cxxremap::gcov {
namespace {

// Keeps the time linear where thousands of objects are called "main".
constexpr size_t kMostNamesakes = 16;

// Under -frandom-seed, every object has one of these stamps.
bool IsUnique(uint32_t stamp) { return stamp != 0 && stamp != UINT32_MAX; }

// The functions that some notes list, by their numbers.
class NotesIndex {
 public:
  explicit NotesIndex(const std::vector<const Notes*>& notes) {
    for (const Notes* object : notes) {
      for (const NotedFunction& function : object->functions) {
        ++functions_.try_emplace(function.id, Entry{&function}).first->second.copies;
      }
    }
    for (const Notes* object : notes) {
      if (object->functions.empty()) continue;
      const auto rarest = llvm::min_element(object->functions, [&](const auto& a, const auto& b) {
        return functions_[a.id].copies < functions_[b.id].copies;
      });
      functions_[rarest->id].rarest_in.push_back(object);
      by_stamp_.try_emplace({object->header.stamp, rarest->id}, object);
    }
  }

  const NotedFunction* Find(const FunctionId& id) const {
    const auto found = functions_.find(id);
    return found != functions_.end() ? found->second.function : nullptr;
  }

  // The notes from the same run of the compiler or, failing that, the longest of those whose every
  // function has its record here. May be null.
  const Notes* OwnNotesOf(const Counts& counts) const {
    absl::flat_hash_set<FunctionId> ids;
    for (const Record& record : counts.records) ids.insert(record.id);
    const Notes* own = nullptr;
    for (const Record& record : counts.records) {
      const auto stamped = by_stamp_.find(std::pair(counts.header.stamp, record.id));
      if (stamped != by_stamp_.end() && IsUnique(counts.header.stamp)) return stamped->second;
      const auto found = functions_.find(record.id);
      if (found == functions_.end()) continue;
      for (const Notes* notes :
           llvm::ArrayRef(found->second.rarest_in).take_front(kMostNamesakes)) {
        if (notes->header.gcc() == counts.header.gcc() &&
            (own == nullptr || notes->functions.size() > own->functions.size()) &&
            llvm::all_of(notes->functions, [&](auto& each) { return ids.contains(each.id); })) {
          own = notes;
        }
      }
    }
    return own;
  }

 private:
  struct Entry {
    const NotedFunction* function = nullptr;
    size_t copies = 0;
    std::vector<const Notes*> rarest_in = {};  // The objects that have no rarer function.
  };

  absl::flat_hash_map<FunctionId, Entry> functions_;
  absl::flat_hash_map<std::pair<uint32_t, FunctionId>, const Notes*> by_stamp_;
};

// Marks the records that the object's own notes list, and returns their functions.
absl::flat_hash_map<FunctionId, const NotedFunction*> MarkListed(const NotesIndex& index,
                                                                 Counts& counts) {
  absl::flat_hash_map<FunctionId, const NotedFunction*> listed;
  const Notes* own = counts.has_notes ? nullptr : index.OwnNotesOf(counts);
  if (own == nullptr) return listed;
  counts.has_notes = true;
  for (const NotedFunction& function : own->functions) listed.emplace(function.id, &function);
  for (Record& record : counts.records) record.is_listed = listed.contains(record.id);
  return listed;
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

void NameFromOldNotes(const std::vector<Notes>& notes, std::vector<Counts>& profile) {
  const auto pointers = llvm::make_pointer_range(notes);
  const NotesIndex index({pointers.begin(), pointers.end()});
  for (Counts& object : profile) {
    const auto listed = MarkListed(index, object);
    for (Record& record : object.records) {
      const auto own = listed.find(record.id);
      if (own == listed.end() && !record.name.empty()) continue;
      const NotedFunction* function = own != listed.end() ? own->second : index.Find(record.id);
      if (function == nullptr) continue;
      record.name = function->name;
      record.counted_arcs = function->counted_arcs;
    }
  }
}

void NameFromNewNotes(const std::vector<const Notes*>& notes, std::vector<Counts>& profile) {
  const NotesIndex index(notes);
  absl::flat_hash_map<uint32_t, const NotedFunction*> locals_in_headers;
  for (const Notes* object : notes) {
    for (const NotedFunction& function : object->functions) {
      if (!function.is_local() || !function.is_in_header) continue;
      const auto entry = locals_in_headers.emplace(function.id.ident, &function).first;
      if (entry->second != nullptr && entry->second->name != function.name) entry->second = nullptr;
    }
  }
  for (Counts& object : profile) {
    MarkListed(index, object);
    for (Record& record : object.records) {
      const NotedFunction* same = record.name.empty() ? index.Find(record.id) : nullptr;
      // The source in such a name is a guess, and may be another now. The ident is proof.
      const auto local = locals_in_headers.find(record.id.ident);
      if (local != locals_in_headers.end() && local->second != nullptr &&
          llvm::StringRef(record.name).ends_with(";" + local->second->symbol)) {
        same = local->second;
      }
      if (same != nullptr) record.name = same->name;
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
    objects_by_base_name_[std::string(profile[i].BaseName())].push_back(&profile[i].path);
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
        if (function.is_in_header != in_header) continue;
        if (!function.is_local() && !tried.emplace(function.symbol, graph).second) continue;
        TryFunction(*notes, function, paths, spellings);
      }
    }
  }
}

void NameGuesser::TryFunction(const Notes& notes, const NotedFunction& function,
                              const std::vector<std::string>& objects, OldSpellings spellings) {
  const bool in_header = function.is_in_header;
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
                     function.id.cfg_checksum,
                     function.file == notes.source};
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
  const auto add = [&](const std::string& path) {
    for (std::string& spelling : SpellingsOf(path)) endings.insert(std::move(spelling));
  };
  add(notes.path.real);
  add(notes.directory + "/" + notes.path.object);
  for (const ObjectPath* old : llvm::ArrayRef(namesakes->second).take_front(kMostNamesakes)) {
    add(Unflattened(old->real));
    add("/" + old->object);                    // If the object's path was absolute.
    add(notes.path.root + "/" + old->object);  // If the profile was copied away.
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
    if (source.empty() && guess.is_in_source && (guess.kind == Guess::kLocal || is_in_place)) {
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
