# shellcheck shell=bash
# `rename`, against what clang and g++ call the same symbols.

# symbols COMPILER FLAG...: those of tangle.cc, in the order of their definitions.
symbols() {
  "$@" -std=c++17 -w -S -o - "$ROOT/testdata/mangling/tangle.cc" | sed -n 's/^\t\.type\t\(_Z[^,]*\),.*/\1/p'
}

# expect_truth COMPILER OLD NEW: `rename` turns each name into the compiler's, or says that it cannot.
expect_truth() {
  symbols "$1" "-Dmill=$2" >old
  symbols "$1" "-Dmill=$3" >new
  (($(wc -l <old) > 60)) || fail "too few symbols"
  echo "rename $2 $3" >rules
  local status=0
  cxxremap rename -r rules <old >got 2>refusals || status=$?
  ((status <= 1)) || fail "$(cat refusals)"
  paste old new got | awk '$3 != $2 && $3 != $1' >wrong
  expect_lines wrong
  paste new got | awk '$1 != $2' >missed
  (($(wc -l <missed) <= ${4:-0})) || fail "missed:"$'\n'"$(cat missed refusals)"

  sort new >sorted
  cxxremap match old sorted -r rules >pairs
  paste -d' ' old new >truth
  expect_same truth pairs
}

test_agrees_with_clang_on_renames_of_every_depth() {
  expect_truth "$CLANGXX" mill forge
  expect_truth "$CLANGXX" mill a::b::c
  expect_truth "$CLANGXX" a::b::c mill
  expect_truth clang++-22 a::b x::b
}

test_agrees_with_gcc_on_renames_of_every_depth() {
  expect_truth g++ mill forge
  expect_truth g++ mill a::b::c
  expect_truth g++ a::b::c mill
}

test_agrees_with_both_on_moves_into_and_out_of_std() {
  for compiler in "$CLANGXX" g++; do
    expect_truth "$compiler" mill std::mill
    expect_truth "$compiler" std::mill mill
  done
}

test_agrees_with_gcc_on_coroutines_and_vector_variants() {
  cat >a.cc <<'END'
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
namespace mill {
struct Part;
Task run(Part*) { co_await std::suspend_always{}; }
__attribute__((simd)) float half(float x) { return x / 2; }
}
END
  for name in mill smithy; do
    g++ -std=c++20 -O2 -Dmill=$name -S a.cc -o out.s
    sed -n 's/^\t\.type\t\(_Z[^,]*\),.*/\1/p' out.s >$name
  done
  expect_matches mill 'Frame\.actor'
  expect_matches mill '^_ZGV'
  echo 'rename mill smithy' >rules
  run 0 cxxremap rename -r rules <mill
  expect_same smithy stdout
  run 0 cxxremap match mill smithy -r rules
  paste -d' ' mill smithy >truth
  expect_same truth stdout

  echo 'rename pow power' >rules
  run 0 cxxremap rename _ZGVdN4vv_pow -r rules
  expect_lines stdout _ZGVdN4vv_power
}

test_takes_arguments_and_goes_backwards() {
  echo 'rename shop::Basket shop::v2::Cart' >rules
  # shop::Basket::add(shop::Basket&) and shop::v2::Cart::add(shop::v2::Cart&)
  run 0 cxxremap rename _ZN4shop6Basket3addERS0_ main -r rules
  expect_lines stdout _ZN4shop2v24Cart3addERS1_ main
  run 0 cxxremap rename --reverse _ZN4shop2v24Cart3addERS1_ -r rules
  expect_lines stdout _ZN4shop6Basket3addERS0_
}

test_as_a_filter_it_keeps_one_line_for_each() {
  echo 'rename f g' >rules
  printf '\xef\xbb\xbf# hot\r\n\r\n  _Z1fv \r\n_Z1fi' >names # f() and f(int)
  run 0 cxxremap rename -r rules <names
  expect_lines stdout '# hot' '' _Z1gv _Z1gi
}

test_what_it_cannot_rewrite_is_printed_unchanged_with_the_cause() {
  printf 'rename f g\ntag v1 v*\n' >rules
  run 1 cxxremap rename _Z1fB2v1v _Z1fv _ZN1f -r rules # f[abi:v1]() and f()
  expect_lines stdout _Z1fB2v1v _Z1gv _ZN1f
  expect_contains stderr "'_Z1fB2v1v' not rewritten: rules:2: tag v1 v* does not settle"
  expect_contains stderr "'_ZN1f' not rewritten: not a valid mangled name"
  expect_error 'needs -r' cxxremap rename _Z1fv
}
