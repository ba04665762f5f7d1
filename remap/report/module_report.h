// What the plugin says of a module that it has repaired: a remark for each function, and figures
// that it leaves in the object for `cxxremap report`.

#ifndef REMAP_REPORT_MODULE_REPORT_H_
#define REMAP_REPORT_MODULE_REPORT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/estimate/estimate.h"
#include "remap/support/input.h"

namespace cxxremap {

// Empty for a function that has its measured record.
std::string RemarkOn(const estimate::Treatment& treatment, const outline::Outline& module);

// It ends up in programs that are shipped, so it has every name only as its NameHash().
struct ModuleReport {
  struct Function {
    uint64_t name = 0;  // As its record spells it.
    uint64_t symbol = 0;
    uint64_t body_hash = 0;
    bool is_new = false;  // It has no old body with a record.
    double calls = 0;
    estimate::Work work;
  };

  // Empty if the old outline says all that there is to say of the module.
  static std::optional<ModuleReport> Of(const estimate::Estimates& estimates);

  static absl::StatusOr<ModuleReport> Decode(const Input& input);
  std::string Encode() const;

  // What `old_units` has for a unit.
  static uint64_t KeyOf(const outline::Outline& outline, const outline::Unit& unit);

  std::vector<uint64_t> old_units;  // Those that the module takes the place of.
  std::vector<Function> functions;
  std::vector<std::pair<uint64_t, double>> new_calls;  // As in Estimates.
};

}  // namespace cxxremap

#endif  // REMAP_REPORT_MODULE_REPORT_H_
