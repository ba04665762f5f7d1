#include "remap/formats/propeller/cluster_file.h"

#include <cstddef>
#include <set>
#include <utility>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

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

}  // namespace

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

std::string InModule(std::string_view module, std::string_view symbol) {
  return std::string(module).append(module.empty() ? "" : ";").append(symbol);
}

std::string_view ModuleOf(std::string_view name) {
  const size_t end = name.rfind(';');
  return name.substr(0, end == std::string_view::npos ? 0 : end);
}

std::string_view SymbolOf(std::string_view name) { return name.substr(name.rfind(';') + 1); }

}  // namespace cxxremap
