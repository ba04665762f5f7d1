#ifndef REMAP_FORMATS_SAMPLE_SAMPLES_H_
#define REMAP_FORMATS_SAMPLE_SAMPLES_H_

// A sample profile in memory, whatever its encoding.
//
// LLVM's own classes keep a profile's traits in process-wide variables, which a library inside a
// compiler must leave alone, and its readers trust their input. So these stand in for them.

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "remap/names/convention.h"
#include "remap/support/input.h"

namespace cxxremap {

inline constexpr size_t kMaxInlineDepth = 1000;
inline constexpr uint32_t kMaxLineOffset = 0xffff;

// A symbol, or only the hash of one.
struct SampleName {
  std::string_view text;
  uint64_t hash = 0;  // Zero if there is a text.

  uint64_t Hash() const;
  std::string ToString() const;

  auto Tie() const { return std::tie(text, hash); }
  bool operator<(const SampleName& other) const { return Tie() < other.Tie(); }
  bool operator==(const SampleName& other) const { return Tie() == other.Tie(); }
};

struct Location {
  uint32_t line = 0;  // Counted from the function's first, or the number of a pseudo-probe.
  uint32_t discriminator = 0;

  auto Tie() const { return std::tie(line, discriminator); }
  bool operator<(const Location& other) const { return Tie() < other.Tie(); }
  bool operator==(const Location& other) const { return Tie() == other.Tie(); }
};

using NamedCounts = std::map<SampleName, uint64_t>;

struct LineSamples {
  uint64_t count = 0;
  NamedCounts targets;

  bool operator==(const LineSamples& other) const {
    return count == other.count && targets == other.targets;
  }
};

// The samples of a function, or of one place where it was inlined.
struct FunctionSamples {
  static constexpr uint32_t kShouldBeInlined = 2;
  static constexpr uint32_t kDuplicatedIntoBase = 4;

  uint64_t total = 0;  // Includes what is inlined.
  uint64_t head = 0;
  uint64_t checksum = 0;
  uint64_t first_sampled = 0;  // A time, in GCC's format. Zero if there is none.
  uint32_t attributes = 0;
  bool marked_flat = false;  // "!Flat" in the text format.
  std::map<Location, LineSamples> lines;
  std::map<Location, NamedCounts> vtables;
  std::map<std::pair<Location, SampleName>, FunctionSamples> inlined;

  auto Tie() const { return std::tie(total, head, checksum, attributes, lines, vtables, inlined); }
  bool operator==(const FunctionSamples& other) const { return Tie() == other.Tie(); }
};

// Each caller with the place of its call, outermost first, and last the function itself. Only a
// context-sensitive profile has callers.
using Context = std::vector<std::pair<SampleName, Location>>;

struct Samples {
  // Among LLVM's encodings, which are all but kGcc, a later one can hold all that an earlier one
  // can.
  enum class Encoding : uint8_t { kBinary, kText, kGcc, kExtBinary };

  // What a file says of all its functions.
  struct Traits {
    bool hashed_names = false;
    bool contexts = false;
    bool probes = false;
    bool preinlined = false;
    bool partial = false;
    bool flow_sensitive = false;  // The discriminators are flow-sensitive ones.
    bool uniq_suffixes = false;   // Names have ".__uniq.N", which their hashes would not show.
    bool vtables = false;
    bool split_layout = false;      // Functions with nothing inlined have sections of their own.
    std::set<uint64_t> compressed;  // Types of section.
  };

  // What only GCC's format has.
  struct Gcc {
    uint32_t version = 0;
    uint32_t histogram_type = 7;    // Of call targets. It differs between versions of GCC.
    std::vector<uint64_t> summary;  // As Summarize() gives it. Empty if it is to be computed.
    std::string_view trailer;       // The sections after the functions, which name none.
  };

  Encoding encoding = Encoding::kText;
  Gcc gcc;
  Traits traits;
  std::map<Context, FunctionSamples> functions;
  std::set<std::string_view> symbol_list;  // The functions of the binary that had no samples.
  std::vector<Input> storage;              // What the names point into.

  // A summary to write in place of that of `functions`. It is set when `functions` are only part of
  // a profile, or include copies.
  std::vector<uint64_t> summary;

  // When `functions` are only part of a profile, the names that may have samples in the rest. They
  // must be written to the table of names, or clang takes those in `symbol_list` for cold.
  std::set<SampleName> sampled_elsewhere;
};

Convention ConventionOf(const Samples& samples);

void AddSaturating(uint64_t& sum, uint64_t count);

// Its total without that of what is inlined, so that the samples of all instances add up.
uint64_t OwnSamples(const FunctionSamples& function);

// Changes names and line numbers while samples are copied. The base class changes nothing.
class SampleEdit {
 public:
  virtual ~SampleEdit() = default;
  virtual SampleName Name(const SampleName& name) const { return name; }
  virtual Location Place(const SampleName& /*function*/, Location place) const { return place; }
};

// Adds the edited samples of the function `name` to `sum`. Fails if their checksums differ.
absl::Status AddFunction(const SampleName& name, const FunctionSamples& function,
                         const SampleEdit& edit, FunctionSamples& sum);

// Moves all of `functions` into `sum`, edited.
absl::Status AddFunctions(std::map<Context, FunctionSamples> functions, const SampleEdit& edit,
                          std::map<Context, FunctionSamples>& sum);

// Visits each function, and each place where one is inlined.
void ForEachInstance(const Samples& samples,
                     absl::FunctionRef<void(const SampleName&, const FunctionSamples&)> visit);

// The orders in which LLVM writes: largest first, then by name.
std::vector<const std::pair<const Context, FunctionSamples>*> HottestFirst(const Samples& samples);
std::vector<std::pair<SampleName, uint64_t>> HottestFirst(const NamedCounts& counts);

// The figures by which a compiler judges what is hot, in the order that a binary profile has them.
std::vector<uint64_t> Summarize(const Samples& samples);

struct SampleThresholds {
  uint64_t sum = 0;   // Of all counts.
  uint64_t cold = 0;  // clang takes a count up to this for cold.
};
SampleThresholds ThresholdsOf(const std::vector<uint64_t>& summary);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_SAMPLES_H_
