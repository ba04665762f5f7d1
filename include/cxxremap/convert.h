// The commands `convert` and `check` as functions. docs/commands.md and docs/check.md describe what
// they do. A path of "-" is standard input or output. An error reads "FILE: cause".

#ifndef CXXREMAP_CONVERT_H_
#define CXXREMAP_CONVERT_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/export.h"
#include "cxxremap/rules.h"

namespace cxxremap {

// The options that Convert() and Check() share. The counts of changed functions are estimated if
// both `from` and `to` include an outline.
struct JobOptions {
  Rules rules;
  std::vector<std::string> to;    // Files that hold the new build's names.
  std::vector<std::string> from;  // Files that hold names for a profile's bare hashes.

  // Both are optional, and called on the caller's thread: as each step begins, such as "reading
  // a.profdata", and with each warning.
  std::function<void(const std::string&)> on_step;
  std::function<void(const std::string&)> on_warning;

  // The largest share of the new build's work, in percent, whose counts may be guesses. Above it,
  // the result has not passed. It needs the outlines of both builds.
  std::optional<double> max_guessed;
};

struct ConvertOptions : JobOptions {
  enum class Format : uint8_t { kAsRead, kText, kIndexed, kBinary, kExtBinary };

  Format format = Format::kAsRead;
  std::optional<unsigned> version;  // Of an indexed profile.
  bool absolute_lines = false;      // Needs `to`.
  bool infer = false;               // Needs `to`.

  // How many times each profile counts. Empty if each counts once.
  std::vector<uint64_t> weights;
};

struct Conversion {
  // The share of the functions' weight that fits the new build, rounded down to hundredths.
  double fit_percent = 0;
  double percent_with_estimates = 0;  // The same, counting estimated functions too.
  std::string summary;                // The table of outcomes, and any notes.
  std::string inferred_rules;         // A rule file, if they were asked for.

  // With outlines: how much of the new build's work has counts that are guesses, rounded up.
  std::optional<double> guessed_percent;
  // Whether `guessed_percent` is within `max_guessed`. The output is written either way.
  bool passed = true;
};

// Gives the profiles the new build's names, adds them up, and replaces `output` in one step. A
// folder stands for the profiles in it.
CXXREMAP_EXPORT absl::StatusOr<Conversion> Convert(const std::vector<std::string>& profiles,
                                                   const std::string& output,
                                                   const ConvertOptions& options);

struct CheckOptions : JobOptions {
  std::optional<double> min_weight;  // In percent.
  std::optional<double> min_weight_with_estimates;
  bool strict = false;
};

// It is immutable, cheap to copy, and safe to share between threads.
class CXXREMAP_EXPORT CheckReport {
 public:
  enum class Format : uint8_t { kText, kJson, kHtml };

  double fit_percent() const;
  double percent_with_estimates() const;
  std::optional<double> guessed_percent() const;

  // Whether control-flow hashes were compared. If not, a function whose body changed may count as
  // fitting.
  bool bodies_compared() const;

  // Whether all the gates that were asked for hold.
  bool passed() const;

  std::string ToString(Format format) const;
  absl::Status Write(Format format, const std::string& path) const;

  struct CXXREMAP_PRIVATE State;
  explicit CheckReport(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

// Says how much of a profile fits the build of `options.to`, and why not the rest.
CXXREMAP_EXPORT absl::StatusOr<CheckReport> Check(const std::string& profile,
                                                  const CheckOptions& options);

}  // namespace cxxremap

#endif  // CXXREMAP_CONVERT_H_
