#include "cxxremap/rewriter.h"

#include <utility>

#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rewrite/remangler.h"
#include "remap/names/rewrite/renumberer.h"

namespace cxxremap {

namespace {

using Result = Rewrite::Outcome;

struct Joined {
  std::string name;
  const Rule* unsettled = nullptr;
};

// The name with another symbol, and with its file moved wherever that shows.
Joined Join(ProfileName parts, std::string symbol, const PathMover& paths, Choices& choices) {
  Joined joined;
  const auto settle = [&](PathMover::Moved moved) {
    const size_t options = moved.options.size();
    if (options > 0) return moved.options[choices.Pick({options, 0}, options, moved.unsettled)];
    if (joined.unsettled == nullptr) joined.unsettled = moved.unsettled;
    return std::move(moved.text);
  };
  std::string file;
  std::string suffixes(parts.suffixes);
  if (symbol != parts.symbol && BecameExternal(parts.symbol, symbol)) {
    parts.separator = '\0';
    suffixes = WithNumber(suffixes, kUniqMarker, "");
  } else if (!parts.file.empty()) {
    file = settle(parts.HasBaseNameOnly() ? paths.FileName(parts.file) : paths.Path(parts.file));
  }
  if (parts.IsFileInitializer()) {
    const bool of_own_file = parts.symbol == FileInitializerName(parts.file);
    symbol = of_own_file ? FileInitializerName(file) : settle(paths.FileName(parts.symbol));
  }
  if (const std::string_view uniq = Suffixes::Parse(suffixes).uniq; !uniq.empty()) {
    suffixes = WithNumber(suffixes, kUniqMarker, settle(paths.Uniq(uniq, parts.file)));
  }
  parts.file = file;
  parts.symbol = symbol;
  parts.suffixes = suffixes;
  joined.name = parts.Join();
  return joined;
}

}  // namespace

struct Rewriter::State {
  State(Rules given, Direction direction)
      : rules(std::move(given)),
        symbols(RuleSet::Of(rules), direction),
        paths(RuleSet::Of(rules), direction),
        numbers(RuleSet::Of(rules), direction),
        forward(direction == Direction::kOldToNew) {}

  Rewrite Rename(std::string_view name) const;

  Rules rules;
  Remangler symbols;
  PathMover paths;
  Renumberer numbers;
  bool forward;
};

Rewriter::Rewriter(Rules rules, Direction direction)
    : state_(std::make_shared<State>(std::move(rules), direction)) {}

Rewrite Rewriter::Apply(std::string_view name) const {
  const State& state = *state_;
  if (state.numbers.empty()) return state.Rename(name);
  Rewrite first = state.forward ? state.numbers.Apply(name) : state.Rename(name);
  for (std::string& spelling : first.spellings) spelling = state.numbers.Apply(spelling).name;
  if (!first.settled()) return first;
  Rewrite result = state.forward ? state.Rename(first.name) : state.numbers.Apply(first.name);
  if (!state.forward) result.spellings = std::move(first.spellings);
  if (!result.settled()) result.name = name;
  if (result.outcome == Result::kUnchanged) result.outcome = first.outcome;
  return result;
}

// All but `renumber`.
Rewrite Rewriter::State::Rename(std::string_view name) const {
  const ProfileName parts = ProfileName::Split(name);
  Rewrite result = symbols.Apply(parts.symbol);
  if (parts.symbol.size() == name.size() && !parts.IsFileInitializer()) return result;

  std::vector<std::string> options = std::exchange(result.spellings, {});
  if (options.empty() && result.settled()) options.push_back(result.name);
  Choices files;
  for (const std::string& symbol : options) {
    do {
      const Joined joined = Join(parts, symbol, paths, files);
      if (joined.unsettled != nullptr) {
        return {Result::kUnsettled, std::string(name), joined.unsettled->Describe()};
      }
      AddSpelling(result.spellings, joined.name);
    } while (files.Next());
  }
  if (result.settled() && files.rule() != nullptr) {
    result = {Result::kUnsettled, "", files.rule()->Describe(), std::move(result.spellings)};
  }
  result.name = result.settled() ? result.spellings[0] : std::string(name);
  if (result.settled())
    result.outcome = result.name == name ? Result::kUnchanged : Result::kRewritten;
  if (result.spellings.size() == 1 || result.spellings.size() > Rewrite::kMaxSpellings) {
    result.spellings.clear();
  }
  return result;
}

}  // namespace cxxremap
