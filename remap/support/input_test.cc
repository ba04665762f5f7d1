#include "remap/support/input.h"

#include <string>

#include "gtest/gtest.h"

namespace cxxremap {
namespace {

std::string TextOf(const std::string& bytes) {
  const absl::StatusOr<Input> text = Input::FromBytes(bytes, "in").AsText();
  return text.ok() ? std::string(text->bytes()) : std::string(text.status().message());
}

TEST(Input, TakesAByteOrderMarkOnlyAtTheStart) {
  const std::string mark = "\xEF\xBB\xBF";
  EXPECT_EQ(TextOf(mark + "f\r\ng\rh"), "f\ng\nh");
  EXPECT_EQ(TextOf("f\n" + mark + "g\n"),
            "in:2: a byte-order mark in mid-file, as joining files leaves; remove it");
}

}  // namespace
}  // namespace cxxremap
