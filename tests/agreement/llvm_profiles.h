// Profiles of a ModelProgram, written and read by LLVM's own code.

#ifndef TESTS_AGREEMENT_LLVM_PROFILES_H_
#define TESTS_AGREEMENT_LLVM_PROFILES_H_

#include <cstdint>
#include <string>

#include "tests/agreement/random_change.h"

namespace cxxremap {

enum class Format : uint8_t { kIndexed, kSamples, kMd5Samples };

// What a function of the new build is given. The count is the number of the function that was
// profiled, or 0 if there is no record.
struct Answer {
  uint64_t count = 0;
  uint64_t target = 0;
};

std::string NameIn(Format format, const ModelFunction& function);

// Both return the file's path.
std::string WriteTempFile(const std::string& name, const std::string& bytes);
std::string WriteWithLlvm(Format format, const std::string& name, const ModelProgram& program);

Answer ReadWithLlvm(Format format, const std::string& path, const ModelFunction& function);

}  // namespace cxxremap

#endif  // TESTS_AGREEMENT_LLVM_PROFILES_H_
