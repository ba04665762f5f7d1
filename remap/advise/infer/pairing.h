#ifndef REMAP_ADVISE_INFER_PAIRING_H_
#define REMAP_ADVISE_INFER_PAIRING_H_

#include <vector>

#include "remap/advise/infer/build.h"
#include "remap/names/itanium/equivalences.h"

namespace cxxremap {

// Pairs a name that vanished with one that appeared wherever each is the only one of some shape on
// its side. These are leads: a rule made from them still has to pass a trial. Those `by_calls`
// are leads already.
std::vector<FunctionPair> LikelyPairs(const Functions& vanished, const Functions& appeared,
                                      const Equivalences& rules,
                                      const std::vector<FunctionPair>& by_calls = {});

// About one in `divisor` of the functions, chosen by the last part of their names, so that both
// sides keep the same ones across a rename of anything else.
Functions Sample(const Functions& functions, size_t divisor);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_PAIRING_H_
