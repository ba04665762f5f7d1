#ifndef REMAP_ADVISE_INFER_BUILD_H_
#define REMAP_ADVISE_INFER_BUILD_H_

// What `infer` knows about the functions of one build.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "remap/formats/profile.h"
#include "remap/names/name_map.h"
#include "remap/names/pairing/leftovers.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// What is known of one symbol of a build.
struct Function {
  std::string_view name;
  double weight = 0;
  BodyHashes::List body_hashes;
  uint32_t counters = 0;  // Zero if unknown.

  // Whether `check` already matches it under the known rules, perhaps with its file's path spelled
  // another way.
  bool is_resolved = false;
};

// The functions of the old build or the new one. The characters of their names must outlive it.
class Build {
 public:
  // The function of that name, which is added if it is new. Valid until the next call.
  Function& operator[](std::string_view name);

  void AddBody(std::string_view name, uint64_t hash, uint32_t counters);

  // Notes what a file says of who calls whom, and whether it leaves functions out.
  void AddCallsAndGaps(const Profile& profile);
  void AddCallsAndGaps(const Symbols& file);

  // Notes the functions that an outline knows of, even if they have no record.
  void AddSourceSymbols(const Symbols& file);
  bool HasInSource(std::string_view symbol) const { return source_symbols_.contains(symbol); }

  const Function* Find(std::string_view name) const;
  const std::vector<Function>& functions() const { return functions_; }

  // Maps each call site, by line offset and discriminator, to the function that is called or
  // inlined there. The name is empty if there are several. Only a sample profile has this.
  using Callees = std::map<uint64_t, std::string_view>;
  const Callees* CalleesOf(const Function& function) const;
  bool has_calls() const { return !callees_.empty(); }

  // False if the build may have functions that its files leave out, such as cold or inlined ones.
  bool lists_all() const { return lists_all_; }

 private:
  bool lists_all_ = true;
  std::vector<Function> functions_;
  NameMap<uint32_t> positions_;
  NameMap<Callees> callees_;
  NameSet source_symbols_;
};

using Functions = std::vector<const Function*>;

Functions AllOf(const Build& build);
std::vector<std::string_view> NamesOf(const Functions& functions);

// The control-flow hashes of these functions. Both lists must outlive the result.
BodyHashes HashesOf(const Functions& olds, const Functions& news);

struct FunctionPair {
  const Function* old_function;
  const Function* new_function;
  size_t rules_needed = 0;  // How many rules make the two match, where a trial has counted them.
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_BUILD_H_
