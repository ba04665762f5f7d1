#include <cstdio>

namespace shop {

class Cart {
 public:
  virtual ~Cart() = default;
  virtual void Add(int price);
  int total() const { return total_; }

 private:
  int total_ = 0;
};

void Cart::Add(int price) { total_ += price; }

// With a profile that fits, clang calls Cart::Add directly.
__attribute__((noinline)) void Fill(Cart& cart, int items) {
  for (int i = 0; i < items; ++i) cart.Add(i % 10);
}

}  // namespace shop

int main(int argc, char** /*argv*/) {
  shop::Cart cart;
  shop::Fill(cart, argc * 100000);
  std::printf("%d\n", cart.total());
}
