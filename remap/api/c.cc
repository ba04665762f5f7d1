#include "cxxremap/c.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cxxremap/index.h"
#include "cxxremap/key.h"
#include "cxxremap/rewriter.h"
#include "cxxremap/rules.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

namespace {

using cxxremap::Outcome;
using RewriteOutcome = cxxremap::Rewrite::Outcome;
using Arena = std::shared_ptr<llvm::BumpPtrAllocator>;

// The outcomes are converted by their numbers.
static_assert(static_cast<int>(Outcome::kExact) == CXXREMAP_MATCH_EXACT);
static_assert(static_cast<int>(Outcome::kRemapped) == CXXREMAP_MATCH_REMAPPED);
static_assert(static_cast<int>(Outcome::kAmbiguous) == CXXREMAP_MATCH_AMBIGUOUS);
static_assert(static_cast<int>(Outcome::kMissing) == CXXREMAP_MATCH_MISSING);
static_assert(static_cast<int>(Outcome::kUnparseable) == CXXREMAP_MATCH_UNPARSEABLE);
static_assert(static_cast<int>(Outcome::kTooComplex) == CXXREMAP_MATCH_TOO_COMPLEX);
static_assert(static_cast<int>(RewriteOutcome::kUnchanged) == CXXREMAP_REWRITE_UNCHANGED);
static_assert(static_cast<int>(RewriteOutcome::kRewritten) == CXXREMAP_REWRITE_REWRITTEN);
static_assert(static_cast<int>(RewriteOutcome::kUnsettled) == CXXREMAP_REWRITE_UNSETTLED);
static_assert(static_cast<int>(RewriteOutcome::kUnverified) == CXXREMAP_REWRITE_UNVERIFIED);
static_assert(static_cast<int>(RewriteOutcome::kUnparseable) == CXXREMAP_REWRITE_UNPARSEABLE);
static_assert(static_cast<int>(RewriteOutcome::kTooComplex) == CXXREMAP_REWRITE_TOO_COMPLEX);

char* CopyForCaller(std::string_view text) {
  char* copy = new char[text.size() + 1]();
  std::copy(text.begin(), text.end(), copy);
  return copy;
}

// A NUL follows each copy, so a match can point straight at it.
std::vector<std::string_view> CopyNames(const char* const* names, size_t count,
                                        const Arena& arena) {
  llvm::StringSaver saver(*arena);
  std::vector<std::string_view> copies;
  copies.reserve(count);
  for (size_t i = 0; i < count; ++i) copies.emplace_back(saver.save(names[i]));
  return copies;
}

cxxremap_match ToC(const cxxremap::Match& match) {
  return {static_cast<cxxremap_match_outcome>(match.outcome),
          match.found() ? match.name.data() : nullptr, match.position};
}

}  // namespace

struct cxxremap_rules {
  cxxremap::Rules rules;

  static cxxremap_rules* Create(const absl::StatusOr<cxxremap::Rules>& rules, char** error) {
    if (error != nullptr) {
      *error = rules.ok() ? nullptr : CopyForCaller(std::string(rules.status().message()));
    }
    return rules.ok() ? new cxxremap_rules{*rules} : nullptr;
  }
};

struct cxxremap_index {
  Arena new_names;
  cxxremap::Index index;
};

struct cxxremap_mapping {
  Arena new_names;
  Arena old_names;
  cxxremap::Mapping mapping;
};

struct cxxremap_rewriter {
  cxxremap::Rewriter rewriter;
};

void cxxremap_free(char* text) { delete[] text; }

uint64_t cxxremap_name_hash(const char* name, size_t size) {
  return cxxremap::NameHash({name, size});
}

cxxremap_rules* cxxremap_rules_parse(const char* text, size_t size, const char* file_name,
                                     char** error) {
  return cxxremap_rules::Create(
      cxxremap::Rules::Parse({text, size}, file_name != nullptr ? file_name : "<rules>"), error);
}

cxxremap_rules* cxxremap_rules_load(const char* const* paths, size_t count, char** error) {
  return cxxremap_rules::Create(cxxremap::Rules::Load({paths, paths + count}), error);
}

void cxxremap_rules_destroy(cxxremap_rules* rules) { delete rules; }

cxxremap_key cxxremap_key_of(const cxxremap_rules* rules, const char* name, size_t size) {
  const cxxremap::Key key(rules->rules, {name, size});
  return {key.high(), key.low()};
}

cxxremap_index* cxxremap_index_create(const cxxremap_rules* rules, const char* const* new_names,
                                      size_t count) {
  const Arena arena = std::make_shared<llvm::BumpPtrAllocator>();
  return new cxxremap_index{arena, {rules->rules, CopyNames(new_names, count, arena)}};
}

cxxremap_match cxxremap_index_find(const cxxremap_index* index, const char* old_name, size_t size) {
  return ToC(index->index.Find({old_name, size}));
}

void cxxremap_index_destroy(cxxremap_index* index) { delete index; }

cxxremap_mapping* cxxremap_mapping_create(const cxxremap_index* index, const char* const* old_names,
                                          size_t count) {
  const Arena arena = std::make_shared<llvm::BumpPtrAllocator>();
  return new cxxremap_mapping{
      index->new_names, arena, {index->index, CopyNames(old_names, count, arena)}};
}

cxxremap_match cxxremap_mapping_match(const cxxremap_mapping* mapping, size_t position) {
  return ToC(position < mapping->mapping.size() ? mapping->mapping.match(position)
                                                : cxxremap::Match());
}

cxxremap_match cxxremap_mapping_find_hash(const cxxremap_mapping* mapping, uint64_t old_hash,
                                          uint64_t* new_hash) {
  const std::optional<uint64_t> hash = mapping->mapping.NewHash(old_hash);
  if (hash && new_hash != nullptr) *new_hash = *hash;
  return cxxremap_mapping_match(mapping, mapping->mapping.PositionOf(old_hash).value_or(SIZE_MAX));
}

void cxxremap_mapping_destroy(cxxremap_mapping* mapping) { delete mapping; }

cxxremap_rewriter* cxxremap_rewriter_create(const cxxremap_rules* rules,
                                            cxxremap_direction direction) {
  using cxxremap::Direction;
  return new cxxremap_rewriter{cxxremap::Rewriter(rules->rules, direction == CXXREMAP_NEW_TO_OLD
                                                                    ? Direction::kNewToOld
                                                                    : Direction::kOldToNew)};
}

cxxremap_rewrite_outcome cxxremap_rewriter_apply(const cxxremap_rewriter* rewriter,
                                                 const char* name, size_t size, char** result) {
  const cxxremap::Rewrite rewrite = rewriter->rewriter.Apply({name, size});
  *result = CopyForCaller(rewrite.name);
  return static_cast<cxxremap_rewrite_outcome>(rewrite.outcome);
}

void cxxremap_rewriter_destroy(cxxremap_rewriter* rewriter) { delete rewriter; }
