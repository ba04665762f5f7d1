#include "remap/estimate/samples/placement.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cxxremap::estimate {
namespace {

using State = NewInstance::State;

// How far a leftover looks for a place: in so many callers above its own, so many calls down from
// each, and in so many functions there. Its callees look too, down to the same depth.
constexpr int kMostCallersAsked = 2;
constexpr int kDeepestSearch = 6;
constexpr size_t kMostFunctionsSearched = 400;

// How many leftovers are tried for one call or line.
constexpr size_t kMostCandidates = 16;

bool HasUnplacedLines(const OldInstance& instance) {
  return llvm::any_of(instance.lines, [](const auto& line) { return !line.is_placed; });
}

// Removes the instances that a search made and put nothing in. Returns whether this one is such.
bool Prune(NewInstance& instance) {
  for (auto callee = instance.callees.begin(); callee != instance.callees.end();) {
    callee = Prune(callee->second) ? instance.callees.erase(callee) : std::next(callee);
  }
  return !instance.has_record && instance.callees.empty();
}

}  // namespace

SampleName NewNames::Of(const Definition& definition) const {
  const SampleName name = {Spelled(news_.SymbolOf(definition), convention_)};
  return are_hashed_ ? SampleName{{}, name.Hash()} : name;
}

// One round of looking for places. It goes through the new code under one instance, the nearest
// first, and on through the functions that new calls lead to.
class Placer::Search {
 public:
  Search(Placer& placer, const Leftovers& leftovers) : placer_(placer) {
    std::multimap<uint64_t, OldInstance*, std::greater<>> hottest;
    for (const Leftover& each : leftovers) {
      // That a function never ran says nothing of the new code that has taken over its lines.
      if (each.instance->definition != nullptr && each.instance->total != 0)
        hottest.emplace(each.instance->total, each.instance);
    }
    for (const auto& [total, each] : hottest) {
      const Definition& definition = *each->definition;
      for (const pairing::Hash line : definition.lines) by_line_[line].push_back(each);
      if (each->is_placed) continue;
      by_partner_[placer.counterparts_.PartnerOf(definition.symbol)].push_back(each);
      by_plain_name_[placer.olds_.PlainNameOf(definition)].push_back(each);
    }
  }

  // What it places may have leftovers of its own, which go to `left`.
  void Run(NewInstance& start, Leftovers& left) {
    queue_ = {{&start, 0}};
    for (size_t i = 0; i < queue_.size() && i < kMostFunctionsSearched; ++i) {
      const auto [instance, depth] = queue_[i];
      TakeLines(*instance, left);
      TakeCallees(*instance, depth, left);
    }
  }

 private:
  using Candidates = llvm::SmallVector<OldInstance*, 1>;

  void TakeLines(NewInstance& to, Leftovers& left) {
    absl::flat_hash_set<const OldInstance*> tried;
    for (const auto [code, state] : llvm::zip(to.definition->code, to.states)) {
      if (state != State::kNew) continue;
      const auto owners = by_line_.find(placer_.news_.build().lines[code.line]);
      if (owners == by_line_.end()) continue;
      for (OldInstance* from : llvm::ArrayRef(owners->second).take_front(kMostCandidates)) {
        if (state != State::kNew || from->home == &to || !tried.insert(from).second) continue;
        if (from->link == Link::kCalled && (from->is_placed || !placer_.instances_.Expand(*from)))
          continue;
        placer_.Transfer(*from, to, Extent::kPart, left);
      }
    }
  }

  void TakeCallees(NewInstance& caller, int depth, Leftovers& left) {
    const Definition& definition = *caller.definition;
    for (auto [code, state] : llvm::zip(definition.code, caller.states)) {
      if (state == State::kOld || EndsInThrow(definition, code)) continue;
      const Definition* callee = placer_.news_.CalleeOf(definition, code);
      if (callee == nullptr) continue;
      if (OldInstance* found = BestFor(*callee)) {
        state = State::kOld;
        found->has_moved = caller.has_record = true;
        if (found->link != Link::kInlined) RaiseCount(caller, code.place, found->entry);
        placer_.Attach(*found, caller, code.place, callee, left);
      } else if (callee != &definition && depth < kDeepestSearch &&
                 queue_.size() < kMostFunctionsSearched) {
        NewInstance& helper = caller.CalleeAt(code.place, placer_.names_.Of(*callee), callee);
        if (!helper.has_record) helper.link = placer_.LinkFor(nullptr, &definition, callee);
        helper.has_new_code = helper.has_moved = true;
        queue_.emplace_back(&helper, depth + 1);
        queued_.insert(&helper);
      }
    }
    if (depth >= kDeepestSearch) return;
    for (auto& [site, callee] : caller.callees) {
      if (callee.has_record && callee.has_new_code && queued_.insert(&callee).second &&
          callee.definition != nullptr) {
        queue_.emplace_back(&callee, depth + 1);
      }
    }
  }

  static bool EndsInThrow(const Definition& definition, const Code& code) {
    return definition.function != nullptr &&
           definition.function->blocks[code.block].terminator == outline::Terminator::kDeadEnd;
  }

  // The hottest leftover of the callee's partner, or else of a function that is like it.
  OldInstance* BestFor(const Definition& callee) {
    for (Candidates* candidates :
         {&by_partner_[callee.symbol], &by_plain_name_[placer_.news_.PlainNameOf(callee)]}) {
      size_t tried = 0;
      for (OldInstance* each : *candidates) {
        if (each->is_placed) continue;
        if (placer_.counterparts_.AreAlike(*each->definition, callee)) return each;
        if (++tried == kMostCandidates) break;
      }
    }
    return nullptr;
  }

  Placer& placer_;
  absl::flat_hash_map<pairing::Hash, Candidates> by_line_;
  absl::node_hash_map<Id, Candidates> by_partner_;
  absl::node_hash_map<uint32_t, Candidates> by_plain_name_;
  std::vector<std::pair<NewInstance*, int>> queue_;  // Each with its depth.
  absl::flat_hash_set<const NewInstance*> queued_;
};

const Definition* Placer::SuccessorOf(const OldInstance& instance) const {
  if (instance.definition == nullptr) return nullptr;
  Definitions::List namesakes = news_.Named(names_.Of(instance.name));
  // The profile's name is no symbol if GCC made it up.
  if (!olds_.IsNameOf(instance.definition->symbol, instance.name))
    namesakes = news_.WithSymbol(counterparts_.PartnerOf(instance.definition->symbol));
  return ClosestTo(instance.definition, namesakes);
}

const Alignment& Placer::AlignmentOf(const Definition& old_one, const Definition& new_one,
                                     Extent extent) {
  const auto [entry, is_new] = alignments_.try_emplace({&old_one, &new_one, extent});
  if (is_new) entry->second = counterparts_.Align(old_one, new_one, extent);
  return entry->second;
}

NewInstance Placer::Place(OldInstance& root) {
  NewInstance tree;
  tree.definition = SuccessorOf(root);
  if (tree.definition != nullptr) tree.states.resize(tree.definition->code.size());
  Leftovers left;
  PlaceWhole(root, tree, left);
  Prune(tree);
  root.home = nullptr;
  return tree;
}

void Placer::PlaceWhole(OldInstance& from, NewInstance& to, Leftovers& left) {
  from.is_placed = true;
  from.home = &to;
  to.has_record |= from.weight != nullptr;
  to.entry = llvm::SaturatingAdd(to.entry.value_or(0), from.entry);
  AddSaturating(to.own.total, from.own - from.given_away);
  if (from.record != nullptr && from.link != Link::kCalled) {
    AddSaturating(to.own.head, from.record->head);
    to.own.attributes |= from.record->attributes;
    to.own.first_sampled = from.record->first_sampled;
    to.own.marked_flat = from.record->marked_flat;
    uint64_t inlined = 0;
    for (const auto& [site, callee] : from.record->inlined) AddSaturating(inlined, callee.total);
    to.shortfall += inlined - std::min(inlined, from.record->total);
  }

  Leftovers own;
  if (from.definition == nullptr || to.definition == nullptr) return Copy(from, to, own);
  Transfer(from, to, Extent::kWhole, own);
  if (HasUnplacedLines(from)) own.push_back({&from});
  to.has_new_code = llvm::any_of(to.states, [](State each) { return each != State::kOld; }) ||
                    llvm::any_of(to.callees, [](auto& each) { return each.second.has_new_code; });

  // The callees of a leftover join in one round later, so that it is not taken apart while it may
  // still find a place as a whole.
  Leftovers searching = own;
  absl::flat_hash_set<const OldInstance*> joined;
  for (int round = 0; to.has_new_code && round < kDeepestSearch && !searching.empty(); ++round) {
    Leftovers next;
    Search(*this, searching).Run(to, next);
    for (const Leftover& each : searching) {
      for (OldInstance* callee : each.instance->callees) {
        if (!each.instance->is_placed && !callee->is_placed) next.push_back({callee});
      }
    }
    llvm::erase_if(next,
                   [&](const Leftover& each) { return !joined.insert(each.instance).second; });
    searching = std::move(next);
  }
  for (const auto& [instance, callers_asked] : own) {
    if (callers_asked < kMostCallersAsked && (!instance->is_placed || HasUnplacedLines(*instance)))
      left.push_back({instance, callers_asked + 1});
  }
}

// For a function that an outline lacks. Nothing is known to have changed, so everything stays.
void Placer::Copy(OldInstance& from, NewInstance& to, Leftovers& left) {
  from.is_copied = true;
  std::fill(to.states.begin(), to.states.end(), State::kOld);
  for (OldInstance::Line& line : from.lines) {
    if (!line.is_placed) AddLine(line, to, line.place);
  }
  for (OldInstance* callee : from.callees) {
    if (!callee->is_placed) Attach(*callee, to, callee->place, SuccessorOf(*callee), left);
  }
}

void Placer::Transfer(OldInstance& from, NewInstance& to, Extent extent, Leftovers& left) {
  const Alignment& alignment = AlignmentOf(*from.definition, *to.definition, extent);
  bool has_placed = MoveLines(from, to, alignment, extent);
  for (OldInstance* callee : from.callees) {
    if (!callee->is_placed) has_placed |= MoveCallee(*callee, from, to, alignment, extent, left);
  }
  if (extent == Extent::kPart) {
    if (!has_placed) return;
    // Code that ran in a call of its own should not be forced into the caller now.
    if (from.link == Link::kCalled && !to.has_record) to.link = Link::kCalled;
    from.has_moved = to.has_record = true;
  }
  if (alignment.is_identity) std::fill(to.states.begin(), to.states.end(), State::kOld);
  for (const auto [code, new_code] : llvm::zip(from.definition->code, alignment.new_code)) {
    if (new_code == kNoCode || (to.states[new_code] == State::kOld && !alignment.is_identity))
      continue;
    const bool is_same = !code.is_call || IsSameCallee(code, to.definition->code[new_code]);
    to.states[new_code] = is_same ? State::kOld : State::kOtherCallee;
  }
  // A call that has its callee's samples needs no more, whatever it is a call to.
  for (const auto& [site, callee] : to.callees) {
    if (!callee.has_record) continue;
    for (const uint32_t i : to.definition->At(WithoutOpaqueBits(discriminators_, site.first))) {
      if (to.states[i] == State::kOtherCallee) to.states[i] = State::kOld;
    }
  }
  to.has_moved |= from.has_moved || !alignment.is_identity;
}

// Returns whether any line found a place.
bool Placer::MoveLines(OldInstance& from, NewInstance& to, const Alignment& alignment,
                       Extent extent) {
  bool has_placed = false;
  double sum = 0;
  for (OldInstance::Line& line : from.lines) {
    if (line.is_placed) continue;
    for (const Location place : NewPlaces(line.place, *from.definition, to, alignment, extent)) {
      AddLine(line, to, place);
      from.has_moved |= !(place == line.place) && !alignment.is_identity;
    }
    has_placed |= line.is_placed;
    if (line.is_placed) sum += static_cast<double>(line.count.value_or(0));
  }
  if (extent == Extent::kPart && sum > 0) {
    const uint64_t share = std::min(from.ShareOf(sum), from.own - from.given_away);
    from.given_away += share;
    if (from.home != nullptr) from.home->own.total -= std::min(from.home->own.total, share);
    AddSaturating(to.own.total, share);
  }
  return has_placed;
}

void Placer::AddLine(OldInstance::Line& line, NewInstance& to, Location place) const {
  line.is_placed = true;
  if (line.count) return AddSaturating(to.own.lines[place].count, *line.count);
  NamedCounts& vtables = to.own.vtables[place];
  for (const auto& [name, count] : *line.vtables) AddSaturating(vtables[names_.Of(name)], count);
}

// There are several if a line was split.
llvm::SmallVector<Location, 1> Placer::NewPlaces(Location place, const Definition& old_one,
                                                 const NewInstance& to, const Alignment& alignment,
                                                 Extent extent) const {
  const Definition& new_one = *to.definition;
  const bool is_whole = extent == Extent::kWhole;
  if (is_whole && place.line == old_one.LineZero() && old_one.first_line != 0)
    return {{new_one.LineZero(), place.discriminator}};
  if (alignment.is_identity) return {place};

  const Location base = WithoutOpaqueBits(discriminators_, place);
  llvm::SmallVector<Location, 1> places;
  for (const auto& [before, now] : llvm::make_range(alignment.places.equal_range(base))) {
    const auto is_new = [&](uint32_t i) { return to.states[i] == State::kNew; };
    if (is_whole || llvm::all_of(new_one.At(now), is_new))
      places.push_back({now.line, now.discriminator + (place.discriminator - base.discriminator)});
  }
  if (!is_whole || !old_one.At(base).empty()) return places;

  // The program has code at places where the IR has none, such as a prologue. Those samples move
  // with their line, or with the line before it, but never onto other code.
  const auto after = alignment.lines.upper_bound(place.line);
  const auto [before, now] = after != alignment.lines.begin()
                                 ? std::pair<uint32_t, uint32_t>(*std::prev(after))
                                 : std::pair<uint32_t, uint32_t>(0, 0);
  const Location moved = {(place.line - before + now) & kMaxLineOffset, place.discriminator};
  const bool line_is_gone = before != place.line && !old_one.OnLine(place.line).empty();
  if (!line_is_gone && new_one.At({moved.line, base.discriminator}).empty() &&
      to.own.lines.count(moved) == 0) {
    places.push_back(moved);
  }
  return places;
}

// Returns whether it found a place. If not, and its caller did, it is added to `left`.
bool Placer::MoveCallee(OldInstance& callee, OldInstance& from, NewInstance& to,
                        const Alignment& alignment, Extent extent, Leftovers& left) {
  const auto attach = [&](Location place, const Definition* definition) {
    from.has_moved |= !(place == callee.place) && !alignment.is_identity;
    callee.has_moved |= extent == Extent::kPart;
    Attach(callee, to, place, definition, left);
    return true;
  };
  const uint32_t old_code = CallOf(callee, *from.definition);
  const uint32_t new_code = old_code != kNoCode ? alignment.new_code[old_code] : kNoCode;
  if (old_code == kNoCode || (new_code == kNoCode && alignment.is_identity)) {
    const auto places = NewPlaces(callee.place, *from.definition, to, alignment, extent);
    if (!places.empty()) return attach(places.front(), SuccessorOf(callee));
  }
  if (new_code != kNoCode && (extent == Extent::kWhole || to.states[new_code] == State::kNew)) {
    const Code& before = from.definition->code[old_code];
    const Code& now = to.definition->code[new_code];
    const Location place = {
        now.place.line,
        now.place.discriminator + OpaqueBits(discriminators_, callee.place.discriminator)};
    if (now.callee == 0 || IsSameCallee(before, now) ||
        news_.IsNameOf(now.callee, names_.Of(callee.name))) {
      return attach(place, SuccessorOf(callee));
    }
    const Definition* called = news_.CalleeOf(*to.definition, now);
    if (called != nullptr && callee.definition != nullptr &&
        counterparts_.AreAlike(*callee.definition, *called)) {
      callee.has_moved = true;
      return attach(place, called);
    }
    // The call goes elsewhere now, but is still made as often.
    if (callee.link == Link::kInlined && before.callee != 0) RaiseCount(to, place, callee.entry);
  }
  if (extent == Extent::kWhole) left.push_back({&callee});
  return false;
}

// The position of the call that an instance came from. An indirect call, or one through an alias,
// names another function than the profile does.
uint32_t Placer::CallOf(const OldInstance& callee, const Definition& caller) const {
  const auto is_its = [&](uint32_t i) {
    const Id symbol = caller.code[i].callee;
    return callee.definition != nullptr ? symbol == callee.definition->symbol
                                        : olds_.IsNameOf(symbol, callee.name);
  };
  const auto here = caller.At(WithoutOpaqueBits(discriminators_, callee.place));
  if (const auto* found = llvm::find_if(here, is_its); found != here.end()) return *found;
  const auto is_call = [&](uint32_t i) { return caller.code[i].is_call; };
  if (llvm::count_if(here, is_call) == 1) return *llvm::find_if(here, is_call);
  return kNoCode;
}

bool Placer::IsSameCallee(const Code& old_call, const Code& new_call) const {
  if (const Id partner = counterparts_.PartnerOf(old_call.callee))
    return partner == new_call.callee;
  return olds_.WithSymbol(old_call.callee).empty() &&
         news_.build().symbols[new_call.callee] == old_call.callee;
}

void Placer::Attach(OldInstance& callee, NewInstance& caller, Location place,
                    const Definition* definition, Leftovers& left) {
  const bool is_successor = definition == SuccessorOf(callee);
  const SampleName name = is_successor ? names_.Of(callee.name) : names_.Of(*definition);
  // The record of a call target follows its name. Another function needs a copy of it.
  if (callee.link == Link::kCalled && (is_successor || !instances_.Expand(callee))) {
    callee.is_placed = true;
    callee.is_copied = is_successor && definition == nullptr;
    return AddSaturating(caller.own.lines[place].targets[name], callee.entry);
  }
  NewInstance& instance = caller.CalleeAt(place, name, definition);
  instance.link = LinkFor(&callee, caller.definition, definition);
  callee.has_moved |= instance.link != callee.link;
  PlaceWhole(callee, instance, left);
}

// Samples that are nested under a call are of no use unless clang can inline that call. `callee` is
// null for a helper that the old profile does not have.
Link Placer::LinkFor(const OldInstance* callee, const Definition* caller,
                     const Definition* definition) const {
  if (callee != nullptr && callee->link != Link::kInlined) return callee->link;
  if (callee == nullptr && instances_.has_contexts()) return Link::kContext;
  if (caller == nullptr || definition == nullptr || CanInline(*caller, *definition))
    return Link::kInlined;
  // If the old compile could not inline it either, then the link did, and will again.
  const bool was_by_link = callee != nullptr && callee->caller != nullptr &&
                           callee->definition != nullptr &&
                           !CanInline(*callee->caller, *callee->definition);
  return was_by_link ? Link::kInlined : Link::kCalled;
}

}  // namespace cxxremap::estimate
