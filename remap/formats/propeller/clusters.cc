#include "remap/formats/propeller/clusters.h"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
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
      if (!function.names.empty()) file_.functions.push_back(std::move(function));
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
