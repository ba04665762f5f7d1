#include "remap/symbols/outline/ir_module.h"

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "remap/support/status.h"
#include "remap/symbols/outline/ir_function.h"

namespace cxxremap::outline {
namespace {

using llvm::StringRef;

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
  }

  std::string source;
  uint64_t flags = 0;
  llvm::StringMap<std::string> record_names;
  std::vector<std::string> vtables;
};

}  // namespace

absl::Status ReadModule(StringRef text, SourceReader read_source, Builder& out, Unit& unit) {
  Globals globals;
  Metadata metadata(read_source, out);
  std::vector<StringRef> definitions;
  while (!text.empty()) {
    const bool is_definition = text.starts_with("define ");
    const auto [item, rest] = text.split(is_definition ? "\n}\n" : "\n");
    text = rest;
    if (is_definition) definitions.push_back(item);
    if (item.starts_with("source_filename")) globals.source = Unquoted(After(Tokenize(item), "="));
    if (item.starts_with("@")) globals.Read(item);
    if (item.starts_with("!")) metadata.Define(item);
  }

  unit.flags = globals.flags;
  for (const StringRef definition : definitions) {
    ASSIGN_OR_RETURN(Function function,
                     ReadFunction(definition, globals.record_names, metadata, out));
    if (function.name != 0) unit.functions.push_back(out.Add(std::move(function)));
  }
  for (const std::string& vtable : globals.vtables) unit.vtables.push_back(out.Add(vtable));
  return absl::OkStatus();
}

}  // namespace cxxremap::outline
