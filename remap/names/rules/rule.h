#ifndef REMAP_NAMES_RULES_RULE_H_
#define REMAP_NAMES_RULES_RULE_H_

// One rule, as the parser leaves it.

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace cxxremap {

// Two things that a rule says are the same, in a form that terms can be made from.
struct Equation {
  enum class Form : uint8_t {
    kName,           // Mangled. Two bare identifiers are the same at any depth.
    kQualifiedName,  // Mangled, from the global scope, whatever the tags and template arguments.
    kType,
    kEncoding,
    kPath,
    kFileName,
  };

  Form form;
  std::string old_side;
  std::string new_side;
};

// One line of a rule file, or of a preset that it uses.
struct Rule {
  enum class Kind : uint8_t {
    kName,
    kType,
    kEncoding,
    kRename,
    kTag,
    kPath,
    kUse,
    kIgnore,
    kIgnoreRustHashes,
    kIgnoreFiles,
    kSignature,
    kTemplate,
    kRenumber,
    kModule,
  };

  // One template argument in a `template` rule, such as `T`, `_` or `8`.
  struct Argument {
    std::string value;  // Mangled, or empty if any will do.
    bool kept;          // The other side has it too.
  };

  // The new number of a lambda that is gone.
  static constexpr uint32_t kRemoved = 100'000;

  std::string Location() const { return file + ":" + std::to_string(line); }

  // A line of `llvm-profdata --remapping-file`: two whole names, the first renamed to the second.
  bool IsPair() const {
    return kind == Kind::kRename && equations[0].form == Equation::Form::kEncoding;
  }

  // "FILE:LINE: text".
  std::string Describe() const { return Location() + ": " + text; }

  Kind kind = Kind::kName;
  std::string old_side;  // The operands, without quotes.
  std::string new_side;
  std::vector<std::string> scopes;  // Of `tag ... in`, as TopLevelName() gives them.
  std::vector<Equation> equations;

  // Mangled: the names of `signature` (none for "::"), or the two sides of `template` or `module`.
  std::vector<std::string> subjects;
  std::vector<Argument> old_arguments;
  std::vector<Argument> new_arguments;
  std::vector<std::pair<uint32_t, uint32_t>> numbers;  // Of `renumber`: old and new.

  std::string text;  // The line without its comment, with single blanks.
  std::string file;  // Or the preset's name.
  size_t line = 0;

  // For a preset's rule, the user's `use` line that brought it in.
  const Rule* used_by = nullptr;
};

// Whether such a rule can give one thing the name that another had, as in a swap.
inline bool CanReuseNames(Rule::Kind kind) {
  return kind == Rule::Kind::kRename || kind == Rule::Kind::kTemplate ||
         kind == Rule::Kind::kModule;
}

// Whether such a rule leaves qualified names as they are, and is about something else in a symbol.
inline bool IsEdit(Rule::Kind kind) { return kind >= Rule::Kind::kSignature; }

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_RULE_H_
