#include "remap/names/rewrite/renamed_term.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {
namespace {

// For each new level, the old one whose tags and arguments it takes, if any. Empty if unknown.
llvm::SmallVector<const Level*, 8> Align(const Levels& olds, const Levels& news) {
  llvm::SmallVector<const Level*, 8> sources(news.size());
  sources.back() = &olds.back();
  size_t common = 0;
  for (; common + 1 < std::min(olds.size(), news.size()); ++common) {
    if (olds[common].bare()->key != news[common].bare()->key) break;
    sources[common] = &olds[common];
  }
  for (size_t i = common; i + 1 < olds.size(); ++i) {
    if (olds[i].IsPlain()) continue;
    const size_t from_end = olds.size() - i;
    const bool fits = news.size() >= common + from_end;
    const bool is_parent =
        fits && from_end == 2 &&
        (news.size() > olds.size() || news[news.size() - 2].bare()->key == olds[i].bare()->key);
    if (!is_parent && olds.size() != news.size()) return {};
    sources[news.size() - from_end] = &olds[i];
  }
  return sources;
}

// clang does not mark as static what is in an anonymous namespace.
bool HidesLinkage(const Level& level) {
  return level.bare()->kind == Kind::kIdentifier && IsAnonymousNamespace(level.bare()->text());
}

}  // namespace

const Term* RenamedTerm(const Levels& olds, const Term& path, TermFactory& make) {
  Levels news;
  const Term* name = Dissect(&path, news);
  if (news.empty()) return nullptr;
  const llvm::SmallVector<const Level*, 8> sources = Align(olds, news);
  if (sources.empty()) return nullptr;
  bool anonymous = false;
  for (const auto [level, source] : llvm::zip(news, sources)) {
    const Term* part = level.scoped->right;
    if (source != nullptr) part = WithWrappersOf(source->scoped->right, part, make);
    if (anonymous && part->kind == Kind::kInternal) part = part->left;
    anonymous |= HidesLinkage(level);
    name = make.Pair(Kind::kScoped, name, part);
    if (source != nullptr && source->templated != nullptr) {
      name = make.Pair(Kind::kTemplated, name, source->templated->right);
    }
  }
  return name;
}

const Term* WithOtherLinkage(const Term& name, TermFactory& make) {
  const Term* own = name.right;
  if (own->kind == Kind::kInternal) return make.Pair(Kind::kScoped, name.left, own->left);
  Levels scopes;
  Dissect(name.left, scopes);
  const auto is_namespace = [](const Level& level) {
    return level.IsPlain() && !HidesLinkage(level);
  };
  if (!llvm::all_of(scopes, is_namespace)) return nullptr;
  return make.Pair(Kind::kScoped, name.left,
                   make.Pair(Kind::kInternal, own, make.stock().internal));
}

}  // namespace cxxremap
