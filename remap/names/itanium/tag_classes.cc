#include "remap/names/itanium/tag_classes.h"

#include <cstdint>

#include "llvm/ADT/IntEqClasses.h"

namespace cxxremap {
namespace {

// Takes what follows a '[', up to and including the ']'.
std::optional<std::bitset<256>> ConsumeSet(std::string_view& rest) {
  const bool negated = !rest.empty() && (rest[0] == '!' || rest[0] == '^');
  if (negated) rest.remove_prefix(1);
  const size_t close = rest.find(']', 1);
  if (close == std::string_view::npos) return std::nullopt;
  std::bitset<256> set;
  for (size_t i = 0; i < close; ++i) {
    const uint8_t first = rest[i];
    if (i + 2 < close && rest[i + 1] == '-') i += 2;
    for (unsigned c = first; c <= static_cast<uint8_t>(rest[i]); ++c) set.set(c);
  }
  rest.remove_prefix(close + 1);
  return negated ? ~set : set;
}

}  // namespace

std::optional<TagPattern> TagPattern::Parse(std::string_view pattern) {
  TagPattern parsed;
  while (!pattern.empty()) {
    const uint8_t c = pattern[0];
    pattern.remove_prefix(1);
    Element& element = parsed.elements_.emplace_back();
    if (c == '*' || c == '?') {
      element.characters.set();
      element.star = c == '*';
    } else if (c != '[') {
      element.characters.set(c);
    } else if (const auto set = ConsumeSet(pattern)) {
      element.characters = *set;
    } else {
      return std::nullopt;
    }
  }
  return parsed;
}

bool TagPattern::Matches(std::string_view tag) const {
  // On a mismatch it is enough to let the latest star take one more character.
  std::optional<size_t> after_star;
  size_t star_end = 0;
  size_t element = 0;
  for (size_t i = 0; i < tag.size();) {
    const bool more = element < elements_.size();
    if (more && elements_[element].star) {
      after_star = ++element;
      star_end = i;
    } else if (more && elements_[element].characters[static_cast<uint8_t>(tag[i])]) {
      ++element;
      ++i;
    } else if (after_star) {
      element = *after_star;
      i = ++star_end;
    } else {
      return false;
    }
  }
  while (element < elements_.size() && elements_[element].star) ++element;
  return element == elements_.size();
}

bool TagPattern::Overlaps(const TagPattern& other) const {
  // reached[i * width + j]: some text takes this pattern to element i, and the other to j.
  const size_t width = other.elements_.size() + 1;
  std::vector<bool> reached((elements_.size() + 1) * width);
  reached[0] = true;
  for (size_t at = 0; at < reached.size(); ++at) {
    if (!reached[at]) continue;
    const Element* a = at / width < elements_.size() ? &elements_[at / width] : nullptr;
    const Element* b = at % width + 1 < width ? &other.elements_[at % width] : nullptr;
    if (a != nullptr && a->star) reached[at + width] = true;
    if (b != nullptr && b->star) reached[at + 1] = true;
    if (a != nullptr && b != nullptr && (a->characters & b->characters).any()) {
      reached[at + (a->star ? 0 : width) + (b->star ? 0 : 1)] = true;
    }
  }
  return reached.back();
}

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
