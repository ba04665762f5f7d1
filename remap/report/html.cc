// The page is page.html, with the JSON report and a row for each finding where it says DATA.

#include <string>

#include "llvm/Support/JSON.h"
#include "remap/names/itanium/spelling.h"
#include "remap/report/blocks.h"
#include "remap/report/report.h"
#include "remap/report/words.h"

namespace cxxremap {

extern const char kPageHtml[];  // BUILD makes it from page.html.

namespace {

// Keeps the page of a large profile within what a browser loads quickly.
constexpr size_t kNameBytes = 240;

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
