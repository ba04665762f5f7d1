// The commands that print names: rename and symbols.

#include <map>
#include <string>

#include "cxxremap/rewriter.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/names/rules/words.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr Option kReverse = {"reverse", "", "Rewrite new names to old ones"};

std::string Cause(const Rewrite& failure) {
  switch (failure.outcome) {
    case Rewrite::Outcome::kUnsettled:
      return failure.rule + " does not settle one spelling";
    case Rewrite::Outcome::kUnparseable:
      return "not a valid mangled name";
    case Rewrite::Outcome::kTooComplex:
      return "too complex";
    default:
      return "the new spelling could not be verified";
  }
}

// The names that one cause kept from being rewritten.
struct Failures {
  std::string first;
  size_t count = 0;
};

absl::StatusOr<Answer> RunRename(const Arguments& arguments) {
  if (!arguments.Has(kRulesOption)) return arguments.UsageError("rename needs -r RULES");
  ASSIGN_OR_RETURN(Rules rules, LoadRules(arguments));
  const Rewriter rewriter(std::move(rules),
                          arguments.Has(kReverse) ? Direction::kNewToOld : Direction::kOldToNew);

  std::string out;
  std::map<std::string, Failures> failures;
  const auto rewrite = [&](llvm::StringRef line) {
    const llvm::StringRef name = line.trim();
    if (name.empty() || name[0] == '#') {
      out.append(line).push_back('\n');
      return;
    }
    const Rewrite result = rewriter.Apply(name);
    out.append(result.name).push_back('\n');
    if (result.settled()) return;
    Failures& same = failures[Cause(result)];
    if (same.count++ == 0) same.first = Quoted(name);
  };
  const std::vector<std::string>& operands = arguments.operands();
  for (const std::string& operand : operands.empty() ? std::vector<std::string>{"-"} : operands) {
    if (operand != "-") {
      rewrite(operand);
      continue;
    }
    ASSIGN_OR_RETURN(const Input input, ReadInput(operand));
    ASSIGN_OR_RETURN(const Input text, input.AsText());
    ShowProgress("rewriting");
    llvm::line_iterator line({text.bytes(), ""}, /*SkipBlanks=*/false);
    for (; !line.is_at_end(); ++line) rewrite(*line);
  }

  HideProgress();
  RETURN_IF_ERROR(WriteText(arguments.Value(kOutputOption).value_or("-"), out));
  for (const auto& [cause, names] : failures) {
    const std::string more =
        names.count > 1 ? " and " + std::to_string(names.count - 1) + " more" : "";
    Warn((names.first + more + " not rewritten: ").append(cause));
  }
  return failures.empty() ? Answer::kYes : Answer::kNo;
}

absl::StatusOr<Answer> RunSymbols(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::vector<Symbols> files, ReadNames(arguments.operands()));
  HideProgress();
  RETURN_IF_ERROR(
      StreamOutput(arguments.Value(kOutputOption).value_or("-"), [&](llvm::raw_ostream& out) {
        for (const Symbols& file : files) {
          for (const std::string_view name : file.names) out << name << '\n';
        }
      }));
  return Answer::kYes;
}

}  // namespace

Command RenameCommand() {
  return {"rename",
          "[NAME]... -r RULES... [--reverse] [-o FILE]",
          "Rewrite mangled names, given here or one a line on standard input",
          "_ZN4shop6Basket3addEi -r rules.txt",
          0,
          Command::kAny,
          {kRulesOption, kReverse, kOutputOption},
          RunRename};
}

Command SymbolsCommand() {
  return {"symbols",
          "FILE... [-o FILE]",
          "Print the names that binaries, bitcode, profiles or lists hold",
          "new-binary > new.txt",
          1,
          Command::kAny,
          {kOutputOption},
          RunSymbols};
}

}  // namespace cxxremap
