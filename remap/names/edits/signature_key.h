#ifndef REMAP_NAMES_EDITS_SIGNATURE_KEY_H_
#define REMAP_NAMES_EDITS_SIGNATURE_KEY_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

// The key of a symbol once each function in it whose name is `covered` is down to its qualified
// name: no parameters, qualifiers, return type, tags or template arguments.
Fingerprint KeyWithoutSignatures(const Term& symbol, llvm::function_ref<bool(const Term&)> covered,
                                 TermFactory& make);

// What a symbol is made of, to measure how close two signatures are.
class SignatureParts {
 public:
  explicit SignatureParts(const Term& symbol);

  // The share of their parts that both have, from 0 to 1.
  double Similarity(const SignatureParts& other) const;

 private:
  std::vector<uint64_t> parts_;  // Sorted.
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_EDITS_SIGNATURE_KEY_H_
