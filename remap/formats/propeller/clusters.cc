#include "remap/formats/propeller/clusters.h"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Path.h"
#include "remap/formats/propeller/cluster_file.h"
#include "remap/formats/text_profile.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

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
