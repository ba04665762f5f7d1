#include "remap/names/edits/signatures.h"

#include <algorithm>
#include <array>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/map_term.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

using pairing::kNew;
using pairing::kOld;

// Each of the overloads that are left on one side is compared with each on the other. Past this
// many they are all ambiguous.
constexpr size_t kMaxOverloads = 256;

// The overloads of one qualified name that are left, numbered from 0 on each side.
class Overloads {
 public:
  Overloads(const RuleSet& rules, const BodyHashes& hashes, Parser& parser)
      : rules_(rules), hashes_(hashes), parser_(parser) {}

  void Add(pairing::Side side, std::string_view name, uint32_t position) {
    const ProfileName parts = ProfileName::Split(name);
    parser_.Reset(rules_.equivalences());
    TermFactory& make = parser_.factory();
    const Term& symbol = *parser_.Parse(parts.symbol).term;
    Overload& overload = overloads_[side].emplace_back();
    if (!parts.file.empty()) {
      overload.base_name = make.Leaf(Kind::kFileName, BaseName(parts.file))->key;
      if (!parts.HasBaseNameOnly()) overload.path = make.Path(parts.file)->key;
    }
    overload.has_signature_rule = rules_.edits()->SignatureRuleIn(symbol, make) != nullptr;
    overload.bodies = hashes_.Of(side, position);
    pairing::Candidate candidate = {static_cast<uint32_t>(candidates_[side].size())};
    if (overload.has_signature_rule) candidate.features = pairing::SignatureFeatures(symbol);
    candidates_[side].push_back(std::move(candidate));
  }

  // First those with a control-flow hash in common, and then the rest, each by closest signature.
  pairing::Pairing Pair() const {
    pairing::Pairing pairs(overloads_[kOld].size(), overloads_[kNew].size());
    for (const bool by_body : {true, false}) {
      if (by_body && !hashes_.known()) continue;
      pairing::Pass pass = {by_body ? pairing::Reason::kBodyHash : pairing::Reason::kQualifiedName,
                            /*exact=*/true, pairing::OnTie::kAmbiguous};
      pass.doubts_second_choices = true;
      pass.most_compared = kMaxOverloads;
      pass.allows = [&](uint32_t i, uint32_t j) {
        const Overload& a = overloads_[kOld][i];
        const Overload& b = overloads_[kNew][j];
        return FilesAgree(a, b) &&
               (by_body ? HaveOneInCommon(a.bodies, b.bodies) : a.has_signature_rule);
      };
      pairs.Run(pass, candidates_[kOld], candidates_[kNew]);
    }
    return pairs;
  }

 private:
  struct Overload {
    // Of its file, under the rules. Zero where the name does not say.
    Fingerprint path = kNoFingerprint;
    Fingerprint base_name = kNoFingerprint;
    bool has_signature_rule = false;
    BodyHashes::List bodies;
  };

  static bool FilesAgree(const Overload& a, const Overload& b) {
    if (a.path != kNoFingerprint && b.path != kNoFingerprint) return a.path == b.path;
    return a.base_name == kNoFingerprint || b.base_name == kNoFingerprint ||
           a.base_name == b.base_name;
  }

  const RuleSet& rules_;
  const BodyHashes& hashes_;
  Parser& parser_;
  std::array<std::vector<Overload>, 2> overloads_;
  std::array<std::vector<pairing::Candidate>, 2> candidates_;
};

}  // namespace

Fingerprint KeyWithoutSignatures(const Term& symbol, llvm::function_ref<bool(const Term&)> covered,
                                 TermFactory& make, pairing::Scopes scopes) {
  const auto without = [&](const Term& original, const Term& rebuilt) {
    const Term& function = *Unwrapped(&original);
    if (function.kind != Kind::kFunction || !covered(*function.left)) return &rebuilt;
    if (original.IsWrapper()) return rebuilt.left;  // This drops a requires-clause.
    const Term* name = pairing::QualifiedName(*rebuilt.left, scopes, make);
    return name != nullptr ? make.Pair(Kind::kFunction, name, nullptr) : &rebuilt;
  };
  return MapTerm(symbol, make, without)->key;
}

SignatureIndex::SignatureIndex(const RuleSet& rules, const std::vector<std::string_view>& new_names,
                               pairing::Scopes scopes)
    : rules_(rules), new_names_(new_names), scopes_(scopes) {
  Parser parser;
  NameSet seen;
  for (uint32_t position = 0; position < new_names_.size(); ++position) {
    const Fingerprint key = OverloadKey(new_names_[position], parser);
    if (key != kNoFingerprint && seen.insert(new_names_[position]).second)
      overloads_[key].push_back(position);
  }
}

// The same for all the names that one may be. Zero if the rules are not about it.
Fingerprint SignatureIndex::OverloadKey(std::string_view name, Parser& parser) const {
  const ProfileName parts = ProfileName::Split(name);
  parser.Reset(rules_.equivalences());
  TermFactory& make = parser.factory();
  const Term* whole = parser.ParseWhole(parts.symbol).term;
  if (whole == nullptr || !rules_.edits()->IsAbout(*whole, make)) return kNoFingerprint;
  const auto covered = [&](const Term& function) {
    return rules_.edits()->SignatureRuleFor(function, make) != nullptr;
  };
  return Mix(Kind::kText,
             KeyWithoutSignatures(*parser.Parse(parts.symbol).term, covered, make, scopes_),
             make.Leaf(Kind::kText, Suffixes::Parse(parts.suffixes).identity)->key);
}

void SignatureIndex::Match(std::vector<Leftover>& leftovers, IsTaken is_taken,
                           const BodyHashes& hashes) const {
  Parser parser;
  absl::flat_hash_map<Fingerprint, std::vector<Leftover*>> by_key;
  for (Leftover& leftover : leftovers) {
    const Fingerprint key = OverloadKey(leftover.name, parser);
    if (overloads_.contains(key)) by_key[key].push_back(&leftover);
  }
  for (const auto& [key, olds] : by_key) {
    std::vector<uint32_t> news = overloads_.at(key);
    llvm::erase_if(news, is_taken);
    if (news.empty()) continue;
    if (std::max(olds.size(), news.size()) > kMaxOverloads) {
      for (Leftover* old : olds) old->ambiguous = true;
      continue;
    }
    Overloads overloads(rules_, hashes, parser);
    for (const Leftover* old : olds) overloads.Add(kOld, old->name, old->position);
    for (const uint32_t position : news) overloads.Add(kNew, new_names_[position], position);
    const pairing::Pairing pairs = overloads.Pair();
    for (uint32_t i = 0; i < olds.size(); ++i) {
      if (const pairing::Pair* pair = pairs.OfOld(i)) olds[i]->match = news[pair->new_id];
      olds[i]->ambiguous = pairs.IsAmbiguous(kOld, i);
    }
  }
}

std::vector<uint32_t> SignatureIndex::Candidates(std::string_view old_name) const {
  Parser parser;
  const auto found = overloads_.find(OverloadKey(old_name, parser));
  return found != overloads_.end() ? found->second : std::vector<uint32_t>();
}

}  // namespace cxxremap
