#ifndef REMAP_ADVISE_EXPLAIN_VOCABULARY_H_
#define REMAP_ADVISE_EXPLAIN_VOCABULARY_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// One side of a rule that has two, as something to look for in names.
struct Operand {
  enum class Sort : uint8_t { kQualifiedName, kIdentifier, kTag, kPath, kOther };

  static Operand Of(const Rule& rule, bool old_side);

  Sort sort = Sort::kOther;
  std::string text;     // As the rule has it.
  std::string spelled;  // As a vocabulary has it: not mangled, and a path in its normal form.
  Fingerprint key = kNoFingerprint;       // Under no rules, if it is mangled.
  Fingerprint path_key = kNoFingerprint;  // Likewise, if it is in C++ spelling.
  std::vector<std::string> pieces;        // A name that has it contains each of these.
};

// What one side's names are made of: qualified names, identifiers, tags and folders.
class Vocabulary {
 public:
  // Only `wanted` may be asked about.
  explicit Vocabulary(std::vector<Operand> wanted);

  // Reads the names that may have an operand which is still missing. A misspelt rule leaves its
  // names unmatched, so Near() needs only a sample of those.
  void Add(const std::vector<std::string_view>& names,
           absl::FunctionRef<bool(size_t)> is_unmatched);

  bool Has(const Operand& operand) const;

  // Something to write in place of an operand that is missing. What the other side has too is less
  // likely to be meant.
  std::optional<std::string> Near(const Operand& operand, const Vocabulary& other) const;

 private:
  struct Word {
    Fingerprint key;
    std::string text;
  };

  bool MayHaveMissing(std::string_view name) const;
  void AddName(std::string_view name, Parser& parser);
  void AddFile(std::string_view file);
  void AddTerm(const Term& term);
  bool Wants(Operand::Sort sort) const { return wanted_[static_cast<size_t>(sort)]; }
  void AddWord(Operand::Sort sort, Word word) {
    words_[static_cast<size_t>(sort)].push_back(std::move(word));
  }
  const std::vector<Word>& WordsOf(Operand::Sort sort) const {
    return words_[static_cast<size_t>(sort)];
  }

  std::vector<Operand> sought_;
  std::array<bool, 5> wanted_ = {};  // By sort, as are the words.
  std::array<std::vector<Word>, 5> words_;
  absl::flat_hash_set<Fingerprint> seen_;     // The keys of the words.
  absl::flat_hash_set<Fingerprint> missing_;  // The keys of wanted operands that no name has.
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_VOCABULARY_H_
