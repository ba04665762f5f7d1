#include "remap/estimate/samples/mover.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/change/bodies.h"
#include "remap/estimate/samples/instances.h"
#include "remap/estimate/samples/placement.h"
#include "remap/estimate/tuning.h"
#include "remap/formats/sample/sample_profile.h"

namespace cxxremap::estimate {
namespace {

// How many calls deep the functions that only new code calls are followed.
constexpr int kDeepestNewCall = 8;

// clang works out the thresholds of a text profile from its counts, so large guesses would turn
// measured code cold. A guess stays below this share of the profile's sum, unless a new loop would
// then have too few rounds to be vectorised.
constexpr double kMostShareOfAGuess = 0.01;

// Fewer places than this are too few to say that a profile is of another build.
constexpr size_t kLeastPlacesToJudge = 20;

uint64_t HottestCount(const OldInstance& instance) {
  uint64_t hottest = instance.entry;
  for (const OldInstance::Line& line : instance.lines)
    hottest = std::max(hottest, line.count.value_or(0));
  for (const OldInstance* callee : instance.callees)
    hottest = std::max(hottest, HottestCount(*callee));
  return hottest;
}

// Whether a sample on this line is what the function could give. Those before its first code are
// from its prologue.
bool MayHaveSamplesOn(const Definition& definition, uint32_t offset) {
  return offset == definition.LineZero() || definition.code.empty() ||
         offset < definition.code[definition.by_place.front()].place.line ||
         !definition.OnLine(offset).empty();
}

}  // namespace

// The work on one profile. Do() lists its steps.
class SampleMover::Run {
 public:
  Run(const SampleMover& mover, const Samples& samples, const Renaming& renaming, Scope scope)
      : mover_(mover),
        samples_(samples),
        scope_(scope),
        names_(samples, renaming, mover.news_, mover.convention_),
        instances_(samples, mover.olds_, mover.discriminators_),
        placer_(mover.counterparts_, names_, mover.discriminators_, instances_),
        thresholds_(ThresholdsOf(Summarize(samples))),
        new_code_(mover.news_, mover.discriminators_, thresholds_) {}

  MovedSamples Do() && {
    if (samples_.traits.probes) {
      for (const OldInstance* root : instances_.roots()) {
        RecordWork& record = moved_.work[placer_.SuccessorOf(*root)];
        record.old_one = root->definition;
        JudgeProbes(*root, record.work);
      }
    } else {
      moved_.functions.emplace();
      for (OldInstance* root : instances_.roots()) {
        if (!IsGone(*root)) MoveRecord(*root);
      }
      NoteCopies();
      double lost = 0;
      for (OldInstance* root : instances_.roots()) {
        if (IsGone(*root)) lost += KeepGoneRecord(*root);
      }
      moved_.work[nullptr].work.guessed += std::max(0.0, lost - WarmNewCallees());
      for (const auto& [symbol, calls] : new_code_.calls_elsewhere())
        moved_.new_calls[mover_.news_.build().outline.strings[symbol]] = calls;
      NoteOriginals();
    }
    ForEachUse(samples_, [&](const NameUse&, const uint64_t* weight) {
      const auto found = fates_.find(weight);
      moved_.carried.push_back(found != fates_.end() ? found->second : Carried());
    });
    return std::move(moved_);
  }

 private:
  // A function that the new outline only calls is not gone, but in another module.
  bool IsGone(const OldInstance& instance) const {
    return instance.definition != nullptr && placer_.SuccessorOf(instance) == nullptr &&
           !mover_.news_.IsUsed(names_.Of(instance.name));
  }

  double MostForGuesses(uint64_t hottest) const {
    return std::max(kTripsOfOtherLoop * static_cast<double>(hottest),
                    kMostShareOfAGuess * static_cast<double>(thresholds_.sum));
  }

  // Work that lost its place is most likely done by the new code, even if less was guessed there.
  void MoveRecord(OldInstance& root, bool was_inlined = false) {
    NewInstance tree = placer_.Place(root);
    if (was_inlined && tree.own.head == 0) tree.own.head = root.entry;
    const Work work = new_code_.Fill(tree, MostForGuesses(HottestCount(root)));
    RecordWork& record = moved_.work[tree.definition];
    record.old_one = root.definition;
    record.work += work;
    const bool has_new_code = tree.has_new_code;
    AddRecords(names_.Of(root.name), std::move(tree), *moved_.functions);
    if (!has_new_code) return;
    PromoteOrphans(root);
    if (!was_inlined) record.work.guessed += std::max(0.0, LostWork(root) - work.guessed);
  }

  // An inlined function whose call was not found may still be reached through the new code. Its
  // samples then join its own record, which would otherwise say that it is cold.
  void PromoteOrphans(OldInstance& instance) {
    for (OldInstance* callee : instance.callees) {
      if (callee->link == Link::kCalled) continue;
      const Definition* successor = placer_.SuccessorOf(*callee);
      const bool is_orphan = !callee->is_placed && !callee->has_moved && callee->entry > 0 &&
                             !in_copies_.contains(callee->weight);
      if (is_orphan && successor != nullptr && !mover_.news_.build().IsForeign(successor->line)) {
        callee->has_moved = true;
        MoveRecord(*callee, /*was_inlined=*/true);
      } else if (searched_.insert(callee).second) {
        PromoteOrphans(*callee);
      }
    }
  }

  // In instructions, as Work is.
  double LostWork(const OldInstance& instance) const {
    double lost = 0;
    for (const OldInstance::Line& line : instance.lines) {
      if (line.is_placed || instance.definition == nullptr) continue;
      const Location place = WithoutOpaqueBits(mover_.discriminators_, line.place);
      lost += static_cast<double>(line.count.value_or(0)) * instance.definition->At(place).size();
    }
    if (const auto copy = in_copies_.find(instance.weight); copy != in_copies_.end())
      lost *= copy->second;
    for (const OldInstance* callee : instance.callees) {
      if (callee->link != Link::kCalled) lost += LostWork(*callee);
    }
    return lost;
  }

  // The record stays, as that of any name without a match does. Returns the work that is lost.
  double KeepGoneRecord(OldInstance& root) {
    NewInstance tree;
    CopyUnmoved(root, tree);
    AddRecords(names_.Of(root.name), std::move(tree), *moved_.functions);
    if (scope_ == Scope::kModule) return 0;
    // Without its source, the new outline may be of only a part of the build.
    const auto is_outlined = [&](uint32_t unit) { return mover_.change_.units().OfOld(unit); };
    if (llvm::any_of(root.definition->units, is_outlined)) PromoteOrphans(root);
    return LostWork(root);
  }

  void CopyUnmoved(const OldInstance& from, NewInstance& to) const {
    if (from.record != nullptr) {
      AddFunction(from.name, *from.record, names_, to.own).IgnoreError();  // `to` has no checksum.
      to.has_record = true;
    }
    for (const OldInstance* callee : from.callees) {
      if (callee->link != Link::kContext) continue;
      NewInstance& context = to.CalleeAt(callee->place, names_.Of(callee->name), nullptr);
      context.link = Link::kContext;
      CopyUnmoved(*callee, context);
    }
  }

  // A function that new code calls must not be taken for cold because the old build never called
  // it. Returns the work that is guessed.
  double WarmNewCallees() {
    double guessed = 0;
    for (int depth = 0; depth < kDeepestNewCall; ++depth) {
      for (const auto& [callee, calls] : new_code_.TakeNewCalls()) {
        const SampleName name = names_.Of(*callee);
        const auto record = moved_.functions->find({{name, {}}});
        const bool has_record = record != moved_.functions->end();
        if (calls.value <= static_cast<double>(thresholds_.cold) ||
            (has_record && EntryOf(record->second) > thresholds_.cold)) {
          continue;
        }
        NewInstance tree;
        tree.definition = callee;
        tree.states.resize(callee->code.size());
        tree.own.head = Scaled(1, calls.value);
        tree.has_new_code = true;
        const Work work = new_code_.Fill(
            tree, kTripsOfSimpleLoop * std::min<double>(calls.value, thresholds_.sum), calls);
        guessed += work.guessed;
        moved_.work[callee].work += work;
        const bool would_be_cold = has_record || IsListedAsCold(name);
        if (!would_be_cold && !GainsFromGuess(*callee)) continue;
        moved_.work[callee].has_guessed_record = true;
        ScaleDown(tree.own);
        AddRecords(name, std::move(tree), *moved_.functions);
      }
    }
    return guessed;
  }

  // For a function without a record. An old one was inlined everywhere, and needs none. clang
  // inlines a new one more readily if it has one, but trusts its guessed branches, which can make
  // worse code than no record does.
  bool GainsFromGuess(const Definition& callee) const {
    const outline::Function* function = callee.function;
    if (mover_.news_.build().symbol_is_shared[callee.symbol] || function == nullptr) return false;
    return function->is_cold_without_samples || function->blocks.size() == 1;
  }

  // A record that is all guesses needs only to have the right proportions, and not to be cold.
  void ScaleDown(FunctionSamples& record) const {
    double hottest = 1;
    for (const auto& [place, line] : record.lines) hottest = std::max<double>(hottest, line.count);
    const double least = kTimesCold * static_cast<double>(thresholds_.cold + 1);
    const double factor =
        std::max(MostForGuesses(0) / hottest, least / static_cast<double>(record.head));
    if (factor >= 1) return;
    record.head = Scaled(record.head, factor);
    record.total = Scaled(record.total, factor);
    for (auto& [place, line] : record.lines) line.count = Scaled(line.count, factor);
  }

  bool IsListedAsCold(const SampleName& new_name) {
    if (listed_.empty()) {
      for (const std::string_view name : samples_.symbol_list)
        listed_.insert(names_.Of(SampleName{name}).Hash());
    }
    return listed_.contains(new_name.Hash());
  }

  // The share of an instance's own samples that found no place.
  static double LostShare(const OldInstance& instance) {
    double lost = 0;
    for (const OldInstance::Line& line : instance.lines)
      lost += line.is_placed ? 0 : static_cast<double>(line.count.value_or(0));
    if (instance.sum_of_lines > 0) return lost / instance.sum_of_lines;
    return instance.is_placed || instance.has_moved ? 0 : 1;
  }

  // A function that dissolved into its callers lives on in the copies of its record.
  void NoteCopies() {
    for (const auto [position, each] : llvm::enumerate(instances_.all())) {
      const bool is_copy = position >= instances_.originals() || each.link == Link::kCalled;
      if (!is_copy || each.record == nullptr || !(each.is_placed || each.has_moved)) continue;
      double& lost = in_copies_.try_emplace(&each.record->total, 1).first->second;
      lost = std::min(lost, LostShare(each));
    }
  }

  void NoteOriginals() {
    for (const OldInstance& each : llvm::make_range(
             instances_.all().begin(), instances_.all().begin() + instances_.originals())) {
      if (each.weight == nullptr || each.is_copied) continue;
      Carried& fate = fates_[each.weight];
      const auto copy = in_copies_.find(each.weight);
      const bool is_in_copy = !each.is_placed && copy != in_copies_.end();
      if (each.has_moved || is_in_copy) {
        fate.how = Carried::kMoved;
      } else if (fate.how != Carried::kMoved) {
        fate.how = each.is_placed ? Carried::kInPlace : Carried::kLost;
      }
      if (each.link == Link::kCalled) {
        fate.lost = fate.how == Carried::kLost ? each.entry : 0;
        continue;
      }
      fate.lost += Scaled(each.own, std::min(LostShare(each), is_in_copy ? copy->second : 1));
      for (const OldInstance::Line& line : each.lines) {
        if (line.vtables == nullptr || line.is_placed) continue;
        for (const auto& [name, count] : *line.vtables) fates_[&count] = {Carried::kLost, count};
      }
    }
  }

  // clang matches the probes of a changed body by itself.
  void JudgeProbes(const OldInstance& instance, Work& work) {
    const Definition* before = instance.definition;
    const Definition* now = placer_.SuccessorOf(instance);
    const bool has_changed =
        now != nullptr && (before->function != nullptr && now->function != nullptr
                               ? !change::SameGraph(*before->function, *now->function)
                               : !placer_.AlignmentOf(*before, *now).is_identity);
    if (has_changed && instance.weight != nullptr)
      fates_[instance.weight].how = Carried::kByCompiler;
    const bool is_lost = scope_ == Scope::kBuild && IsGone(instance);
    (is_lost ? work.guessed : has_changed ? work.carried : work.measured) += instance.own;
    for (const OldInstance* callee : instance.callees) {
      if (callee->link != Link::kCalled) JudgeProbes(*callee, work);
    }
  }

  const SampleMover& mover_;
  const Samples& samples_;
  const Scope scope_;
  MovedSamples moved_;
  const NewNames names_;
  OldInstances instances_;
  Placer placer_;
  const SampleThresholds thresholds_;
  NewCode new_code_;

  // By OldInstance::weight.
  absl::flat_hash_map<const uint64_t*, Carried> fates_;
  absl::flat_hash_map<const uint64_t*, double> in_copies_;  // The least LostShare() of any copy.

  absl::flat_hash_set<const OldInstance*> searched_;  // For orphans.
  absl::flat_hash_set<uint64_t> listed_;              // The hashes of the symbol list's new names.
};

SampleMover::SampleMover(const outline::Outline& old_outline, const outline::Outline& new_outline,
                         const Rules& rules, const NameMap<std::string_view>& matches,
                         Convention convention, Discriminators discriminators)
    : convention_(convention),
      discriminators_(discriminators),
      change_(old_outline, new_outline, rules, {}),
      olds_(change_.old_build(), discriminators),
      news_(change_.new_build(), discriminators),
      counterparts_(change_, olds_, news_, SymbolsOf(matches)) {
  ListPartners(matches);
}

std::vector<std::pair<Id, Id>> SampleMover::SymbolsOf(
    const NameMap<std::string_view>& matches) const {
  std::vector<std::pair<Id, Id>> symbols;
  for (const auto& [old_name, new_name] : matches) {
    if (new_name.empty()) continue;
    for (const Definition* old_one : olds_.Named({old_name})) {
      const Definition* new_one = ClosestTo(old_one, news_.Named({new_name}));
      symbols.emplace_back(old_one->symbol, new_one != nullptr ? new_one->symbol : 0);
    }
  }
  llvm::sort(symbols);
  return symbols;
}

void SampleMover::ListPartners(const NameMap<std::string_view>& matches) {
  for (const auto& [name, match] : matches) {
    const Definitions::List namesakes = olds_.Named({name});
    if (namesakes.empty()) continue;
    const Id symbol = namesakes.front()->symbol;
    const Id partner = counterparts_.PartnerOf(symbol);
    const bool may_be_wrong = change_.symbols().follows_lambdas[symbol] &&
                              !news_.Named({match}).empty() && !news_.IsNameOf(partner, {match});
    if (match.empty() ? partner != 0 : may_be_wrong)
      verdicts_.partners.emplace(name,
                                 Spelled(news_.build().outline.strings[partner], convention_));
  }
}

SampleMover::Origin SampleMover::OriginOf(const Samples& samples) const {
  size_t places = 0;
  size_t not_old = 0;
  size_t only_old = 0;
  size_t only_new = 0;
  ForEachInstance(samples, [&](const SampleName& name, const FunctionSamples& function) {
    const Definitions::List before = olds_.Named(name);
    const Definitions::List now = news_.Named(name);
    if (before.empty() != now.empty()) ++(now.empty() ? only_old : only_new);
    if (samples.traits.probes || before.empty()) return;
    const auto judge = [&](Location place) {
      const auto has_it = [&](const Definition* each) {
        return MayHaveSamplesOn(*each, place.line);
      };
      const bool is_old = llvm::any_of(before, has_it);
      const bool is_new = llvm::any_of(now, has_it);
      ++places;
      if (!is_old) ++not_old;
      if (is_old != is_new && !now.empty()) ++(is_old ? only_old : only_new);
    };
    for (const auto& [place, line] : function.lines) judge(place);
    for (const auto& [site, callee] : function.inlined) judge(site.first);
  });
  if (only_new > 2 * only_old) return Origin::kNewBuild;
  return places >= kLeastPlacesToJudge && 2 * not_old > places ? Origin::kNeither
                                                               : Origin::kOldBuild;
}

MovedSamples SampleMover::Move(const Samples& samples, const Renaming& renaming,
                               Scope scope) const {
  return Run(*this, samples, renaming, scope).Do();
}

double SampleMover::WorkWithCallees(const SampleName& name, const FunctionSamples& function,
                                    bool probes) const {
  if (probes) return static_cast<double>(function.total);
  const Definitions::List namesakes = news_.Named(name);
  double work = WorkIn(function, namesakes.empty() ? nullptr : namesakes.front(), discriminators_);
  for (const auto& [site, callee] : function.inlined)
    work += WorkWithCallees(site.second, callee, probes);
  return work;
}

WorkByFunction SampleMover::WorkOf(const Samples& samples) const {
  WorkByFunction work;
  for (const auto& [context, function] : samples.functions) {
    const Definitions::List namesakes = news_.Named(context.front().first);
    work[namesakes.empty() ? nullptr : namesakes.front()].work.measured +=
        WorkWithCallees(context.back().first, function, samples.traits.probes);
  }
  return work;
}

void SampleMover::Describe(const WorkByFunction& work, Estimates& estimates) const {
  Trust& trust = estimates.trust = {};
  estimates.treatments.clear();
  for (const auto& [definition, record] : work) {
    if (definition == nullptr) {
      trust.total += record.work;
      continue;
    }
    trust.Add(news_.SymbolOf(*definition), record.work);
    if (definition->function == nullptr) continue;
    Treatment& treatment = estimates.treatments.emplace_back();
    treatment.function = definition->function;
    treatment.work = record.work;
    const bool has_moved = record.work.carried + record.work.guessed > 0;
    treatment.kind = has_moved ? Treatment::kEstimated : Treatment::kMeasured;
    if (record.old_one == nullptr) {
      if (has_moved && !record.has_guessed_record) treatment.kind = Treatment::kNoRecord;
    } else if (record.old_one->function != nullptr) {
      treatment.old_name = olds_.build().outline.NameOf(*record.old_one->function);
    } else {
      treatment.old_name = olds_.SymbolOf(*record.old_one);
    }
  }
  trust.Sort();
}

Discriminators DiscriminatorsOf(const Samples& samples, const outline::Outline& old_outline,
                                const outline::Outline& new_outline) {
  if (samples.encoding == Samples::Encoding::kGcc || !old_outline.IsForSamples() ||
      !new_outline.IsForSamples()) {
    return Discriminators::kUnknown;
  }
  return samples.traits.flow_sensitive ? Discriminators::kFlowSensitive : Discriminators::kBase;
}

}  // namespace cxxremap::estimate
