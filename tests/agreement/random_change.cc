#include "tests/agreement/random_change.h"

#include <initializer_list>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace cxxremap {
namespace {

constexpr int kFunctions = 12;

std::string SourceName(const std::string& name) { return absl::StrCat(name.size(), name); }

std::string Qualified(const std::string& scope, const std::string& name) {
  return scope.empty() ? name : scope + "::" + name;
}

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  bool OneIn(uint32_t n) { return random_() % n == 0; }

  const ModelProgram& program() const { return program_; }
  const std::string& rules() const { return rules_; }
  bool swaps() const { return swaps_; }

  void MakeProgram(bool like_named_statics) {
    for (int id = 1; id <= kFunctions; ++id) {
      ModelFunction& function = program_[id];
      function.file = Any({"src/a.cc", "src/b.cc", "lib/c.cc"});
      function.scope = Any({"", "shop", "shop", "mill"});
      function.name = NewName();
      function.tag = Any({"", "", "", "rel100"});
      function.parameter = Any({"i", "i", "m", "2Id", "8Junction"});  // m is unsigned long.
      function.is_static = OneIn(3);
      function.callee = OneIn(2) ? 1 + static_cast<int>(random_() % kFunctions) : 0;
      if (like_named_statics && function.is_static && OneIn(2)) {
        ModelFunction copy = function;
        copy.file = "lib/d.cc";
        Add(copy);
      }
    }
  }

  // Each function is edited at most once.
  void EditFunctions() {
    for (int id = 1; id < kFunctions; id += 2) {
      const ModelFunction function = program_[id];
      switch (random_() % 12) {
        case 0:
          Rename(function, NewName());
          break;
        case 1:
          RenameInTwoSteps(function);
          break;
        case 2:
          Swap(function, program_[id + 1]);
          break;
        case 3:
          Reuse(id);
          break;
        case 4:
          program_.erase(id);
          break;
        case 5:
          ++program_[id].body_hash;
          break;
        case 6:
          program_[Add(function)].name = NewName();
          break;
        default:
          break;
      }
    }
  }

  // These overlap the rules for single functions, which keep the old scope.
  void EditWholeProgram() {
    MaybeReplace("rename shop store", &ModelFunction::scope, "shop", "store");
    MaybeReplace("name 4mill 5forge", &ModelFunction::scope, "mill", "forge");
    MaybeReplace("type m y", &ModelFunction::parameter, "m", "y");
    MaybeReplace("rename Junction Id", &ModelFunction::parameter, "8Junction", "2Id");
    MaybeReplace("path lib/c.cc core/e.cc", &ModelFunction::file, "lib/c.cc", "core/e.cc");
    if (MaybeReplace("path src/ app/", &ModelFunction::file, "src/a.cc", "app/a.cc")) {
      Replace(&ModelFunction::file, "src/b.cc", "app/b.cc");
    }
    if (MaybeReplace("tag rel1* rel2*", &ModelFunction::tag, "rel100", "rel200")) {
      for (auto& [id, function] : program_) {
        function.is_unsettled |= !function.scope.empty() && !function.tag.empty();
      }
    }
  }

 private:
  using Part = std::string ModelFunction::*;

  std::string Any(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string NewName() { return absl::StrCat("f", ++names_); }

  int Add(const ModelFunction& function) {
    program_[++last_id_] = function;
    return last_id_;
  }

  void Replace(Part part, const std::string& from, const std::string& to) {
    for (auto& [id, function] : program_) {
      if (function.*part == from) function.*part = to;
    }
  }

  bool MaybeReplace(const char* rule, Part part, const std::string& from, const std::string& to) {
    if (!OneIn(3)) return false;
    absl::StrAppend(&rules_, rule, "\n");
    Replace(part, from, to);
    return true;
  }

  void AddRename(const std::string& scope, const std::string& from, const std::string& to) {
    absl::StrAppend(&rules_, "rename ", Qualified(scope, from), " ", Qualified(scope, to), "\n");
  }

  void Rename(const ModelFunction& function, const std::string& name) {
    AddRename(function.scope, function.name, name);
    Replace(&ModelFunction::name, function.name, name);
  }

  // The rules do not say whether the build is at the middle of the chain, or at its end.
  void RenameInTwoSteps(ModelFunction function) {
    for (auto& [id, each] : program_) each.is_unsettled |= each.name == function.name;
    const std::string between = NewName();
    Rename(function, between);
    function.name = between;
    Rename(function, NewName());
  }

  void Swap(const ModelFunction& first, const ModelFunction& second) {
    if (first.scope != second.scope) return;
    AddRename(first.scope, first.name, second.name);
    AddRename(first.scope, second.name, first.name);
    const std::string second_name = second.name;
    Replace(&ModelFunction::name, first.name, "?");
    Replace(&ModelFunction::name, second_name, first.name);
    Replace(&ModelFunction::name, "?", second_name);
    swaps_ = true;
  }

  void Reuse(int id) {
    ModelFunction successor = program_[id];
    for (auto& [other, each] : program_) each.needs_whole_build |= each.name == successor.name;
    Rename(successor, NewName());
    if (!successor.is_static) successor.file = Any({"src/a.cc", "src/b.cc"});
    Add(successor);
  }

  std::mt19937 random_;
  ModelProgram program_;
  std::string rules_;
  int names_ = 0;
  int last_id_ = kFunctions;
  bool swaps_ = false;
};

}  // namespace

std::string ModelFunction::Symbol() const {
  if (scope.empty()) return name;
  return absl::StrCat("_ZN", SourceName(scope), is_static ? "L" : "", SourceName(name),
                      tag.empty() ? "" : "B" + SourceName(tag), "E", parameter);
}

RandomChange::RandomChange(uint32_t seed, bool like_named_statics) {
  Generator generator(seed);
  generator.MakeProgram(like_named_statics);
  profiled = generator.program();
  generator.EditFunctions();
  generator.EditWholeProgram();
  built = generator.program();
  rules = generator.rules();

  // Nothing in a profile shows that it is from after a swap.
  if (!generator.swaps() && generator.OneIn(5)) {
    profiled = built;
  } else {
    for (auto& [id, function] : built) function.needs_whole_build = false;
  }
}

}  // namespace cxxremap
