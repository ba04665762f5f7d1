#include "remap/symbols/symbols.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "llvm/Demangle/Demangle.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/instr/raw.h"
#include "remap/formats/open.h"
#include "remap/names/profile_name.h"
#include "remap/support/status.h"
#include "remap/symbols/bitcode.h"
#include "remap/symbols/build_product.h"
#include "remap/symbols/collector.h"
#include "remap/symbols/gcc_notes.h"
#include "remap/symbols/msvc.h"
#include "remap/symbols/name_list.h"
#include "remap/symbols/object_names.h"
#include "remap/symbols/outline_names.h"

namespace cxxremap {
namespace {

// LLVM's demangler recurses without a limit.
constexpr size_t kLongestSymbolToDemangle = 2048;

absl::StatusOr<Symbols> ReadBuildProduct(const Input& input) {
  Collector out;
  RETURN_IF_ERROR(ForEachPart(input, [&out](const BuildPart& part) {
    return part.object != nullptr ? CollectObjectNames(*part.object, part.name, out)
                                  : CollectBitcodeNames(part.bytes, part.name, out);
  }));
  return std::move(out).Finish();
}

absl::StatusOr<Symbols> ReadProfile(const Input& input) {
  ASSIGN_OR_RETURN(std::shared_ptr<const Profile> profile, OpenProfile(input));
  Collector out;
  if (const instr::RawLayout* layout = instr::LayoutOfRaw(input.bytes())) out.NoteLayout(*layout);
  bool has_hashes = false;
  profile->ForEachUse([&](const NameUse& use) {
    if (use.name.empty()) {
      has_hashes = true;
    } else if (use.body_hash) {
      out.AddBodyHash(profile->kind(), use.name, *use.body_hash);
    } else {
      out.AddName(use.name);
    }
  });
  Symbols symbols = std::move(out).Finish();
  if (has_hashes && symbols.names.empty()) {
    symbols.warnings.push_back(input.name() + ": holds only the hashes of its names");
  }
  if (profile->kind() == ProfileKind::kInstrumentation && !InstrData(*profile).records.empty()) {
    symbols.level = InstrData(*profile).front_end() ? InstrumentationLevel::kFrontEnd
                                                    : InstrumentationLevel::kIr;
  }
  symbols.profile = std::move(profile);
  return symbols;
}

}  // namespace

absl::StatusOr<Symbols> ReadSymbols(const std::string& path) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(path));
  return ReadSymbols(input);
}

absl::StatusOr<Symbols> ReadSymbols(const Input& input) {
  if (outline::IsOutline(input.bytes())) return ReadOutlineNames(input);
  if (IsGccNotes(input)) return ReadGccNotes(input);
  if (IsBuildProduct(input.bytes())) return ExplainMsvc(input, ReadBuildProduct(input));
  return IsProfile(input) ? ReadProfile(input) : ExplainMsvc(input, ReadNameList(input));
}

std::optional<unsigned> OldestClang(const std::vector<Symbols>& files) {
  std::optional<unsigned> oldest;
  for (const Symbols& file : files) {
    if (file.profile != nullptr || !file.clang_version) continue;
    oldest = std::min(oldest.value_or(*file.clang_version), *file.clang_version);
  }
  return oldest;
}

std::string PlainNameOf(std::string_view symbol) {
  std::string text(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (text.size() > kLongestSymbolToDemangle || demangler.partialDemangle(text.c_str()))
    return text;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return name != nullptr ? name.get() : text;
}

std::string_view WithoutFile(std::string_view name) {
  const ProfileName parts = ProfileName::Split(name);
  if (parts.separator == '\0' || parts.suffixes.find(kUniqMarker) != name.npos) return name;
  return name.substr(parts.file.size() + 1);
}

}  // namespace cxxremap
