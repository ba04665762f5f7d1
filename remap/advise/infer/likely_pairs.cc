#include "remap/advise/infer/likely_pairs.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/edits/signatures.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {
namespace {

using pairing::Candidate;
using pairing::Hash;
using pairing::kNew;
using pairing::kOld;
using pairing::Reason;
using pairing::Side;

// What a shape leaves out of a symbol, so that some kind of rename cannot change it. All leave out
// tags and constraints.
enum class LeftOut : uint8_t {
  kNothingMore,
  kNamespaces,  // All of a name but its last part; the function keeps its class too.
  kScopes,      // And the function's class.
  kClasses,     // And what every class in it is called.
  kSignature,   // All but the function's qualified name.
  kOwnName,     // Only the last part of that.
  kEverything,
};

// The shapes to try, starting with the one that leaves out least.
constexpr LeftOut kLeftOutInTurn[] = {
    LeftOut::kNothingMore, LeftOut::kNamespaces, LeftOut::kScopes,    LeftOut::kClasses,
    LeftOut::kSignature,   LeftOut::kOwnName,    LeftOut::kEverything};

class Shaper {
 public:
  Shaper(const Term& symbol, LeftOut left_out, TermFactory& make)
      : subject_(SubjectOf(symbol)), left_out_(left_out), make_(make) {
    if (subject_ != nullptr && subject_->kind == Kind::kMethod) subject_ = subject_->left;
  }

  Fingerprint Of(const Term* term, int depth) {
    if (term == nullptr) return kNoFingerprint;
    term = Unwrapped(term);
    if (term->IsLeaf() || depth > kMaxWalkDepth) return term->key;
    if (term->kind == Kind::kFunction && left_out_ == LeftOut::kSignature)
      return Of(term->left, depth + 1);
    if (term->MayBeShared()) {
      if (const auto known = shapes_.find(term); known != shapes_.end()) return known->second;
    }
    const bool qualified = term->kind == Kind::kScoped ||
                           (term->kind == Kind::kTemplated && term->left->kind == Kind::kScoped);
    const Fingerprint shape =
        qualified ? OfName(term, depth + 4)
                  : Mix(term->kind, Of(term->left, depth + 1), Of(term->right, depth + 1));
    if (term->MayBeShared()) shapes_[term] = shape;
    return shape;
  }

 private:
  CXXREMAP_NEVER_INLINE Fingerprint OfName(const Term* name, int depth) {
    Levels levels;
    const Term* root = Dissect(name, levels);
    Fingerprint shape =
        Mix(Kind::kScoped, Of(root, depth), OfPath(levels, name == subject_, depth));
    for (const Level& level : levels) {
      if (level.templated != nullptr)
        shape = Mix(Kind::kTemplated, shape, Of(level.templated->right, depth));
    }
    return shape;
  }

  Fingerprint OfPath(llvm::ArrayRef<Level> levels, bool is_subject, int depth) {
    if (left_out_ == LeftOut::kOwnName && is_subject &&
        levels.back().bare()->kind == Kind::kIdentifier) {
      return BarePath(levels.drop_back(), make_)->key;
    }
    size_t kept = 1;
    if (left_out_ == LeftOut::kNamespaces && is_subject) {
      kept = 2;
    } else if (left_out_ == LeftOut::kClasses && !is_subject) {
      kept = 0;
    } else if (left_out_ == LeftOut::kNothingMore || left_out_ >= LeftOut::kSignature) {
      return BarePath(levels, make_)->key;
    }
    Fingerprint shape = kNoFingerprint;
    for (const Level& level : levels.take_back(kept))
      shape = Mix(Kind::kScoped, shape, Of(level.bare(), depth));
    return shape;
  }

  const Term* subject_;
  const LeftOut left_out_;
  TermFactory& make_;
  llvm::SmallDenseMap<const Term*, Fingerprint, 32> shapes_;
};

class LikelyPairer {
 public:
  LikelyPairer(const Functions& vanished, const Functions& appeared, const Equivalences& rules)
      : functions_{&vanished, &appeared}, rules_(rules), pairs_(vanished.size(), appeared.size()) {}

  void PairByCallers(const CallSites& call_sites) {
    Candidates called;
    ForEachOpen([&](Side side, uint32_t id, const Function& function) {
      std::vector<Hash> callers = call_sites.CallersOf(function);
      if (!callers.empty() && Parse(ProfileName::Split(function.name)) != nullptr)
        called[side].push_back({id, 0, std::move(callers)});
    });
    pairing::Pass pass = {Reason::kCallSites};
    pass.least_likeness = 1e-9;  // One place in common is enough.
    pairs_.Run(pass, called[kOld], called[kNew]);
  }

  // Where several have the shape, the control-flow hash or the file's name may single out a pair.
  void PairByShape(LeftOut left_out) {
    if (pairs_.pairs().size() == std::min(functions_[kOld]->size(), functions_[kNew]->size()))
      return;
    Candidates with_body;
    Candidates alone;
    Candidates with_file;
    ForEachOpen([&](Side side, uint32_t id, const Function& function) {
      const ProfileName name = ProfileName::Split(function.name);
      const Term* symbol = name.IsFileInitializer() ? nullptr : Parse(name);
      if (symbol == nullptr) return;
      Hash shape = llvm::xxh3_64bits(Suffixes::Parse(name.suffixes).identity);
      if (left_out != LeftOut::kEverything)
        shape += Shaper(*symbol, left_out, parser_.factory()).Of(symbol, 0).Folded();
      if (const auto& bodies = function.body_hashes; !bodies.empty()) {
        with_body[side].push_back(
            {id, pairing::HashOf(shape, *std::min_element(bodies.begin(), bodies.end()))});
      }
      if (left_out == LeftOut::kEverything) return;
      alone[side].push_back({id, shape});
      with_file[side].push_back(
          {id, pairing::HashOf(shape, llvm::xxh3_64bits(BaseName(name.file)))});
    });
    pairs_.Run({Reason::kBodyHash}, with_body[kOld], with_body[kNew]);
    pairs_.Run({Reason::kShape}, alone[kOld], alone[kNew]);
    pairs_.Run({Reason::kShape}, with_file[kOld], with_file[kNew]);
  }

  std::vector<FunctionPair> Result() const {
    std::vector<FunctionPair> result;
    result.reserve(pairs_.pairs().size());
    for (const pairing::Pair& pair : pairs_.pairs())
      result.push_back({(*functions_[kOld])[pair.old_id], (*functions_[kNew])[pair.new_id]});
    return result;
  }

 private:
  using Candidates = std::array<std::vector<Candidate>, 2>;  // By side.

  template <typename Visit>
  void ForEachOpen(Visit visit) const {
    for (const Side side : {kOld, kNew}) {
      for (uint32_t id = 0; id < functions_[side]->size(); ++id) {
        if (pairs_.IsOpen(side, id)) visit(side, id, *(*functions_[side])[id]);
      }
    }
  }

  const Term* Parse(const ProfileName& name) {
    parser_.Reset(rules_);
    return parser_.Parse(name.symbol).term;
  }

  const std::array<const Functions*, 2> functions_;
  const Equivalences& rules_;
  Parser parser_;
  pairing::Pairing pairs_;
};

}  // namespace

CallSites::CallSites(const Build& old_build, const Build& new_build,
                     const std::vector<FunctionPair>& matched) {
  if (!old_build.has_calls() || !new_build.has_calls()) return;
  absl::flat_hash_map<const Function*, size_t> pair_of;  // For the functions of both builds.
  for (size_t i = 0; i < matched.size(); ++i)
    pair_of[matched[i].old_function] = pair_of[matched[i].new_function] = i;
  for (const Build* build : {&old_build, &new_build}) {
    for (const Function& caller : build->functions()) {
      const Build::Callees* callees = build->CalleesOf(caller);
      if (callees == nullptr) continue;
      const auto caller_pair = pair_of.find(&caller);
      for (const auto& [location, name] : *callees) {
        if (name.empty()) continue;
        const Function* callee = build->Find(name);
        const auto callee_pair = pair_of.find(callee);
        if (caller_pair != pair_of.end() && callee_pair == pair_of.end()) {
          sites_[callee].callers.push_back(pairing::HashOf(caller_pair->second, location));
        } else if (caller_pair == pair_of.end() && callee_pair != pair_of.end()) {
          sites_[&caller].callees.push_back(pairing::HashOf(callee_pair->second, location));
        }
      }
    }
  }
  for (auto& [function, sites] : sites_) {
    sites = {pairing::AsFeatures(std::move(sites.callers)),
             pairing::AsFeatures(std::move(sites.callees))};
  }
}

std::vector<Hash> CallSites::CallersOf(const Function& function) const {
  const auto sites = sites_.find(&function);
  return sites != sites_.end() ? sites->second.callers : std::vector<Hash>();
}

int CallSites::Points(const FunctionPair& pair) const {
  constexpr size_t kMaxPoints = 3;
  const auto before = sites_.find(pair.old_function);
  const auto after = sites_.find(pair.new_function);
  if (before == sites_.end() || after == sites_.end()) return 0;
  const size_t points = 2 * pairing::CountShared(before->second.callers, after->second.callers) +
                        pairing::CountShared(before->second.callees, after->second.callees);
  return static_cast<int>(std::min(points, kMaxPoints));
}

std::vector<FunctionPair> LikelyPairs(const Functions& vanished, const Functions& appeared,
                                      const Equivalences& rules, const CallSites& call_sites) {
  LikelyPairer pairer(vanished, appeared, rules);
  pairer.PairByCallers(call_sites);
  for (const LeftOut left_out : kLeftOutInTurn) pairer.PairByShape(left_out);
  return pairer.Result();
}

std::vector<FunctionPair> PairsWithOneName(const Functions& vanished, const Functions& appeared,
                                           const Rules& rules) {
  const absl::StatusOr<Rules> any = RuleSet::Extend(rules, "signature ::", "");
  if (!any.ok()) return {};
  std::vector<Leftover> leftovers;
  for (uint32_t i = 0; i < vanished.size(); ++i) leftovers.push_back({vanished[i]->name, i});
  const std::vector<std::string_view> new_names = NamesOf(appeared);
  SignatureIndex(RuleSet::Of(*any), new_names, pairing::Scopes::kByName)
      .Match(leftovers, [](uint32_t) { return false; }, HashesOf(vanished, appeared));
  std::vector<FunctionPair> pairs;
  for (const Leftover& old : leftovers) {
    if (old.match) pairs.push_back({vanished[old.position], appeared[*old.match]});
  }
  return pairs;
}

Functions Sample(const Functions& functions, size_t divisor) {
  Functions sample;
  Parser parser;
  for (const Function* function : functions) {
    parser.Reset();
    const Term* symbol = parser.Parse(ProfileName::Split(function->name).symbol).term;
    const Term* subject = symbol != nullptr ? SubjectOf(*symbol) : nullptr;
    Levels levels;
    if (subject != nullptr) Dissect(subject, levels);
    if (levels.empty() || levels.back().bare()->kind != Kind::kIdentifier) continue;
    if (levels.back().bare()->key.Folded() % divisor == 0) sample.push_back(function);
  }
  return sample;
}

}  // namespace cxxremap
