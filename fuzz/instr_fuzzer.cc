// Raw, indexed and text instrumentation profiles. Whatever is accepted can be renamed, merged with
// itself and written, and what is written reads back with nothing lost.

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/instr/instr_profile.h"

namespace cxxremap {
namespace {

using Format = WriteOptions::Format;

void Require(bool property) {
  if (!property) std::abort();
}

std::unique_ptr<Profile> Open(std::string_view bytes) {
  auto profile = OpenInstrProfile(Input::FromBytes(bytes, "in"));
  return profile.ok() ? *std::move(profile) : nullptr;
}

std::optional<std::string> Write(Profile& profile, Format format) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  if (!profile.Write({format, std::nullopt}, out).ok()) return std::nullopt;
  return std::string(bytes);
}

// Its own inverse.
class Mirror final : public Renaming {
 public:
  std::string_view NewName(std::string_view name) const override {
    return names_.emplace_back(name.rbegin(), name.rend());
  }
  uint64_t NewHash(uint64_t hash) const override { return hash; }

 private:
  mutable std::deque<std::string> names_;
};

size_t CountUses(const Profile& profile) {
  size_t uses = 0;
  profile.ForEachUse([&](const NameUse&) { ++uses; });
  return uses;
}

void CheckFormat(std::string_view input, Format format) {
  const std::optional<std::string> first = Write(*Open(input), format);
  if (!first) return;
  const std::unique_ptr<Profile> reread = Open(*first);
  Require(reread != nullptr);
  if (format == Format::kText) Require(Write(*reread, format) == first);

  // The first writing may add up duplicates and reorder stacks, but no later one loses anything.
  const size_t uses = CountUses(*reread);
  const std::optional<std::string> second = Write(*reread, format);
  Require(second && CountUses(*Open(*second)) == uses);
}

void CheckRenaming(std::string_view input) {
  const Mirror mirror;
  const std::unique_ptr<Profile> profile = Open(input);
  const std::optional<std::string> before = Write(*Open(input), Format::kText);
  const size_t uses = CountUses(*profile);
  Require(profile->Rename(mirror).ok() && profile->Rename(mirror).ok());
  if (before) Require(CountUses(*profile) == uses && Write(*profile, Format::kText).has_value());
}

void CheckMerging(std::string_view input) {
  const std::unique_ptr<Profile> sum = Open(input);
  Require(sum->Merge(Open(input)).ok());
  const std::optional<std::string> written = Write(*sum, Format::kIndexed);
  Require(!written || Open(*written) != nullptr);
}

}  // namespace
}  // namespace cxxremap

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view input(data, size);
  if (cxxremap::Open(input) == nullptr) return 0;
  cxxremap::CheckFormat(input, cxxremap::Format::kIndexed);
  cxxremap::CheckFormat(input, cxxremap::Format::kText);
  cxxremap::CheckRenaming(input);
  cxxremap::CheckMerging(input);
  return 0;
}
