#!/usr/bin/env bash
# GCC's AutoFDO profiles. To judge with another g++, and so another version, set GXX.

words() {
  local n shift
  for n; do
    for shift in 0 8 16 24; do printf '%b' "\\x$(printf %02x $((n >> shift & 255)))"; done
  done
}

counters() { for n; do words "$n" 0; done; }

# string VERSION TEXT
string() {
  local unit=$(($1 == 2 || $1 == 3 ? 1 : 4))
  local units=$((${#2} / unit + 1))
  words $units && printf %s "$2" && head -c $((units * unit - ${#2})) /dev/zero
}

# section TAG: of the standard input.
section() { cat >"section$1" && words "$1" $(($(wc -c <"section$1") / 4)) && cat "section$1"; }

# afdo VERSION NAMESPACE FILE [RUNS]: prints a profile of the program that `source_in` prints.
afdo() {
  local version=$1 scope=_ZN${#2}$2 runs=${4:-1} name cutoff
  printf adcg && words "$version" 0
  if ((version == 3)); then
    words 0xa8000000 && counters $((36000 * runs)) $((9000 * runs)) $((9000 * runs)) 5 2 16
    for cutoff in 10000 {1..9}00000 950000 990000 999000 999900 999990 999999; do
      words "$cutoff" && counters $((9000 * runs)) 4
    done
  fi
  {
    ((version != 3)) || { words 1 && string 3 "$3"; }
    words 3 && string "$version" ''
    ((version != 3)) || words 0xffffffff
    for name in 3HotEi 3RunEPFiiEi; do # Hot(int), and Run(int (*)(int), int)
      string "$version" "$scope$name"
      ((version != 3)) || words 0
    done
  } | section 0xaa000000
  {
    words 2
    counters $((9000 * runs))
    ((version != 3)) || counters 20
    words 1 1 0 0x10000 0 && counters $((9000 * runs))
    counters $((9000 * runs))
    ((version != 3)) || counters 10
    words 2 4 0 0 0 && counters $((9000 * runs))
    words 0x10000 0 && counters $((9000 * runs))
    words 0x20000 0 && counters 0
    words 0x30000 1 && counters $((9000 * runs)) && words 7 && counters 1 $((9000 * runs))
  } | section 0xac000000
  words 0xae000000 0 0 0xaf000000 3 1 2 0
}

source_in() {
  lines "$2" "namespace $1 {" 'int Hot(int n) {' '  return n * 3;' '}' \
    'int Run(int (*f)(int), int n) {' '  if (n > 0)' '    n = f(n) / n;' '  return f(n) + 1;' '}' '}'
}

set_up_once() { lines rules.txt 'rename geo plane' 'path a.cc b.cc'; }

test_gxx_makes_the_object_of_a_fresh_profile() {
  gxx=${GXX:-g++}
  major=$("$gxx" -dumpversion | cut -d. -f1)
  version=$((major < 12 ? 1 : major < 16 ? 2 : 3))
  source_in plane b.cc
  afdo $version geo a.cc >stale
  afdo $version plane b.cc >fresh
  "$gxx" -O2 -g -c b.cc
  run 0 cxxremap convert stale -r rules.txt --to b.o -o converted
  expect_matches stderr '^renamed +2 '
  for profile in stale fresh converted; do
    "$gxx" -O2 -fauto-profile=$profile -c b.cc -o $profile.o
  done
  cmp converted.o fresh.o
  run 1 cmp stale.o fresh.o
}

test_each_version_is_written_as_it_came() {
  for version in 1 2 3 0x3430372a; do
    afdo $version geo a.cc >old
    run 0 cxxremap convert old -r rules.txt -o out
    cmp out <(afdo $version plane b.cc)
    run 0 cxxremap convert old old -r rules.txt -o sum
    cmp sum <(afdo $version plane b.cc 2)
  done
}

test_llvms_formats_get_no_files() {
  afdo 2 geo a.cc >2.afdo
  afdo 3 geo a.cc >3.afdo
  run 0 cxxremap convert 2.afdo --format text -o 2.txt
  run 0 cxxremap convert 3.afdo --format text -o 3.txt
  expect_same 2.txt 3.txt
  run 0 cxxremap convert 2.txt 3.afdo -o sum
  "$PROFDATA" merge --sample --text sum -o sum.txt
  expect_contains sum.txt '_ZN3geo3HotEi:18000:18000' # geo::Hot(int)
  expect_error '3.afdo: cannot be merged with 2.afdo' cxxremap convert 2.afdo 3.afdo -o out
}

test_damage_is_named() {
  afdo 3 geo a.cc >whole
  for size in 14 100 400 480 560; do
    head -c $size whole >part
    expect_error 'part: the AutoFDO profile is cut short' cxxremap convert part -o out
  done
  afdo 4 geo a.cc >later
  expect_error 'later: not a GCC AutoFDO profile of version' cxxremap convert later -o out
}

# inlining NAME...: prints a profile of version 2, in which geo::Run(int) has each of these inlined
# on a line of its own.
inlining() {
  local name i
  printf adcg && words 2 0
  {
    words $(($# + 2))
    for name in '' _ZN3geo3RunEi "$@"; do string 2 "$name"; done
  } | section 0xaa000000
  {
    words 1 && counters 9000 && words 1 1 $# 0 0 && counters 9000
    for ((i = 1; i <= $#; ++i)); do
      words $((i << 16)) $((i + 1)) 3 0
      words 0x10000 0 && counters 9000
      words 0x20000 0 && counters $((i % 2 * 8990))
      words 0x30000 0 && counters 9000
    done
  } | section 0xac000000
  words 0xae000000 0 0
}

# locals SCOPE::NAME...: writes a.cc, in which geo::Run(int) calls such local functions.
locals() {
  {
    echo 'void rare();'
    for name; do
      printf 'namespace %s { static inline int %s(int n) {\n' "${name%::*}" "${name#*::}"
      printf '  if (n < 0)\n    rare();\n  return n * 3;\n} }\n'
    done
    echo 'namespace geo { int Run(int n) {'
    printf '  n += %s(n);\n' "$@"
    echo '  return n; } }'
  } >a.cc
  g++ -O2 -g -c a.cc
}

expect_object_of() {
  g++ -O2 -fauto-profile="$1" -c a.cc -o actual.o
  g++ -O2 -fauto-profile="$2" -c a.cc -o expected.o
  cmp actual.o expected.o
}

test_rules_reach_the_plain_name_of_an_inlined_local_function() {
  locals geo::Blend
  inlining Mix >old
  inlining Blend >fresh
  lines rules.txt 'rename geo::Mix geo::Blend'
  run 0 cxxremap convert old -r rules.txt --to a.o -o out
  expect_lacks stderr warning
  expect_object_of out fresh
  run 1 expect_object_of old fresh
  run 0 cxxremap check old -r rules.txt --to a.o --min-weight 100
  run 0 cxxremap check fresh --to a.o --min-weight 100

  lines rules.txt 'rename other::Mix other::Blend'
  run 1 cxxremap check old -r rules.txt --to a.o --min-weight 100
}

test_plain_names_may_be_shared_or_swapped() {
  # try "OLD NAMES" "NEW NAMES" RULE...
  try() {
    read -ra old <<<"$1"
    read -ra new <<<"$2"
    locals "${new[@]}"
    inlining "${old[@]}" >old
    inlining "${new[@]#*::}" >fresh
    lines rules.txt "${@:3}"
    run 0 cxxremap convert old -r rules.txt --to a.o -o out
    run 0 cxxremap convert out --format text -o out.txt
    for i in "${!new[@]}"; do expect_contains out.txt " $((i + 1)): ${new[i]#*::}:"; done
  }
  try 'Mix Mix' 'a::Blend b::Mix' 'rename a::Mix a::Blend'
  try 'Mix Blend' 'a::Blend b::Blend' 'rename a::Mix a::Blend'
  try 'Mix Blend' 'a::Blend a::Mix' 'rename a::Mix a::Blend' 'rename a::Blend a::Mix'
  expect_object_of out fresh
}

test_a_local_function_is_known_by_the_header_that_defines_it() {
  lines h.h '__attribute__((noinline)) static int step(int n) {' '  return n * n + 1;' '}'
  lines a.cc '#include "h.h"' 'int run(int n) { return step(n) * 2; }'
  g++ -O2 -g -c a.cc
  {
    printf adcg && words 3 0 0xa8000000 && counters 9000 9000 9000 1 1 0
    {
      words 1 && string 3 h.h
      words 2 && string 3 '' && words 0xffffffff
      string 3 _ZL4stepi && words 0 # static step(int)
    } | section 0xaa000000
    { words 1 && counters 9000 1 && words 1 1 0 0x10000 0 && counters 9000; } | section 0xac000000
    words 0xae000000 0 0
  } >in.afdo
  run 0 cxxremap check in.afdo --to a.o --min-weight 100
  run 0 cxxremap convert in.afdo --to a.o -o out.afdo
  cmp in.afdo out.afdo
}

# GCC counts lines as clang does, so clang's outlines can move them.
test_gxx_finds_samples_that_outlines_have_moved() {
  gxx=${GXX:-g++}
  major=$("$gxx" -dumpversion | cut -d. -f1)
  afdo $((major < 12 ? 1 : major < 16 ? 2 : 3)) geo a.cc >stale
  for side in old new; do
    mkdir $side
    source_in geo $side/a.cc
    [[ $side == old ]] || sed -i 's/^  if (n > 0)/  \/\/ A remark.\n&/' new/a.cc
    echo '[{"directory": "'"$PWD/$side"'", "file": "a.cc",' \
      '"command": "'"$CLANGXX"' -O2 -fdebug-info-for-profiling -c a.cc"}]' >$side.json
    cxxremap outline $side.json -o $side.outline 2>/dev/null
  done
  run 0 cxxremap convert stale --from old.outline --to new.outline -o moved
  (cd old && "$gxx" -O2 -fauto-profile=../stale -c a.cc -o ../expected.o)
  for profile in stale moved; do (cd new && "$gxx" -O2 -fauto-profile=../$profile -c a.cc -o ../$profile.o); done
  cmp moved.o expected.o
  run 1 cmp stale.o expected.o
}
