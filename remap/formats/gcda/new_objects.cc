#include "remap/formats/gcda/new_objects.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cxxremap::gcov {

NewObjects::NewObjects(std::vector<const Notes*> objects) : objects_(std::move(objects)) {
  for (size_t i = 0; i < objects_.size(); ++i) {
    for (const NotedFunction& function : objects_[i]->functions) {
      copies_[function.name].push_back({i, &function});
      idents_.insert(function.id.ident);
    }
  }
}

absl::Span<const NewObjects::Copy> NewObjects::CopiesOf(std::string_view name) const {
  const auto found = copies_.find(name);
  return found != copies_.end() ? found->second : absl::Span<const Copy>();
}

const NewObjects::Copy* NewObjects::CopyIn(std::optional<size_t> object,
                                           std::string_view name) const {
  if (!object) return nullptr;
  const absl::Span<const Copy> copies = CopiesOf(name);
  const Copy* copy =
      llvm::partition_point(copies, [&](const Copy& each) { return each.object < *object; });
  return copy != copies.end() && copy->object == *object ? copy : nullptr;
}

std::vector<std::optional<size_t>> NewObjects::Successors(const std::vector<Counts>& profile,
                                                          const Renaming& renaming) const {
  absl::flat_hash_map<std::string, size_t> by_path;
  for (size_t i = 0; i < objects_.size(); ++i) {
    const std::string given = GivenPath(*objects_[i]);
    by_path.try_emplace(given, i);
    by_path.try_emplace(objects_[i]->directory + "/" + given, i);
  }
  for (size_t i = 0; i < objects_.size(); ++i) by_path[objects_[i]->path.object] = i;
  NameMap<size_t> old_copies;
  for (const Counts& object : profile) {
    for (const Record& record : object.records) ++old_copies[record.name];
  }

  std::vector<std::optional<size_t>> successors;
  for (const Counts& object : profile) {
    std::map<size_t, size_t> votes;
    for (const Record& record : object.records) {
      if (record.name.empty() || old_copies[record.name] != 1) continue;
      const absl::Span<const Copy> copies = CopiesOf(renaming.NewName(record.name));
      if (copies.size() == 1) ++votes[copies.front().object];
    }
    std::optional<size_t>& successor = successors.emplace_back();
    const auto namesake = by_path.find(Unflattened(object.path.object));
    if (namesake != by_path.end() && (votes.empty() || votes.count(namesake->second) != 0)) {
      successor = namesake->second;
    } else if (!votes.empty()) {
      successor = std::max_element(votes.begin(), votes.end(), llvm::less_second())->first;
    }
  }
  return successors;
}

std::string GivenPath(const Notes& notes) {
  const std::string absolute = notes.path.Absolute();
  llvm::StringRef path = absolute;
  return path.consume_front(notes.directory + "/") ? path.str() : notes.path.object;
}

}  // namespace cxxremap::gcov
