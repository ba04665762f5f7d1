#ifndef REMAP_RESOLVE_NAME_STORE_H_
#define REMAP_RESOLVE_NAME_STORE_H_

#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace cxxremap {

// Owns the spellings that no input holds. They stay in place when the store grows or moves.
class NameStore {
 public:
  std::string_view Keep(std::string name) { return names_.emplace_back(std::move(name)); }

 private:
  std::deque<std::string> names_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_NAME_STORE_H_
