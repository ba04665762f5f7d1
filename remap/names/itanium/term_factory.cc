#include "remap/names/itanium/term_factory.h"

#include <algorithm>

#include "remap/names/itanium/limits.h"

namespace cxxremap {

const Term* TermFactory::Tagged(const Term* scope, const Term* name, std::string_view tag) {
  const TagClasses& tags = rules_->tags();
  const std::string_view same =
      tags.ClassOf(tag, tags.HasScopes() ? TopLevelName(scope, name) : "");
  Term leaf = *Leaf(Kind::kText, tag);
  leaf.kind = Kind::kTag;
  // Keys of tags are summed, so they get a second round of mixing.
  const Fingerprint text = same == tag ? leaf.key : Leaf(Kind::kText, same)->key;
  leaf.key = same == kNoTag && tag != kNoTag ? kNoFingerprint : Mix(Kind::kTag, text, text);
  // A compiler writes each tag once, so two that the rules merge count as one.
  const Term* earlier = name;
  for (int i = 0; i < kMaxScopes && earlier->kind == Kind::kTagged; ++i, earlier = earlier->left) {
    if (earlier->right->key == leaf.key && earlier->right->text() != tag) leaf.key = kNoFingerprint;
  }
  return Pair(Kind::kTagged, name, new (arena_.Allocate(sizeof(Term))) Term(leaf));
}

const Term* TermFactory::Path(std::string_view path) {
  path = Keep(path);
  const bool absolute = !path.empty() && (path[0] == '/' || path[0] == '\\');
  const Term* term = Pair(Kind::kPath, stock().empty, absolute ? stock().root : stock().empty);
  while (!path.empty()) {
    const std::string_view component = path.substr(0, path.find_first_of("/\\"));
    path.remove_prefix(std::min(component.size() + 1, path.size()));
    if (component.empty() || component == ".") continue;
    term = Pair(Kind::kPath, term, LeafOfKept(Kind::kText, component));
  }
  return term;
}

std::string_view TopLevelName(const Term* scope, const Term* name) {
  for (int depth = 0; !scope->IsLeaf() && depth < kMaxScopes; ++depth) {
    if (scope->kind == Kind::kScoped) name = scope->right;
    if (scope->left == nullptr) break;
    scope = scope->left;
  }
  name = Unwrapped(name);
  return scope->kind == Kind::kRoot && name->IsLeaf() ? name->text() : "";
}

Fingerprint SignatureOf(const Term& term, const Equivalences& rules) {
  if (term.kind == Kind::kTag) return term.key;
  return term.IsLeaf() ? HashPadded(static_cast<uint64_t>(term.kind), term.text())
                       : rules.Signature(term.kind, term.left, term.right);
}

}  // namespace cxxremap
