// Writes a command's result to a path, where "-" is standard output.
//
// A file is replaced in one step, after all of it is written: a failure or a signal leaves what was
// there, and no temporary file. It keeps its permissions, and a symbolic link to it stays a link.
// If it has the very same bytes it is left alone, since a new time would make a build redo all that
// depends on it. Devices and FIFOs are written in place.

#ifndef REMAP_SUPPORT_OUTPUT_H_
#define REMAP_SUPPORT_OUTPUT_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "llvm/Support/raw_ostream.h"

namespace cxxremap {

// If `write` fails, nothing is written, even to a pipe.
absl::Status WriteOutput(const std::string& path,
                         absl::FunctionRef<absl::Status(llvm::raw_pwrite_stream&)> write);

// For output that cannot fail halfway, and so never needs to be held in memory.
absl::Status StreamOutput(const std::string& path,
                          absl::FunctionRef<void(llvm::raw_ostream&)> write);

absl::Status WriteText(const std::string& path, std::string_view text);

// Whether both are files with the same bytes, so that there is no need to replace one by the other.
bool HaveSameBytes(const std::string& first, const std::string& second);

// Where a symbolic link leads, or any other path as it is. Unlike realpath(), this follows a link
// to a file that does not exist yet.
std::string FollowLinks(std::filesystem::path path);

// Whether both are one regular file, under any name, or `input` is a folder that it is read from.
// An `input` of "-" is standard input.
bool WouldReplace(const std::string& output, const std::string& input);

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_OUTPUT_H_
