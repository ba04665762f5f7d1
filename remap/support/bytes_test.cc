#include "remap/support/bytes.h"

#include <cstdint>
#include <optional>
#include <string>

#include "gtest/gtest.h"

namespace cxxremap {
namespace {

std::optional<uint64_t> Leb128Of(const std::string& bytes) {
  Cursor cursor(bytes);
  const uint64_t value = cursor.Leb128();
  return cursor.done() ? std::optional(value) : std::nullopt;
}

TEST(Cursor, ReadsALeb128OfAtMostTenBytes) {
  EXPECT_EQ(Leb128Of("\x81\x01"), 129);
  EXPECT_EQ(Leb128Of(std::string(9, '\xFF') + '\x01'), UINT64_MAX);
  EXPECT_EQ(Leb128Of(std::string(9, '\xFF') + '\x02'), std::nullopt);
  EXPECT_EQ(Leb128Of(std::string(10, '\x80') + '\0'), std::nullopt);
  EXPECT_EQ(Leb128Of("\x81"), std::nullopt);
  EXPECT_EQ(Leb128Of(""), std::nullopt);
}

}  // namespace
}  // namespace cxxremap
