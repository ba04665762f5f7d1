#include "remap/advise/infer/surroundings.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/advise/infer/named_levels.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

constexpr size_t kChangesInNewVersion = 3;

bool BodiesDiffer(const FunctionPair& pair) {
  const auto& olds = pair.old_function->body_hashes;
  const auto& news = pair.new_function->body_hashes;
  return !olds.empty() && !news.empty() &&
         std::find_first_of(olds.begin(), olds.end(), news.begin(), news.end()) == olds.end();
}

}  // namespace

Surroundings::Surroundings(const std::vector<FunctionPair>& matched, const Functions& vanished,
                           const std::vector<FunctionPair>& namesakes, const Equivalences& rules) {
  Parser parser;
  const auto levels_of = [&](const Function& function) {
    parser.Reset(rules);
    const Levels levels = NamedLevels(parser.Parse(ProfileName::Split(function.name).symbol).term);
    return levels.empty() || IsReserved(levels) ? Levels() : levels;
  };
  size_t same = 0;
  size_t different = 0;
  for (const FunctionPair& pair : matched) {
    const Levels levels = levels_of(*pair.old_function);
    if (levels.empty()) continue;
    const bool edited = BodiesDiffer(pair);
    if (!IsTemplate(levels)) ++(edited ? different : same);
    if (levels.size() > 1 && (edited || pair.old_function->name != pair.new_function->name)) {
      ++changes_[levels.front().scoped->key];
    }
  }
  absl::flat_hash_set<const Function*> in_question;
  for (const FunctionPair& pair : namesakes) in_question.insert(pair.old_function);
  for (const Function* function : vanished) {
    const Levels levels = in_question.contains(function) ? Levels() : levels_of(*function);
    if (!levels.empty() && !IsTemplate(levels)) ++different;
  }
  is_same_program_ = same > 0 && same >= 3 * different;
}

bool Surroundings::MentionsNewVersion(const Term& term) const {
  bool found = false;
  ForEachTerm(term, [&](const Term& part) {
    const auto changes = changes_.find(part.key);
    found |= changes != changes_.end() && changes->second >= kChangesInNewVersion;
  });
  return found;
}

}  // namespace cxxremap
