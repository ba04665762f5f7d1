namespace geo {

struct Shape {
  virtual int Area(int scale) const = 0;
};

// Each object has counters of its own for both of these.
__attribute__((noinline)) inline int Clamp(int n) { return n > 900 ? n % 900 : n; }
__attribute__((noinline)) static int Mix(int n) { return n % 7 == 0 ? n / 7 : Clamp(n) + 1; }

const Shape& Pick(int n);
int Sum(int count);

}  // namespace geo
