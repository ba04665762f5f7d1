// Fuzzes the adapter whose function OPEN names. Whatever it accepts, it must write so that it reads
// back with the same names and weights, and a renaming must reach every name and nothing else.

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <tuple>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/bolt/fdata.h"
#include "remap/formats/bolt/yaml.h"
#include "remap/formats/order/order_file.h"
#include "remap/formats/propeller/clusters.h"
#include "remap/formats/sample/gcc_format.h"
#include "remap/formats/sample/sample_profile.h"

#ifndef OPEN
#define OPEN SampleProfile::Open
#endif

namespace cxxremap {
namespace {

void Require(bool holds, const char* property) {
  if (!holds) llvm::report_fatal_error(property);
}

// Appends the suffix to every name, and so gives no two the same one.
class Suffixing : public Renaming {
 public:
  explicit Suffixing(std::string_view suffix) : suffix_(suffix) {}

  std::string_view NewName(std::string_view old_name) const override {
    return names_.emplace_back(std::string(old_name).append(suffix_));
  }
  uint64_t NewHash(uint64_t old_hash) const override {
    return old_hash == 0 || suffix_.empty() ? old_hash : 0 - old_hash;
  }

 private:
  std::string_view suffix_;
  mutable std::deque<std::string> names_;
};

auto Uses(const Profile& profile, const Renaming& renaming) {
  std::vector<std::tuple<NameUse::Role, std::string, uint64_t, uint64_t, uint64_t>> uses;
  profile.ForEachUse([&](const NameUse& use) {
    uses.emplace_back(use.role, use.name.empty() ? "" : renaming.NewName(use.name),
                      renaming.NewHash(use.hash), use.weight, use.body_hash.value_or(0));
  });
  std::sort(uses.begin(), uses.end());
  return uses;
}

void CheckRoundTrip(const Input& input, std::string_view suffix, WriteOptions::Format format) {
  const Suffixing renaming(suffix);
  const auto profile = OPEN(input);
  if (!profile.ok()) return;
  const auto expected = Uses(**profile, renaming);
  Require((*profile)->Rename(renaming).ok(), "a renaming fails");

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  if (!(*profile)->Write({format, {}}, out).ok()) {
    Require(format != WriteOptions::Format::kAsRead, "it cannot be written as it was read");
    return;
  }
  const auto again = OPEN(Input::FromBytes(bytes.str(), "output"));
  Require(again.ok(), "the output cannot be read");
  // LLVM's formats have no room for the files in GCC's names.
  if (format != WriteOptions::Format::kAsRead && IsGccSamples(input.bytes())) return;
  Require(Uses(**again, Suffixing("")) == expected, "the output has other names or weights");
}

}  // namespace
}  // namespace cxxremap

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using Format = cxxremap::WriteOptions::Format;
  const cxxremap::Input input = cxxremap::Input::FromBytes({data, size}, "input");
  cxxremap::CheckRoundTrip(input, "", Format::kAsRead);
  cxxremap::CheckRoundTrip(input, "X", Format::kAsRead);
  for (const Format format : {Format::kText, Format::kBinary, Format::kExtBinary}) {
    cxxremap::CheckRoundTrip(input, "", format);
  }
  return 0;
}
