#include "llvm/Support/raw_ostream.h"
#include "remap/formats/sample/text_format.h"

namespace cxxremap {
namespace {

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Location place) {
  out << place.line;
  return place.discriminator != 0 ? out << '.' << place.discriminator : out;
}

void WriteContext(const Context& context, llvm::raw_ostream& out) {
  out << '[';
  for (size_t i = 0; i + 1 < context.size(); ++i) {
    out << context[i].first.text << ':' << context[i].second << " @ ";
  }
  out << context.back().first.text << ']';
}

void WriteBody(const FunctionSamples& function, bool probes, unsigned depth,
               llvm::raw_ostream& out) {
  for (const auto& [place, line] : function.lines) {
    out.indent(depth) << place << ": " << line.count;
    for (const auto& [name, count] : HottestFirst(line.targets)) {
      out << ' ' << name.text << ':' << count;
    }
    out << '\n';
  }
  for (const auto& [place, counts] : function.vtables) {
    out.indent(depth) << place << ": vtables";
    for (const auto& [name, count] : counts) out << ' ' << name.text << ':' << count;
    out << '\n';
  }
  for (const auto& [site, callee] : function.inlined) {
    out.indent(depth) << site.first << ": " << site.second.text << ':' << callee.total << '\n';
    WriteBody(callee, probes, depth + 1, out);
  }
  if (probes) out.indent(depth) << "!CFGChecksum: " << function.checksum << '\n';
  if (function.attributes != 0) out.indent(depth) << "!Attributes: " << function.attributes << '\n';
  if (function.marked_flat) out.indent(depth) << "!Flat\n";
}

}  // namespace

std::string WriteTextSamples(const Samples& samples) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto* entry : HottestFirst(samples)) {
    const auto& [context, function] = *entry;
    if (samples.traits.contexts) {
      WriteContext(context, out);
    } else {
      out << context.back().first.text;
    }
    out << ':' << function.total << ':' << function.head << '\n';
    WriteBody(function, samples.traits.probes, 1, out);
  }
  return text;
}

}  // namespace cxxremap
