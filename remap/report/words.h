// How every format of the report spells its terms and figures.

#ifndef REMAP_REPORT_WORDS_H_
#define REMAP_REPORT_WORDS_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "remap/resolve/finding.h"

namespace cxxremap {

// "body changed", "call targets".
std::string_view OutcomeLabel(RecordOutcome outcome);
std::string_view RoleLabel(Role role);

std::string Decimal(Weight weight);

// "99.50" for 9950.
std::string Percent(unsigned basis_points);

// "1 function", "2 functions".
std::string Plural(size_t count, std::string_view noun);

// Valid UTF-8 without control characters, cut short with "..." past `max_bytes`.
std::string Printable(std::string_view text, size_t max_bytes = 4096);

// The old name in C++ spelling, or its hash if that is all there is.
std::string OldSpelling(const Finding& finding, size_t max_bytes = 4096);

}  // namespace cxxremap

#endif  // REMAP_REPORT_WORDS_H_
