// The plugin's look-ups in an indexed profile, which follow its directory where a full read does
// not. What it hands to clang is a sound profile, with records of the module's functions alone.

#include <cstdlib>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/plugin/module_profile.h"

namespace cxxremap {
namespace {

void Check(const instr::IndexedFile& profile, const Rules& rules) {
  const plugin::ModuleNames module = {
      {
          "main",
          "_ZN4park2v25CountERKNS0_6AnimalEi",  // park::v2::Count(park::v2::Animal const&, int)
          "zoo.cc;_ZN4park2v2L5ShoesEi",        // park::v2::Shoes(int)
      },
      {"_ZTVN4park2v24BirdE"},  // vtable for park::v2::Bird
  };
  const absl::StatusOr<std::string> bytes = plugin::RemapIndexed(profile, rules, module);
  if (!bytes.ok()) return;
  const absl::StatusOr<instr::Data> small = ReadInstrData(Input::FromBytes(*bytes, "out"));
  if (!small.ok()) std::abort();
  for (const InstrRecord& record : small->records) {
    if (!llvm::is_contained(module.defined, record.name) &&
        !llvm::is_contained(module.others, record.name)) {
      std::abort();
    }
  }
}

}  // namespace
}  // namespace cxxremap

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using cxxremap::Rules;
  static const Rules rewritable = *Rules::Parse("rename zoo park::v2", "rules");
  static const Rules needing_a_scan = *Rules::Parse("rename zoo park::v2\ntag - wide", "rules");
  const auto input = cxxremap::Input::FromBytes({data, size}, "in");
  const auto profile = cxxremap::instr::IndexedFile::Open(input);
  if (!profile.ok()) return 0;
  cxxremap::Check(*profile, rewritable);
  cxxremap::Check(*profile, needing_a_scan);
  return 0;
}
