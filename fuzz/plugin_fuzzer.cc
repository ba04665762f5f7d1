// The look-ups of the plugin and the lazy readers, which follow a profile's tables where a full
// read does not. What the plugin hands to clang is a sound profile.

#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

#include "remap/api/lazy_profile.h"
#include "remap/formats/instr/instr_index.h"
#include "remap/formats/open.h"
#include "remap/formats/sample/sample_index.h"

namespace cxxremap {
namespace {

void ReadModule(absl::StatusOr<std::unique_ptr<ProfileIndex>> index, const Rules& rules) {
  if (!index.ok()) return;
  const LazyProfile::Module module = {
      {
          "main",
          "_ZN4park2v25CountERKNS0_6AnimalEi",  // park::v2::Count(park::v2::Animal const&, int)
          "zoo.cc;_ZN4park2v2L5ShoesEi",        // park::v2::Shoes(int)
      },
      {"_ZTVN4park2v24BirdE"},  // vtable for park::v2::Bird
  };
  const LazyProfile profile(*std::move(index), rules);
  const auto excerpt = profile.Read(module);
  if (!excerpt.ok()) return;
  const absl::StatusOr<std::string> bytes = (*excerpt)->profile().Encode({});
  if (bytes.ok() && !OpenProfile(Input::FromBytes(*bytes, "out")).ok()) std::abort();
}

}  // namespace
}  // namespace cxxremap

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using cxxremap::Rules;
  static const Rules rewritable = *Rules::Parse("rename zoo park::v2", "rules");
  static const Rules needing_a_scan = *Rules::Parse("rename zoo park::v2\ntag - wide", "rules");
  const auto input = cxxremap::Input::FromBytes({data, size}, "in");
  for (const Rules& rules : {rewritable, needing_a_scan}) {
    cxxremap::ReadModule(cxxremap::OpenInstrIndex(input), rules);
    cxxremap::ReadModule(cxxremap::OpenSampleIndex(input), rules);
  }
  return 0;
}
