#ifndef CXXREMAP_INDEX_H_
#define CXXREMAP_INDEX_H_

// Matches the names of an old build with those of a new one, under some rules.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cxxremap/export.h"
#include "cxxremap/rules.h"

namespace cxxremap {

// What became of an old name.
enum class Outcome : uint8_t {
  kExact,        // The new build has the same spelling.
  kRemapped,     // The new build spells it otherwise.
  kAmbiguous,    // It could be one of several functions, so it is matched with none.
  kMissing,      // The new build lacks it, or its only candidate belongs to another old name.
  kUnparseable,  // It starts with "_Z" but does not parse, and no new name has its spelling.
  kTooComplex,   // It is too long or too deeply nested, and no new name has its spelling.
};

// "exact", "remapped", "ambiguous", "missing", "unparseable" or "too complex".
CXXREMAP_EXPORT std::string_view OutcomeName(Outcome outcome);

struct Match {
  Outcome outcome = Outcome::kMissing;

  // The new build has the old spelling too, but a `rename` rule has given it to another function.
  // Such a rule suits only profiles from before the change, which is worth a warning.
  bool name_reused = false;

  // If found(): the new name, and its first position among those that the index was given.
  uint32_t position = 0;
  std::string_view name;

  bool found() const { return outcome == Outcome::kExact || outcome == Outcome::kRemapped; }
};

// How many threads may work on a long list of names. The result is the same either way.
enum class Threads : uint8_t { kOne, kAll };

// The names of a new build, in which to look up those of an old one.
//
//   Index index(rules, new_names);
//   Match match = index.Find("_ZN4shop6Basket3addEi");  // shop::Basket::add(int)
//
// A name is "[file;]symbol[suffixes]", and docs/matching.md says when two match. The index does not
// copy the characters of its names: they must outlive it and every Mapping made from it.
//
// An index is immutable, cheap to copy, and safe to share between threads.
class CXXREMAP_EXPORT Index {
 public:
  // Takes time linear in the names' total length. A repeated name counts once.
  Index(Rules rules, std::vector<std::string_view> new_names, Threads threads = Threads::kOne);

  // Looks up one name as if the old build had no other. Where the other old names are known, prefer
  // a Mapping, which also notices when two of them reach for one new name.
  //
  // Takes time linear in the name's length. Once a thread has warmed up, it allocates only to
  // choose among several candidates, to compare files, or to follow `signature`, Rust's hashes or
  // a reused name.
  Match Find(std::string_view old_name) const;

  // The new names whose symbols are equivalent to this one's, whatever their files, in the order
  // given. These are what an ambiguous name could be.
  std::vector<std::string_view> Candidates(std::string_view old_name) const;

  class CXXREMAP_PRIVATE Table;

 private:
  friend class Mapping;
  explicit Index(std::shared_ptr<const Table> table) : table_(std::move(table)) {}

  std::shared_ptr<const Table> table_;
};

// All the names of one old profile, matched against an index. No new name is given to two of them.
//
//   Mapping mapping(index, old_names);
//   std::optional<uint64_t> target = mapping.NewHash(old_target);
//
// The characters of the old names must outlive the mapping. It is immutable, cheap to copy, and
// safe to share between threads.
class CXXREMAP_EXPORT Mapping {
 public:
  // Takes time linear in the names' total length. A repeated name counts once.
  Mapping(const Index& index, std::vector<std::string_view> old_names,
          Threads threads = Threads::kOne);

  // The old names and their matches, in the order given.
  size_t size() const;
  std::string_view old_name(size_t position) const;
  Match match(size_t position) const;

  // The name under which the compiler will look for this record. It is the new symbol, written the
  // way the old name was: it has a file only if the old name had one, with the same separator, and
  // gains no ".llvm.N". Without a match, it is the old name.
  std::string ProfileName(size_t position) const;

  // Profiles store a call target or a vtable as the NameHash() of its name. These find the old name
  // with that hash, and the hash of its ProfileName(). NewHash() is empty unless it has a match.
  // The first call hashes every name; after that each is one probe of a hash table.
  std::optional<size_t> PositionOf(uint64_t old_hash) const;
  std::optional<uint64_t> NewHash(uint64_t old_hash) const;

 private:
  struct CXXREMAP_PRIVATE State;
  std::shared_ptr<const State> state_;
};

// The low 64 bits of a name's MD5, as LLVM's profiles store it.
CXXREMAP_EXPORT uint64_t NameHash(std::string_view name);

}  // namespace cxxremap

#endif  // CXXREMAP_INDEX_H_
