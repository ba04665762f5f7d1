#include "remap/advise/infer/pairing.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/advise/infer/shape.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

// What else must be equal, where a shape alone is not unique.
enum class Detail : uint8_t { kNone, kBody, kFileName };

struct Shaped {
  const Function* function;  // Null once it is paired.
  size_t shape;
  std::string_view file_name;
};

std::vector<Shaped> Shapes(const Functions& functions, LeftOut left_out,
                           const Equivalences& rules) {
  std::vector<Shaped> shaped;
  Parser parser;
  for (const Function* function : functions) {
    const ProfileName name = ProfileName::Split(function->name);
    parser.Reset(rules);
    const Term* symbol = name.IsFileInitializer() ? nullptr : parser.Parse(name.symbol).term;
    if (symbol == nullptr) continue;
    const size_t shape = absl::HashOf(ShapeOf(*symbol, left_out, parser.factory()),
                                      Suffixes::Parse(name.suffixes).identity);
    shaped.push_back({function, shape, BaseName(name.file)});
  }
  return shaped;
}

std::optional<size_t> BucketOf(const Shaped& entry, Detail detail) {
  if (entry.function == nullptr) return std::nullopt;
  if (detail == Detail::kNone) return entry.shape;
  if (detail == Detail::kFileName) return absl::HashOf(entry.shape, entry.file_name);
  const auto& hashes = entry.function->body_hashes;
  if (hashes.empty()) return std::nullopt;
  return absl::HashOf(entry.shape, *std::min_element(hashes.begin(), hashes.end()));
}

void PairUnique(std::vector<Shaped>& olds, std::vector<Shaped>& news, Detail detail,
                std::vector<FunctionPair>& pairs) {
  struct Bucket {
    size_t olds = 0;
    size_t news = 0;
    Shaped* new_entry = nullptr;
  };
  absl::flat_hash_map<size_t, Bucket> buckets;
  for (Shaped& entry : news) {
    const std::optional<size_t> key = BucketOf(entry, detail);
    if (!key) continue;
    Bucket& bucket = buckets[*key];
    ++bucket.news;
    bucket.new_entry = &entry;
  }
  std::vector<std::pair<Shaped*, const Bucket*>> hopeful;
  for (Shaped& entry : olds) {
    const std::optional<size_t> key = BucketOf(entry, detail);
    const auto found = key ? buckets.find(*key) : buckets.end();
    if (found == buckets.end() || found->second.news != 1) continue;
    ++found->second.olds;
    hopeful.emplace_back(&entry, &found->second);
  }
  for (const auto& [entry, bucket] : hopeful) {
    if (bucket->olds != 1) continue;
    pairs.push_back({std::exchange(entry->function, nullptr),
                     std::exchange(bucket->new_entry->function, nullptr)});
  }
}

Functions Unpaired(const std::vector<Shaped>& shaped) {
  Functions functions;
  for (const Shaped& entry : shaped) {
    if (entry.function != nullptr) functions.push_back(entry.function);
  }
  return functions;
}

}  // namespace

std::vector<FunctionPair> LikelyPairs(const Functions& vanished, const Functions& appeared,
                                      const Equivalences& rules,
                                      const std::vector<FunctionPair>& by_calls) {
  Parser parser;
  const auto parses = [&](const Function* function) {
    parser.Reset();
    return parser.Parse(ProfileName::Split(function->name).symbol).term != nullptr;
  };
  std::vector<FunctionPair> pairs;
  absl::flat_hash_set<const Function*> paired;
  for (const FunctionPair& pair : by_calls) {
    if (!parses(pair.old_function) || !parses(pair.new_function)) continue;
    pairs.push_back(pair);
    paired.insert({pair.old_function, pair.new_function});
  }
  Functions old_rest = vanished;
  Functions new_rest = appeared;
  for (Functions* rest : {&old_rest, &new_rest}) {
    llvm::erase_if(*rest, [&](const Function* function) { return paired.contains(function); });
  }
  for (const LeftOut left_out : kLeftOutInTurn) {
    if (old_rest.empty() || new_rest.empty()) break;
    std::vector<Shaped> olds = Shapes(old_rest, left_out, rules);
    std::vector<Shaped> news = Shapes(new_rest, left_out, rules);
    PairUnique(olds, news, Detail::kBody, pairs);
    if (left_out == LeftOut::kEverything) break;
    PairUnique(olds, news, Detail::kNone, pairs);
    PairUnique(olds, news, Detail::kFileName, pairs);
    old_rest = Unpaired(olds);
    new_rest = Unpaired(news);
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
