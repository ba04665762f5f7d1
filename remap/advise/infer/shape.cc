#include "remap/advise/infer/shape.h"

#include "llvm/ADT/DenseMap.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/spelling.h"

namespace cxxremap {
namespace {

class Shaper {
 public:
  Shaper(const Term& symbol, LeftOut left_out, TermFactory& make)
      : subject_(SubjectOf(symbol)), left_out_(left_out), make_(make) {
    if (subject_ != nullptr && subject_->kind == Kind::kMethod) subject_ = subject_->left;
  }

  Fingerprint Of(const Term* term, int depth) {
    if (term == nullptr) return kNoFingerprint;
    term = Unwrapped(term);
    if (term->IsLeaf() || depth > kMaxWalkDepth) return term->key;
    if (term->kind == Kind::kFunction && left_out_ == LeftOut::kSignature)
      return Of(term->left, depth + 1);
    if (term->MayBeShared()) {
      if (const auto known = shapes_.find(term); known != shapes_.end()) return known->second;
    }
    const bool qualified = term->kind == Kind::kScoped ||
                           (term->kind == Kind::kTemplated && term->left->kind == Kind::kScoped);
    const Fingerprint shape =
        qualified ? OfName(term, depth + 4)
                  : Mix(term->kind, Of(term->left, depth + 1), Of(term->right, depth + 1));
    if (term->MayBeShared()) shapes_[term] = shape;
    return shape;
  }

 private:
  CXXREMAP_NEVER_INLINE Fingerprint OfName(const Term* name, int depth) {
    Levels levels;
    const Term* root = Dissect(name, levels);
    Fingerprint shape =
        Mix(Kind::kScoped, Of(root, depth), OfPath(levels, name == subject_, depth));
    for (const Level& level : levels) {
      if (level.templated != nullptr)
        shape = Mix(Kind::kTemplated, shape, Of(level.templated->right, depth));
    }
    return shape;
  }

  Fingerprint OfPath(llvm::ArrayRef<Level> levels, bool is_subject, int depth) {
    if (left_out_ == LeftOut::kOwnName && is_subject &&
        levels.back().bare()->kind == Kind::kIdentifier) {
      return BarePath(levels.drop_back(), make_)->key;
    }
    size_t kept = 1;
    if (left_out_ == LeftOut::kNamespaces && is_subject) {
      kept = 2;
    } else if (left_out_ == LeftOut::kClasses && !is_subject) {
      kept = 0;
    } else if (left_out_ == LeftOut::kNothingMore || left_out_ >= LeftOut::kSignature) {
      return BarePath(levels, make_)->key;
    }
    Fingerprint shape = kNoFingerprint;
    for (const Level& level : levels.take_back(kept))
      shape = Mix(Kind::kScoped, shape, Of(level.bare(), depth));
    return shape;
  }

  const Term* subject_;
  const LeftOut left_out_;
  TermFactory& make_;
  llvm::SmallDenseMap<const Term*, Fingerprint, 32> shapes_;
};

}  // namespace

Fingerprint ShapeOf(const Term& symbol, LeftOut left_out, TermFactory& make) {
  return left_out == LeftOut::kEverything ? kNoFingerprint
                                          : Shaper(symbol, left_out, make).Of(&symbol, 0);
}

}  // namespace cxxremap
