#include "remap/estimate/samples/instances.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "remap/names/profile_name.h"
#include "remap/symbols/symbols.h"

namespace cxxremap::estimate {
namespace {

// Copies of records may make the profile this many times as large, or reach this many instances.
constexpr size_t kMostGrowth = 3;
constexpr size_t kInstancesAlwaysAllowed = 100'000;

// A copy has call targets too, which may be copied in turn.
constexpr int kDeepestCopy = 2;

void AddRecord(Context context, FunctionSamples record,
               std::map<Context, FunctionSamples>& records) {
  const SampleName name = context.back().first;
  const auto [entry, is_new] = records.try_emplace(std::move(context));
  if (is_new) {
    entry->second = std::move(record);
  } else {
    record.checksum = 0;  // Only a conflict of those can fail.
    AddFunction(name, record, SampleEdit(), entry->second).IgnoreError();
  }
}

// Returns the instance's own record with what is inlined, and adds the others to `records`.
FunctionSamples Assemble(NewInstance& instance, Context& context,
                         std::map<Context, FunctionSamples>& records) {
  FunctionSamples record = std::move(instance.own);
  for (auto& [site, callee] : instance.callees) {
    const auto& [place, name] = site;
    const uint64_t entry = callee.entry.value_or(0);
    // New helpers may have made the chain of calls longer than a reader takes.
    if (callee.link == Link::kInlined && context.size() > kMaxInlineDepth)
      callee.link = Link::kCalled;
    if (callee.link != Link::kInlined && callee.own.head == 0 && callee.has_moved)
      callee.own.head = entry;
    if (callee.link == Link::kCalled) {
      LineSamples& line = record.lines[place];
      line.count = std::max(line.count, entry);
      AddSaturating(line.targets[name], entry);
      AddRecords(name, std::move(callee), records);
      continue;
    }
    context.back().second = place;
    context.emplace_back(name, Location());
    FunctionSamples inner = Assemble(callee, context, records);
    if (callee.link == Link::kInlined) {
      AddSaturating(record.total, inner.total);
      record.inlined.emplace(site, std::move(inner));
      record.marked_flat = false;
    } else if (callee.has_record) {
      AddRecord(context, std::move(inner), records);
    }
    context.pop_back();
    context.back().second = {};
  }
  record.total -= std::min(record.total, instance.shortfall);
  return record;
}

}  // namespace

uint64_t Scaled(uint64_t count, double factor) {
  if (factor == 1) return count;
  const double scaled = std::round(static_cast<double>(count) * factor);
  return scaled < 0x1p64 ? static_cast<uint64_t>(scaled) : UINT64_MAX;
}

// An inlined copy is entered as often as its first place runs.
uint64_t EntryOf(const FunctionSamples& record) {
  if (record.head != 0) return record.head;
  if (record.inlined.empty()) return record.lines.empty() ? 0 : record.lines.begin()->second.count;
  const Location first = record.inlined.begin()->first.first;
  if (!record.lines.empty() && record.lines.begin()->first < first)
    return record.lines.begin()->second.count;
  uint64_t sum = 0;
  for (const auto& [site, callee] : record.inlined) {
    if (site.first == first) AddSaturating(sum, EntryOf(callee));
  }
  return sum;
}

uint64_t OldInstance::ShareOf(double count) const {
  return count >= sum_of_lines ? own : Scaled(own, count / sum_of_lines);
}

OldInstances::OldInstances(const Samples& samples, const Definitions& definitions,
                           Discriminators discriminators)
    : samples_(samples), definitions_(definitions), discriminators_(discriminators) {
  std::map<std::tuple<OldInstance*, Location, SampleName>, OldInstance*> frames;
  for (const auto& [context, record] : samples.functions) {
    // A longer context than any tree may be deep keeps only its last frames.
    OldInstance* instance = nullptr;
    Location place;
    for (const auto& [name, call] : llvm::ArrayRef(context).take_back(kMaxInlineDepth)) {
      OldInstance*& frame = frames[{instance, place, name}];
      if (frame == nullptr) {
        frame = &Add(name, Link::kContext, place);
        (instance != nullptr ? instance->callees : roots_).push_back(frame);
      }
      instance = frame;
      place = call;
    }
    Read(record, 1, *instance);
  }
  for (OldInstance* root : std::vector(roots_)) {
    FindDefinitions(*root, nullptr);
    SplitAmongNamesakes(*root);
  }
  originals_ = all_.size();
}

OldInstance& OldInstances::Add(const SampleName& name, Link link, Location place) {
  OldInstance& instance = all_.emplace_back();
  instance.name = name;
  instance.link = link;
  instance.place = place;
  return instance;
}

void OldInstances::Read(const FunctionSamples& record, double scale, OldInstance& instance) {
  instance.record = &record;
  if (instance.link != Link::kCalled) {
    instance.weight = &record.total;
    instance.entry = Scaled(EntryOf(record), scale);
  }
  instance.total = Scaled(record.total, scale);
  instance.own = Scaled(OwnSamples(record), scale);
  for (const auto& [place, line] : record.lines) {
    instance.lines.push_back({place, Scaled(line.count, scale)});
    instance.sum_of_lines += static_cast<double>(*instance.lines.back().count);
    for (const auto& [name, count] : line.targets) {
      OldInstance& target = Add(name, Link::kCalled, place);
      target.weight = &count;
      target.entry = target.total = Scaled(count, scale);
      instance.callees.push_back(&target);
    }
  }
  for (const auto& [place, counts] : record.vtables)
    instance.lines.push_back({place, std::nullopt, &counts});
  for (const auto& [site, callee] : record.inlined) {
    instance.callees.push_back(&Add(site.second, Link::kInlined, site.first));
    Read(callee, scale, *instance.callees.back());
  }
}

bool OldInstances::Has(const Definition& definition, Location place) const {
  return !definition.At(WithoutOpaqueBits(discriminators_, place)).empty();
}

// Among namesakes, it is the one in the caller's file, and otherwise the one whose lines fit best.
void OldInstances::FindDefinitions(OldInstance& instance, const Definition* caller) {
  instance.caller = caller;
  const Definitions::List namesakes = definitions_.Named(instance.name);
  std::pair<bool, ptrdiff_t> best = {false, -1};
  for (const Definition* each : namesakes) {
    if (namesakes.size() == 1) {
      instance.definition = each;
      break;
    }
    const auto fits = [&](const OldInstance::Line& line) { return Has(*each, line.place); };
    const std::pair score(caller != nullptr && each->SharesUnitWith(*caller),
                          llvm::count_if(instance.lines, fits));
    if (score > best) std::tie(best, instance.definition) = std::pair(score, each);
  }
  // GCC knows an inlined copy of a local function only as "Mix", for geo::Mix(int).
  if (namesakes.empty() && caller != nullptr && samples_.encoding == Samples::Encoding::kGcc) {
    for (const uint32_t i : caller->OnLine(instance.place.line)) {
      const Definition* callee = definitions_.CalleeOf(*caller, caller->code[i]);
      if (callee != nullptr &&
          PlainNameOf(definitions_.SymbolOf(*callee)) == AfterFile(instance.name.text)) {
        instance.definition = callee;
      }
    }
  }
  for (OldInstance* callee : instance.callees) FindDefinitions(*callee, instance.definition);
}

// Each namesake takes what is at its places, unless one before it has those places too.
void OldInstances::SplitAmongNamesakes(OldInstance& root) {
  for (const Definition* other : definitions_.Named(root.name)) {
    if (other == root.definition) continue;
    const auto stays = [&](Location place) {
      return Has(*root.definition, place) || !Has(*other, place);
    };
    const auto lines = std::partition(root.lines.begin(), root.lines.end(),
                                      [&](const auto& line) { return stays(line.place); });
    const auto callees = std::partition(root.callees.begin(), root.callees.end(),
                                        [&](auto* callee) { return stays(callee->place); });
    if (lines == root.lines.end() && callees == root.callees.end()) continue;
    OldInstance& part = Add(root.name, root.link, {});
    part.definition = other;
    part.weight = root.weight;
    part.lines.assign(lines, root.lines.end());
    part.callees.assign(callees, root.callees.end());
    root.lines.erase(lines, root.lines.end());
    root.callees.erase(callees, root.callees.end());
    for (const OldInstance::Line& line : part.lines)
      part.sum_of_lines += static_cast<double>(line.count.value_or(0));
    part.total = part.own = part.sum_of_lines > 0 ? root.ShareOf(part.sum_of_lines) : 0;
    root.own -= part.own;
    root.sum_of_lines -= part.sum_of_lines;
    for (OldInstance* callee : part.callees) FindDefinitions(*callee, other);
    roots_.push_back(&part);
  }
}

bool OldInstances::Expand(OldInstance& target) {
  if (target.record != nullptr) return true;
  // Where a profile has contexts, the callee's samples for this call are one of those.
  const auto found = samples_.functions.find({{target.name, {}}});
  if (samples_.traits.contexts || found == samples_.functions.end() || target.entry == 0 ||
      target.definition == nullptr || target.definition == target.caller ||
      target.copies_deep >= kDeepestCopy ||
      all_.size() > std::max(kMostGrowth * originals_, kInstancesAlwaysAllowed)) {
    return false;
  }
  const auto calls = static_cast<double>(std::max(EntryOf(found->second), target.entry));
  const size_t first = all_.size();
  Read(found->second, static_cast<double>(target.entry) / calls, target);
  for (size_t i = first; i < all_.size(); ++i) all_[i].copies_deep = target.copies_deep + 1;
  for (OldInstance* callee : target.callees) FindDefinitions(*callee, target.definition);
  return true;
}

NewInstance& NewInstance::CalleeAt(Location place, const SampleName& name,
                                   const Definition* function) {
  const auto [entry, is_new] = callees.try_emplace({place, name});
  if (is_new) {
    entry->second.definition = function;
    if (function != nullptr) entry->second.states.resize(function->code.size());
  }
  return entry->second;
}

void RaiseCount(NewInstance& instance, Location place, uint64_t count) {
  uint64_t& own = instance.own.lines[place].count;
  own = std::max(own, count);
}

void AddRecords(const SampleName& name, NewInstance root,
                std::map<Context, FunctionSamples>& records) {
  Context context = {{name, {}}};
  FunctionSamples record = Assemble(root, context, records);
  if (root.has_record) AddRecord(std::move(context), std::move(record), records);
}

}  // namespace cxxremap::estimate
