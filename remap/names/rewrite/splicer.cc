#include "remap/names/rewrite/splicer.h"

#include <charconv>
#include <iterator>
#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/rules/equation_terms.h"

namespace cxxremap {
namespace {

// These hashes go by the text, since a term's key depends on the rules that it was parsed under.
// The text must be that of a term.
Fingerprint HashOf(std::string_view identifier) { return HashPadded(0, identifier); }

// Nothing unless it is a path of bare identifiers from the global scope, such as shop::Cart.
std::optional<Fingerprint> HashOfPath(const Term* name) {
  Fingerprint hash = kNoFingerprint;
  for (int depth = 0; name->kind == Kind::kScoped && depth < kMaxScopes; ++depth) {
    if (name->right->kind != Kind::kIdentifier) return std::nullopt;
    hash = Mix(Kind::kScoped, hash, HashOf(name->right->text()));
    name = name->left;
  }
  return name->kind == Kind::kRoot ? std::optional(hash) : std::nullopt;
}

uint64_t LengthBit(std::string_view identifier) { return uint64_t{1} << identifier.size() % 64; }

// Takes an identifier, a tag, or a name that ends in an identifier.
std::string_view LastPart(const Term& term) {
  return (term.kind == Kind::kScoped ? *term.right : term).text();
}

bool HaveOneShape(const Term* a, const Term* b) {
  if (a->kind == Kind::kIdentifier && b->kind == Kind::kIdentifier) return true;
  if (!HashOfPath(a) || !HashOfPath(b)) return false;
  for (; a->kind == Kind::kScoped && b->kind == Kind::kScoped; b = b->left) a = a->left;
  return a->kind == b->kind;
}

// Whether the mangling has no other way to spell it. GCC's names for a coroutine's frame have dots.
bool IsOrdinary(std::string_view identifier) {
  return !MayBeAbbreviated(identifier) && identifier.find('.') == std::string_view::npos;
}

// An identifier that a symbol has wherever a rule for this left side may apply, or else nothing. A
// rule for a qualified name may apply wherever its last part is, as in `decltype(x.fill())`.
std::string_view Witness(const Term& left_side) {
  const std::vector<std::string_view> identifiers = IdentifiersOf(left_side);
  if (identifiers.empty()) return "";
  if (left_side.kind != Kind::kScoped) return identifiers.back();
  const Term& last = *Unwrapped(left_side.right);
  return last.kind == Kind::kIdentifier && !MayBeAbbreviated(last.text()) ? last.text() : "";
}

size_t DigitsOf(size_t number) {
  size_t digits = 1;
  for (; number >= 10; number /= 10) ++digits;
  return digits;
}

}  // namespace

// A rule whose sides have one shape: two identifiers, or two paths of one depth.
struct Splicer::Swap {
  const Term* from;
  const Term* to;
};

Splicer::Splicer(const DirectedRules& rules) : rules_(rules) {
  declines_all_ = rules.MayTouchAnyName();
  if (declines_all_) return;

  // Whatever could give two terms one spelling, or apply a second rule to the result of a first,
  // is left to the rewriter.
  struct Roles {
    size_t left_sides = 0;
    bool is_declined = false;        // Some rule for it is no swap.
    bool is_bare_left_side = false;  // Some rule is for it in any scope.
    bool is_shared = false;          // Several identifiers become this one.
    std::string_view comes_from;
  };
  absl::flat_hash_map<std::string_view, Roles> roles;
  std::vector<Swap> swaps;
  for (const auto& [key, target] : rules.targets()) {
    const std::string_view from = Witness(*target.source);
    declines_all_ = from.empty();
    if (declines_all_) return;
    MentionOf(from).is_left_side = true;
    ++roles[from].left_sides;
    roles[from].is_bare_left_side |= target.source->kind == Kind::kIdentifier;
    if (target.of_preset() || target.terms.size() != 1 ||
        !HaveOneShape(target.source, target.terms[0])) {
      roles[from].is_declined = true;
      continue;
    }
    swaps.push_back({target.source, target.terms[0]});
    Roles& to = roles[LastPart(*target.terms[0])];
    to.is_shared |= !to.comes_from.empty() && to.comes_from != from;
    to.comes_from = from;
  }
  llvm::erase_if(swaps, [&](const Swap& swap) {
    const Roles& from = roles.at(LastPart(*swap.from));
    const Roles& to = roles.at(LastPart(*swap.to));
    return from.is_declined || (from.is_bare_left_side && from.left_sides > 1) || to.is_shared ||
           to.left_sides != 0 || !IsOrdinary(LastPart(*swap.to));
  });
  AddSwaps(swaps);
  is_useful_ = !swaps.empty() || rules.HasTagRules();
}

void Splicer::AddSwaps(const std::vector<Swap>& swaps) {
  for (const auto& [from, to] : swaps) {
    MentionOf(LastPart(*to)).is_right_side = true;
    if (from->kind == Kind::kIdentifier) {
      MentionOf(from->text()).anywhere = to->text();
    } else {
      by_path_[*HashOfPath(from)] = LastPart(*to);
    }
  }
  // A splice replaces only the last part of a path. So `rename a::f b::g` is one only if another
  // rule makes a b of that a.
  const auto scopes_follow = [&](const Term* from, const Term* to) {
    for (; from->kind == Kind::kScoped; from = from->left, to = to->left) {
      const auto mention = mentions_.find(HashOf(LastPart(*from)));
      const bool stays = mention == mentions_.end() || !mention->second.is_left_side;
      if (LastPart(*to) != (stays ? LastPart(*from) : Replacement(*from, mention->second)))
        return false;
    }
    return true;
  };
  std::vector<Fingerprint> moves;
  for (const auto& [from, to] : swaps) {
    if (!scopes_follow(from, to)) moves.push_back(*HashOfPath(from));
  }
  for (const Fingerprint path : moves) by_path_.erase(path);
}

Splicer::Mention& Splicer::MentionOf(std::string_view identifier) {
  lengths_ |= LengthBit(identifier);
  return mentions_[HashOf(identifier)];
}

std::string_view Splicer::Replacement(const Term& word, const Mention& mention) const {
  if (!mention.anywhere.empty()) return mention.anywhere;
  const std::optional<Fingerprint> path = HashOfPath(&word);
  const auto found = path ? by_path_.find(*path) : by_path_.end();
  return found != by_path_.end() ? found->second : "";
}

Splicer::Result Splicer::Apply(const Parser& parser, Text& spliced) const {
  const std::optional<Parser::Words> words = parser.ListWords();
  if (declines_all_ || !words) return Result::kDeclined;
  spliced.clear();
  std::string_view rest = words->symbol;
  // A new word must not be there already, as the two might then be substituted for one another.
  bool has_right_side = false;
  std::string_view only_tag;
  bool has_other_tag = false;
  bool has_new_tag = false;
  for (const Term* word : words->terms) {
    const std::string_view from = LastPart(*word);
    std::string_view to;
    if (word->kind == Kind::kText) {
      has_other_tag |= !only_tag.empty() && only_tag != from;
      only_tag = from;
      to = rules_.TagAnywhere(from);
      // A tag that starts with a digit would run into its length.
      if (to.empty() || to == kNoTag || llvm::isDigit(to[0])) return Result::kDeclined;
      if (to == from) continue;
      has_new_tag = true;
    } else {
      if ((lengths_ & LengthBit(from)) == 0) continue;
      const auto mention = mentions_.find(HashOf(from));
      if (mention == mentions_.end()) continue;
      has_right_side |= mention->second.is_right_side;
      if (!mention->second.is_left_side) continue;
      to = Replacement(*word, mention->second);
    }
    if (to.empty() || spliced.size() + to.size() + rest.size() >= kMaxSymbolBytes / 2)
      return Result::kDeclined;

    const size_t offset = from.data() - rest.data();
    char length[8];
    spliced += rest.substr(0, offset - DigitsOf(from.size()));
    spliced.append(length, std::to_chars(std::begin(length), std::end(length), to.size()).ptr);
    spliced += to;
    rest.remove_prefix(offset + from.size());
  }
  if (spliced.empty()) return Result::kUntouched;
  if (has_right_side || (has_new_tag && has_other_tag)) return Result::kDeclined;
  spliced += rest;
  return Result::kSpliced;
}

}  // namespace cxxremap
