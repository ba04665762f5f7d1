// Keys and the remangler. The input is a name, and perhaps a second one on the next line.

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "cxxremap/index.h"
#include "cxxremap/rewriter.h"
#include "remap/advise/explain/explanation.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

constexpr std::string_view kRules = R"(
rename testing qa::unit
rename nlohmann third::party
rename A::f B::g
name 1f 1h
type m y
tag v1 v9
path src/ lib/
)";

void Check(bool holds) {
  if (!holds) std::abort();
}

// A name that is mangled back to its bytes shares its key with no other that is.
void CheckKeysAreLossless(std::string_view a, std::string_view b) {
  Parser parser;
  const auto canonical_key = [&](std::string_view name) -> std::optional<Fingerprint> {
    const Term* term = parser.Parse(name).term;
    if (term == nullptr) return std::nullopt;
    return Mangle(*term) == name ? std::optional(term->key) : std::nullopt;
  };
  const std::optional<Fingerprint> key = canonical_key(a);
  Check(a == b || !key || key != canonical_key(b));
}

void CheckRewriting(std::string_view name, const Rules& rules) {
  static const Rewriter kForward(rules);
  static const Rewriter kBackward(rules, Direction::kNewToOld);
  for (const Rewriter* rewriter : {&kForward, &kBackward}) {
    const Rewrite result = rewriter->Apply(name);
    Check((result.outcome == Rewrite::Outcome::kRewritten) == (result.name != name));
    if (ProfileName::Split(name).symbol == name &&
        ProfileName::Split(result.name).symbol == result.name) {
      Check(Index(rules, {result.name}).Find(name).found());
    }
  }
}

}  // namespace
}  // namespace cxxremap

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const cxxremap::Rules kRules = cxxremap::Rules::Parse(cxxremap::kRules, "rules").value();
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const std::string_view a = text.substr(0, text.find('\n'));
  const std::string_view b = text.substr(a.size() + (a.size() < size ? 1 : 0));

  cxxremap::CheckKeysAreLossless(a, b);
  cxxremap::CheckRewriting(a, kRules);
  cxxremap::Check(cxxremap::CxxSpelling(a).size() <= cxxremap::kMaxSpellingBytes);
  cxxremap::EnclosingScopes(a);
  cxxremap::Check(Explain(kRules, a, b).equal == cxxremap::Index(kRules, {a}).Find(b).found());
  return 0;
}
