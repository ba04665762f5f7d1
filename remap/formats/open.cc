#include "remap/formats/open.h"

#include <array>

#include "remap/formats/bolt/fdata.h"
#include "remap/formats/bolt/yaml.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/order/order_file.h"
#include "remap/formats/propeller/clusters.h"
#include "remap/formats/sample/binary_format.h"
#include "remap/formats/sample/gcc_format.h"
#include "remap/formats/sample/sample_profile.h"
#include "remap/formats/sample/text_format.h"
#include "remap/formats/symbol_check.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

struct Format {
  bool (*recognises)(const Input&);
  absl::StatusOr<std::unique_ptr<Profile>> (*open)(const Input&);
};

template <bool (*kRecognises)(std::string_view)>
bool ByBytes(const Input& input) {
  return kRecognises(input.bytes());
}

// The start is enough, and a long list of names is spared a pass.
template <bool (*kRecognises)(std::string_view)>
bool ByText(const Input& input) {
  constexpr size_t kEnough = size_t{1} << 16;
  const absl::StatusOr<Input> text =
      Input::FromBytes(input.bytes().substr(0, kEnough), input.name()).AsText();
  return text.ok() && kRecognises(text->bytes());
}

// The first that recognises a file opens it.
constexpr std::array kFormats = {
    Format{IsGcda, GcdaProfile::Open},
    Format{IsInstrProfile, OpenInstrAddend},
    Format{ByBytes<IsBinarySamples>, SampleProfile::Open},
    Format{ByBytes<IsGccSamples>, SampleProfile::Open},
    Format{ByText<IsPropellerClusters>, OpenPropellerClusters},
    Format{ByText<IsBoltYaml>, OpenBoltYaml},
    Format{ByText<IsBoltData>, OpenBoltData},
    Format{ByText<IsBoltSymbols>, OpenOrderFile},
    Format{ByText<IsTextSamples>, SampleProfile::Open},
};

const Format* Recognise(const Input& input) {
  for (const Format& format : kFormats) {
    if (format.recognises(input)) return &format;
  }
  return nullptr;
}

// What is left for text that no format recognises.
absl::StatusOr<std::unique_ptr<Profile>> OpenAsOrderFile(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> order, OpenOrderFile(text));
  SymbolCheck check(text);
  order->ForEachUse([&](const NameUse& use) { check.Add(use.name); });
  RETURN_IF_ERROR(check.Verdict());
  return order;
}

}  // namespace

bool IsProfile(const Input& input) { return Recognise(input) != nullptr; }

absl::StatusOr<std::unique_ptr<Profile>> OpenProfile(const Input& input) {
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, OpenAddend(input));
  RETURN_IF_ERROR(profile->FinishOpening());
  return profile;
}

absl::StatusOr<std::unique_ptr<Profile>> OpenAddend(const Input& input) {
  if (input.bytes().empty() && !input.is_folder()) return EmptyProfileError(input);
  if (const Format* format = Recognise(input)) return format->open(input);
  if (input.bytes().find('\0') != std::string_view::npos && !input.AsText().ok()) {
    return FileError(input.name(), "not a profile in any format that cxxremap reads");
  }
  return OpenAsOrderFile(input);
}

}  // namespace cxxremap
