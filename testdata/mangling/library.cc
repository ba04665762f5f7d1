// Functions whose names depend on the standard library, its ABI, or the compiler's version.

#include <chrono>
#include <iosfwd>
#include <list>
#include <string>
#include <vector>

namespace user {

std::string Name() { return {}; }
void Join(const std::vector<std::string>&, std::list<int>*) {}
void Show(std::ostream&, std::istream&, std::ostringstream&) {}
void Wait(std::chrono::steady_clock*, const std::exception&) {}

template <class T>
concept Small = sizeof(T) < 16;
template <Small T>
void Stir(T) {}
template <class T>
  requires Small<T>
void Shake(T*, T*) {}
template <class T, std::enable_if_t<sizeof(T) == 4, int> = 0>
void Pour(T) {}
template <auto N>
void Count() {}

int Use(std::vector<int>& numbers) {
  Stir(1);
  Shake<int>(nullptr, nullptr);
  Pour(1);
  Count<1>();
  return numbers.empty() ? 0 : numbers.front();
}

}  // namespace user
