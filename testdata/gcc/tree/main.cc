#include "shapes.h"

int main(int argc, char**) {
  int sum = geo::Sum(5000 * argc);
  for (int i = 0; i < 300; ++i) sum += geo::Mix(sum % 1000 + i);
  return sum == 0;
}
