#ifndef REMAP_RESOLVE_RESOLUTION_H_
#define REMAP_RESOLVE_RESOLUTION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/formats/profile.h"
#include "remap/resolve/decision.h"
#include "remap/resolve/finding.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/old_names.h"
#include "remap/resolve/outline_verdicts.h"

namespace cxxremap {

// The new name and the outcome of every name in one profile. Resolver makes it.
class Resolution final : public Renaming {
 public:
  std::string_view NewName(std::string_view old_name) const override;
  uint64_t NewHash(uint64_t old_hash) const override;
  bool HasMatch(std::string_view old_name) const override;
  bool IsSameBody(uint64_t old_hash, uint64_t new_hash) const override;
  const NewRecord* Replacement(std::string_view old_name, uint64_t body_hash) const override;
  Linkage NewLinkage(std::string_view old_name) const override;
  std::vector<std::string_view> NewCompileUnits(std::string_view old_name) const override;
  std::vector<Alias> Aliases() const override { return aliases_; }
  bool Supersedes(std::string_view old_name, uint64_t body_hash) const override {
    return WhyLeftOut(old_name, body_hash).has_value();
  }

  // Takes the result of Profile::PlaceRecords(), so that Findings() says what the output holds.
  void SetPlaced(std::vector<Placed> placed) { placed_ = std::move(placed); }

  // The same for what became of a sample profile's counts, by use.
  void SetCarried(std::vector<Carried> carried) { carried_ = std::move(carried); }

  const OldNames& old_names() const { return old_; }

  // One for each distinct name, but those that only context-sensitive records have.
  const std::vector<Decision>& decisions() const { return ordinary_; }

  // One for each function record, for each call target and vtable, and for each name that is only
  // mentioned. A target, or a function that was inlined, fits only where its caller does, and has a
  // second finding if that is not everywhere. `of_uses` gets the position of the finding for each
  // use. With it, even a redundant mention has one.
  std::vector<Finding> Findings(std::vector<uint32_t>* of_uses = nullptr) const;

  // One for each function record that has a control-flow hash, in the order of the profile.
  std::vector<Finding> RecordFindings() const;

  // What the user should know, each without the file's name.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  friend class Resolver;
  using Use = OldNames::Use;

  Resolution(OldNames old_names, const NewBuild* new_build, const OutlineVerdicts* verdicts)
      : old_(std::move(old_names)), new_build_(new_build), verdicts_(verdicts) {}

  void Finish();
  void DecideHashes();
  Decision DecideBareHash(const OldNames::Hash& hash);
  void FindReplacements();

  std::optional<RecordOutcome> WhyLeftOut(std::string_view old_name, uint64_t body_hash) const;
  const Decision& DecisionOf(const Use& use) const;
  const NewBuild* BuildOf(const Use& use) const;
  Finding FindingOf(const Use& use, NameSet& changed) const;

  OldNames old_;
  const NewBuild* new_build_;
  const OutlineVerdicts* verdicts_;  // Both may be null.
  llvm::BumpPtrAllocator arena_;

  // By position in the lists of `old_`.
  std::vector<Decision> ordinary_;
  std::vector<Decision> context_sensitive_;
  std::vector<Decision> hashes_;

  absl::flat_hash_map<uint64_t, uint64_t> new_hashes_;
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, NewRecord> replacements_;
  std::vector<Placed> placed_;    // By position among the uses, or empty.
  std::vector<Carried> carried_;  // Likewise.
  std::vector<Alias> aliases_;
  std::vector<std::string> warnings_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_RESOLUTION_H_
