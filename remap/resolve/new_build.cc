#include "remap/resolve/new_build.h"

namespace cxxremap {
namespace {

// LLVM sets this bit in the hash of a context-sensitive record.
constexpr uint64_t kContextSensitive = uint64_t{1} << 60;

std::string_view Spelled(std::string_view name, bool with_file) {
  return with_file ? name : WithoutFile(name);
}

}  // namespace

bool SpellsFiles(const Profile& profile) {
  if (profile.kind() == ProfileKind::kInstrumentation) return true;
  bool any = false;
  profile.ForEachUse([&](const NameUse& use) { any = any || WithoutFile(use.name) != use.name; });
  return any;
}

std::vector<std::string_view> AllNames(absl::Span<const Symbols> files, bool with_files) {
  size_t count = 0;
  for (const Symbols& file : files) count += file.names.size();
  std::vector<std::string_view> names;
  names.reserve(count);
  for (const Symbols& file : files) {
    for (const std::string_view name : file.names) names.push_back(Spelled(name, with_files));
  }
  return names;
}

NewBuild::NewBuild(const Rules& rules, absl::Span<const Symbols> files, ProfileKind kind,
                   bool with_files)
    : kind_(kind),
      names_(AllNames(files, with_files)),
      index_(rules, names_, Threads::kAll),
      has_body_(names_.size()) {
  for (const Symbols& file : files) {
    if (file.body_hash_kind != kind) continue;
    for (const BodyHash& body : file.body_hashes) {
      const std::optional<uint32_t> position =
          ExactPosition(index_, Spelled(body.name, with_files));
      if (!position) continue;
      bodies_.emplace(*position, body.hash);
      has_body_[*position] = true;
      passes_ |= PassBit(body.hash);
    }
  }
}

bool NewBuild::BodyDiffers(uint32_t position, uint64_t body_hash) const {
  return has_body_[position] && (passes_ & PassBit(body_hash)) != 0 &&
         !bodies_.contains(std::pair(position, body_hash));
}

uint8_t NewBuild::PassBit(uint64_t body_hash) const {
  return kind_ == ProfileKind::kInstrumentation && (body_hash & kContextSensitive) != 0 ? 2 : 1;
}

}  // namespace cxxremap
