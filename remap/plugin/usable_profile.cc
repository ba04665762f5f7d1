#include "remap/plugin/usable_profile.h"

#include <string>
#include <utility>

#include "remap/formats/instr/instr_index.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/open.h"
#include "remap/formats/sample/sample_index.h"
#include "remap/support/status.h"

namespace cxxremap::plugin {

absl::StatusOr<UsableProfile> UsableProfile::Open(const Input& input) {
  const auto refuse = [&](const std::string& cause) {
    return FileError(input.name(),
                     cause + "; rename it ahead of the build with `cxxremap convert`");
  };
  UsableProfile usable;
  if (instr::IsIndexed(input.bytes())) {
    ASSIGN_OR_RETURN(usable.indexed, instr::IndexedFile::Open(input));
    const instr::Data& sections = usable.indexed->sections();
    if ((sections.flags & instr::kIrLevel) == 0) {
      return refuse(sections.memprof ? "the plugin does not remap MemProf data"
                                     : "clang applies a front-end profile before any plugin runs");
    }
    ASSIGN_OR_RETURN(usable.index, OpenInstrIndex(input));
    return usable;
  }
  if (IsInstrProfile(input)) {
    return FileError(input.name(),
                     "clang cannot read a raw or text instrumentation profile; index it with "
                     "`cxxremap convert PROFILE -o PROFILE.profdata`");
  }
  absl::StatusOr<std::unique_ptr<ProfileIndex>> samples = OpenSampleIndex(input);
  if (!samples.ok() || input.bytes().empty()) {
    RETURN_IF_ERROR(OpenProfile(input).status());
    return refuse("not a profile that clang reads");
  }
  usable.index = *std::move(samples);
  return usable;
}

}  // namespace cxxremap::plugin
