#ifndef TESTS_AGREEMENT_RANDOM_CHANGE_H_
#define TESTS_AGREEMENT_RANDOM_CHANGE_H_

#include <cstdint>
#include <map>
#include <string>

namespace cxxremap {

// A function whose mangled name needs no substitutions, so that it is easy to write.
struct ModelFunction {
  std::string file;
  std::string scope;  // A namespace. Empty for a C function.
  std::string name;
  std::string tag;
  std::string parameter;  // Mangled.
  bool is_static = false;
  uint64_t body_hash = 1;
  int callee = 0;  // The function that it calls indirectly, if any.

  // Set where the rules alone leave several spellings open.
  bool is_unsettled = false;
  // Set where only the whole build can tell which record is this function's.
  bool needs_whole_build = false;

  std::string Symbol() const;
  std::string IrName() const { return is_static ? file + ";" + Symbol() : Symbol(); }
};

// By a number that no change alters.
using ModelProgram = std::map<int, ModelFunction>;

struct RandomChange {
  // Like-named static functions are for profiles that have files to tell them apart.
  RandomChange(uint32_t seed, bool like_named_statics);

  ModelProgram profiled;  // From before the change or, now and then, from after it.
  ModelProgram built;
  std::string rules;
};

}  // namespace cxxremap

#endif  // TESTS_AGREEMENT_RANDOM_CHANGE_H_
