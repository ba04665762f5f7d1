// What is left to compare of two symbols that no rule makes equal.

#ifndef REMAP_NAMES_PAIRING_NAME_PARTS_H_
#define REMAP_NAMES_PAIRING_NAME_PARTS_H_

#include <string_view>
#include <vector>

#include "remap/names/itanium/parser.h"
#include "remap/names/pairing/pairing.h"

namespace cxxremap::pairing {

// Namespaces that only give a version, such as `v11` and `__1`, count for nothing in any of these.
struct NameParts {
  static NameParts Of(std::string_view symbol, Parser& parser);

  // The name without template arguments, parameters, ABI tags and the numbers of lambdas. It is the
  // same for `fmt::v11::write<char>(int)` and `fmt::v12::write<wchar_t>(long)`.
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

}  // namespace cxxremap::pairing

#endif  // REMAP_NAMES_PAIRING_NAME_PARTS_H_
