// The part of an old build's outline that concerns one module of the new build. An index in the
// file finds it, so the cost follows the size of the module and not that of the program.

#ifndef REMAP_OUTLINE_EXCERPT_H_
#define REMAP_OUTLINE_EXCERPT_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "remap/outline/outline.h"
#include "remap/outline/outline_file.h"

namespace cxxremap::outline {

// Whether the name is that of a C or C++ source, such as "a.cpp", as opposed to a header.
bool IsSourceFile(std::string_view name);

std::vector<Bucket> MakeIndex(const Outline& outline);

// Whether the file has a unit with this Unit::ir_digest.
absl::StatusOr<bool> HasUnitWithIr(OutlineFile& file, uint64_t ir_digest);

// `module` has one unit. The result has the units that it was in the old build: none if its source
// is new, and several if that was compiled in several ways. A last unit without a source has the
// functions of other units that have one of `old_names`, and those that code has moved from.
//
// The result is empty if nothing of the module's source was in the old build. It may then be new,
// or just have been left out of the program that was profiled.
absl::StatusOr<Outline> ReadExcerpt(OutlineFile& file, const Outline& module,
                                    absl::Span<const std::string_view> old_names);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_EXCERPT_H_
