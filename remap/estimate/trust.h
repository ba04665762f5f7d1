// How far an estimated profile can be trusted, seen from the new build.

#ifndef REMAP_ESTIMATE_TRUST_H_
#define REMAP_ESTIMATE_TRUST_H_

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <vector>

namespace cxxremap::estimate {

// Instructions that the new build is expected to run, by where their counts come from. Cold blocks
// are left out.
struct Work {
  Work& operator+=(const Work& other) {
    measured += other.measured;
    carried += other.carried;
    guessed += other.guessed;
    unknown_instructions += other.unknown_instructions;
    return *this;
  }

  double total() const { return measured + carried + guessed; }

  double measured = 0;  // The function has its record, as the profiling run wrote it.
  double carried = 0;   // The count follows from measured ones, across an edit.
  double guessed = 0;

  // The size, in instructions of the IR, of the guessed code that hangs under hot code.
  size_t unknown_instructions = 0;
};

struct Trust {
  struct Function {
    std::string_view name;
    Work work;
  };

  void Add(std::string_view name, const Work& work) {
    total += work;
    if (work.unknown_instructions != 0) ++unknown_functions;
    if (work.carried + work.guessed > 0) functions.push_back({name, work});
  }

  // Call this after the last Add().
  void Sort() {
    std::sort(functions.begin(), functions.end(), [](const Function& a, const Function& b) {
      return std::tie(a.work.guessed, a.work.carried, b.name) >
             std::tie(b.work.guessed, b.work.carried, a.name);
    });
  }

  Work total;
  size_t unknown_functions = 0;     // Those that have any `unknown_instructions`.
  std::vector<Function> functions;  // Those that are not measured, the most guessed first.
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_TRUST_H_
