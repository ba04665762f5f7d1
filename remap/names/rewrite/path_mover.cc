#include "remap/names/rewrite/path_mover.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

constexpr std::string_view kSlashes = "/\\";

// Takes the next component that names something off the front. Empty at the end.
std::string_view NextComponent(std::string_view& path) {
  while (!path.empty()) {
    const std::string_view component = path.substr(0, path.find_first_of(kSlashes));
    path.remove_prefix(std::min(component.size() + 1, path.size()));
    if (!component.empty() && component != ".") return component;
  }
  return {};
}

std::string RootOf(std::string_view path) { return path.find_first_of(kSlashes) == 0 ? "/" : ""; }

void Append(std::string& path, std::string_view more) {
  if (!path.empty() && !more.empty() && kSlashes.find(path.back()) == kSlashes.npos) path += '/';
  path += more;
}

bool IsDotted(std::string_view path) { return path.find_first_of(kSlashes) == 1 && path[0] == '.'; }

// The separator of a path that has only one kind, or none.
char SlashOf(std::string_view path) {
  const bool backward = path.find('\\') != path.npos;
  const bool forward = path.find('/') != path.npos;
  return backward == forward ? '\0' : backward ? '\\' : '/';
}

// The separator that a rule brings in, if it leads from one system's paths to another's.
char NewSlash(std::string_view from, std::string_view to) {
  const bool leaves_drive = from.find(':') == 1 && to[0] == '/';
  return leaves_drive || (SlashOf(from) != '\0' && SlashOf(from) != SlashOf(to)) ? SlashOf(to)
                                                                                 : '\0';
}

}  // namespace

std::string NormalPath(std::string_view path) {
  std::string normal = RootOf(path);
  while (!path.empty()) Append(normal, NextComponent(path));
  return normal;
}

PathMover::PathMover(const RuleSet& rules, Direction direction) {
  std::vector<std::pair<std::string, Target>> already_moved;
  for (const Rule& rule : rules.rules()) {
    if (rule.kind != Rule::Kind::kPath) continue;
    for (Equation equation : rule.equations) {
      if (direction == Direction::kNewToOld) std::swap(equation.old_side, equation.new_side);
      if (equation.form == Equation::Form::kFileName) {
        file_names_[equation.old_side].push_back({equation.new_side, &rule});
        continue;
      }
      const std::string from = NormalPath(equation.old_side);
      const std::string to = NormalPath(equation.new_side);
      paths_[from].push_back({equation.new_side, &rule, equation.old_side});
      // After `path src/ src/core/`, what is in src/core/ must not go on to src/core/core/.
      if (from.empty() || to.rfind(from + "/", 0) == 0) {
        already_moved.push_back({to, {equation.new_side, &rule, equation.new_side}});
      }
      if (BaseName(equation.old_side).find('.', 1) == std::string_view::npos) moves_folder_ = &rule;
      for (const std::string& file : {from, "./" + from, equation.old_side})
        files_by_uniq_[UniqNumber(file)] = file;
    }
  }
  for (const auto& [path, target] : already_moved) paths_.try_emplace(path, 1, target);
}

template <typename Visit>
void PathMover::ForEachPrefix(std::string_view path, Visit visit) const {
  constexpr size_t kMaxPrefixBytes = 4096;
  if (paths_.empty()) return;
  std::vector<std::pair<const std::vector<Target>*, std::string_view>> covered;
  for (std::string prefix = RootOf(path); prefix.size() <= kMaxPrefixBytes;) {
    if (const auto targets = paths_.find(prefix); targets != paths_.end()) {
      covered.emplace_back(&targets->second, path);
    }
    const std::string_view component = NextComponent(path);
    if (component.empty()) break;
    Append(prefix, component);
  }
  for (auto it = covered.rbegin(); it != covered.rend(); ++it) {
    std::string_view rest = it->second;
    while (rest.substr(0, 2) == "./" || !RootOf(rest).empty()) rest.remove_prefix(1);
    visit(*it->first, rest);
  }
}

// `target` in place of what a rule covers of `path`.
std::string PathMover::Spliced(std::string_view path, const Target& target, std::string_view rest) {
  std::string result = target.text;
  if (NormalPath(result).empty()) result.clear();
  // A leading "./" is the path's own, unless the rule adds or removes one.
  if (result.empty() || IsDotted(target.source) == IsDotted(result)) {
    if (IsDotted(result)) result.erase(0, result.find_first_not_of(kSlashes, 1));
    if (IsDotted(path) && RootOf(result).empty()) result.insert(0, path.substr(0, 2));
  }
  Append(result, rest);
  const char new_slash = NewSlash(target.source, target.text);
  const char slash = new_slash != '\0' ? new_slash : SlashOf(path);
  if (slash != '\0') std::replace(result.begin(), result.end(), slash == '/' ? '\\' : '/', slash);
  return result;
}

PathMover::Moved PathMover::ApplyTargets(const std::vector<Target>& targets, std::string_view path,
                                         std::string_view rest) {
  Moved moved = {std::string(path)};
  for (const Target& target : targets) {
    if (NormalPath(target.text) != NormalPath(targets[0].text)) moved.unsettled = target.rule;
  }
  if (moved.unsettled == nullptr) return {Spliced(path, targets[0], rest)};
  for (const Target& target : targets) moved.options.push_back(Spliced(path, target, rest));
  return moved;
}

PathMover::Moved PathMover::Path(std::string_view path) const {
  std::optional<Moved> moved;
  ForEachPrefix(path, [&](const std::vector<Target>& targets, std::string_view rest) {
    if (!moved) moved = ApplyTargets(targets, path, rest);
  });
  return moved ? *std::move(moved) : Moved{std::string(path)};
}

PathMover::Moved PathMover::FileName(std::string_view name) const {
  const auto targets = file_names_.find(std::string(name));
  return targets != file_names_.end() ? ApplyTargets(targets->second, name, "")
                                      : Moved{std::string(name)};
}

PathMover::Moved PathMover::Uniq(std::string_view number, std::string_view file) const {
  if (paths_.empty()) return {std::string(number)};
  if (file.empty() || UniqNumber(file) != number) {
    file = FileWithUniq(number);
    if (file.empty()) return {std::string(number), moves_folder_};
  }
  Moved moved = Path(file);
  moved.text = UniqNumber(moved.text);
  for (std::string& option : moved.options) option = UniqNumber(option);
  return moved;
}

std::string_view PathMover::FileWithUniq(std::string_view number) const {
  const auto known = files_by_uniq_.find(std::string(number));
  return known != files_by_uniq_.end() ? std::string_view(known->second) : "";
}

std::vector<std::string> PathMover::EveryMove(std::string_view path) const {
  std::vector<std::string> moves;
  ForEachPrefix(path, [&](const std::vector<Target>& targets, std::string_view rest) {
    for (const Target& target : targets) moves.push_back(Spliced(path, target, rest));
  });
  return moves;
}

}  // namespace cxxremap
