#include "remap/names/index/rename_operands.h"

#include <string>

#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

// The result lasts until the thread's next call.
const Term* Parse(std::string_view name) {
  thread_local Parser parser;
  parser.Reset();
  return parser.Parse(ProfileName::Split(name).symbol).term;
}

}  // namespace

RenameOperands::RenameOperands(const RuleSet& rules) {
  for (const Rule& rule : rules.rules()) {
    if (rule.kind != Rule::Kind::kRename || rule.used_by != nullptr) continue;
    const auto add = [this](llvm::StringRef name) -> Operand& {
      name.consume_front("::");
      last_parts_.insert(name.substr(name.rfind(':') + 1));
      return operands_[name];
    };
    add(rule.old_side).from.push_back(&rule);
    add(rule.new_side).to.push_back(&rule);
  }
}

// Empty if the name is no operand.
std::string_view RenameOperands::OperandFor(const Term& name) const {
  if (name.kind != Kind::kScoped) return "";
  const Term& last = *Unwrapped(name.right);
  const bool is_plain = last.kind == Kind::kIdentifier && !IsAnonymousNamespace(last.text());
  if (is_plain && !last_parts_.contains(last.text())) return "";
  const auto operand = operands_.find(QualifiedName(name).value_or(""));
  return operand != operands_.end() ? operand->first : "";
}

std::string_view RenameOperands::MovedScopeOf(std::string_view name) const {
  const Term* symbol = Parse(name);
  const Term* scope = symbol != nullptr ? SubjectOf(*symbol) : nullptr;
  for (; scope != nullptr && scope->IsName(); scope = scope->left) {
    const std::string_view operand = OperandFor(*scope);
    if (!operand.empty() && !From(operand).empty()) return operand;
  }
  return "";
}

std::vector<std::string_view> RenameOperands::MentionedBy(std::string_view name) const {
  const Term* symbol = Parse(name);
  if (symbol == nullptr) return {};

  NameSet mentioned;
  if (const auto whole = operands_.find(ProfileName::Split(name).symbol);
      whole != operands_.end()) {
    mentioned.insert(whole->first);
  }
  ForEachTerm(*symbol, [&](const Term& term) { mentioned.insert(OperandFor(term)); });
  mentioned.erase("");

  NameSet enclosing;
  for (const std::string_view operand : mentioned) {
    for (size_t end = 0; (end = operand.find("::", end + 1)) != std::string_view::npos;) {
      enclosing.insert(operand.substr(0, end));
    }
  }
  std::vector<std::string_view> innermost;
  for (const std::string_view operand : mentioned) {
    if (!enclosing.contains(operand)) innermost.push_back(operand);
  }
  return innermost;
}

}  // namespace cxxremap
