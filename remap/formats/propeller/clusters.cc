#include "remap/formats/propeller/clusters.h"

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/text_profile.h"
#include "remap/support/input.h"
#include "remap/support/status.h"

namespace cxxremap {

namespace {

// The text of a cluster profile. LLVM's BasicBlockSectionsProfileReader defines it.
//
//   Version 1            Version 0
//   v1
//   m src/a.cc           !name/alias M=src/a.cc
//   f name alias
//   c 0 2 3              !!0 2 3

struct ClusterFile {
  // Any line but a function's or a module's. Only a prefetch hint has a name in it.
  struct Line {
    std::string_view before;
    std::string_view name = {};
    std::string_view after = {};
  };

  struct Function {
    // The aliases of one body, each "MODULE;symbol" if there is a module. Never empty.
    std::vector<std::string> names;
    std::vector<Line> lines;
  };

  // Takes the result of Input::AsText(), which must outlive the file.
  static absl::StatusOr<ClusterFile> Parse(const Input& text);

  void Write(llvm::raw_ostream& out) const;

  unsigned version = 0;
  std::vector<Line> preamble;
  std::vector<Function> functions;
};

using llvm::StringRef;

// These make and take one of Function::names. The module may be empty.
std::string InModule(std::string_view module, std::string_view symbol) {
  return std::string(module).append(module.empty() ? "" : ";").append(symbol);
}

std::string_view ModuleOf(std::string_view name) {
  const size_t end = name.rfind(';');
  return name.substr(0, end == std::string_view::npos ? 0 : end);
}

std::string_view SymbolOf(std::string_view name) { return name.substr(name.rfind(';') + 1); }

llvm::SmallVector<StringRef> Words(StringRef text, StringRef separators = " \t") {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, separators);
  return words;
}

// A block's number, and after a dot that of its clone.
bool IsBlock(StringRef word) {
  unsigned number = 0;
  if (word.consumeInteger(10, number)) return false;
  return word.empty() || (word.consume_front(".") && !word.getAsInteger(10, number));
}

class Parser {
 public:
  explicit Parser(const Input& text) : text_(text) {}

  absl::StatusOr<ClusterFile> Run() && {
    bool is_first = true;
    for (llvm::line_iterator next({text_.bytes(), ""}, /*SkipBlanks=*/false); !next.is_at_end();
         ++next) {
      const StringRef line = next->trim();
      line_number_ = next.line_number();
      if (line.empty() || line.starts_with("#") || line.starts_with("@")) {
        Keep({line});
      } else if (std::exchange(is_first, false) && line.starts_with("v")) {
        if (line != "v0" && line != "v1") return Error("a cluster profile has version 0 or 1");
        file_.version = line == "v1" ? 1 : 0;
        Keep({line});
      } else {
        RETURN_IF_ERROR(file_.version == 1 ? ReadV1(line) : ReadV0(line));
      }
    }
    if (!module_.empty()) return Error("no function follows the module, so it is cut short");
    return std::move(file_);
  }

 private:
  absl::Status Error(std::string_view cause) const {
    return LineError(text_.name(), line_number_, cause);
  }

  void Keep(const ClusterFile::Line& line) {
    (file_.functions.empty() ? file_.preamble : file_.functions.back().lines).push_back(line);
  }

  absl::Status ReadV0(const StringRef line) {
    StringRef rest = line;
    if (!rest.consume_front("!")) return Error("each line of version 0 starts with '!'");
    if (rest.consume_front("!")) return ReadBlocks(line, rest, /*is_cluster=*/true);
    // The module is the rest of the line, blanks included.
    const auto [symbols, module] = llvm::getToken(rest);
    module_ = module.ltrim();
    if (symbols.empty() ||
        (!module_.empty() && (!module_.consume_front("M=") || module_.empty()))) {
      return Error("expected '!NAME', or '!NAME M=MODULE'");
    }
    return StartFunction(Words(symbols, "/"));
  }

  absl::Status ReadV1(StringRef line) {
    const StringRef rest = line.drop_front();
    const llvm::SmallVector<StringRef> words = Words(rest);
    switch (line.front()) {
      case 'm':
        if (words.size() != 1) return Error("expected one module after 'm'");
        module_ = words[0];
        return absl::OkStatus();
      case 'f':
        return StartFunction(words);
      case 'c':
      case 'p':  // A path to clone.
        return ReadBlocks(line, rest, line.front() == 'c');
      case 'i': {  // "i SITE FUNCTION,BLOCK,CALL" prefetches a place in another function.
        // Propeller has also written "@" for each comma.
        const StringRef place = words.size() == 2 ? words[1] : "";
        const StringRef name = place.take_front(place.find_first_of(",@"));
        if (name.empty()) return Error("expected a site and a function after 'i'");
        const size_t start = name.data() - line.data();
        return KeepInFunction({line.take_front(start), name, line.substr(start + name.size())});
      }
      case 'g':  // The counts of blocks and edges.
      case 'h':  // The hashes of blocks.
      case 't':  // The target of a prefetch.
        return KeepInFunction({line});
      case 'u':
        return Error(
            "a 'u' line has a local function's GUID, which changes with its name or file and "
            "cannot "
            "be converted; "
            "profile a build without -basic-block-address-map-emit-func-guid");
      default:
        return Error("no line of a cluster profile starts like this");
    }
  }

  absl::Status StartFunction(const llvm::SmallVector<StringRef>& symbols) {
    if (symbols.empty()) return Error("the function has no name");
    ClusterFile::Function& function = file_.functions.emplace_back();
    for (const StringRef symbol : symbols) {
      if (symbol.contains(';')) return Error("no symbol has a ';'");
      function.names.push_back(InModule(module_, symbol));
    }
    module_ = "";
    blocks_.clear();
    return absl::OkStatus();
  }

  absl::Status ReadBlocks(StringRef line, StringRef blocks, bool is_cluster) {
    if (blocks.trim().empty()) return Error("expected the numbers of blocks");
    for (const StringRef block : Words(blocks)) {
      if (!IsBlock(block)) return Error("'" + block.str() + "' is not the number of a block");
      if (is_cluster && !blocks_.insert(block).second) {
        return Error("block " + block.str() + " is in the function's clusters twice");
      }
    }
    return KeepInFunction({line});
  }

  absl::Status KeepInFunction(const ClusterFile::Line& line) {
    if (file_.functions.empty()) return Error("no function comes before this line");
    Keep(line);
    return absl::OkStatus();
  }

  const Input& text_;
  size_t line_number_ = 0;
  ClusterFile file_;
  StringRef module_;  // Of the next function.
  std::set<StringRef> blocks_;
};

void WriteLines(const std::vector<ClusterFile::Line>& lines, llvm::raw_ostream& out) {
  for (const auto& [before, name, after] : lines) out << before << name << after << '\n';
}

absl::StatusOr<ClusterFile> ClusterFile::Parse(const Input& text) { return Parser(text).Run(); }

void ClusterFile::Write(llvm::raw_ostream& out) const {
  WriteLines(preamble, out);
  for (const Function& function : functions) {
    const std::string_view module = ModuleOf(function.names.front());
    if (version == 1 && !module.empty()) out << "m " << module << '\n';
    out << (version == 1 ? "f " : "!");
    llvm::ListSeparator separator(version == 1 ? " " : "/");
    for (const std::string& name : function.names) out << separator << SymbolOf(name);
    if (version == 0 && !module.empty()) out << " M=" << module;
    out << '\n';
    WriteLines(function.lines, out);
  }
}

using Function = ClusterFile::Function;

// Clang stops at a second profile for one function. One without a module is for every module.
class Claims {
 public:
  void Add(const Function& function) {
    for (const std::string& name : function.names) {
      modules_[std::string(SymbolOf(name))].emplace(ModuleOf(name));
    }
  }

  bool Has(std::string_view name) const {
    const auto found = modules_.find(std::string(SymbolOf(name)));
    if (found == modules_.end()) return false;
    const std::string module(ModuleOf(name));
    return module.empty() || found->second.count(module) != 0 || found->second.count("") != 0;
  }

 private:
  std::map<std::string, std::set<std::string>> modules_;
};

class PropellerClusters final : public Profile {
 public:
  PropellerClusters(const Input& text, ClusterFile file) : text_(text), file_(std::move(file)) {}

  ProfileKind kind() const override { return ProfileKind::kPropeller; }
  Convention convention() const override { return Convention::kLinker; }

  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override {
    for (const Function& function : file_.functions) {
      visit({NameUse::Role::kFunction, function.names.front(), 0, 1, {}});
      for (const std::string& alias : llvm::drop_begin(function.names)) {
        visit({NameUse::Role::kMention, alias, 0, 0, {}});
      }
      for (const ClusterFile::Line& line : function.lines) {
        if (!line.name.empty()) visit({NameUse::Role::kMention, line.name, 0, 0, {}});
      }
    }
  }

  absl::Status Rename(const Renaming& renaming) override {
    std::multimap<std::string_view, std::string_view> aliases;
    for (const auto& [name, alias] : renaming.Aliases()) aliases.emplace(name, alias);
    // A function that was there under its old and its new name keeps the first profile.
    std::map<std::string_view, std::string_view> first_called;
    before_renaming_ = std::exchange(file_.functions, {});
    for (const Function& old : before_renaming_) {
      Function function = {{}, old.lines};
      for (const std::string& old_name : old.names) {
        const std::string_view name = renaming.NewName(old_name);
        if (first_called.try_emplace(name, old_name).first->second != old_name) continue;
        function.names.emplace_back(name);
        const auto [first, last] = aliases.equal_range(name);
        for (auto alias = first; alias != last; ++alias) function.names.emplace_back(alias->second);
      }
      for (ClusterFile::Line& line : function.lines) {
        if (!line.name.empty()) line.name = SymbolOf(renaming.NewName(line.name));
      }
      if (function.names.empty()) continue;
      RETURN_IF_ERROR(UpdateModule(old.names.front(), renaming, function));
      file_.functions.push_back(std::move(function));
    }
    return absl::OkStatus();
  }

  // Two layouts of a function do not add up, so the first stands.
  absl::Status Merge(std::unique_ptr<Profile> other) override {
    const auto& added = static_cast<const PropellerClusters&>(*other);
    if (added.file_.version != file_.version) {
      return FileError(added.text_.name(),
                       "cannot be merged with " + text_.name() + ", of another version");
    }
    Claims claims;
    for (const Function& function : file_.functions) claims.Add(function);
    for (Function function : added.file_.functions) {
      llvm::erase_if(function.names, [&](const std::string& name) { return claims.Has(name); });
      if (function.names.empty()) continue;
      for (ClusterFile::Line& line : function.lines) {
        line = {Keep(line.before), Keep(line.name), Keep(line.after)};
      }
      file_.functions.push_back(std::move(function));
    }
    return absl::OkStatus();
  }

  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override {
    RETURN_IF_ERROR(RequireText(options, text_.name(), "a Propeller profile"));
    file_.Write(out);
    return absl::OkStatus();
  }

 private:
  // Clang skips a function whose module is not the file that it compiles. A local function has its
  // file in its name, but a global one may have moved without any rule saying so.
  absl::Status UpdateModule(std::string_view old_name, const Renaming& renaming,
                            Function& function) const {
    std::string module(ModuleOf(function.names.front()));
    if (module.empty()) return absl::OkStatus();
    const bool is_global = renaming.NewLinkage(old_name) == Linkage::kExternal;
    const std::vector<std::string_view> units = renaming.NewCompileUnits(old_name);
    const auto is_module = [&](std::string_view unit) {
      return llvm::sys::path::remove_leading_dotslash(unit) ==
             llvm::sys::path::remove_leading_dotslash(module);
    };
    // Of several copies of an inline function the linker keeps any, so all must have the profile.
    if (!units.empty() && llvm::none_of(units, is_module))
      module = units.size() == 1 ? units[0] : "";
    if (file_.version == 1 && module.find_first_of(" \t") != std::string::npos) {
      if (!is_global) {
        return FileError(text_.name(), "'" + std::string(SymbolOf(function.names.front())) +
                                           "' is now in '" + module +
                                           "', and an 'm' line cannot hold a blank");
      }
      module.clear();  // A global function needs none.
    }
    if (module == ModuleOf(function.names.front())) return absl::OkStatus();
    for (std::string& name : function.names) name = InModule(module, SymbolOf(name));
    return absl::OkStatus();
  }

  Input text_;
  ClusterFile file_;
  std::vector<Function> before_renaming_;  // The renaming points into these.
};

}  // namespace

bool IsPropellerClusters(std::string_view text) {
  bool has_version = false;
  for (llvm::StringRef line : llvm::split(text, "\n")) {
    line = line.trim();
    if (line.empty() || line.starts_with("#") || line.starts_with("@")) continue;
    if (line.starts_with("!")) return true;
    // An order file may start with a symbol called "v1", but its lines have one word.
    if (has_version) return line.size() > 2 && line[1] == ' ' && line[2] != '#';
    has_version = line.consume_front("v") && !line.empty() && llvm::all_of(line, llvm::isDigit);
    if (!has_version) break;
  }
  return has_version;
}

absl::StatusOr<std::unique_ptr<Profile>> OpenPropellerClusters(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  ASSIGN_OR_RETURN(ClusterFile file, ClusterFile::Parse(text));
  return std::make_unique<PropellerClusters>(text, std::move(file));
}

}  // namespace cxxremap
