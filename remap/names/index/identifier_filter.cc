#include "remap/names/index/identifier_filter.h"

#include <algorithm>
#include <cstdint>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/equation_terms.h"

namespace cxxremap {

std::vector<std::string_view> IdentifiersOf(const Term& term) {
  std::vector<std::string_view> identifiers;
  ForEachTerm(term, [&](const Term& part) {
    if (part.kind != Kind::kIdentifier) return;
    const llvm::StringRef text = part.text();
    if (text != "std" && text != "allocator" && text != "char_traits" &&
        !text.starts_with("basic_"))
      identifiers.push_back(text);
  });
  return identifiers;
}

std::optional<std::vector<std::string>> IdentifiersKept(const std::vector<std::string_view>& names,
                                                        const RuleSet& rules) {
  // These overlook whole types, and with them any identifier.
  if (rules.edits() != nullptr || rules.equivalences().ignores_constraints()) return std::nullopt;
  Parser parser;
  NameSet in_rules;
  for (const Rule& rule : rules.rules()) {
    for (const Equation& equation : rule.equations) {
      const auto [old_side, new_side] = TermsOf(equation, parser);
      for (const Term* side : {old_side, new_side}) {
        for (const std::string_view identifier : IdentifiersOf(*side)) in_rules.insert(identifier);
      }
    }
  }
  std::vector<std::string> kept;
  for (const std::string_view name : names) {
    const ProfileName parts = ProfileName::Split(name);
    if (parts.IsFileInitializer()) {
      kept.emplace_back(kFileInitializer);
      continue;
    }
    const Term* term = parser.Parse(parts.symbol).term;
    if (term == nullptr) return std::nullopt;
    std::string_view longest;
    for (const std::string_view identifier : IdentifiersOf(*term)) {
      if (identifier.size() > longest.size() && !in_rules.contains(identifier))
        longest = identifier;
    }
    if (longest.empty()) return std::nullopt;
    kept.emplace_back(longest);
  }
  return kept;
}

IdentifierFilter::IdentifierFilter(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    stride_ = std::min(stride_, std::max(text.size() + 1, kGram) - kGram);
  }
  for (const std::string& text : texts) {
    for (size_t offset = 0; offset < stride_; ++offset) grams_.set(SlotOf(&text[offset]));
  }
}

size_t IdentifierFilter::SlotOf(const char* gram) {
  return llvm::support::endian::read32le(gram) * uint32_t{0x9E3779B1} >> (32 - kBits);
}

bool IdentifierFilter::Passes(std::string_view name) const {
  if (stride_ == 0) return true;
  for (size_t at = 0; at + kGram <= name.size(); at += stride_) {
    if (grams_[SlotOf(&name[at])]) return true;
  }
  return false;
}

}  // namespace cxxremap
