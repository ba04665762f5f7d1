// What clang 18 and 20 began to mangle in another way, besides requires-clauses themselves.

template <class T>
concept Small = sizeof(T) < 8;

namespace user {

template <class T>
concept Large = sizeof(T) > 2;

template <bool>
struct If {
  using type = int;
};

template <class T>
struct Box {
  friend int Plain(Box)
    requires Small<T>
  {
    return [] { return 1; }();
  }

  template <class U>
  friend int Generic(Box, U)
    requires Small<T>
  {
    return 2;
  }
};

template <class T>
typename If<Large<T>>::type Bare(T) {
  return 3;
}

template <class T>
typename If<user::Large<T> && Small<T>>::type Qualified(T, T*) {
  return 4;
}

}  // namespace user

int Use(int i) {
  const user::Box<int> box;
  return Plain(box) + Plain(user::Box<char>()) + Generic(box, i) + user::Bare(i) +
         user::Qualified(i, &i);
}
