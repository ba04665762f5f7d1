#include "remap/formats/gcda/new_objects.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/support/folder.h"

namespace cxxremap::gcov {
namespace {

using Copy = NewObjects::Copy;

// A function with more copies, as `main` is among many tests, says little of where an object went.
constexpr size_t kMostCopiesThatVote = 16;

constexpr size_t kSamePath = SIZE_MAX;

// Finds the new object whose path ends most like that of an old one.
class Namesakes {
 public:
  struct Namesake {
    size_t object;
    size_t likeness;  // The length of the common end, or kSamePath.
  };

  explicit Namesakes(const std::vector<const Notes*>& objects) {
    for (size_t i = 0; i < objects.size(); ++i) {
      const ObjectPath& path = objects[i]->path;
      by_path_.emplace(path.object, i);
      by_path_.emplace(path.real, i);
      for (llvm::StringRef end = path.real; !(end = end.split('/').second).empty();) {
        const auto [entry, is_first] = by_end_.emplace(end, i);
        if (!is_first) entry->second.reset();
      }
    }
  }

  std::optional<Namesake> Of(const ObjectPath& old) const {
    const std::string path = std::filesystem::path(Unflattened(old.object)).lexically_normal();
    for (const std::string& whole : {old.object, path, RealPath("/" + path)}) {
      const auto same = by_path_.find(whole);
      if (same != by_path_.end()) return Namesake{same->second, kSamePath};
    }
    for (llvm::StringRef end = path; !end.empty(); end = end.split('/').second) {
      const auto found = by_end_.find(end);
      if (found == by_end_.end()) continue;
      return found->second ? std::optional(Namesake{*found->second, end.size()}) : std::nullopt;
    }
    return std::nullopt;
  }

 private:
  NameMap<size_t> by_path_;
  NameMap<std::optional<size_t>> by_end_;  // Empty where several objects have that end.
};

class SuccessorFinder {
 public:
  SuccessorFinder(const std::vector<Counts>& profile, const Renaming& renaming,
                  const NewObjects& build)
      : profile_(profile), renaming_(renaming), build_(build), namesakes_(build.objects()) {
    for (const Counts& old : profile) {
      for (const Record& record : old.records) {
        const std::string_view first = homes_.emplace(record.name, old.BaseName()).first->second;
        if (first != old.BaseName()) in_several_objects_.insert(record.name);
      }
    }
  }

  Successors Find() const {
    std::vector<Claim> claims;
    std::map<size_t, size_t> strongest;  // For each new object, a position in `claims`.
    for (size_t i = 0; i < profile_.size(); ++i) {
      const Claim& claim = claims.emplace_back(ClaimOf(profile_[i]));
      if (!claim.object) continue;
      size_t& best = strongest.emplace(*claim.object, i).first->second;
      if (claim.strength() > claims[best].strength()) best = i;
    }
    Successors successors;
    for (size_t i = 0; i < profile_.size(); ++i) {
      std::optional<size_t>& successor = successors.emplace_back(claims[i].object);
      if (!successor) continue;
      const size_t best = strongest[*successor];
      if (claims[i].strength() < claims[best].strength() &&
          !CanShare(profile_[i], profile_[best], *successor)) {
        successor.reset();
      }
    }
    return successors;
  }

 private:
  struct Claim {
    std::pair<size_t, bool> strength() const { return {likeness, has_votes}; }

    std::optional<size_t> object;
    size_t likeness = 0;  // Of the paths.
    bool has_votes = false;
  };

  // The copies that show where the record's object went. Those of an inline function do not, unless
  // it is in just one object on each side.
  absl::Span<const Copy> CopiesThatVote(const Counts& old, const Record& record) const {
    const absl::Span<const Copy> copies = build_.MatchesOf(record, renaming_);
    if (copies.empty() || !copies.front().function->is_in_header) return copies;
    const bool is_alone = copies.size() == 1 && !in_several_objects_.contains(record.name);
    return is_alone && !old.IsExternal(record) ? copies : absl::Span<const Copy>();
  }

  Claim ClaimOf(const Counts& old) const {
    const std::optional<Namesakes::Namesake> namesake = namesakes_.Of(old.path);
    const std::optional<size_t> alike = namesake ? std::optional(namesake->object) : std::nullopt;
    std::map<size_t, size_t> votes;
    for (const Record& record : old.records) {
      absl::Span<const Copy> copies = CopiesThatVote(old, record);
      if (copies.size() > kMostCopiesThatVote) {
        const Copy* own = CopyIn(alike, copies);
        copies = {own, own != nullptr ? 1U : 0U};
      }
      for (const Copy& copy : copies) {
        votes[copy.object] += build_.Fits(old, record, copy, renaming_) ? 2 : 1;
      }
    }
    if (votes.empty()) return {alike, namesake ? namesake->likeness : 0, false};

    // The last criterion passes over the notes that a build system's probes leave behind.
    const auto rank = [&](const std::pair<const size_t, size_t>& entry) {
      const auto& [object, count] = entry;
      const bool is_alike = object == alike;
      return std::tuple(is_alike && namesake->likeness == kSamePath, count, is_alike,
                        !build_.objects()[object]->object_file.empty());
    };
    const size_t best = std::max_element(votes.begin(), votes.end(), [&](auto& a, auto& b) {
                          return rank(a) < rank(b);
                        })->first;
    return {best, best == alike ? namesake->likeness : 0, true};
  }

  // Whether `old` is another run of `owner`, or was joined with it. If not, it merely has functions
  // of the same names, as another program has a `main`.
  bool CanShare(const Counts& old, const Counts& owner, size_t successor) const {
    if (old.BaseName() == owner.BaseName() && ChecksumOf(old) == ChecksumOf(owner)) return true;
    NameSet owners;
    for (const Record& record : owner.records) owners.insert(renaming_.NewName(record.name));
    return llvm::any_of(old.records, [&](const Record& record) {
      return CopyIn(successor, CopiesThatVote(old, record)) != nullptr &&
             !owners.contains(renaming_.NewName(record.name));
    });
  }

  const std::vector<Counts>& profile_;
  const Renaming& renaming_;
  const NewObjects& build_;
  const Namesakes namesakes_;
  NameMap<std::string_view> homes_;  // The base name of the first old object with each function.
  NameSet in_several_objects_;
};

}  // namespace

NewObjects::NewObjects(std::vector<const Notes*> objects) : objects_(std::move(objects)) {
  for (size_t i = 0; i < objects_.size(); ++i) {
    for (const NotedFunction& function : objects_[i]->functions) {
      copies_[function.name].push_back({i, &function});
      idents_.insert(function.id.ident);
    }
  }
}

absl::Span<const Copy> NewObjects::MatchesOf(const Record& record, const Renaming& renaming) const {
  if (record.name.empty() || !renaming.HasMatch(record.name)) return {};
  const auto found = copies_.find(renaming.NewName(record.name));
  return found != copies_.end() ? found->second : absl::Span<const Copy>();
}

bool NewObjects::Fits(const Counts& old, const Record& record, const Copy& copy,
                      const Renaming& renaming) const {
  // Without the old notes only the graph is known, which is enough within one version of GCC.
  const bool by_graph =
      record.counted_arcs == 0 && old.header.gcc() == objects_[copy.object]->header.gcc();
  return renaming.IsSameBody(
      BodyHashOf(record.id.cfg_checksum, record.counted_arcs),
      BodyHashOf(copy.function->id.cfg_checksum, by_graph ? 0 : copy.function->counted_arcs));
}

Successors NewObjects::SuccessorsOf(const std::vector<Counts>& profile,
                                    const Renaming& renaming) const {
  return SuccessorFinder(profile, renaming, *this).Find();
}

const Copy* CopyIn(std::optional<size_t> object, absl::Span<const Copy> copies) {
  if (!object) return nullptr;
  const Copy* copy =
      llvm::partition_point(copies, [&](const Copy& each) { return each.object < *object; });
  return copy != copies.end() && copy->object == *object ? copy : nullptr;
}

}  // namespace cxxremap::gcov
