// A program that tests rename with -D, in several ways at once, for `infer` to find out how.

namespace bank {

struct Money {
  long cents;
};

class Account {
 public:
  __attribute__((noinline)) void Deposit(Money money) {
    if (money.cents > 0) balance_ += money.cents;
  }
  __attribute__((noinline)) bool Withdraw(Money money) {
    if (money.cents <= 0 || money.cents > balance_) return false;
    balance_ -= money.cents;
    return true;
  }
  __attribute__((noinline)) void Accrue(int days) {
    for (int day = 0; day < days; ++day) {
      if (day % 7 == 0) continue;
      if (balance_ > 1000) Deposit({balance_ / 1000});
      if (day % 30 == 1 && !Withdraw({5})) break;
    }
  }

 private:
  long balance_ = 0;
};

__attribute__((noinline)) void Transfer(Account& from, Account& to, Money money) {
  if (from.Withdraw(money)) to.Deposit(money);
}

#ifdef ADD_AND_REMOVE
__attribute__((noinline)) long Fee(Money money) { return money.cents / 50; }
#else
__attribute__((noinline)) long Tax(Money money) { return money.cents / 5; }
#endif

}  // namespace bank

int main(int argc, char**) {
  bank::Account a;
  bank::Account b;
  a.Deposit({5000L * argc});
  a.Accrue(100 * argc);
  bank::Transfer(a, b, {100L * argc});
  return 0;
}
