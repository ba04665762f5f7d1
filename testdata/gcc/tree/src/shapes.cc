#include "shapes.h"

namespace geo {
namespace {

struct Square : Shape {
  int Area(int scale) const override { return Clamp(scale * 4); }
};

struct Circle : Shape {
  int Area(int scale) const override { return scale % 5 == 0 ? Mix(scale) : 3; }
};

const Square square;
const Circle circle;
volatile int start = 3;

}  // namespace

int first = start > 2 ? Mix(start) : 0;

__attribute__((noipa)) const Shape& Pick(int n) {
  if (n % 50 == 0) return square;
  return circle;
}

int Sum(int count) {
  int sum = first;
  for (int i = 0; i < count; ++i) sum += Pick(i).Area(i);
  return sum;
}

}  // namespace geo
