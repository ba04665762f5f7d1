#include "remap/formats/bolt/bolt_name.h"

#include <algorithm>

#include "remap/names/profile_name.h"

namespace cxxremap {

BoltName BoltName::Parse(std::string_view spelled) {
  const size_t end =
      std::min({spelled.find_first_of("/@", 1), spelled.find("(*", 1), spelled.size()});
  const std::string symbol(spelled.substr(0, end));
  const std::string_view tail = spelled.substr(end);
  if (const size_t last = tail.rfind('/'); last != tail.npos && last > 1 && tail.front() == '/') {
    const std::string_view file = tail.substr(1, last - 1);
    std::string name = std::string(file) + ":" + symbol;
    if (ProfileName::Split(name).file == file) {
      return {std::move(name), true, std::string(tail.substr(last))};
    }
  }
  return {symbol, false, std::string(tail)};
}

std::string BoltName::SpelledWith(std::string_view new_name) const {
  const ProfileName parts = ProfileName::Split(new_name);
  if (!has_file || parts.separator == '\0') return std::string(new_name) + tail;
  return std::string(new_name.substr(parts.file.size() + 1)) + "/" + std::string(parts.file) + tail;
}

}  // namespace cxxremap
