#include "remap/formats/order/order_file.h"

#include <string>
#include <utility>

#include "gtest/gtest.h"
#include "remap/formats/test_renaming.h"

namespace cxxremap {
namespace {

TEST(OrderFile, RenamesInsideEachLinkersSyntax) {
  TestRenaming renaming;
  renaming.names = {{"f", "g"}, {"_Z1fv", "_Z1gv"}};  // f() and g()
  for (const std::string form :
       {"@", "  @ # f", ".text.@", ".text.hot.@", ".text.unknown.@", ".text.*@", ".text.*.@",
        ".text.@*", ".text.@.*", "_@", "arm64:a.o:_@"}) {
    const auto line = [&](const char* name) {
      return std::string(form).replace(form.find('@'), 1, name) + "\n";
    };
    for (const auto& [before, after] : {std::pair("f", "g"), std::pair("_Z1fv", "_Z1gv")}) {
      EXPECT_EQ(renaming.Apply(OpenOrderFile(Input::FromBytes(line(before), "in"))), line(after));
    }
  }
}

TEST(OrderFile, PlacesAFunctionOnceAndItsAliasesBesideIt) {
  TestRenaming renaming;
  renaming.names = {{"f", "g"}};
  renaming.aliases = {{"main", "start"}};
  EXPECT_EQ(renaming.Apply(OpenOrderFile(Input::FromBytes("f\n\nmain\n\ng\n", "in"))),
            "g\n\nmain\nstart\n\n");
}

}  // namespace
}  // namespace cxxremap
