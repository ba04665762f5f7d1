#include "remap/formats/sample/encodings.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "remap/formats/sample/binary_format.h"
#include "remap/formats/sample/gcc_format.h"
#include "remap/formats/sample/text_format.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

// Each returns the first thing that its format has no room for, or nothing.

std::string_view BeyondText(const Samples& samples) {
  if (samples.traits.hashed_names) return "hashed names";
  if (!samples.symbol_list.empty()) return "symbol list";
  if (samples.traits.partial) return "mark as a partial profile";
  if (samples.traits.flow_sensitive) return "mark for flow-sensitive discriminators";
  return "";
}

std::string_view BeyondBinary(const Samples& samples) {
  if (samples.traits.contexts) return "calling contexts";
  if (samples.traits.probes) return "pseudo-probe checksums";
  if (samples.traits.vtables) return "vtable counts";
  bool has_attributes = samples.traits.preinlined;
  ForEachInstance(samples, [&](const SampleName&, const FunctionSamples& function) {
    has_attributes |= function.attributes != 0;
  });
  return has_attributes ? "attributes" : BeyondText(samples);
}

absl::Status CannotHold(std::string_view format, std::string_view what) {
  return absl::InvalidArgumentError("the " + std::string(format) +
                                    " format cannot hold this profile's " + std::string(what) +
                                    "; use --format extbinary");
}

absl::StatusOr<std::string> WriteText(const Samples& samples) {
  if (const std::string_view excess = BeyondText(samples); !excess.empty()) {
    return CannotHold("text", excess);
  }
  std::string text = WriteTextSamples(samples);
  // The format has no quoting, so a name from a binary file may read back as something else.
  if (samples.encoding != Samples::Encoding::kText) {
    const absl::StatusOr<Samples> again = ReadTextSamples(Input::FromBytes(text, ""));
    if (!again.ok() || !(again->functions == samples.functions)) {
      return CannotHold("text", "names");
    }
  }
  return text;
}

// Only GCC looks a function up by its file as well.
absl::StatusOr<Samples> WithoutFiles(Samples samples) {
  struct Edit : SampleEdit {
    SampleName Name(const SampleName& name) const override {
      return {name.text.substr(name.text.rfind(';') + 1), name.hash};
    }
  };
  samples.gcc = {};
  RETURN_IF_ERROR(AddFunctions(std::exchange(samples.functions, {}), Edit(), samples.functions));
  return samples;
}

}  // namespace

absl::StatusOr<Samples> ReadSamples(const Input& input) {
  if (IsBinarySamples(input.bytes())) return ReadBinarySamples(input);
  return IsGccSamples(input.bytes()) ? ReadGccSamples(input) : ReadTextSamples(input);
}

Samples::Encoding EncodingOfSum(const Samples& a, const Samples& b) {
  using Encoding = Samples::Encoding;
  if ((a.encoding == Encoding::kGcc) != (b.encoding == Encoding::kGcc)) return Encoding::kExtBinary;
  return std::max(a.encoding, b.encoding);
}

absl::StatusOr<std::string> WriteSamples(const Samples& samples, Samples::Encoding encoding) {
  if (encoding == Samples::Encoding::kGcc) return WriteGccSamples(samples);
  if (samples.gcc.version == afdo::kVersionWithFiles) {
    ASSIGN_OR_RETURN(const Samples plain, WithoutFiles(samples));
    return WriteSamples(plain, encoding);
  }
  if (encoding == Samples::Encoding::kText) return WriteText(samples);
  if (encoding != Samples::Encoding::kBinary) return WriteExtBinarySamples(samples);
  if (const std::string_view excess = BeyondBinary(samples); !excess.empty()) {
    return CannotHold("binary", excess);
  }
  return WriteBinarySamples(samples);
}

}  // namespace cxxremap
