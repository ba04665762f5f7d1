// Takes names, one a line, of which the first half are old. No new name may be given out twice, nor
// to a name that differs in more than its hashes.

#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "remap/names/pairing/leftovers.h"
#include "remap/names/rust/rust_name.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::vector<std::string_view> olds;
  for (const llvm::StringRef line : llvm::split({data, size}, "\n")) olds.push_back(line);
  const std::vector<std::string_view> news(olds.begin() + olds.size() / 2, olds.end());
  olds.resize(olds.size() / 2);

  std::vector<cxxremap::Leftover> leftovers;
  for (const std::string_view name : std::set(olds.begin(), olds.end()))
    leftovers.push_back({name});
  cxxremap::RustIndex(news).Match(leftovers, [](uint32_t) { return false; }, {});
  std::set<std::string_view> taken;
  for (const cxxremap::Leftover& old : leftovers) {
    if (!old.match) continue;
    const std::string_view match = news[*old.match];
    if (!taken.insert(match).second ||
        (match != old.name && !cxxremap::AreOneRustFunction(old.name, match))) {
      llvm::report_fatal_error("a wrong match");
    }
  }
  return 0;
}
