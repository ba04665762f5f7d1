#include "cxxremap/rewriter.h"

#include <utility>

#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rewrite/remangler.h"

namespace cxxremap {

struct Rewriter::State {
  State(Rules given, Direction direction)
      : rules(std::move(given)),
        symbols(RuleSet::Of(rules), direction, DirectedRules::Subset::kAll),
        paths(RuleSet::Of(rules), direction) {}

  Rules rules;
  Remangler symbols;
  PathMover paths;
};

Rewriter::Rewriter(Rules rules, Direction direction)
    : state_(std::make_shared<State>(std::move(rules), direction)) {}

Rewrite Rewriter::Apply(std::string_view name) const {
  const ProfileName old_parts = ProfileName::Split(name);
  Rewrite result = state_->symbols.Apply(old_parts.symbol);
  if (old_parts.symbol.size() == name.size() && !old_parts.IsFileInitializer()) return result;
  if (!result.settled()) return {result.outcome, std::string(name), std::move(result.rule)};

  const Rule* unsettled = nullptr;
  const auto settle = [&](PathMover::Moved moved) {
    if (unsettled == nullptr) unsettled = moved.unsettled;
    return std::move(moved.text);
  };
  const PathMover& paths = state_->paths;
  std::string file;
  if (old_parts.HasBaseNameOnly()) {
    file = settle(paths.FileName(old_parts.file));
  } else if (!old_parts.file.empty()) {
    file = settle(paths.Path(old_parts.file));
  }
  if (old_parts.IsFileInitializer()) {
    const bool of_own_file = old_parts.symbol == FileInitializerName(old_parts.file);
    result.name =
        of_own_file ? FileInitializerName(file) : settle(paths.FileName(old_parts.symbol));
  }
  std::string suffixes(old_parts.suffixes);
  if (const std::string_view uniq = Suffixes::Parse(old_parts.suffixes).uniq; !uniq.empty()) {
    suffixes = WithNumber(suffixes, kUniqMarker, settle(paths.Uniq(uniq, old_parts.file)));
  }
  if (unsettled != nullptr)
    return {Rewrite::Outcome::kUnsettled, std::string(name), unsettled->Describe()};

  ProfileName parts = old_parts;
  if (result.name != old_parts.symbol && BecameExternal(old_parts.symbol, result.name)) {
    file.clear();
    parts.separator = '\0';
    suffixes = WithNumber(suffixes, kUniqMarker, "");
  }
  parts.file = file;
  parts.symbol = result.name;
  parts.suffixes = suffixes;
  std::string joined = parts.Join();
  const auto outcome = joined == name ? Rewrite::Outcome::kUnchanged : Rewrite::Outcome::kRewritten;
  return {outcome, std::move(joined), ""};
}

}  // namespace cxxremap
