#include "remap/names/rules/edits.h"

#include <cstdint>
#include <map>
#include <string>

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/rules/equation_terms.h"

namespace cxxremap {

ArgumentPattern PatternOf(const std::vector<Rule::Argument>& arguments, Parser& parser) {
  ArgumentPattern pattern;
  for (const Rule::Argument& argument : arguments) {
    const Term* holder = argument.value.empty()
                             ? nullptr
                             : parser.ParseWhole("1xI" + argument.value + "E", Grammar::kName).term;
    pattern.slots.push_back({holder != nullptr ? holder->right : nullptr, argument.kept});
  }
  return pattern;
}

const Term* ModuleTerm(std::string_view mangled, Parser& parser) {
  if (mangled.empty()) return nullptr;
  return parser.ParseWhole(std::string(mangled) + "1x", Grammar::kName).term->right->right;
}

Edits::Edits(const std::deque<Rule>& rules, const Equivalences& equivalences)
    : terms_(equivalences) {
  const auto path_of = [&](const std::string& name) {
    return KeyOf(terms_.ParseWhole(name, Grammar::kName).term);
  };
  // In the order of their text, so that the order of the lines does not matter.
  std::multimap<std::string_view, uint32_t> sorted;
  for (uint32_t index = 0; index < rules.size(); ++index) sorted.emplace(rules[index].text, index);
  for (const auto& [text, index] : sorted) {
    const Rule& rule = rules[index];
    if (rule.kind == Rule::Kind::kSignature) {
      if (rule.subjects.empty()) signatures_.try_emplace(equivalences.stock().root->key, &rule);
      for (const std::string& name : rule.subjects) signatures_.try_emplace(path_of(name), &rule);
    } else if (rule.kind == Rule::Kind::kTemplate) {
      for (const auto* arguments : {&rule.old_arguments, &rule.new_arguments}) {
        omissions_.AddTemplate(path_of(rule.subjects[0]), PatternOf(*arguments, terms_), index);
      }
    }
    for (const Equation& equation : rule.equations) {
      if (equation.form != Equation::Form::kType && equation.form != Equation::Form::kEncoding)
        continue;
      omissions_.Exempt(TermsOf(equation, terms_).old_side->key);
    }
  }
  AddModules(rules);
}

void Edits::AddModules(const std::deque<Rule>& rules) {
  // No module sorts first, and so leads its class.
  std::map<std::string_view, unsigned> ids;
  for (const Rule& rule : rules) {
    if (rule.kind == Rule::Kind::kModule)
      ids.insert({{rule.subjects[0], 0}, {rule.subjects[1], 0}});
  }
  std::vector<const Term*> modules;
  for (auto& [name, id] : ids) {
    id = modules.size();
    modules.push_back(ModuleTerm(name, terms_));
  }
  llvm::IntEqClasses classes(modules.size());
  for (const Rule& rule : rules) {
    if (rule.kind == Rule::Kind::kModule)
      classes.join(ids[rule.subjects[0]], ids[rule.subjects[1]]);
  }
  for (uint32_t index = 0; index < rules.size(); ++index) {
    if (rules[index].kind != Rule::Kind::kModule) continue;
    for (const std::string& name : rules[index].subjects) {
      const unsigned id = ids[name];
      const unsigned leader = classes.join(id, classes.findLeader(id));
      if (modules[id] != nullptr) omissions_.AddModule(modules[id]->key, modules[leader], index);
    }
  }
}

const Rule* Edits::SignatureRuleFor(const Term& name, TermFactory& make) const {
  if (signatures_.empty()) return nullptr;
  for (const Term* path = DeclaredPath(name, make);; path = path->left) {
    const auto rule = signatures_.find(path->key);
    if (rule != signatures_.end()) return rule->second;
    if (path->IsLeaf()) return nullptr;
  }
}

const Rule* Edits::SignatureRuleIn(const Term& symbol, TermFactory& make) const {
  const Rule* rule = nullptr;
  ForEachTerm(symbol, [&](const Term& term) {
    if (rule == nullptr && term.kind == Kind::kFunction) rule = SignatureRuleFor(*term.left, make);
  });
  return rule;
}

bool Edits::IsAbout(const Term& symbol, TermFactory& make) const {
  bool found = SignatureRuleIn(symbol, make) != nullptr;
  ForEachTerm(symbol, [&](const Term& term) { found = found || omissions_.IsAbout(term, make); });
  return found;
}

}  // namespace cxxremap
