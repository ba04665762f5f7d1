#include "remap/names/edits/signature_index.h"

#include <algorithm>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/names/edits/signature_key.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

// Each of the overloads and specialisations that are left on one side is compared with each on the
// other. Past this many they are all ambiguous.
constexpr size_t kMaxOverloads = 256;

// One of the functions that have a qualified name in common.
struct Overload {
  uint32_t position;
  Fingerprint file;  // Under the rules. Zero for none.
  Fingerprint base_name;
  bool by_signature;  // Otherwise only hashes may tell it from the others.
  SignatureParts parts;
  BodyHashes::List hashes;
  std::optional<uint32_t> partner = std::nullopt;
  bool tied = false;
};
using Overloads = std::vector<Overload>;

// The same for all the names that one may be. Nothing if these rules are not about it.
std::optional<Fingerprint> OverloadKey(std::string_view name, const RuleSet& rules,
                                       Parser& parser) {
  const ProfileName parts = ProfileName::Split(name);
  parser.Reset(rules.equivalences());
  TermFactory& make = parser.factory();
  const Term* whole = parser.ParseWhole(parts.symbol).term;
  if (whole == nullptr || !rules.edits()->IsAbout(*whole, make)) return std::nullopt;
  const auto covered = [&](const Term& function) {
    return rules.edits()->SignatureRuleFor(function, make) != nullptr;
  };
  return Mix(Kind::kText, KeyWithoutSignatures(*parser.Parse(parts.symbol).term, covered, make),
             make.Leaf(Kind::kText, Suffixes::Parse(parts.suffixes).identity)->key);
}

Overload OverloadOf(std::string_view name, uint32_t position, BodyHashes::List hashes,
                    const RuleSet& rules, Parser& parser) {
  const ProfileName parts = ProfileName::Split(name);
  parser.Reset(rules.equivalences());
  TermFactory& make = parser.factory();
  const Term& symbol = *parser.Parse(parts.symbol).term;
  const bool has_path = !parts.file.empty() && !parts.HasBaseNameOnly();
  return {
      position,
      has_path ? make.Path(parts.file)->key : kNoFingerprint,
      parts.file.empty() ? kNoFingerprint : make.Leaf(Kind::kFileName, BaseName(parts.file))->key,
      rules.edits()->SignatureRuleIn(symbol, make) != nullptr,
      SignatureParts(symbol),
      std::move(hashes)};
}

bool FilesAgree(const Overload& a, const Overload& b) {
  if (a.file != kNoFingerprint && b.file != kNoFingerprint) return a.file == b.file;
  return a.base_name == kNoFingerprint || b.base_name == kNoFingerprint ||
         a.base_name == b.base_name;
}

bool HaveOneBody(const Overload& a, const Overload& b) {
  return llvm::any_of(a.hashes, [&](uint64_t hash) { return llvm::is_contained(b.hashes, hash); });
}

// The closest of the others that are still free.
struct Closest {
  Overload* overload = nullptr;
  bool tied = false;
  double similarity = -1;
  size_t candidates = 0;
};

Closest ClosestTo(const Overload& own, Overloads& others, bool same_body) {
  Closest closest;
  for (Overload& other : others) {
    if (other.partner || other.tied || !FilesAgree(own, other)) continue;
    if (same_body ? !HaveOneBody(own, other) : !own.by_signature) continue;
    ++closest.candidates;
    const double similarity = own.by_signature ? own.parts.Similarity(other.parts) : 0;
    if (similarity == closest.similarity) closest.tied = true;
    if (similarity > closest.similarity) closest = {&other, false, similarity, closest.candidates};
  }
  return closest;
}

// Pairs two overloads if each is the other's closest. Those that are then left go on to their
// second choice only if both sides have equally many, since otherwise some came or went.
void Pair(Overloads& olds, Overloads& news, bool same_body) {
  constexpr int kMaxRounds = 8;
  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<std::pair<Overload*, Overload*>> pairs;
    for (Overload& old : olds) {
      if (old.partner || old.tied) continue;
      const Closest there = ClosestTo(old, news, same_body);
      if (there.overload == nullptr || there.tied) continue;
      const Closest back = ClosestTo(*there.overload, olds, same_body);
      if (back.overload != &old || back.tied) continue;
      const bool balanced = there.candidates == back.candidates;
      if (round == 0 || balanced) pairs.emplace_back(&old, there.overload);
    }
    if (pairs.empty()) break;
    for (const auto& [old, fresh] : pairs) {
      old->partner = fresh->position;
      fresh->partner = old->position;
    }
  }
  std::vector<Overload*> undecided;
  for (const auto& [own, others] : {std::pair(&olds, &news), std::pair(&news, &olds)}) {
    for (Overload& overload : *own) {
      if (!overload.partner && ClosestTo(overload, *others, same_body).overload != nullptr) {
        undecided.push_back(&overload);
      }
    }
  }
  for (Overload* overload : undecided) overload->tied = true;
}

}  // namespace

SignatureIndex::SignatureIndex(const RuleSet& rules, const std::vector<std::string_view>& new_names)
    : rules_(rules), new_names_(new_names) {
  Parser parser;
  NameSet seen;
  for (uint32_t position = 0; position < new_names_.size(); ++position) {
    const std::optional<Fingerprint> key = OverloadKey(new_names_[position], rules_, parser);
    if (key && seen.insert(new_names_[position]).second) overloads_[*key].push_back(position);
  }
}

std::vector<SignatureIndex::Choice> SignatureIndex::Match(
    const std::vector<Leftover>& old_names, llvm::function_ref<bool(uint32_t)> is_taken,
    const BodyHashes& hashes) const {
  Parser parser;
  absl::flat_hash_map<Fingerprint, std::vector<uint32_t>> groups;
  for (uint32_t position = 0; position < old_names.size(); ++position) {
    const auto key = OverloadKey(old_names[position].name, rules_, parser);
    if (key && overloads_.contains(*key)) groups[*key].push_back(position);
  }
  std::vector<Choice> choices(old_names.size());
  for (const auto& [key, positions] : groups) {
    std::vector<uint32_t> free = overloads_.at(key);
    llvm::erase_if(free, is_taken);
    if (std::max(positions.size(), free.size()) > kMaxOverloads) {
      for (const uint32_t position : positions) choices[position].ambiguous = !free.empty();
      continue;
    }
    Overloads olds;
    Overloads news;
    for (const uint32_t at : positions) {
      const Leftover& old = old_names[at];
      auto known = hashes.known() ? hashes.of_old(old.position) : BodyHashes::List();
      olds.push_back(OverloadOf(old.name, at, std::move(known), rules_, parser));
    }
    for (const uint32_t at : free) {
      auto known = hashes.known() ? hashes.of_new(at) : BodyHashes::List();
      news.push_back(OverloadOf(new_names_[at], at, std::move(known), rules_, parser));
    }
    Pair(olds, news, /*same_body=*/true);
    Pair(olds, news, /*same_body=*/false);
    for (const Overload& old : olds) choices[old.position] = {old.partner, old.tied};
  }
  return choices;
}

std::vector<uint32_t> SignatureIndex::Candidates(std::string_view old_name) const {
  Parser parser;
  const auto found =
      overloads_.find(OverloadKey(old_name, rules_, parser).value_or(kNoFingerprint));
  return found != overloads_.end() ? found->second : std::vector<uint32_t>();
}

}  // namespace cxxremap
