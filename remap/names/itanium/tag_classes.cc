#include "remap/names/itanium/tag_classes.h"

#include <cstdint>

#include "llvm/ADT/IntEqClasses.h"

namespace cxxremap {

TagClasses::TagClasses(const std::vector<Equation>& equations) : unscoped_(Close(equations, "")) {
  for (const Equation& equation : equations) {
    if (!equation.scope.empty() && scoped_.count(equation.scope) == 0) {
      scoped_.emplace(equation.scope, Close(equations, equation.scope));
    }
  }
}

TagClasses::Classes TagClasses::Close(const std::vector<Equation>& equations,
                                      std::string_view scope) {
  llvm::IntEqClasses sets;
  std::vector<std::string_view> texts;
  std::map<std::string_view, uint32_t> ids;
  const auto id_of = [&](std::string_view text) {
    const auto [entry, added] = ids.try_emplace(text, texts.size());
    if (added) {
      texts.push_back(text);
      sets.grow(texts.size());
    }
    return entry->second;
  };
  id_of(kNoTag);  // First, so that it stands for its class.
  for (const Equation& equation : equations) {
    if (!equation.scope.empty() && equation.scope != scope) continue;
    const uint32_t a = id_of(equation.a);
    sets.join(a, id_of(equation.b));
  }

  // A tag that two patterns share links their classes, whether or not any name has it.
  std::map<uint32_t, TagPattern> wildcards;
  for (uint32_t id = 1; id < texts.size(); ++id) {
    if (!TagPattern::HasWildcard(texts[id])) continue;
    wildcards.emplace(id, TagPattern::Parse(texts[id]).value_or(TagPattern()));
  }
  for (uint32_t id = 1; id < texts.size(); ++id) {
    const auto own = wildcards.find(id);
    for (const auto& [other, pattern] : wildcards) {
      if (sets.findLeader(id) == sets.findLeader(other)) continue;
      if (own == wildcards.end() ? pattern.Matches(texts[id]) : pattern.Overlaps(own->second)) {
        sets.join(id, other);
      }
    }
  }

  Classes classes;
  for (uint32_t id = 1; id < texts.size(); ++id) {
    const std::string_view name = texts[sets.findLeader(id)];
    if (const auto wildcard = wildcards.find(id); wildcard != wildcards.end()) {
      classes.of_wildcard.emplace_back(std::move(wildcard->second), name);
    } else {
      classes.of_literal.emplace(texts[id], name);
    }
  }
  return classes;
}

std::string_view TagClasses::ClassOf(std::string_view tag, std::string_view scope) const {
  const auto scoped = scoped_.find(scope);
  const Classes& classes = scoped != scoped_.end() ? scoped->second : unscoped_;
  if (const auto literal = classes.of_literal.find(tag); literal != classes.of_literal.end()) {
    return literal->second;
  }
  for (const auto& [pattern, name] : classes.of_wildcard) {
    if (pattern.Matches(tag)) return name;
  }
  return tag;
}

}  // namespace cxxremap
