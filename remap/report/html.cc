// The page is page.html, with the JSON report and a row for each finding where it says DATA.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "remap/estimate/estimate.h"
#include "remap/names/itanium/spelling.h"
#include "remap/report/report.h"
#include "remap/report/words.h"

namespace cxxremap {

extern const char kPageHtml[];  // BUILD makes it from page.html.

namespace {

using estimate::BlockCounts;
using outline::Outline;

// These keep the page of a large profile within what a browser loads quickly.
constexpr size_t kMostFunctions = 200;
constexpr size_t kMostBlocks = 300;
constexpr size_t kNameBytes = 240;

// The line of the function's own source at which a block begins, even if that is an inlined call.
const outline::Line& FirstLine(const Outline& build, const outline::Block& block) {
  for (const outline::Instruction& instruction : block.instructions) {
    const outline::Location* at = &build.locations[instruction.location];
    while (at->inlined_at != 0) at = &build.locations[at->inlined_at];
    if (at->line != 0) return build.lines[at->line];
  }
  return build.lines[0];
}

// Each block is [number, "file:line", count], in the order of the source. Those that only join
// others are left out, and of a large function, the coldest.
void WriteSide(const Outline& build, const BlockCounts& side, llvm::json::OStream& json) {
  std::vector<std::pair<const outline::Line*, uint32_t>> shown;
  for (uint32_t i = 0; i < side.counts.size(); ++i) {
    const outline::Line& line = FirstLine(build, side.function->blocks[i]);
    if (line.number != 0) shown.emplace_back(&line, i);
  }
  const size_t all = shown.size();
  llvm::sort(shown, [&](const auto& a, const auto& b) {
    return std::pair(-side.counts[a.second], a.second) <
           std::pair(-side.counts[b.second], b.second);
  });
  shown.resize(std::min(all, kMostBlocks));
  llvm::sort(shown, [](const auto& a, const auto& b) {
    return std::tie(a.first->number, a.second) < std::tie(b.first->number, b.second);
  });

  json.attribute("spelling",
                 Printable(CxxSpelling(build.strings[side.function->name], kNameBytes)));
  json.attribute("omitted", all - shown.size());
  json.attributeArray("blocks", [&] {
    for (const auto& [line, block] : shown) {
      const std::string place =
          build.strings[build.files[line->file].path] + ":" + std::to_string(line->number);
      json.value(llvm::json::Array{block, Printable(place), std::round(side.counts[block])});
    }
  });
}

// For the page: an array with the hottest estimated functions, and their blocks before and after.
void WriteBlocks(const estimate::Estimates& estimates, llvm::json::OStream& json) {
  std::vector<std::pair<double, const estimate::Estimate*>> hottest;
  for (const estimate::Estimate& each : estimates.added) {
    const double sum = std::accumulate(each.after.counts.begin(), each.after.counts.end(), 0.0);
    if (sum >= 1) hottest.emplace_back(-sum, &each);
  }
  llvm::sort(hottest);
  hottest.resize(std::min(hottest.size(), kMostFunctions));
  json.array([&] {
    for (const auto& entry : hottest) {
      const estimate::Estimate& each = *entry.second;
      json.object([&] {
        json.attributeObject("after", [&] { WriteSide(*estimates.new_build, each.after, json); });
        if (each.before.function == nullptr) return;
        json.attributeObject("before", [&] { WriteSide(*estimates.old_build, each.before, json); });
      });
    }
  });
}

// No "<" reaches the page, so no name can end the element that holds the data.
void WriteEscaped(llvm::StringRef json, llvm::raw_ostream& out) {
  for (size_t at = 0; (at = json.find('<')) != llvm::StringRef::npos; json = json.substr(at + 1)) {
    out << json.take_front(at) << "\\u003c";
  }
  out << json;
}

// [role, outcome, weight, old name, new name or ""].
void WriteRow(const Finding& finding, llvm::raw_ostream& out) {
  const bool moved = IsMatched(finding.outcome) && finding.new_name != finding.old_name;
  llvm::json::OStream json(out);
  json.array([&] {
    json.value(static_cast<int>(finding.role));
    json.value(static_cast<int>(finding.outcome));
    json.rawValue(Decimal(finding.weight));
    json.value(Printable(OldSpelling(finding, kNameBytes), kNameBytes));
    json.value(moved ? Printable(CxxSpelling(finding.new_name, kNameBytes), kNameBytes) : "");
  });
}

}  // namespace

void WriteHtmlReport(const Report& report, llvm::raw_ostream& out) {
  const auto [before, after] = llvm::StringRef(kPageHtml).split("DATA");
  std::string json;
  llvm::raw_string_ostream buffer(json);
  WriteJsonReport(report, buffer);
  out << before << "{\"report\": ";
  WriteEscaped(json, out);

  if (report.estimates != nullptr) {
    json = ", \"estimates\": ";
    llvm::json::OStream blocks(buffer);
    WriteBlocks(*report.estimates, blocks);
    WriteEscaped(json, out);
  }

  out << ", \"rows\": [";
  for (const Finding& finding : report.findings) {
    json = &finding == report.findings.data() ? "\n" : ",\n";
    WriteRow(finding, buffer);
    WriteEscaped(json, out);
  }
  out << "]}" << after;
}

}  // namespace cxxremap
