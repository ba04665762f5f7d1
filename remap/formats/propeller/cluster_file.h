// The text of a cluster profile. LLVM's BasicBlockSectionsProfileReader defines it.
//
//   Version 1            Version 0
//   v1
//   m src/a.cc           !name/alias M=src/a.cc
//   f name alias
//   c 0 2 3              !!0 2 3

#ifndef REMAP_FORMATS_PROPELLER_CLUSTER_FILE_H_
#define REMAP_FORMATS_PROPELLER_CLUSTER_FILE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/support/input.h"

namespace cxxremap {

struct ClusterFile {
  // Any line but a function's or a module's. Only a prefetch hint has a name in it.
  struct Line {
    std::string_view before;
    std::string_view name = {};
    std::string_view after = {};
  };

  struct Function {
    // The aliases of one body, each "MODULE;symbol" if there is a module. Never empty.
    std::vector<std::string> names;
    std::vector<Line> lines;
  };

  // Takes the result of Input::AsText(), which must outlive the file.
  static absl::StatusOr<ClusterFile> Parse(const Input& text);

  void Write(llvm::raw_ostream& out) const;

  unsigned version = 0;
  std::vector<Line> preamble;
  std::vector<Function> functions;
};

// These make and take one of Function::names. The module may be empty.
std::string InModule(std::string_view module, std::string_view symbol);
std::string_view ModuleOf(std::string_view name);
std::string_view SymbolOf(std::string_view name);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_PROPELLER_CLUSTER_FILE_H_
