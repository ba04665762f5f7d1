#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/advise/explain/rule_usage.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/names/index/identifier_filter.h"
#include "remap/names/index/table.h"
#include "remap/names/profile_name.h"
#include "remap/resolve/resolver.h"
#include "remap/resolve/shared_warning.h"
#include "remap/support/for_each_range.h"
#include "remap/support/input.h"
#include "remap/support/large_pages.h"
#include "remap/support/output.h"
#include "remap/support/prefetch.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

// Says where each name stands: "FILE:LINE" in a list, and "FILE" in anything else.
class Locations {
 public:
  Locations(const Input& file, const std::vector<std::string_view>& names) : file_(file.name()) {
    const absl::StatusOr<Input> text = file.AsText();
    if (!text.ok()) return;
    for (llvm::line_iterator line({text->bytes(), ""});
         lines_.size() < names.size() && !line.is_at_end(); ++line) {
      if (line->trim() == llvm::StringRef(names[lines_.size()])) {
        lines_.push_back(line.line_number());
      }
    }
    if (lines_.size() != names.size()) lines_.clear();
  }

  std::string Of(size_t position) const {
    return lines_.empty() ? file_ : file_ + ":" + std::to_string(lines_[position]);
  }

 private:
  std::string file_;
  std::vector<size_t> lines_;
};

// -Wambiguous, in llvm-cxxmap's words: warns of each of the index's `names` that is equivalent to
// an earlier one.
void WarnOfEquivalentNames(const Input& file, const std::vector<std::string_view>& names,
                           const Index& index) {
  const Locations locations(file, names);
  absl::flat_hash_map<std::string_view, std::string_view> earliest;  // Where there is a choice.
  for (size_t position = 0; position < names.size(); ++position) {
    const std::string_view name = names[position];
    if (!earliest.contains(name)) {
      const std::vector<std::string_view> candidates = index.Candidates(name);
      if (candidates.size() < 2) continue;
      // Functions that are local to different files are told apart by those.
      absl::flat_hash_map<std::string_view, std::string_view> by_file;
      for (const std::string_view each : candidates) {
        earliest[each] = by_file.try_emplace(ProfileName::Split(each).file, each).first->second;
      }
    }
    if (const std::string_view earlier = earliest[name]; earlier != name) {
      Warn(absl::StrFormat("%s: symbol %s is equivalent to earlier symbol %s",
                           locations.Of(position), name, earlier));
    }
  }
}

// -Wincomplete: each of `names` whose place in `matches` is empty.
void WarnOfUnmatchedNames(const Input& file, const std::vector<std::string_view>& names,
                          const std::vector<std::string_view>& matches) {
  const Locations locations(file, names);
  for (size_t position = 0; position < names.size(); ++position) {
    if (!matches[position].empty()) continue;
    Warn(absl::StrFormat("%s: no new symbol matches old symbol %s", locations.Of(position),
                         names[position]));
  }
}

constexpr Option kAmbiguous = {"ambiguous", "first",
                               "Pair an ambiguous name with its first candidate"};
constexpr Option kWarnAmbiguous = {"Wambiguous", "", "Warn of equivalent names in NEW"};
constexpr Option kWarnIncomplete = {"Wincomplete", "", "Warn of each name in OLD that has no pair"};

struct Pairing {
  std::vector<std::string_view> matches;  // For each old name. Empty where it has none.
  std::vector<std::string> warnings;
};

std::string_view FirstCandidate(const Index& index, std::string_view name) {
  const std::vector<std::string_view> candidates = index.Candidates(name);
  for (const std::string_view candidate : candidates) {
    if (ProfileName::Split(candidate).file == ProfileName::Split(name).file) return candidate;
  }
  return candidates.empty() ? "" : candidates.front();
}

Pairing Pair(const Index& index, const std::vector<std::string_view>& old_names, bool take_first) {
  const Index::Table& table = Index::Table::Of(index);
  const std::vector<Verdict> verdicts = table.MatchAll(old_names, Threads::kAll);
  Pairing pairing;
  ReserveOnLargePages(pairing.matches, old_names.size());
  SharedWarning reused;
  SharedWarning ambiguous;
  SharedWarning too_complex;
  for (size_t i = 0; i < old_names.size(); ++i) {
    const std::string_view name = old_names[i];
    if (i + kPrefetchAhead < verdicts.size()) table.PrefetchMatch(verdicts[i + kPrefetchAhead]);
    Match match = table.MatchOf(verdicts[i]);
    if (match.name_reused) reused.Add(name);
    if (match.outcome == Outcome::kTooComplex) too_complex.Add(name);
    if (match.outcome == Outcome::kAmbiguous && take_first) {
      match.name = FirstCandidate(index, name);
    } else if (match.outcome == Outcome::kAmbiguous) {
      ambiguous.Add(name);
    }
    // The old name is the one that is in the cache when the pair is written.
    pairing.matches.push_back(match.outcome == Outcome::kExact ? name : match.name);
  }
  reused.Warn(kReusedRemark, pairing.warnings);
  ambiguous.Warn("left out as ambiguous (--ambiguous=first would guess)", pairing.warnings);
  too_complex.Warn("left out as too complex", pairing.warnings);
  return pairing;
}

bool HasBlank(std::string_view name) {
  return name.find(' ') != std::string_view::npos || name.find('\t') != std::string_view::npos;
}

absl::Status WritePairs(const std::string& path, const std::vector<std::string_view>& old_names,
                        Pairing& pairing) {
  SharedWarning with_blank;
  RETURN_IF_ERROR(StreamOutput(path, [&](llvm::raw_ostream& out) {
    for (const auto& [i, old_name, new_name] : llvm::enumerate(old_names, pairing.matches)) {
      if (i + kPrefetchAhead < old_names.size()) PrefetchText(pairing.matches[i + kPrefetchAhead]);
      if (new_name.empty()) continue;
      if (HasBlank(old_name) || (new_name.data() != old_name.data() && HasBlank(new_name))) {
        with_blank.Add(old_name);
      } else {
        out << old_name << ' ' << new_name << '\n';
      }
    }
  }));
  with_blank.Warn("left out, because llvm-profdata cannot read a pair that holds a blank",
                  pairing.warnings);
  return absl::OkStatus();
}

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  if (arguments.Value(kAmbiguous).value_or("first") != "first") {
    return arguments.UsageError("--ambiguous takes only the value 'first'");
  }
  ASSIGN_OR_RETURN(const Rules rules, LoadRules(arguments));
  ASSIGN_OR_RETURN(const Input old_file, ReadInput(arguments.operands()[0]));
  ASSIGN_OR_RETURN(const Input new_file, ReadInput(arguments.operands()[1]));
  auto reading_new = std::async(std::launch::async, [&] { return ReadSymbols(new_file); });
  ASSIGN_OR_RETURN(Symbols old_build, ReadNames(old_file));
  ASSIGN_OR_RETURN(Symbols new_build, reading_new.get());
  WarnOfFlaws(new_file, new_build);
  std::optional<OldNames> profile_names;
  if (old_build.profile != nullptr) {
    const ProfileStyle style = ProfileStyle::Of(*old_build.profile);
    if (!IsInstrumentation(style.convention) && style.files.empty()) {
      for (std::string_view& name : new_build.names) name = WithoutFile(name);
    }
    const std::vector<std::string_view>& names =
        profile_names.emplace(*old_build.profile).ordinary().names();
    const size_t spelled_out = names.size();
    Resolver(rules).RecognizeHashes(*profile_names, new_build.names);
    old_build.names.insert(old_build.names.end(), names.begin() + spelled_out, names.end());
  }

  ShowProgress("matching names");
  std::optional<UncommonNames> rest;
  if (old_build.names.size() > kBatch && !arguments.Has(kWarnAmbiguous)) {
    rest = UncommonNames::Of(rules, old_build.names, new_build.names);
  }
  const Index index(rules, rest ? rest->new_names : new_build.names, Threads::kAll);
  Pairing pairing =
      Pair(index, rest ? rest->old_names : old_build.names, arguments.Has(kAmbiguous));
  if (rest) {
    const std::vector<std::string_view> found = std::exchange(pairing.matches, old_build.names);
    for (const auto [at, match] : llvm::zip(rest->old_positions, found))
      pairing.matches[at] = match;
  }
  RuleUsage usage(rules, &index);
  usage.Add(old_build.names, pairing.matches);
  WarnEach(usage.Warnings(new_build.names));
  if (arguments.Has(kWarnAmbiguous)) WarnOfEquivalentNames(new_file, new_build.names, index);
  if (arguments.Has(kWarnIncomplete)) {
    WarnOfUnmatchedNames(old_file, old_build.names, pairing.matches);
  }

  HideProgress();
  RETURN_IF_ERROR(
      WritePairs(arguments.Value(kOutputOption).value_or("-"), old_build.names, pairing));
  for (const std::string& warning : pairing.warnings) Warn(old_file.name() + ": " + warning);
  return Answer::kYes;
}

}  // namespace

Command MatchCommand() {
  return {"match",
          "OLD NEW [-r RULES]... [OPTION]...",
          "Print each old name beside its new one, as llvm-cxxmap does",
          "old.txt new-binary -r rules.txt -o pairs.txt",
          2,
          2,
          {kRulesOption, kOutputOption, kWarnAmbiguous, kWarnIncomplete, kAmbiguous},
          Run};
}

}  // namespace cxxremap
