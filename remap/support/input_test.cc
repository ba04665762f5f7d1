#include "remap/support/input.h"

#include <string>

#include "gtest/gtest.h"

namespace cxxremap {
namespace {

std::string TextOf(const std::string& bytes) {
  return std::string(Input::FromBytes(bytes, "in").AsText()->bytes());
}

TEST(Input, DropsByteOrderMarksFromTheStartOfEveryLineAndNowhereElse) {
  const std::string mark = "\xEF\xBB\xBF";
  EXPECT_EQ(TextOf(mark + mark + "f\n"), "f\n");
  EXPECT_EQ(TextOf(mark + "f\r\n" + mark + "g\r" + mark), "f\ng\n");
  EXPECT_EQ(TextOf("f" + mark + "g"), "f" + mark + "g");
}

}  // namespace
}  // namespace cxxremap
