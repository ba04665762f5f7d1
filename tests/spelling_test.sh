# shellcheck shell=bash
# The name that `convert` writes is the one that clang looks up, and `check` counts what it finds.

readonly LOOP='{ int s = 0; for (int i = 0; i < n; i++) if (g & i) s += g; return s; }'

compile() { "$CLANG" -O1 -fno-inline -w "$@"; }

# program FILE DEFINITIONS CALL: main makes the call 1000 times.
program() {
  mkdir -p "$(dirname "$1")"
  lines "$1" 'volatile int g = 3;' "$2" "int main() { for (int i = 0; i < 1000; i++) g += 0 * $3; }"
}

# profile OUT ARGUMENT...: builds with instrumentation, and runs.
profile() {
  compile "${@:2}" -o "$1.instr"
  LLVM_PROFILE_FILE=$1.profraw "./$1.instr"
  "$PROFDATA" merge "$1.profraw" -o "$1"
}

# entry_count WORD ARGUMENT...: what clang gives the function with WORD in its name, or "none".
entry_count() {
  compile "${@:2}" -S -emit-llvm -o module.ll
  local id
  id=$(sed -n "s/^define.*@[^(]*$1.*!prof \(![0-9]*\).*/\1/p" module.ll)
  if [[ -z $id ]]; then echo none; else sed -n "s/^$id = .*i64 \(-*[0-9]*\).*/\1/p" module.ll; fi
}

# expect_found CONVERT_OPTIONS ARGUMENT...: all of `old` is said to fit, and clang agrees of work().
expect_found() {
  local options
  read -ra options <<<"$1"
  run 0 cxxremap convert old -r rules "${options[@]}" -o new
  expect_matches stderr '^ambiguous +0 '
  expect_matches stderr '^not (found|rewritten) +0 '
  expect_eq "$(entry_count work -fprofile-use=new "${@:2}")" 1000
}

# with_each_build ARGUMENT...: expect_found with each kind of --to that knows the paths.
with_each_build() {
  compile -fprofile-generate "$@" -o build.instr
  compile -g "$@" -o build.debug
  compile -O0 -c -emit-llvm "$@" -o build.bc
  cxxremap symbols build.instr >build.list
  for build in build.{instr,debug,bc,list}; do expect_found "--to $build" "$@"; done
}

set_up_once() { : >rules; }

test_a_c_function_gains_or_loses_static() {
  local before after
  for before in static ''; do
    after=${before:+extern} after=${after:-static}
    # The other function shows a list of names to have files.
    program src/a.c "$before int work(int n) $LOOP static int rest(int n) $LOOP" '(work(g) + rest(g))'
    profile old -fprofile-generate src/a.c
    program src/a.c "$after int work(int n) $LOOP static int rest(int n) $LOOP" '(work(g) + rest(g))'
    with_each_build src/a.c
    compile src/a.c -o build.plain
    expect_found '--to build.plain' src/a.c
  done
}

test_a_static_function_becomes_a_member_of_a_namespace() {
  program a.cc "static int work(int n) $LOOP" 'work(g)'
  profile old -fprofile-generate a.cc
  program a.cc "namespace util { int work(int n) $LOOP }" 'util::work(g)'
  lines rules 'rename work util::work'
  with_each_build a.cc
  expect_found '' a.cc
}

test_a_function_enters_an_anonymous_namespace() {
  lines rules 'rename work "(anonymous namespace)::work"'
  local unique
  for unique in -f{no-,}unique-internal-linkage-names; do
    program src/a.cc "int work(int n) $LOOP" 'work(g)'
    profile old -fprofile-generate "$unique" src/a.cc
    program src/a.cc "namespace { int work(int n) $LOOP }" 'work(g)'
    with_each_build "$unique" src/a.cc
  done
  run 0 cxxremap convert old -r rules -o new
  expect_matches stderr '^not rewritten +1 '
  expect_contains stderr 'becomes local to a file'
}

test_a_front_end_profile_has_base_names_whatever_the_new_build_is() {
  lines rules 'rename work "(anonymous namespace)::work"'
  program src/a.cc "int work(int n) $LOOP" 'work(g)'
  profile old -fprofile-instr-generate src/a.cc
  program src/a.cc "namespace { int work(int n) $LOOP }" 'work(g)'
  with_each_build src/a.cc
}

test_the_profiles_spelling_of_a_path_outlasts_dwarfs() {
  program src/a.cc "static int work(int n) $LOOP" 'work(g)'
  mkdir out
  cp src/a.cc .
  local way arguments
  for way in src//a.cc ./src/a.cc out/../src/a.cc "-ffile-prefix-map=$PWD=/build $PWD/src/a.cc" \
    "-ffile-prefix-map=$PWD=. $PWD/src/a.cc" '-mllvm -static-func-full-module-prefix=false '{src,.}/a.cc; do
    read -ra arguments <<<"$way"
    profile old -fprofile-generate "${arguments[@]}"
    with_each_build "${arguments[@]}"
  done
}

test_a_rule_for_a_prefix_map_does_no_harm() {
  program src/a.cc "static int work(int n) $LOOP" 'work(g)'
  local arguments=("-ffile-prefix-map=$PWD=/build" "$PWD/src/a.cc")
  profile old -fprofile-generate "${arguments[@]}"
  compile -g "${arguments[@]}" -o build
  lines rules "path $PWD/ /build/"
  expect_found '--to build' "${arguments[@]}"
  # The copy under the other spelling makes nothing hotter.
  for each in old new; do
    compile -fprofile-use=$each "${arguments[@]}" -S -emit-llvm -o - | grep -E 'TotalCount|!{i32 [0-9]+, i64' >$each.summary
  done
  expect_same old.summary new.summary
}

test_a_profile_from_before_llvm_18_follows_its_file_into_a_folder() {
  program a.cc "static int work(int n) $LOOP" 'work(g)'
  profile whole -fprofile-generate a.cc
  "$PROFDATA" merge --text whole | sed 's/;/:/' >old.txt
  "$PROFDATA" merge old.txt -o old
  program lib/a.cc "static int work(int n) $LOOP" 'work(g)'
  lines rules 'path a.cc lib/a.cc'
  with_each_build lib/a.cc
  expect_found '' lib/a.cc
}

test_like_named_locals_are_found_in_a_build_that_hides_their_files() {
  local file
  for file in a b; do
    lines $file.cc "extern volatile int g; namespace NS { static int work(int n) $LOOP int $file(int n) { return work(n); } }"
  done
  program m.cc 'namespace NS { int a(int), b(int); }' '(NS::a(g) + NS::b(g))'
  profile old -fprofile-generate -DNS=x a.cc b.cc m.cc
  compile -DNS=y a.cc b.cc m.cc -o build
  llvm-nm-19 -j --defined-only build >list
  lines rules 'rename x y'
  for file in a.cc b.cc; do
    expect_found '--to build' -DNS=y $file
    expect_found '--to list' -DNS=y $file
  done
}

test_both_names_of_a_function_in_a_context_sensitive_profile_are_renamed() {
  lines a.cc "extern volatile int g; namespace NS { static int work(int n) $LOOP int inner(int n) $LOOP" \
    'int api(int n) { return work(n) + inner(n); } }'
  program b.cc 'namespace NS { int api(int); }' 'NS::api(g)'
  local space lto=(-O2 -flto=thin --ld-path=ld.lld-19 a.cc b.cc)
  for space in mill forge; do
    profile $space.first -DNS=$space -fprofile-generate "${lto[@]}"
    profile $space.second -DNS=$space -fprofile-use=$space.first -fcs-profile-generate "${lto[@]}"
    "$PROFDATA" merge $space.{first,second} -o $space
  done
  cxxremap symbols forge >names
  expect_contains names 'a.cc;_ZN5forge5innerEi' # forge::inner(int), internalised
  lines rules 'rename mill forge'
  local to options
  for to in '' '--to forge.first.instr' '--to forge.second.instr' '--to forge.first.instr --to forge.second.instr'; do
    read -ra options <<<"$to"
    cxxremap convert mill -r rules "${options[@]}" -o new
    expect_same_profile new forge
  done
}

test_a_sample_profile_gets_unique_names_only_if_clang_will_keep_them() {
  lines a.cc 'static int work(int n) {' 'return n * n + 1;' '}' 'int main(int c, char**) { return work(c); }'
  lines text _ZL4worki:50000:5000 ' 1: 5000' # work(int)
  lines names _ZL4worki
  "$PROFDATA" merge --sample --extbinary text -o extbinary
  "$PROFDATA" merge --sample --extbinary --use-md5 text -o md5
  local old arguments=(-g -funique-internal-linkage-names a.cc)
  compile "${arguments[@]}" -o build
  for old in text extbinary md5 'extbinary --format text'; do
    # shellcheck disable=SC2086  # The last has options.
    cxxremap convert $old --from names --to build -o new
    expect_eq "$(entry_count work -fprofile-sample-use=new "${arguments[@]}")" 5001
  done
}

test_a_record_is_offered_under_each_spelling_that_the_rules_leave_open() {
  local app="namespace app { namespace lib { template <class T> struct Is { static const bool v = true; }; }
template <bool> struct If { typedef int type; };
template <class T> typename If<lib::Is<T>::v>::type work(T n) $LOOP }"
  program a.cc "$app namespace lib { int f(int n) $LOOP }" '(app::work((int)g) + lib::f(g))'
  profile old -fprofile-generate a.cc
  program a.cc "$app namespace zed { int f(int n) $LOOP }" '(app::work((int)g) + zed::f(g))'
  lines rules 'rename lib zed'
  expect_found '' a.cc
}

test_a_front_end_profile_serves_the_other_clang() {
  program a.cc "int work(int n) { $(printf 'if (n > %d) g = g + 1;' {1..16}) return n; }" 'work(g)'
  local pair
  for pair in 19:22 22:19; do
    CLANG=clang-${pair%:*} PROFDATA=llvm-profdata-${pair%:*} profile old -fprofile-instr-generate a.cc
    CLANG=clang-${pair#*:} compile -fprofile-instr-generate a.cc -o build
    run 0 cxxremap check old --to build --min-weight 100
    CLANG=clang-${pair#*:} expect_found '--to build' a.cc
  done
}

test_hashes_of_different_kinds_are_not_compared() {
  program a.cc "int work(int n) $LOOP" 'work(g)'
  profile old -fprofile-instr-generate a.cc
  compile -fprofile-generate a.cc -o build
  run 0 cxxremap check old --to build
  expect_eq "$(head -n 1 stdout)" '100.00% of the weight in old fits build, judging by names alone'
  expect_contains stdout 'note: build is instrumented in another way'
}

test_what_the_link_made_static_stays_external() {
  program a.cc "struct Base { virtual int work(int n) $LOOP }; Base base, *volatile p = &base;" 'p->work(g)'
  local debug lto=(-flto=thin -fno-rtti --ld-path=ld.lld-19 a.cc)
  compile -fprofile-generate -mllvm -enable-vtable-value-profiling "${lto[@]}" -o instr
  LLVM_PROFILE_FILE=old ./instr
  for debug in -g -gline-tables-only -g0; do
    compile $debug "${lto[@]}" -o build
    cxxremap convert old --to build -o new
    expect_same_profile new old
  done
}

test_unique_names_that_clang_will_strip_are_stripped() {
  lines a.cc 'static int work(int n) {' 'return n * n + 1;' '}' 'int main(int c, char**) { return work(c); }'
  local arguments=(-g -funique-internal-linkage-names a.cc)
  compile "${arguments[@]}" -o build
  lines text "$(llvm-nm-19 -j build | grep work):50000:5000" ' 1: 5000'
  "$PROFDATA" merge --sample --extbinary --use-md5 text -o old # This drops the flag for them.
  local side
  for side in --from --to; do
    cxxremap convert old $side build -o new
    expect_eq "$(entry_count work -fprofile-sample-use=new "${arguments[@]}")" 5001
  done
}

test_a_promoted_function_is_credited_only_to_its_own_file() {
  lines b.cc '[[gnu::noinline]] static void f(int n) { static volatile int s; s = n; } void b(int n) { f(n); }'
  lines a.cc 'void b(int); int main(int c, char**) { b(c); }'
  "$CLANG" -O1 -flto=thin --ld-path=ld.lld-19 a.cc b.cc -o build
  { echo :ir && record 'a.cc;_ZL1fi' 1 75 && record 'b.cc;_ZL1fi' 1 25; } >old # f(int)
  run 0 cxxremap check old --to build
  expect_matches stdout '^25.00% '
}
