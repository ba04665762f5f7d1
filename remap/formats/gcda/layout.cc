#include "remap/formats/gcda/layout.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <system_error>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/profile_name.h"
#include "remap/support/folder.h"

namespace cxxremap::gcov {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

std::string Normal(const std::string& path) { return fs::path(path).lexically_normal(); }

bool IsBelow(StringRef path, StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && path.starts_with("/");
}

bool EndsWithPath(StringRef path, StringRef end) {
  return path.consume_back(end) && (path.empty() || path.ends_with("/"));
}

StringRef FirstFolder(StringRef path) { return path.ltrim('/').split('/').first; }

// What the notes show of the command that compiled a new object.
struct Command {
  explicit Command(const Notes& object) : notes(object), directory(object.directory) {
    const std::string& real = notes.path.real;
    std::error_code ignored;
    // From GCC 13 on, -ffile-prefix-map changes the folder in the notes, but not the file's name.
    if (!StringRef(directory).starts_with("/") ||
        (!notes.object_file.empty() && !fs::is_directory(directory, ignored))) {
      is_mapped = true;
      directory = notes.path.root;
    }
    real_directory = RealPath(directory);
    const std::string as_opened =
        Normal(fs::absolute(notes.path.file, ignored).replace_extension());
    for (const std::string& path : {as_opened, notes.path.root + "/" + notes.path.object, real}) {
      relative = fs::path(path).lexically_relative(real_directory);
      if (IsBelow(path, real_directory)) break;
    }
    FindTypedPath({real, as_opened, Normal(directory + "/" + notes.path.object)});
  }

  // The ident of a local function is a checksum of the object's path as it was typed.
  void FindTypedPath(const std::vector<std::string>& paths) {
    const auto local = llvm::find_if(notes.functions, std::mem_fn(&NotedFunction::is_local));
    if (local == notes.functions.end()) return;
    std::vector<std::string> spellings = {relative, directory + "/" + relative};
    for (const std::string& path : paths) llvm::append_range(spellings, SpellingsOf(path));
    for (const std::string& spelling : spellings) {
      if (LocalIdent(local->file, local->symbol, spelling) == local->id.ident) typed = spelling;
    }
  }

  bool is_typed_absolute() const { return StringRef(typed).starts_with("/"); }
  bool leaves_directory() const { return StringRef(relative).starts_with("../"); }

  // Notes that are outside the compiler's folder, and have no object, were probably copied there.
  bool seems_copied() const { return leaves_directory() && notes.object_file.empty(); }

  const Notes& notes;
  std::string directory;  // As the compiler spelled it, which may be through a link.
  std::string real_directory;
  bool is_mapped = false;  // `directory` is only a guess.
  std::string relative;    // The path from there to the notes.
  std::string typed;       // The argument of -o without its extension, or empty if it is unknown.
};

// How a file's name follows from its object's path.
struct Form {
  enum Kind : uint8_t { kBesideNotes, kFlattened, kFlattenedAfterPrefix, kAbsolute };

  Kind kind = kBesideNotes;
  bool has_dot = false;      // The object's path was typed with "./".
  bool has_dot_dot = false;  // Or with "../".
};

class Layout {
 public:
  Layout(const std::vector<Counts>& profile, const Successors& successors,
         const std::vector<const Notes*>& objects)
      : predecessors_(objects.size()) {
    commands_.reserve(objects.size());
    for (const Notes* notes : objects) commands_.emplace_back(*notes);
    for (size_t i = 0; i < profile.size(); ++i) {
      const std::string& name = profile[i].path.object;
      const bool is_as_notes = successors[i] && name == objects[*successors[i]]->path.object;
      has_flattened_ |= !is_as_notes && IsFlattened(BaseName(name));
      may_have_prefix_ &=
          !is_as_notes && !profile[i].lies_with_notes && name.find('/') == std::string::npos;
      if (!successors[i]) continue;
      const Counts*& predecessor = predecessors_[*successors[i]];
      if (predecessor == nullptr || is_as_notes ||
          BaseName(Unflattened(name)) == BaseName(objects[*successors[i]]->path.object)) {
        predecessor = &profile[i];
      }
    }
  }

  std::vector<std::string> Names() && {
    std::vector<std::optional<Form>> forms(commands_.size());
    std::optional<Form> usual;
    for (size_t i = 0; i < commands_.size(); ++i) {
      if (predecessors_[i] != nullptr) forms[i] = FormOf(*predecessors_[i], commands_[i]);
      if (!usual) usual = forms[i];
      if (forms[i] && forms[i]->kind == Form::kFlattenedAfterPrefix) VoteForPrefix(i);
    }
    if (!votes_.empty()) {
      prefix_ = std::max_element(votes_.rbegin(), votes_.rend(), llvm::less_second())->first;
    }
    std::vector<std::string> names;
    for (size_t i = 0; i < commands_.size(); ++i) {
      const Form form = forms[i].value_or(usual.value_or(Form()));
      const bool stays = forms[i] && IsWhereItWas(*predecessors_[i], commands_[i], form);
      names.push_back(stays ? KeptName(*predecessors_[i], commands_[i], form)
                            : NewName(commands_[i], form));
    }
    return names;
  }

 private:
  static std::string FlattenedPath(const Counts& old) {
    return Unflattened(BaseName(old.path.object));
  }

  // A checksum of a function's place covers the path of its file.
  static bool HasSameSource(const Counts& old, const Notes& notes) {
    absl::flat_hash_set<uint32_t> places;
    for (const Record& record : old.records) places.insert(record.id.lineno_checksum);
    return llvm::any_of(notes.functions, [&](const NotedFunction& function) {
      return !function.is_in_header && places.contains(function.id.lineno_checksum);
    });
  }

  // Empty if the name shows no more than that the file lay beside its notes.
  std::optional<Form> FormOf(const Counts& old, const Command& command) const {
    const std::string& name = old.path.object;
    const ObjectPath& now = command.notes.path;
    if (has_flattened_ && (IsFlattened(BaseName(name)) || name.find('/') == name.npos)) {
      const std::string path = "/" + FlattenedPath(old);
      return Form{path[1] == '/' ? Form::kFlattened : Form::kFlattenedAfterPrefix,
                  StringRef(path).contains("/./"), StringRef(path).contains("/../")};
    }
    if (name == now.object) return std::nullopt;
    // A prefix may leave no folder at all, and so no '#' to show it.
    if (may_have_prefix_ && EndsWithPath(now.object, name) &&
        (command.relative == name || HasSameSource(old, command.notes))) {
      return Form{Form::kFlattenedAfterPrefix};
    }
    const std::string path = "/" + name;
    std::error_code ignored;
    const bool is_in_other_tree =
        EndsWithPath(name, now.object) &&
        (FirstFolder(name) == FirstFolder(now.real)
             ? llvm::count(name, '/') > llvm::count(now.object, '/') + 1
             : command.is_typed_absolute() &&
                   fs::is_directory("/" + FirstFolder(name).str(), ignored));
    if (RealPath(path) == now.real || IsBelow(path, now.root) || is_in_other_tree ||
        (command.directory != "/" && IsBelow(path, command.directory))) {
      return Form{Form::kAbsolute};
    }
    return std::nullopt;
  }

  // The values of -fprofile-prefix-path that would give the new object its predecessor's name. An
  // empty one stands for the folder in which each compiler runs.
  static std::vector<std::string> PrefixesThatKeep(const Counts& old, const Command& command) {
    std::vector<std::string> prefixes;
    const std::string path = FlattenedPath(old);
    const ObjectPath& now = command.notes.path;
    if (RealPath(command.directory + "/" + path) == now.real ||
        (command.seems_copied() && EndsWithPath(path, now.object))) {
      prefixes.emplace_back();
    }
    for (const std::string& whole : {now.real, command.real_directory + "/" + command.relative}) {
      if (StringRef prefix = whole;
          prefix.consume_back(path) || prefix.consume_back(Normal(path))) {
        prefixes.push_back(prefix.rtrim('/').str());
        break;
      }
    }
    return prefixes;
  }

  void VoteForPrefix(size_t object) {
    const Counts& old = *predecessors_[object];
    const size_t weight = HasSameSource(old, commands_[object].notes) ? 2 : 1;
    for (const std::string& prefix : PrefixesThatKeep(old, commands_[object])) {
      votes_[prefix] += weight;
    }
  }

  bool IsWhereItWas(const Counts& old, const Command& command, Form form) const {
    const ObjectPath& now = command.notes.path;
    if (form.kind == Form::kFlattenedAfterPrefix) {
      const std::vector<std::string> prefixes = PrefixesThatKeep(old, command);
      return !prefixes.empty() &&
             (llvm::is_contained(prefixes, prefix_) || HasSameSource(old, command.notes));
    }
    const std::string path =
        form.kind == Form::kAbsolute ? "/" + old.path.object : FlattenedPath(old);
    const bool has_directory = IsBelow(path, command.directory);
    if (command.seems_copied() && has_directory && EndsWithPath(path, now.object)) return true;
    return RealPath(path) == now.real && (form.kind == Form::kAbsolute || has_directory ||
                                          command.is_mapped || command.leaves_directory());
  }

  static std::string KeptName(const Counts& old, const Command& command, Form form) {
    return form.kind == Form::kAbsolute ? AbsoluteName("/" + old.path.object, command)
                                        : std::string(BaseName(old.path.object));
  }

  // After "-o /b/lib/../a.o", g++ opens the file through the folder "b/lib", which must exist too.
  static std::string AbsoluteName(const std::string& path, const Command& command) {
    const std::string normal = Normal(path);
    const std::string through = Normal(command.directory + "/") + command.relative;
    const bool stays_inside = static_cast<ptrdiff_t>(StringRef(through).count("../")) <
                              llvm::count(Normal(command.directory + "/"), '/');
    return (stays_inside && Normal(through) == normal ? through : normal).substr(1);
  }

  std::string NewName(const Command& command, Form form) const {
    const ObjectPath& now = command.notes.path;
    if (form.kind == Form::kBesideNotes) return now.object;
    if (command.is_typed_absolute()) return AbsoluteName(command.typed, command);

    std::string typed = command.typed;
    if (typed.empty()) {
      typed = command.seems_copied() && !form.has_dot_dot ? now.object : command.relative;
      if (form.has_dot && !StringRef(typed).starts_with("../")) typed.insert(0, "./");
    }
    const std::string whole = command.directory + "/" + typed;
    if (form.kind == Form::kAbsolute && command.typed.empty()) return AbsoluteName(whole, command);
    if (form.kind != Form::kFlattenedAfterPrefix) return Flattened(whole);

    // Where no object is where it was, the likeliest prefix is the root of the build.
    const std::string prefix = votes_.empty() ? now.root : prefix_;
    const std::string real_whole = command.real_directory + "/" + typed;
    const bool applies =
        !prefix.empty() &&
        IsBelow(votes_.empty() ? command.real_directory + "/" : real_whole, prefix);
    return Flattened(applies ? StringRef(real_whole).drop_front(prefix.size()).ltrim('/').str()
                             : typed);
  }

  std::vector<Command> commands_;
  std::vector<const Counts*> predecessors_;  // Of each new object, or null.
  bool has_flattened_ = false;
  bool may_have_prefix_ = true;  // Even so, as no name has a folder or lies beside its notes.
  std::map<std::string, size_t> votes_;
  std::string prefix_;
};

}  // namespace

std::vector<std::string> FileNames(const std::vector<Counts>& profile, const Successors& successors,
                                   const std::vector<const Notes*>& objects) {
  return Layout(profile, successors, objects).Names();
}

std::string Flattened(std::string_view path) {
  std::string name = absl::StrReplaceAll("/" + std::string(path), {{"/", "##"}});
  name = absl::StrReplaceAll(name, {{"#..#", "#^#"}});
  return absl::StrReplaceAll(name, {{"##", "#"}}).substr(1);
}

std::string Unflattened(std::string_view name) {
  return absl::StrReplaceAll(std::string(name), {{"^#", "../"}, {"#", "/"}});
}

std::vector<std::string> SpellingsOf(const std::string& path) {
  std::vector<std::string> spellings = {path};
  for (size_t at = 0; (at = path.find('/', at) + 1) != 0;) {
    for (const char* start : {"", "./", "../", "../../"}) {
      spellings.push_back(start + path.substr(at));
    }
  }
  return spellings;
}

}  // namespace cxxremap::gcov
