// One program, before and after each of the edits that -DNAME makes. No two functions get the same
// counts, so a record that goes to the wrong one shows.

#include <algorithm>

volatile int sink;

// Bodies with different control flow.
#define PLAIN(n)                \
  for (int i = 0; i < (n); ++i) \
    if (i % 3) sink = i;
#define NESTED(n)               \
  for (int i = 0; i < (n); ++i) \
    if (i % 3) {                \
      if (i & 4)                \
        sink = i;               \
      else                      \
        sink = 1;               \
    }
#define DOUBLE(n) PLAIN(n) NESTED(n)
#define KEEP __attribute__((noinline))

namespace shop {

#ifdef SIGNATURES
KEEP void Ship(long n, bool = false){NESTED(n)} KEEP
    void Ship(long n, const char*, bool = false){NESTED(n)} KEEP
    void Weigh(unsigned n){PLAIN(static_cast<int>(n))} KEEP void Weigh(double n){DOUBLE(n)}
#define SORT_PARAMETERS int n, bool = false
#else
KEEP void Ship(long n){NESTED(n)} KEEP void Ship(long n, const char*){NESTED(n)} KEEP
    void Weigh(int n){PLAIN(n)} KEEP void Weigh(float n) {
  DOUBLE(n)
}
#define SORT_PARAMETERS int n
#endif

#ifdef PARAMETER
template <class T, bool = false>
#else
template <class T>
#endif
struct Table {
  KEEP void Rehash(int n){NESTED(n)} KEEP void Probe(int n) { DOUBLE(n) }
};

KEEP void Audit(Table<int>&, int n){PLAIN(n)}

KEEP void Sort(SORT_PARAMETERS) {
  int values[64];
  for (int i = 0; i < 64; ++i) values[i] = i * n % 61;
#ifdef INSERTED
  [](int m) KEEP { DOUBLE(m) }(3);
#endif
#ifdef LOOKALIKE
  [](int m) KEEP { PLAIN(m) }(3);
#endif
  [](int m) KEEP { PLAIN(m) }(n);
  [](int m) KEEP { NESTED(m) }(n + 1);
  std::sort(values, values + 64,
            [](int a, int b) KEEP { return a % 2 == b % 2 ? a < b : a % 2 < b % 2; });
  sink = values[0];
}

KEEP inline void Count(int n) {
#ifdef INSERTED
  {
    struct Step {
      KEEP static void Run(int m) { DOUBLE(m) }
    };
    Step::Run(4);
    [](int m) KEEP { DOUBLE(m) }(5);
  }
#endif
  struct Step {
    KEEP static void Run(int m) { PLAIN(m) }
  };
  Step::Run(n);
  [](int m) KEEP { NESTED(m) }(n + 1);
}

}  // namespace shop

int main() {
  shop::Ship(100);
  shop::Ship(200, "");
#ifdef SIGNATURES
  shop::Weigh(300U);
#else
  shop::Weigh(300);
#endif
  shop::Weigh(400.0F);
  shop::Table<int> numbers;
  numbers.Rehash(500);
  numbers.Probe(600);
  shop::Table<char>().Rehash(700);
  shop::Audit(numbers, 800);
  shop::Sort(900);
  shop::Count(1000);
}
