// Leaves something in every part of a profile: virtual and indirect calls, a copy of varying size,
// a decision for MC/DC, larger functions, a file-local one, and the heap. ZOO is its namespace.

namespace ZOO {

struct Animal {
  virtual int Legs(int herd) const = 0;
};

struct Bird : Animal {
  int Legs(int herd) const override { return 2 * herd; }
};

struct Goat : Animal {
  int Legs(int herd) const override { return 4 * herd; }
};

static int Shoes(int legs) { return legs / 2; }

int (*volatile order)(int) = Shoes;
char* volatile trough;
char hay[64];

inline char* Buy(int size) { return new char[size]; }

__attribute__((noinline)) void Feed(int herd) {
  trough = Buy(sizeof hay);
  __builtin_memcpy(trough, hay, herd % 3 + 1);
  delete[] trough;
}

__attribute__((noinline)) int Count(const Animal& animal, int herd) {
#ifdef EDITED
  if (herd % 7 == 0) Feed(herd + 1);
#endif
  if ((herd % 2 == 0 && herd > 10) || herd == 5) Feed(herd);
  for (int i = 0; i < herd % 3; ++i) {
    if (hay[i] != 0) return 0;
  }
  return order(animal.Legs(herd));
}

}  // namespace ZOO

int main() {
  const ZOO::Bird bird;
  const ZOO::Goat goat;
  const ZOO::Animal* const volatile animals[] = {&bird, &bird, &bird, &goat};
  ZOO::Feed(1);
  int sum = 0;
  for (int i = 0; i < 4000; ++i) {
    if (sum < 0 || (i > 5000 && sum == 1)) break;
    sum += ZOO::Count(*animals[i % 4], i);
  }
  return sum > 0 ? 0 : 1;
}
