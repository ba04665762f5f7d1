#ifndef REMAP_SUPPORT_LINES_H_
#define REMAP_SUPPORT_LINES_H_

#include <cstddef>
#include <string_view>

namespace cxxremap {

// Steps through the result of Input::AsText(), blank lines included.
//
//   for (Lines lines(text); lines.Next();) Use(lines.text(), lines.number());
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool Next() {
    if (rest_.empty()) return false;
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(line_.size() + (line_.size() < rest_.size() ? 1 : 0));
    ++number_;
    return true;
  }

  std::string_view text() const { return line_; }
  size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  size_t number_ = 0;
};

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_LINES_H_
