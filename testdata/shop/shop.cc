// A program to profile on both sides of a rename. It calls through vtables and through a pointer to
// a file-local function. SHOP is its namespace, and EDITED changes the body of one function.

namespace SHOP {

struct Item {
  virtual int Price(int amount) const = 0;
};

struct Bread : Item {
  int Price(int amount) const override { return 3 * amount; }
};

struct Cheese : Item {
  int Price(int amount) const override { return 7 * amount; }
};

static int Halve(int price) { return price / 2; }

int (*volatile discount)(int) = Halve;
volatile int receipts;

__attribute__((noinline)) int Total(const Item& item, int amount) {
#ifdef EDITED
  if (amount % 5 == 0) receipts = receipts + 1;
#endif
  return discount(item.Price(amount));
}

}  // namespace SHOP

int main() {
  const SHOP::Bread bread;
  const SHOP::Cheese cheese;
  const SHOP::Item* const volatile items[] = {&bread, &bread, &bread, &cheese};
  int sum = 0;
  for (int i = 0; i < 4000; ++i) sum += SHOP::Total(*items[i % 4], i);
  return sum > 0 ? 0 : 1;
}
