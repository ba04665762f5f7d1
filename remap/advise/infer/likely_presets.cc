#include "remap/advise/infer/likely_presets.h"

#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/presets.h"
#include "remap/names/rust/rust_name.h"

namespace cxxremap {
namespace {

// Marks are on many names where they are on any, so an even spread of this many is enough.
constexpr size_t kMaxInspected = 8192;

struct Marks {
  bool libcxx = false;
  bool rust = false;
  bool cxx11_abi = false;
  bool constraints = false;
  bool friends_in_namespaces = false;
};

bool IsLibcxxNamespace(llvm::StringRef name) {
  const llvm::StringRef preset = FindPreset("libc++-versions")->text;
  return preset.contains(" St" + std::to_string(name.size()) + name.str() + " ");
}

Marks MarksOn(const Functions& functions) {
  Marks marks;
  Parser parser;
  const Term* std = parser.factory().stock().std;
  for (size_t i = 0; i < functions.size(); i += functions.size() / kMaxInspected + 1) {
    marks.rust |= RustName::Parse(functions[i]->name).has_value();
    parser.Reset();
    const Term* symbol = parser.Parse(ProfileName::Split(functions[i]->name).symbol).term;
    if (symbol == nullptr) continue;
    ForEachTerm(*symbol, [&](const Term& term) {
      marks.constraints |= term.IsWrapper() && term.kind >= Kind::kDeclared;
      marks.cxx11_abi |= term.kind == Kind::kTag && term.text() == "cxx11";
      marks.friends_in_namespaces |= term.kind == Kind::kScoped &&
                                     HasWrapper(term.right, Kind::kDeclared) &&
                                     OutsideTemplates(term.left) == term.left;
      if (term.kind != Kind::kScoped || term.left->key != std->key || !term.right->IsLeaf()) return;
      marks.libcxx |= IsLibcxxNamespace(term.right->text());
      marks.cxx11_abi |= term.right->text() == "__cxx11";
    });
  }
  return marks;
}

}  // namespace

std::vector<Proposal> LikelyPresets(const Functions& vanished, const Functions& appeared) {
  const Marks before = MarksOn(vanished);
  const Marks after = MarksOn(appeared);
  std::vector<Proposal> presets;
  if (before.libcxx != after.libcxx) {
    presets.push_back({Rule::Kind::kUse, "use libstdc++-to-libc++"});
  } else if (before.libcxx) {
    presets.push_back({Rule::Kind::kUse, "use libc++-versions"});
  } else if (before.cxx11_abi != after.cxx11_abi) {
    presets.push_back({Rule::Kind::kUse, "use libstdc++-cxx11-abi"});
  }
  if (before.constraints != after.constraints ||
      before.friends_in_namespaces != after.friends_in_namespaces) {
    presets.push_back({Rule::Kind::kUse, "use clang-18-mangling"});
  }
  if (before.rust && after.rust) presets.push_back({Rule::Kind::kUse, "use rust"});
  return presets;
}

}  // namespace cxxremap
