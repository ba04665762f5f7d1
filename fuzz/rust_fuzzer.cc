// Takes names, one a line, of which the first half are old. No new name may be given out twice, nor
// to a name that differs in more than its hashes.

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "remap/names/rust/pairing.h"
#include "remap/names/rust/rust_name.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::vector<std::string_view> olds;
  for (const llvm::StringRef line : llvm::split({data, size}, "\n")) olds.push_back(line);
  const std::vector<std::string_view> news(olds.begin() + olds.size() / 2, olds.end());
  olds.resize(olds.size() / 2);

  std::vector<cxxremap::RustChoice> choices(olds.size());
  cxxremap::PairRustNames(olds, news, {}, choices);
  std::map<std::string_view, std::string_view> owners;
  for (size_t i = 0; i < olds.size(); ++i) {
    if (!choices[i].position) continue;
    const std::string_view match = news[*choices[i].position];
    if (owners.try_emplace(match, olds[i]).first->second != olds[i] ||
        (match != olds[i] && !cxxremap::AreOneRustFunction(olds[i], match))) {
      llvm::report_fatal_error("a wrong match");
    }
  }
  return 0;
}
