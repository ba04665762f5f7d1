# shellcheck shell=bash
# `signature`, `template`, `renumber` and `module`. The judge is a fresh profile of the new build.

# profile NAME FLAG...: builds NAME from edits.cc and leaves NAME.profdata.
profile() {
  "$CLANGXX" -O1 -fprofile-generate "${@:2}" "$ROOT/testdata/mangling/edits.cc" -o "$1"
  run_for_profile "$1"
}

run_for_profile() {
  LLVM_PROFILE_FILE=$1.profraw "./$1"
  "$PROFDATA" merge "$1.profraw" -o "$1.profdata"
}

set_up_once() {
  profile old
  profile inserted -DINSERTED
}

rules_in() { matching -v '^#\|^$' "$1" | sort; }

# The records of a profile, one a line.
records() { "$PROFDATA" merge --text "$1" | awk -v RS= '{ sub(/^.*:ir\n/, ""); gsub(/\n/, " "); print }' | sort; }

# expect_inferred OLD NEW RULE...: `infer` finds these, and they give the fresh profile.
expect_inferred() {
  run 0 cxxremap infer "$1.profdata" "$2" -o rules
  expect_lines <(rules_in rules) "${@:3}"
  run 0 cxxremap convert "$1.profdata" -r rules --to "$2" -o converted
  expect_lacks stderr warning
}

# expect_fresh_but PATTERN PROFILE FRESH: only records that match are not in both.
expect_fresh_but() {
  records "$2" >got
  records "$3" >fresh
  expect_lines <(comm -3 got fresh | matching -vE "$1")
}

test_overloads_follow_the_closest_signature_or_the_hash() {
  profile new -DSIGNATURES
  expect_inferred old new 'signature shop::Ship' 'signature shop::Sort' 'signature shop::Weigh'
  expect_same_profile new.profdata converted
}

test_overloads_that_nothing_tells_apart_stay_ambiguous() {
  { echo :ir && record _Z1fi 1 '5 5'; } >old.txt # f(int), and then f(long) and f(short)
  { echo :ir && record _Z1fl 1 '0 0' && record _Z1fs 1 '0 0'; } >tied.txt
  { echo :ir && record _Z1fl 2 '0 0' && record _Z1fs 1 '0 0'; } >decided.txt
  echo 'signature f' >rules
  run 0 cxxremap convert old.txt -r rules --to tied.txt -o converted
  expect_matches stderr '^ambiguous +1 '
  expect_same_profile old.txt converted
  run 0 cxxremap convert old.txt -r rules --to decided.txt -o converted
  expect_contains converted _Z1fs
}

test_a_signature_rule_takes_no_name_from_a_function_that_stayed() {
  lines olds _Z1fi _Z1fl # f(int) is gone, and f(long) is not.
  lines news _Z1fl
  echo 'signature f' >rules
  run 0 cxxremap match olds news -r rules
  expect_lacks stdout _Z1fi
}

test_a_template_gains_or_loses_a_parameter_wherever_it_is_mentioned() {
  profile new -DPARAMETER
  expect_inferred old new 'template shop::Table<T1> shop::Table<T1,false>'
  expect_same_profile new.profdata converted
  run 0 cxxremap convert old.profdata -r rules -o alone
  expect_same_profile new.profdata alone
  expect_inferred new old 'template shop::Table<T1,false> shop::Table<T1>'
  expect_same_profile old.profdata converted
}

# shellcheck disable=SC2016 # clang's names have a dollar.
test_lambdas_and_local_classes_are_renumbered_with_their_helpers() {
  expect_inferred old inserted 'renumber shop::Count::Step 1:2' \
    'renumber shop::Count::{lambda(int)} 1:2' 'renumber shop::Sort::$_ 0:1 1:2 2:3'
  inserted='Sort.*\$_0clEi |CountEiEN4Step3RunEi |CountEiENKUliE_clEi '
  expect_fresh_but "$inserted" converted inserted.profdata
  expect_matches got 'introsort_loop.*\$_3'
  run 0 cxxremap convert old.profdata -r rules -o alone
  expect_same_profile converted alone

  # The same rules leave a profile from after the change as it is.
  run 0 cxxremap convert inserted.profdata -r rules --to inserted -o again
  expect_same_profile inserted.profdata again
}

# shellcheck disable=SC2016
test_a_removed_lambda_makes_way_for_the_next() {
  run 0 cxxremap infer inserted.profdata old -o rules
  expect_contains rules 'renumber shop::Sort::$_ 0:- 1:0 2:1 3:2'
  run 0 cxxremap convert inserted.profdata -r rules --to old -o converted
  records converted >got
  records old.profdata >fresh
  expect_lines <(comm -13 got fresh)
}

# shellcheck disable=SC2016
test_a_lambda_beside_a_new_lookalike_stays_and_is_ambiguous() {
  profile new -DLOOKALIKE
  run 0 cxxremap infer old.profdata new -o rules
  expect_lines <(rules_in rules) 'renumber shop::Sort::$_ 1:2 2:3'
  run 0 cxxremap convert old.profdata -r rules --to new -o converted
  expect_matches stderr '^ambiguous +1 '
  expect_same <(records old.profdata | matching 'NK3$_0clEi ') <(records converted | matching 'NK3$_0clEi ')

  echo 'rename shop::Sort::$_0 shop::Sort::$_1' >>rules
  run 0 cxxremap convert old.profdata -r rules --to new -o converted
  expect_matches stderr '^ambiguous +0 '
  expect_fresh_but 'NK3\$_0clEi ' converted new.profdata
}

test_code_moves_into_a_module_and_out() {
  cat >plain.cc <<'END'
volatile int sink;
namespace geo {
template <int K> struct Poly {
  __attribute__((noinline)) static void Area(int n) { for (int i = 0; i < n; ++i) if (i % K) sink = i; }
};
__attribute__((noinline)) void All(int n) { if (n > 1) Poly<3>::Area(n); Poly<5>::Area(n); }
}
extern "C++" int main(int count, char**) { geo::All(count * 99); }
END
  { echo 'export module geo.core;' && cat plain.cc; } >module.cppm
  "$CLANGXX" -std=c++20 -w -O1 -fprofile-generate plain.cc -o plain
  "$CLANGXX" -std=c++20 -w -O1 -fprofile-generate -c module.cppm -o module.o
  "$CLANGXX" -fprofile-generate module.o -o module
  run_for_profile plain
  run_for_profile module
  expect_inferred plain module 'module - geo.core'
  expect_fresh_but _ZGI converted module.profdata # The module's initializer is new.
  expect_inferred module plain 'module geo.core -'
  run 0 cxxremap convert module.profdata -r rules -o alone
  expect_fresh_but _ZGI alone plain.profdata
}

test_call_sites_in_sample_profiles_are_evidence() {
  # main() calls parse(int) twice and emit(int) once. They become scan(int) and print(int).
  lines old.txt main:300:1 ' 1: 100 _Z5parsei:100' ' 2: 100 _Z4emiti:100' ' 5: 100 _Z5parsei:100' \
    _Z5parsei:200:200 ' 1: 200' _Z4emiti:100:100 ' 1: 100'
  sed 's/5parse/4scan/; s/4emit/5print/' old.txt >new.txt
  run 0 cxxremap infer old.txt new.txt
  expect_lines <(rules_in stdout) 'rename parse scan'
  expect_contains stdout '# rename emit print'
}

# expect_followed RULE: a.cc defines the same symbols before and after -DAFTER, but for RULE.
expect_followed() {
  lines rules "$1"
  "$CLANGXX" -std=c++20 -w -c a.cc -o before.o
  "$CLANGXX" -std=c++20 -w -c a.cc -o after.o -DAFTER
  nm -j --defined-only before.o >before
  nm -j --defined-only after.o >after
  run 0 cxxremap match before after -r rules
  expect_same <(cut -d' ' -f2 stdout | sort) after
  run 0 cxxremap convert before -r rules -o rewritten
  expect_same <(sort rewritten) after
}

test_a_function_template_gains_a_parameter_before_those_that_it_mentions() {
  cat >a.cc <<'END'
#ifdef AFTER
#define FIRST bool B = false,
#else
#define FIRST
#endif
template <class T> struct Box { using type = int; };
template <FIRST class K, class V> K f(K k, Box<V>*, decltype(sizeof(V))) { return k; }
template <FIRST class K, class V> requires(sizeof(K) > 1) void f(V, K) {}
template <FIRST class K, class V> void f(K, V, int) requires(sizeof(V) > 0) {}
template <class T> void g(T t) { f([](auto) {}, t, 0); }
void use(Box<char>* box) { f(1, box, 0); f('a', 2L); g(1); }
END
  expect_followed 'template f<K,V> f<false,K,V>'
}

test_a_parameter_may_have_pass_object_size() {
  cat >a.cc <<'END'
#ifdef AFTER
#define before after
#endif
namespace before {
struct A {};
void last(const char* const p __attribute__((pass_object_size(0)))) {}
void first(char* const p __attribute__((pass_dynamic_object_size(1))), A*, A&, const A*, const A&) {}
}
END
  expect_followed 'rename before after'
}
