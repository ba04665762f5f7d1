// What is left to compare of two symbols that no rule makes equal.

#ifndef REMAP_NAMES_PAIRING_NAME_PARTS_H_
#define REMAP_NAMES_PAIRING_NAME_PARTS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "remap/names/itanium/parser.h"
#include "remap/names/pairing/pairing.h"

namespace cxxremap::pairing {

// How much of its scope a qualified name has.
enum class Scopes : uint8_t {
  kWithoutVersions,  // No namespace that only gives a version, such as `v11` or `__1`.
  kByName,           // The name of every namespace, class and function around it.
  kExact,            // Also which specialisation, or which local class of that name, it is in.
};

// A symbol or a function's name without its own template arguments, parameters, qualifiers and ABI
// tags, and without the numbers of lambdas. Its key is under the rules of `make`. Null if there is
// no name in it.
const Term* QualifiedName(const Term& symbol, Scopes scopes, TermFactory& make);

// The features that tell overloads apart: every part of the symbol, and each parameter and template
// argument once more with its position. Unlike NameParts::words they hold under the user's rules.
std::vector<Hash> SignatureFeatures(const Term& symbol);

// Namespaces that only give a version count for nothing in any of these.
struct NameParts {
  static NameParts Of(std::string_view symbol, Parser& parser);

  // It is the same for `fmt::v11::write<char>(int)` and `fmt::v12::write<wchar_t>(long)`.
  Hash qualified_name = 0;

  // Every identifier and built-in type in the symbol, and each two that follow one another, as the
  // features of a Candidate.
  std::vector<Hash> words;

  // The type of every lambda that the symbol mentions.
  std::vector<Hash> lambdas;

  // The type of the lambda whose operator() it is, or 0.
  Hash own_lambda = 0;
};

// A quick test of the text. If it is false, the symbol mentions no lambda.
bool MayHaveLambda(std::string_view symbol);

inline constexpr size_t kMaxNearestQueries = 32;

// For each of a few names, the candidate that is spelled most like it, or "" if none is close. One
// with the same symbol in another file comes first. This is a hint for a person and no pairing, so
// two names may get one candidate. It reads each candidate once, and keeps nothing of it.
std::vector<std::string_view> NearestNames(const std::vector<std::string_view>& queries,
                                           const std::vector<std::string_view>& candidates);

}  // namespace cxxremap::pairing

#endif  // REMAP_NAMES_PAIRING_NAME_PARTS_H_
