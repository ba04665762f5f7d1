// Templates, lambdas, local entities, thunks and substitutions, all around the namespace `mill`.
// Tests rename it with -Dmill=..., so it includes no header.

namespace std {
template <class A, class B>
struct couple {};
}  // namespace std

namespace mill {

template <bool, class T = void>
struct When {};
template <class T>
struct When<true, T> {
  using type = T;
};
template <class T>
struct IsSmall {
  static constexpr bool value = sizeof(T) < 64;
};

enum class Grade : unsigned char { kFine, kCoarse };

struct Grain {
  using Weight = long;
  struct Husk {};
  int size() const { return count; }
  int count = 0;
};

template <class T, int N = 2>
struct Sack {
  Sack() {}
  ~Sack() {}
  template <class U>
  explicit operator Sack<U, N>() const {
    return {};
  }
  template <class U>
  explicit operator U*() const& {
    return nullptr;
  }
  bool operator<(const Sack&) const { return false; }
  static inline int made = Grain().size();
};

struct Wheel {
  explicit Wheel(Grain*, const Grain* = nullptr) {}
  virtual ~Wheel() {}
  virtual Wheel* Turn(Grain&, Grain&&) { return this; }
};
struct Stone {
  virtual ~Stone() {}
  virtual Stone* Grind(Sack<Grain>*) { return this; }
};
struct Axle : virtual Stone {
  Stone* Grind(Sack<Grain>*) override { return this; }
};
struct Quern : Wheel, Stone {
  using Wheel::Wheel;
  Quern* Grind(Sack<Grain>*) override { return this; }
};
struct Tower : Axle {};

template <class F, class... Arguments>
auto Call(F f, Arguments&&... arguments) -> decltype(f(arguments...)) {
  return f(arguments...);
}
template <class T>
auto SizeOf(const T& t) -> decltype(t.size() + sizeof(T)) {
  return t.size();
}
template <class T>
typename When<mill::IsSmall<T>::value && mill::IsSmall<T*>::value, T>::type Sift(T t, T*) {
  return t;
}
template <class T>
typename When<IsSmall<typename T::Husk>::value, typename T::Weight>::type Weigh(T*,
                                                                                typename T::Husk*) {
  return 0;
}
template <template <class, int> class Holder, class T, Grade G, int (Grain::*Member)() const>
void Fill(Holder<T, 2>&, Holder<T*, 3>&, T (&)[2]) {}

// Two overloads of one template in one name, which compilers do not substitute for each other.
template <class F>
void Each(F f, int) {
  f(Grain());
}
template <class T>
void Each(T* t) {
  Each([t](const Grain&) { return t; }, 0);
}

inline int Run(Grain grain, int (*sieve)(Grain) = [](Grain) { return 1; }) {
  static Sack<Grain> kept;
  {
    struct Local {
      struct Inner {};
      static int Go(Local, Inner, Grain) { return 0; }
    };
    Call(Local::Go, Local(), Local::Inner(), grain);
  }
  struct Local {
    struct Inner {};
    static int Go(Local, Inner, Grain*) { return 1; }
  };
  const auto generic = [](auto first, const auto& second) {
    return Call([=] { return first; }).size() + second.size();
  };
  return Call(Local::Go, Local(), Local::Inner(), &grain) + generic(grain, grain) + sieve(grain);
}

inline auto kSieve = [](Grain*, Grain*) { return 2; };
inline thread_local Sack<Grade> per_thread;

static int Hidden(Grain, Grain*) { return 3; }
namespace {
struct __attribute__((abi_tag("v2"))) Secret {};
Secret Keep(Grain, Sack<Secret>*) { return {}; }
}  // namespace

}  // namespace mill

void Pour(mill::Grain*, std::couple<mill::Grain, const mill::Grain*>*, int mill::Grain::*,
          void (mill::Wheel::*)(mill::Grain), void (*)(mill::Grain)) {}

int Use() {
  mill::Grain grains[2];
  mill::Sack<mill::Grain> sack;
  mill::Sack<mill::Grain*, 3> pointers;
  mill::Quern quern(grains);
  mill::Tower tower;
  mill::Fill<mill::Sack, mill::Grain, mill::Grade::kCoarse, &mill::Grain::size>(sack, pointers,
                                                                                grains);
  mill::Each(grains);
  mill::Keep(mill::Sift(grains[0], grains), nullptr);
  static_cast<void>(static_cast<mill::Sack<mill::Wheel>>(sack));
  static_cast<void>(static_cast<mill::Stone*>(sack));
  static_cast<void>(mill::per_thread < mill::per_thread);
  return mill::Run(grains[0]) + mill::kSieve(grains, grains) + mill::Hidden(grains[0], grains) +
         mill::Sack<mill::Grain>::made +
         static_cast<int>(mill::SizeOf(grains[0]) + mill::Weigh(grains, nullptr));
}
