#include "remap/names/index/table.h"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MD5.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/splicer.h"
#include "remap/support/for_each_range.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"

namespace cxxremap {

LeftoverMatcher::LeftoverMatcher(const Index::Table& table, Names new_names)
    : table_(table), new_names_(std::move(new_names)) {
  if (SignatureIndex::IsNeeded(table.rules())) signatures_.emplace(table.rules(), new_names_);
  if (table.rules().Has(Rule::Kind::kIgnoreRustHashes)) rust_.emplace(new_names_);
}

void LeftoverMatcher::Match(const Names& old_names, const BodyHashes& hashes,
                            std::vector<Verdict>& verdicts) const {
  absl::flat_hash_set<uint32_t> taken;
  std::vector<Leftover> leftovers;
  std::vector<std::pair<uint32_t, uint32_t>> repeats;  // Of a leftover, and its first position.
  NameMap<uint32_t> firsts;
  for (uint32_t i = 0; i < old_names.size(); ++i) {
    if (verdicts[i].found()) {
      taken.insert(verdicts[i].position);
    } else if (const auto [first, is_new] = firsts.try_emplace(old_names[i], i); !is_new) {
      repeats.emplace_back(i, first->second);
    } else {
      leftovers.push_back({old_names[i], i});
      // If its name was reused, the new function of that name is known to be another.
      const std::optional<uint32_t> same =
          table_.reused_names() != nullptr ? table_.PositionOf(old_names[i]) : std::nullopt;
      if (same) taken.insert(*same);
    }
  }
  const auto is_taken = [&](uint32_t position) { return taken.contains(position); };
  const auto keep_matches = [&](bool as_leftover) {
    llvm::erase_if(leftovers, [&](Leftover& leftover) {
      Verdict& verdict = verdicts[leftover.position];
      if (std::exchange(leftover.ambiguous, false)) verdict.outcome = Outcome::kAmbiguous;
      if (!leftover.match) return false;
      verdict = {*leftover.match, Outcome::kRemapped, /*name_reused=*/false, as_leftover};
      taken.insert(*leftover.match);
      return true;
    });
  };

  if (table_.rules().Has(Rule::Kind::kIgnoreFiles)) {
    MatchAcrossFiles(leftovers, is_taken, hashes);
    keep_matches(/*as_leftover=*/true);
  }
  if (signatures_) {
    signatures_->Match(leftovers, is_taken, hashes);
    keep_matches(/*as_leftover=*/true);
  }
  if (rust_) {
    // What the C++ parser made of a Rust name does not count.
    for (const Leftover& leftover : leftovers) {
      Outcome& outcome = verdicts[leftover.position].outcome;
      if (outcome != Outcome::kMissing && RustName::Parse(leftover.name))
        outcome = Outcome::kMissing;
    }
    rust_->Match(leftovers, is_taken, hashes);
    keep_matches(/*as_leftover=*/false);
  }
  for (const auto& [repeat, first] : repeats) verdicts[repeat] = verdicts[first];
}

// A local function may be in any other file, if no other function on either side has its symbol.
void LeftoverMatcher::MatchAcrossFiles(std::vector<Leftover>& leftovers, IsTaken is_taken,
                                       const BodyHashes& hashes) const {
  std::vector<pairing::Candidate> olds;
  std::vector<pairing::Candidate> news;  // The group of each is the position of its name.
  absl::flat_hash_set<uint32_t> seen;
  for (uint32_t id = 0; id < leftovers.size(); ++id) {
    const std::vector<uint32_t> only = table_.ClassOf(leftovers[id].name, /*limit=*/1);
    if (only.empty() || is_taken(only[0])) continue;
    olds.push_back({id, only[0]});
    if (seen.insert(only[0]).second) news.push_back({static_cast<uint32_t>(news.size()), only[0]});
  }
  pairing::Pairing pairs(leftovers.size(), news.size());
  pairs.Run({pairing::Reason::kSymbol, /*exact=*/true, pairing::OnTie::kNoPair}, olds, news);
  for (const pairing::Pair& pair : pairs.pairs()) {
    Leftover& old = leftovers[pair.old_id];
    const auto position = static_cast<uint32_t>(news[pair.new_id].group);
    const BodyHashes::List before = hashes.Of(pairing::kOld, old.position);
    const BodyHashes::List after = hashes.Of(pairing::kNew, position);
    if (!before.empty() && !after.empty() && !HaveOneInCommon(before, after)) continue;
    // The record needs the whole new path if it had the whole old one.
    if (ProfileName::Split(new_names_[position]).HasBaseNameOnly() &&
        !ProfileName::Split(old.name).HasBaseNameOnly()) {
      continue;
    }
    old.match = position;
  }
}

std::vector<uint32_t> LeftoverMatcher::Candidates(std::string_view old_name) const {
  std::vector<uint32_t> positions;
  if (rust_) positions = rust_->Candidates(old_name);
  return positions.empty() && signatures_ ? signatures_->Candidates(old_name) : positions;
}

namespace {

Outcome WhyMissing(Parsed::Status status) {
  if (status == Parsed::Status::kOk) return Outcome::kMissing;
  return status == Parsed::Status::kTooComplex ? Outcome::kTooComplex : Outcome::kUnparseable;
}

constexpr uint32_t kAbsent = PositionSet::kAbsent;

// Enough lookups for their cache misses to overlap.
constexpr size_t kTogether = 16;

// Splices the likeliest old spelling of a new name.
class OldSpeller {
 public:
  OldSpeller(const RuleSet& rules, size_t names) {
    // Preparing a rule costs about as much as splicing saves on this many names.
    constexpr size_t kNamesPerRule = 8;
    if (names < kNamesPerRule * rules.rules().size()) return;
    Add(rules, Direction::kNewToOld);
    // To LLVM's tools its rules have no direction, so people write them either way round.
    if (rules.Has(Rule::Kind::kName) || rules.Has(Rule::Kind::kType))
      Add(rules, Direction::kOldToNew);
  }

  bool empty() const { return splicers_.empty(); }

  // Takes the parser that holds the new name. Returns the old one's HashText(), or kNoFingerprint.
  Fingerprint HashOf(const Parser& parser) const {
    Splicer::Text old_name;
    for (const Splicer& splicer : splicers_) {
      if (splicer.Apply(parser, old_name) == Splicer::Result::kSpliced)
        return HashText(old_name.str());
    }
    return kNoFingerprint;
  }

 private:
  void Add(const RuleSet& rules, Direction direction) {
    Splicer splicer(directed_.emplace_back(rules, direction));
    if (splicer.is_useful()) splicers_.push_back(std::move(splicer));
  }

  std::deque<DirectedRules> directed_;
  std::vector<Splicer> splicers_;
};

}  // namespace

Index::Table::Table(Rules rules, const std::vector<std::string_view>& names, Threads threads,
                    ReusedNames::RuleGroup reused)
    : rules_(std::move(rules)),
      equivalences_(RuleSet::Of(rules_).equivalences()),
      entries_(OnLargePages<Entry>(names.size())),
      by_key_(names.size()) {
  AddEntries(names, threads);
  FindReusedNames(names, threads, std::move(reused));
  if (this->rules().Has(Rule::Kind::kRenumber))
    renumberer_.emplace(this->rules(), Direction::kOldToNew);
  if (LeftoverMatcher::IsNeeded(this->rules()))
    leftover_matcher_ = std::make_unique<LeftoverMatcher>(*this, names);
}

void Index::Table::AddEntries(const std::vector<std::string_view>& names, Threads threads) {
  const OldSpeller speller(rules(), names.size());
  std::vector<uint64_t> name_hashes(names.size());
  std::vector<Fingerprint> old_hashes =
      OnLargePages<Fingerprint>(speller.empty() ? 0 : names.size());
  ForEachRange(names.size(), threads == Threads::kAll, [&](size_t begin, size_t end) {
    thread_local Parser thread_parser;
    Parser& parser = thread_parser;
    for (size_t position = begin; position < end; ++position) {
      const std::string_view name = names[position];
      parser.Reset(equivalences_);
      const SymbolKey symbol = SymbolKey::Of(name, parser);
      entries_[position] = {symbol.key,
                            name.data(),
                            static_cast<uint32_t>(name.size()),
                            static_cast<uint32_t>(position),
                            symbol.bare,
                            false,
                            false};
      name_hashes[position] = HashText(name).low;
      const bool is_parsed_whole =
          symbol.bare && symbol.status == Parsed::Status::kOk && name.substr(0, 2) == "_Z";
      if (is_parsed_whole && !speller.empty()) old_hashes[position] = speller.HashOf(parser);
    }
  });
  const size_t spliced = old_hashes.size() - llvm::count(old_hashes, kNoFingerprint);
  by_spelling_ = PositionSet(spliced != 0 ? 2 * size() : size(), size() + spliced);
  Insert(name_hashes);
  if (spliced != 0) InsertOldSpellings(old_hashes);
}

// An old spelling has its name's key. If no other name has that key, then the old spelling is that
// of no name in the table, and a lookup by key would find just this one.
void Index::Table::InsertOldSpellings(const std::vector<Fingerprint>& hashes) {
  old_hashes_.resize(size());
  for (uint32_t position = 0; position < size(); ++position) {
    if (position + kTogether < size()) by_spelling_.Prefetch(hashes[position + kTogether].low);
    const Fingerprint hash = hashes[position];
    const Entry& entry = entries_[position];
    if (hash == kNoFingerprint || entry.shares_key || entry.is_repeat) continue;
    old_hashes_[position] = hash.high;
    by_spelling_.Insert(hash.low, size() + position, [](uint32_t) { return false; });
  }
}

void Index::Table::FindReusedNames(const std::vector<std::string_view>& names, Threads threads,
                                   ReusedNames::RuleGroup reused) {
  const RenameOperands& operands = rules().renames();
  if (operands.empty()) return;
  if (operands.hand_on_a_name()) ReusedNames::FindHandedOn(names, operands, reused);
  for (const auto& [first, members] : shared_keys_) {
    ReusedNames::FindIn(members, rules(), operands, reused);
  }
  if (reused.empty()) return;
  reused_names_ = std::make_unique<ReusedNames>(rules(), std::move(reused), names, threads);
}

void Index::Table::Insert(const std::vector<uint64_t>& name_hashes) {
  absl::flat_hash_map<uint32_t, std::vector<ClassMember>> classes;
  for (uint32_t position = 0; position < entries_.size(); ++position) {
    if (const size_t ahead = position + kTogether; ahead < entries_.size()) {
      by_spelling_.Prefetch(name_hashes[ahead]);
      by_key_.Prefetch(entries_[ahead].key.Folded());
    }
    Entry& entry = entries_[position];
    const auto same_name = [&](uint32_t at) { return entries_[at].name() == entry.name(); };
    const auto same_key = [&](uint32_t at) { return entries_[at].key == entry.key; };
    entry.is_repeat = by_spelling_.Insert(name_hashes[position], position, same_name) != position;
    if (entry.is_repeat) continue;
    const uint32_t first = by_key_.Insert(entry.key.Folded(), position, same_key);
    if (first == position) continue;
    std::vector<ClassMember>& members = classes[first];
    if (members.empty()) members.emplace_back(entries_[first].name(), first, equivalences_);
    members.emplace_back(entry.name(), position, equivalences_);
    entry.first_member = first;
    entry.shares_key = entries_[first].shares_key = true;
  }
  for (auto& [first, members] : classes) shared_keys_.try_emplace(first, std::move(members));
}

inline uint32_t Index::Table::FindSpelling(std::string_view name, Fingerprint hash) const {
  return by_spelling_.Find(hash.low, [&](uint32_t at) {
    return at < size() ? name == entries_[at].name() : hash.high == old_hashes_[at - size()];
  });
}

std::optional<uint32_t> Index::Table::PositionOf(std::string_view name) const {
  const uint32_t spelling = FindSpelling(name, HashText(name));
  return spelling < size() ? std::optional(spelling) : std::nullopt;
}

bool Index::Table::HasOldSpelling(std::string_view old_name) const {
  const uint32_t spelling = FindSpelling(old_name, HashText(old_name));
  return spelling != kAbsent && spelling >= size();
}

inline Index::Table::Probe Index::Table::Exact(uint32_t position) const {
  return {
      {position, Outcome::kExact}, entries_[position].first_member, entries_[position].shares_key};
}

inline Index::Table::Probe Index::Table::BySpelling(uint32_t spelling) const {
  if (spelling < size()) return Exact(spelling);
  const uint32_t position = spelling - size();
  return {{position, Outcome::kRemapped}, position, false};
}

// This is right for an unchanged name too, since that has the same key as its own entry.
inline Index::Table::Probe Index::Table::FindByKey(std::string_view old_name,
                                                   const SymbolKey& symbol) const {
  const uint32_t first = by_key_.Find(symbol.key.Folded(),
                                      [&](uint32_t at) { return entries_[at].key == symbol.key; });
  if (first == kAbsent) return {{0, WhyMissing(symbol.status)}, kNoClass, false};
  const Entry& entry = entries_[first];
  if (entry.shares_key) return {{}, first, true};
  if (entry.name() == old_name) return Exact(first);
  if (!entry.bare && !symbol.bare) {
    // With one name on each side, only two different files stand in the way.
    const ClassMember own(old_name, 0, equivalences_);
    const ClassMember other(entry.name(), first, equivalences_);
    if (own.has_file() && other.has_file() && !SameFile(own, other)) return {{}, first, false};
  }
  return {{first, Outcome::kRemapped}, first, false};
}

Index::Table::Probe Index::Table::Find(std::string_view old_name) const {
  const uint32_t same = FindSpelling(old_name, HashText(old_name));
  return same != kAbsent ? BySpelling(same)
                         : FindByKey(old_name, SymbolKey::Of(old_name, equivalences_));
}

inline void Index::Table::PrefetchEntry(uint32_t position) const {
  if (position != kAbsent) Prefetch(&entries_[position]);
}

void Index::Table::FindSpellings(const std::string_view* names, size_t count,
                                 uint32_t* spellings) const {
  std::array<Fingerprint, kTogether> hashes;
  for (size_t i = 0; i < count; ++i) {
    hashes[i] = HashText(names[i]);
    by_spelling_.Prefetch(hashes[i].low);
  }
  for (size_t i = 0; i < count; ++i) {
    const uint32_t guess = spellings[i] = by_spelling_.Guess(hashes[i].low);
    if (guess < size()) {
      PrefetchEntry(guess);
    } else if (guess != kAbsent) {
      Prefetch(&old_hashes_[guess - size()]);
    }
  }
  for (size_t i = 0; i < count; ++i) {
    if (spellings[i] < size()) PrefetchText(name(spellings[i]));
  }
  for (size_t i = 0; i < count; ++i) spellings[i] = FindSpelling(names[i], hashes[i]);
}

void Index::Table::FindAll(const std::string_view* old_names, size_t count, Probe* probes) const {
  // Where every name needs a parse, the search by spelling is left out. A batch now and then tries
  // it again.
  bool any_spelled = true;  // In the last batch.
  for (size_t start = 0; start < count; start += kTogether) {
    const size_t size = std::min(kTogether, count - start);
    const std::string_view* names = old_names + start;
    std::array<uint32_t, kTogether> same;
    same.fill(kAbsent);
    if (any_spelled || start % (kTogether * kTogether) == 0)
      FindSpellings(names, size, same.data());

    std::array<SymbolKey, kTogether> keys;
    for (size_t i = 0; i < size; ++i) {
      if (same[i] != kAbsent) continue;
      keys[i] = SymbolKey::Of(names[i], equivalences_);
      by_key_.Prefetch(keys[i].key.Folded());
    }
    for (size_t i = 0; i < size; ++i) {
      if (same[i] == kAbsent) PrefetchEntry(by_key_.Guess(keys[i].key.Folded()));
    }
    any_spelled = false;
    for (size_t i = 0; i < size; ++i) {
      probes[start + i] = same[i] != kAbsent ? BySpelling(same[i]) : FindByKey(names[i], keys[i]);
      any_spelled |= same[i] != kAbsent || probes[start + i].verdict.outcome == Outcome::kExact;
    }
  }
}

std::vector<Verdict> Index::Table::Decide(const std::vector<std::string_view>& old_names,
                                          uint32_t first_member) const {
  if (entries_[first_member].shares_key) {
    return BreakTies(old_names, shared_keys_.at(first_member), equivalences_, uniqs());
  }
  const EquivalenceClass alone({ClassMember(name(first_member), first_member, equivalences_)});
  return BreakTies(old_names, alone, equivalences_, uniqs());
}

std::vector<uint32_t> Index::Table::ClassOf(std::string_view old_name, size_t limit) const {
  const uint32_t first = Find(old_name).first_member;
  if (first == kNoClass) return {};
  if (!entries_[first].shares_key) return {first};
  const std::vector<ClassMember>& members = shared_keys_.at(first).members();
  if (members.size() > limit) return {};
  std::vector<uint32_t> positions;
  positions.reserve(members.size());
  for (const ClassMember& member : members) positions.push_back(member.position);
  return positions;
}

bool Index::Table::AreFromOneFile(std::string_view old_name, std::string_view new_name) const {
  const ClassMember old_member(old_name, 0, equivalences_);
  return cxxremap::AreFromOneFile(old_member, ClassMember(new_name, 0, equivalences_),
                                  uniqs().For(old_member));
}

const UniqNumbers& Index::Table::uniqs() const {
  std::call_once(uniqs_made_, [this] {
    uniqs_.emplace(rules());
    for (const Entry& entry : entries_) {
      if (entry.bare || entry.name().find(kUniqMarker) == std::string_view::npos) continue;
      uniqs_->AddKnownFile(ProfileName::Split(entry.name()).file);
    }
  });
  return *uniqs_;
}

std::string_view OutcomeName(Outcome outcome) {
  switch (outcome) {
    case Outcome::kExact:
      return "exact";
    case Outcome::kRemapped:
      return "remapped";
    case Outcome::kAmbiguous:
      return "ambiguous";
    case Outcome::kMissing:
      return "missing";
    case Outcome::kUnparseable:
      return "unparseable";
    case Outcome::kTooComplex:
      return "too complex";
  }
  return "";
}

uint64_t NameHash(std::string_view name) { return llvm::MD5Hash(name); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the list is freed once it is indexed.
Index::Index(Rules rules, std::vector<std::string_view> new_names, Threads threads)
    : table_(std::make_shared<Table>(std::move(rules), new_names, threads)) {}

Verdict Index::Table::MatchByKey(std::string_view old_name) const {
  if (reused_names_ != nullptr) return reused_names_->Match({old_name}, Threads::kOne)[0];
  const Probe probe = Find(old_name);
  return probe.tied ? Decide({old_name}, probe.first_member)[0] : probe.verdict;
}

Match Index::Find(std::string_view old_name) const {
  return table_->MatchOf(table_->matches_by_key_alone()
                             ? table_->MatchByKey(old_name)
                             : table_->MatchAll({old_name}, Threads::kOne)[0]);
}

std::vector<std::string_view> Index::Candidates(std::string_view old_name) const {
  const LeftoverMatcher* leftovers = table_->leftover_matcher();
  std::vector<uint32_t> positions;
  if (leftovers != nullptr) positions = leftovers->Candidates(old_name);
  if (positions.empty()) positions = table_->ClassOf(old_name, SIZE_MAX);
  std::vector<std::string_view> names;
  names.reserve(positions.size());
  for (const uint32_t position : positions) names.push_back(table_->name(position));
  return names;
}

}  // namespace cxxremap
