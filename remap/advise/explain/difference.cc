#include "remap/advise/explain/difference.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/numbered.h"

namespace cxxremap {
namespace {

using Sort = Difference::Sort;

constexpr size_t kMaxDifferences = 48;

bool IsType(const Term* term) {
  return term->kind == Kind::kBuiltin || term->kind == Kind::kType || term->kind == Kind::kScoped ||
         term->kind == Kind::kTemplated;
}

size_t ListLength(const Term* list) {
  size_t length = 1;
  for (; list->kind == Kind::kJoin && length <= kMaxWalkDepth; list = list->left) ++length;
  return length;
}

class Differ {
 public:
  explicit Differ(TermFactory& make) : make_(make) {}

  std::vector<Difference> Run(const Term& a, const Term& b) {
    Compare(&a, &b, 0);
    if (found_.empty() && a.key != b.key) Add(Sort::kOther, &a, &b);
    return std::move(found_);
  }

 private:
  void Compare(const Term* a, const Term* b, int depth) {
    if (KeyOf(a) == KeyOf(b) || found_.size() >= kMaxDifferences) return;
    if (a == nullptr || b == nullptr || depth > kMaxWalkDepth) return Add(Sort::kOther, a, b);
    if (a->MayBeShared() && !visited_.insert({a, b}).second) return;
    if (a->kind != b->kind && (a->IsWrapper() || b->IsWrapper())) {
      if (a->key - Unwrapped(a)->key != b->key - Unwrapped(b)->key) Add(Sort::kConstraints, a, b);
      return Compare(Unwrapped(a), Unwrapped(b), depth + 1);
    }
    const auto is_qualified = [](const Term* t) {
      return t->kind == Kind::kScoped || t->kind == Kind::kTemplated;
    };
    if (is_qualified(a) && is_qualified(b) && CompareNames(a, b, depth + 4)) return;

    const bool lists = a->kind == Kind::kJoin && b->kind == Kind::kJoin;
    if (a->kind != b->kind || a->IsLeaf() || (a->kind == Kind::kType && !SameShape(*a, *b))) {
      const bool identifiers = a->kind == Kind::kIdentifier && b->kind == Kind::kIdentifier;
      return Add(identifiers              ? Sort::kIdentifier
                 : IsType(a) && IsType(b) ? Sort::kType
                                          : Sort::kOther,
                 a, b);
    }
    if (lists && ListLength(a) != ListLength(b)) return Add(Sort::kOther, a, b);
    Compare(a->left, b->left, depth + 1);
    Compare(a->right, b->right, depth + 1);
  }

  // A pointer and a reference differ as types, not in the letter that starts each.
  static bool SameShape(const Term& a, const Term& b) {
    return a.left->kind == Kind::kText ? a.left->key == b.left->key : a.left->kind == b.left->kind;
  }

  // Returns false if they are not qualified names after all.
  CXXREMAP_NEVER_INLINE bool CompareNames(const Term* a, const Term* b, int depth) {
    Levels olds;
    Levels news;
    const Term* old_root = Dissect(a, olds);
    const Term* new_root = Dissect(b, news);
    if (olds.empty() || news.empty()) return false;
    const bool global = old_root->kind == Kind::kRoot && new_root->kind == Kind::kRoot;
    const bool aligned = old_root->kind == new_root->kind && olds.size() == news.size();
    if (olds.size() == news.size() && CompareNumbers(olds, news)) return true;
    if (global && olds.size() == news.size() &&
        BarePath(olds, make_)->key == BarePath(news, make_)->key) {
      for (const auto [old_level, new_level] : llvm::zip(olds, news)) {
        CompareDecorations(*old_level.scoped, *new_level.scoped);
        CompareArguments(old_level, new_level, depth);
      }
      return true;
    }
    const auto templates = [](const Levels& levels) {
      return llvm::count_if(levels, [](const Level& level) { return level.templated != nullptr; });
    };
    if ((!global && !aligned) || templates(olds) != templates(news)) {
      Add(Sort::kType, a, b);
      return true;
    }
    if (global) {
      ComparePaths(olds, news, depth);
    } else {
      Compare(old_root, new_root, depth);
      for (size_t i = 0; i < olds.size(); ++i) Compare(olds[i].bare(), news[i].bare(), depth);
    }
    // Classes and functions are at the end of a name, and namespaces have no tags.
    for (const auto [old_level, new_level] : llvm::zip(llvm::reverse(olds), llvm::reverse(news))) {
      CompareDecorations(*old_level.scoped, *new_level.scoped);
    }
    const auto no_template = [](const Level& level) { return level.templated == nullptr; };
    llvm::erase_if(olds, no_template);
    llvm::erase_if(news, no_template);
    for (size_t i = 0; i < olds.size(); ++i)
      Compare(olds[i].templated->right, news[i].templated->right, depth);
    return true;
  }

  // Returns whether two of the levels are siblings.
  bool CompareNumbers(const Levels& olds, const Levels& news) {
    for (const auto [old_level, new_level] : llvm::zip(olds, news)) {
      const Term& a = *old_level.scoped;
      const Term& b = *new_level.scoped;
      const std::optional<uint32_t> number = NumberOf(b);
      if (!number || !NumberOf(a) || a.key == b.key || Sibling(a, *number, make_)->key != b.key) {
        continue;
      }
      Add(Sort::kNumber, &a, &b);
      return true;
    }
    return false;
  }

  // For two levels that name one class or function.
  void CompareArguments(const Level& a, const Level& b, int depth) {
    const Term* olds = a.templated != nullptr ? a.templated->right : nullptr;
    const Term* news = b.templated != nullptr ? b.templated->right : nullptr;
    if (KeyOf(olds) == KeyOf(news)) return;
    const size_t known = found_.size();
    if (olds != nullptr && news != nullptr && ItemsOf(olds).size() == ItemsOf(news).size()) {
      Compare(olds, news, depth);
      // A template that changed inside may be all there is to it.
      const auto of_arguments = [](const Difference& d) { return d.sort == Sort::kArguments; };
      if (llvm::any_of(found_, of_arguments)) return;
    }
    // No rule is about a bare number.
    found_.erase(std::remove_if(found_.begin() + static_cast<ptrdiff_t>(known), found_.end(),
                                [](const Difference& inner) { return inner.sort == Sort::kOther; }),
                 found_.end());
    Add(Sort::kArguments, olds != nullptr ? a.templated : a.scoped,
        news != nullptr ? b.templated : b.scoped);
  }

  // A conversion operator or a lambda has types in it, which are no part of a path.
  void ComparePaths(llvm::ArrayRef<Level> olds, llvm::ArrayRef<Level> news, int depth) {
    if (!olds.back().bare()->IsLeaf() && !news.back().bare()->IsLeaf()) {
      Compare(olds.back().bare(), news.back().bare(), depth);
      olds = olds.drop_back();
      news = news.drop_back();
    }
    const Term* old_path = BarePath(olds, make_);
    const Term* new_path = BarePath(news, make_);
    if (old_path->key == new_path->key) return;
    Add(olds.empty() || news.empty() ? Sort::kOther : Sort::kName, old_path, new_path);
  }

  void CompareDecorations(const Term& a, const Term& b) {
    if (HasWrapper(a.right, Kind::kInternal) != HasWrapper(b.right, Kind::kInternal))
      Add(Sort::kLinkage, &a, &b);
    const auto module_of = [](const Term* name) {
      return name->kind == Kind::kAttached ? name->right : nullptr;
    };
    if (KeyOf(module_of(a.right)) != KeyOf(module_of(b.right))) {
      Add(Sort::kModule, module_of(a.right), module_of(b.right));
    }
    const auto only_in = [](const Term& own, const Term& other) {
      auto tags = TagsOf(own.right);
      const auto others = TagsOf(other.right);
      llvm::erase_if(tags, [&](const Term* tag) {
        return tag->key == kNoFingerprint ||
               llvm::any_of(others, [&](const Term* t) { return t->key == tag->key; });
      });
      return tags;
    };
    const auto olds = only_in(a, b);
    const auto news = only_in(b, a);
    for (size_t i = 0; i < std::max(olds.size(), news.size()); ++i) {
      Add(Sort::kTag, i < olds.size() ? olds[i] : nullptr, i < news.size() ? news[i] : nullptr);
    }
  }

  void Add(Sort sort, const Term* a, const Term* b) {
    if (found_.size() < kMaxDifferences) found_.push_back({sort, a, b});
  }

  TermFactory& make_;
  std::vector<Difference> found_;
  llvm::SmallDenseSet<std::pair<const Term*, const Term*>, 32> visited_;
};

}  // namespace

std::vector<Difference> Differences(const Term& old_term, const Term& new_term, TermFactory& make) {
  return Differ(make).Run(old_term, new_term);
}

}  // namespace cxxremap
