#include "remap/outline/ir_module.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

using llvm::StringRef;

bool IsOneOf(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

// "%result = opcode operands, !kind !12".
struct Statement {
  explicit Statement(Tokens tokens) {
    if (tokens.size() > 2 && tokens[1] == "=") {
      result = tokens[0];
      tokens = tokens.drop_front(2);
    }
    if (tokens.size() > 1 && tokens[0].ends_with("tail")) tokens = tokens.drop_front();
    opcode = tokens.front();
    size_t end = 1;
    while (end + 1 < tokens.size() && !(tokens[end] == "," && tokens[end + 1].starts_with("!")))
      ++end;
    if (end + 1 == tokens.size()) ++end;
    operands = tokens.slice(1, end - 1);
    attachments = tokens.drop_front(end);
  }

  bool IsCall() const { return opcode == "call" || opcode == "invoke"; }
  bool IsComparison() const { return opcode == "icmp" || opcode == "fcmp"; }

  // Empty unless it is a direct call.
  std::string Callee() const {
    for (size_t i = 0; IsCall() && i + 1 < operands.size(); ++i) {
      const StringRef token = operands[i];
      if (operands[i + 1] != "(" || token.end() != operands[i + 1].begin()) continue;
      if (token.starts_with("@")) return Unquoted(token);
      if (token.starts_with("%")) break;
    }
    return "";
  }

  // The last token of each argument of a call to an intrinsic.
  std::vector<StringRef> Arguments() const {
    std::vector<StringRef> values;
    int depth = 0;
    for (size_t i = 1; i < operands.size(); ++i) {
      if (depth == 1 && IsOneOf(operands[i], {",", ")"})) values.push_back(operands[i - 1]);
      depth += (operands[i] == "(" ? 1 : 0) - (operands[i] == ")" ? 1 : 0);
    }
    return values;
  }

  // Of a comparison. Flags may come before it.
  StringRef Predicate() const {
    for (const StringRef word : operands) {
      if (word.size() <= 3 && word != "nsz" && word != "afn") return word;
    }
    return "";
  }

  uint16_t HashOfOperands() const {
    if (IsCall() || IsOneOf(opcode, {"getelementptr", "switch", "landingpad"})) return 0;
    uint16_t hash = IsComparison() ? ShortHash(Predicate()) : 0;
    for (const StringRef word : operands) {
      if (word == "align") break;
      if (llvm::isDigit(word.back()) && (llvm::isAlnum(word.front()) || word.front() == '-')) {
        hash = hash * 31 + ShortHash(word);
      }
    }
    return hash;
  }

  StringRef result;
  StringRef opcode;
  Tokens operands;
  Tokens attachments;
};

// What says nothing about how a function runs, or is instrumentation's own.
bool IsNoise(const Statement& statement, StringRef callee) {
  if (IsOneOf(statement.opcode, {"phi", "alloca", "ptrtoint", "bitcast", "zext"})) return true;
  if (statement.opcode == "br") return statement.operands.size() <= 2;
  return callee.consume_front("llvm.") &&
         IsOneOf(callee.split('.').first,
                 {"dbg", "lifetime", "assume", "experimental", "invariant"});
}

Terminator TerminatorOf(StringRef opcode, size_t edges) {
  if (opcode == "ret") return Terminator::kReturn;
  if (opcode == "unreachable" || opcode == "resume") return Terminator::kDeadEnd;
  if (opcode == "br" && edges == 2) return Terminator::kBranch;
  if (opcode == "invoke" && edges == 2) return Terminator::kInvoke;
  return opcode == "switch" ? Terminator::kSwitch : Terminator::kOther;
}

// Whether a token names a function or variable of the program. String literals and what the
// instrumentation adds are left out, since no call can go through them.
bool IsProgramSymbol(StringRef token) {
  if (!token.consume_front("@")) return false;
  token.consume_front("\"");
  return llvm::none_of(std::initializer_list<StringRef>{".", "llvm.", "__prof", "__llvm_prof",
                                                        "__func__", "__PRETTY_FUNCTION__"},
                       [&](StringRef prefix) { return token.starts_with(prefix); });
}

// The symbols among these tokens, each once, but for any that is called.
std::vector<Id> ReferencesIn(Tokens tokens, Builder& out) {
  llvm::SmallSetVector<Id, 4> symbols;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_called = i + 1 < tokens.size() && tokens[i + 1] == "(";
    if (IsProgramSymbol(tokens[i]) && !is_called) symbols.insert(out.Add(Unquoted(tokens[i])));
  }
  return {symbols.begin(), symbols.end()};
}

// Reads one definition, from "define" up to its closing brace. The result has no name if the
// function is not instrumented.
class FunctionReader {
 public:
  // `names` has the text of each "@__profn_" variable.
  FunctionReader(const llvm::StringMap<std::string>& names, Metadata& metadata, Builder& out)
      : names_(names), metadata_(metadata), out_(out) {}

  absl::StatusOr<Function> Read(StringRef text) && {
    const auto [header, body] = text.split('\n');
    ReadHeader(Tokenize(header));
    for (StringRef rest = body.ltrim('\n'); !rest.empty(); rest = rest.ltrim('\n')) {
      const bool is_label = !rest.starts_with(" ");
      const auto tokens = Tokenize(TakeStatement(rest));
      if (tokens.empty() || tokens.front() == ";" || tokens.front().starts_with("#dbg_")) continue;
      if (is_label) labels_[tokens.front()] = function_.blocks.size();
      if (is_label || function_.blocks.empty()) function_.blocks.emplace_back();
      if (!is_label) ReadStatement(Statement(tokens));
    }
    auto label = targets_.begin();
    for (Block& block : function_.blocks) {
      for (Edge& edge : block.edges) {
        edge.target = labels_.lookup(*label++);
        understood_ &= edge.target != 0;
      }
    }
    if (!understood_ || counters_seen_ != function_.counters) {
      return absl::InvalidArgumentError("cannot follow the IR that clang printed for " +
                                        header.take_front(200).str());
    }
    return std::move(function_);
  }

 private:
  // A switch, an invoke or a landing pad goes on in lines that are indented further. So are the
  // debug records of -g, which belong to no statement.
  static StringRef TakeStatement(StringRef& rest) {
    size_t end = rest.find('\n');
    const auto goes_on = [](StringRef next) {
      return (next.starts_with("\n   ") && !next.starts_with("\n    #dbg_")) ||
             next.starts_with("\n  ]");
    };
    while (goes_on(rest.substr(end))) end = rest.find('\n', end + 1);
    const StringRef statement = rest.take_front(end);
    rest = rest.substr(end);
    return statement;
  }

  uint32_t block_number() const { return function_.blocks.size() - 1; }

  void ReadHeader(Tokens tokens) {
    function_.subprogram = metadata_.SubprogramOf(After(tokens, "!dbg"));
    uint16_t parameters = 0;
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (tokens[i].starts_with("%") && IsOneOf(tokens[i + 1], {",", ")"}))
        values_[tokens[i]].expression = ++parameters;
    }
  }

  void ReadStatement(const Statement& statement) {
    const std::string callee = statement.Callee();
    const auto location = [&] {
      return metadata_.LocationOf(After(statement.attachments, "!dbg"));
    };
    if (StringRef intrinsic = callee; intrinsic.consume_front("llvm.instrprof.")) {
      return ReadProbe(intrinsic, statement, location());
    }
    ReadEdges(statement);
    Block& block = function_.blocks.back();
    const std::vector<Id> references = ReferencesIn(statement.operands, out_);
    llvm::append_range(block.references, references);
    Condition value = ValueOf(statement, references.empty() ? 0 : references.front(), callee);
    if (IsNoise(statement, callee)) {
      if (!statement.result.empty()) values_[statement.result] = value;
      return;
    }
    const Instruction instruction = {ShortHash(statement.IsCall() ? "call" : statement.opcode),
                                     statement.HashOfOperands(), location(), out_.Add(callee)};
    block.instructions.push_back(instruction);
    value.location = instruction.location;
    if (!statement.result.empty())
      values_[statement.result] = AsTest(statement, instruction, value);
    if (block.terminator == Terminator::kBranch) block.condition = TestedBy(statement, instruction);
    if (block.terminator == Terminator::kSwitch) block.condition = value;
    if (statement.opcode == "select" && select_counter_) {
      function_.selects.push_back(
          {block_number(), *select_counter_, TestedBy(statement, instruction)});
      select_counter_.reset();
      ++counters_seen_;
    }
  }

  // Fills in `expression`, `fields` and `symbol`. A phi or an alloca stands for a variable, and is
  // not followed further. Neither the cases of a switch count, nor whether a comparison is negated.
  Condition ValueOf(const Statement& statement, Id reference, StringRef callee) {
    Condition value;
    value.symbol = callee.empty() || callee.starts_with("llvm.") ? reference : out_.Add(callee);
    const bool has_fields = statement.opcode == "getelementptr" ||
                            llvm::is_contained(statement.operands, "getelementptr");
    // The first field of a class needs no getelementptr, so that leaves its base's hash as it is.
    uint16_t hash = statement.opcode == "getelementptr"
                        ? 0
                        : ShortHash(statement.IsCall() ? "call" : statement.opcode);
    for (const StringRef word : statement.operands) {
      if (IsOneOf(statement.opcode, {"phi", "alloca"}) || IsOneOf(word, {"label", "align"})) break;
      if (const auto input = values_.find(word); input != values_.end()) {
        hash = hash * 31 + input->second.expression;
        value.fields = value.fields * 31 + input->second.fields;
        if (value.symbol == 0) value.symbol = input->second.symbol;
      } else if (!statement.IsCall() && (llvm::isDigit(word.front()) || word.front() == '-')) {
        if (has_fields) value.fields = value.fields * 31 + ShortHash(word);
        if (!has_fields) hash = hash * 31 + ShortHash(word);
      }
    }
    value.expression = hash == 0 ? 1 : hash;
    return value;
  }

  // Adds what it would mean to branch on the statement's result.
  static Condition AsTest(const Statement& statement, const Instruction& instruction,
                          Condition condition) {
    condition.test = instruction.opcode;
    if (!statement.IsComparison()) return condition;
    const StringRef predicate = statement.Predicate();
    condition.equality = predicate.ends_with("eq") || predicate.ends_with("ne");
    condition.negated = predicate.ends_with("ne") || predicate.contains('g');
    const StringRef right = statement.operands.back();
    condition.with_null = condition.equality && right == "null";
    if (condition.equality) condition.test = ShortHash(right.starts_with("%") ? "%" : right);
    return condition;
  }

  Condition TestedBy(const Statement& statement, const Instruction& instruction) const {
    Condition condition = values_.lookup(After(statement.operands, "i1"));
    if (condition.location == 0) condition.location = instruction.location;
    return condition;
  }

  void ReadEdges(const Statement& statement) {
    Block& block = function_.blocks.back();
    const Tokens words = statement.operands;
    for (size_t i = 0; i + 1 < words.size(); ++i) {
      if (words[i] != "label") continue;
      const bool is_case = statement.opcode == "switch" && !block.edges.empty() && i >= 2;
      const uint32_t value = is_case ? static_cast<uint32_t>(NumberIn(words[i - 2])) * 2 + 1 : 0;
      block.edges.push_back({0, value});
      targets_.push_back(words[i + 1].substr(1));
    }
    block.terminator = TerminatorOf(statement.opcode, block.edges.size());
    if (block.edges.size() < 2) return;
    const std::vector weights = metadata_.BranchWeights(After(statement.attachments, "!prof"));
    if (weights.size() != block.edges.size()) return;
    for (size_t i = 0; i < weights.size(); ++i) block.edges[i].expected_weight = weights[i];
  }

  // increment(name, hash, counters, index), increment.step(..., step), and
  // value.profile(name, hash, value, kind, index).
  void ReadProbe(StringRef intrinsic, const Statement& statement, Id location) {
    const std::vector<StringRef> arguments = statement.Arguments();
    if (intrinsic == "value.profile" && arguments.size() == 5) {
      const uint64_t kind = NumberIn(arguments[3]);
      if (kind >= function_.sites.size()) return;
      std::vector<Site>& sites = function_.sites[kind];
      const auto index = static_cast<uint16_t>(NumberIn(arguments[4]));
      if (index >= sites.size()) sites.resize(index + 1);
      sites[index] = {block_number(), location};
    } else if (intrinsic.starts_with("increment") && arguments.size() >= 4) {
      for (const StringRef word : statement.operands) {
        if (const auto name = names_.find(word); name != names_.end()) {
          function_.name = out_.Add(name->second);
        }
      }
      function_.hash = NumberIn(arguments[1]);
      function_.counters = static_cast<uint32_t>(NumberIn(arguments[2]));
      const auto counter = static_cast<uint32_t>(NumberIn(arguments[3]));
      understood_ &= function_.name != 0 && counter < function_.counters;
      if (intrinsic != "increment") {
        select_counter_ = counter;
      } else if (std::exchange(function_.blocks.back().counter, counter) == kNoCounter) {
        ++counters_seen_;
      }
    }
  }

  const llvm::StringMap<std::string>& names_;
  Metadata& metadata_;
  Builder& out_;

  Function function_;
  llvm::StringMap<uint32_t> labels_;
  std::vector<StringRef> targets_;          // The label of each edge, in order.
  llvm::StringMap<Condition> values_;       // What it would mean to branch on each value.
  std::optional<uint32_t> select_counter_;  // Its step comes just before the select.
  uint32_t counters_seen_ = 0;
  bool understood_ = true;
};

// What the lines outside of functions say.
struct Globals {
  // Takes a line "@name = linkage ... initializer".
  void Read(StringRef line) {
    const StringRef name = line.drop_front().ltrim('"');
    if (name.starts_with("__profn_")) {
      const auto tokens = Tokenize(line);
      record_names[tokens.front()] = Unquoted(After(tokens, "c"));
    } else if (name.starts_with("__llvm_profile_raw_version ")) {
      flags = NumberIn(After(Tokenize(line), "i64")) >> 32 << 32;
    } else if (name.starts_with("_ZTV") || name.starts_with("_ZTC")) {
      const auto tokens = Tokenize(line);
      const StringRef linkage = After(tokens, "=");
      if (linkage == "external" || linkage == "available_externally") return;
      vtables.push_back((linkage == "internal" ? source + ";" : "") + Unquoted(tokens.front()));
    }
    if (IsProgramSymbol(line) && name.contains('@')) with_addresses.push_back(line);
  }

  std::string source;
  uint64_t flags = 0;
  llvm::StringMap<std::string> record_names;
  std::vector<std::string> vtables;
  std::vector<StringRef>
      with_addresses;  // The lines of the variables and aliases that may have some.
};

// The name that the function of "define ... @name(" would have if it were instrumented.
std::string NameInHeader(StringRef header, const std::string& source) {
  const auto tokens = Tokenize(header);
  const auto* symbol = llvm::find_if(tokens, [](StringRef word) { return word.starts_with("@"); });
  if (symbol == tokens.end()) return "";
  return (After(tokens, "define") == "internal" ? source + ";" : "") + Unquoted(*symbol);
}

}  // namespace

absl::Status ReadModule(StringRef text, SourceReader read_source, Builder& out, Unit& unit,
                        Stage stage) {
  const bool for_samples = stage == Stage::kSampleLoader;
  Globals globals;
  Metadata metadata(read_source, /*keeps_discriminators=*/for_samples, out);
  std::vector<std::pair<StringRef, StringRef>> definitions;  // Each after the line before it.
  StringRef previous;
  bool samples_are_accurate = false;
  while (!text.empty()) {
    const bool is_definition = text.starts_with("define ");
    const auto [item, rest] = text.split(is_definition ? "\n}\n" : "\n");
    text = rest;
    if (is_definition) definitions.emplace_back(previous, item);
    previous = item;
    if (item.starts_with("source_filename")) globals.source = Unquoted(After(Tokenize(item), "="));
    if (item.starts_with("@")) globals.Read(item);
    if (item.starts_with("!")) metadata.Define(item);
    if (item.starts_with("attributes "))
      samples_are_accurate |= item.contains("\"profile-sample-accurate\"");
  }

  unit.flags = globals.flags;
  unit.vtables.clear();
  unit.variables.clear();
  for (const auto& [comment, definition] : definitions) {
    ASSIGN_OR_RETURN(Function function,
                     FunctionReader(globals.record_names, metadata, out).Read(definition));
    if (for_samples && function.subprogram != 0 && !function.blocks.empty()) {
      function.name = out.Add(NameInHeader(definition.split('\n').first, globals.source));
      function.is_never_inlined =
          comment.starts_with("; Function Attrs:") && comment.contains(" noinline");
      function.is_cold_without_samples = samples_are_accurate;
    }
    if (function.name != 0) unit.functions.push_back(out.Add(std::move(function)));
  }
  for (const std::string& vtable : globals.vtables) unit.vtables.push_back(out.Add(vtable));
  for (const StringRef line : globals.with_addresses) {
    const auto tokens = Tokenize(line);
    std::vector<Id> references = ReferencesIn(Tokens(tokens).drop_front(), out);
    if (!references.empty())
      unit.variables.push_back({out.Add(Unquoted(tokens.front())), std::move(references)});
  }
  unit.has_references = true;
  return absl::OkStatus();
}

}  // namespace cxxremap::outline
