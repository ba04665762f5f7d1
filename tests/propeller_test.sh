#!/usr/bin/env bash
# Propeller's cluster profiles. Clang shows that it has found a function by splitting it.

# source_in NAMESPACE FILE
source_in() {
  mkdir -p "$(dirname "$2")"
  lines "$2" "namespace $1 {" 'void rare();' \
    '__attribute__((noinline)) static int step(int n) { if (n > 9) rare(); return n + 1; }' \
    'int run(int n) { if (n < 0) rare(); return step(n); }' '}'
}

# cold_parts PROFILE: of the new source.
cold_parts() {
  "$CLANGXX" -O2 -g -fbasic-block-sections=list="$1" -S lib/a.cc -o - | sed -n 's/\.cold:.*//p' | sort | xargs
}

set_up_once() {
  lines rules.txt 'rename geo plane' 'path src/ lib/'
  source_in plane lib/a.cc
  "$CLANGXX" -O2 -g -c lib/a.cc
  # geo::run(int), an alias geo::go(int), and static geo::step(int)
  lines v1 '# made by hand' v1 'm src/a.cc' 'f _ZN3geo3runEi _ZN3geo2goEi' 'c 0 2' \
    '#ext-tsp 1.5' 'm src/a.cc' 'f _ZN3geoL4stepEi' 'c 0' 'c 2'
  lines v0 '!_ZN3geo3runEi/_ZN3geo2goEi' '!!0 2' '!_ZN3geoL4stepEi M=src/a.cc' '!!0' '!!2'
}

test_clang_finds_each_function_again() {
  for version in v0 v1; do
    expect_eq "$(cold_parts $version)" ''
    run 0 cxxremap convert $version -r rules.txt --to a.o -o out
    expect_eq "$(cold_parts out)" '_ZN5plane3runEi _ZN5planeL4stepEi'
    expect_same <(sed 's/3geo/5plane/g; s/src/lib/' $version) out
    run 0 cxxremap convert $version -r rules.txt -o rewritten
    expect_same out rewritten
    run 0 cxxremap check $version -r rules.txt --to a.o --min-weight 100
    run 1 cxxremap check $version --to a.o --min-weight 1
  done
}

test_the_module_follows_a_global_function() {
  local module
  for module in other.cc ./lib/a.cc; do
    lines in v1 "m $module" 'f _ZN5plane3runEi' 'c 0 2'
    run 0 cxxremap convert in --to a.o -o out
    expect_eq "$(cold_parts out)" _ZN5plane3runEi
  done
  expect_same in out
}

test_only_version_0_can_hold_a_module_with_a_blank() {
  lines blank.txt 'rename geo plane' 'path src "my lib"'
  source_in plane 'my lib/a.cc'
  cold_parts() { "$CLANGXX" -O2 -g -fbasic-block-sections=list="$1" -S 'my lib/a.cc' -o - | grep -c '[.]cold:'; }
  run 0 cxxremap convert v0 -r blank.txt -o out
  expect_eq "$(cold_parts out)" 2
  run 0 cxxremap symbols out
  expect_error "is now in 'my lib/a.cc', and an 'm' line cannot hold a blank" cxxremap convert v1 -r blank.txt -o out

  # A global function can do without its module.
  "$CLANGXX" -O2 -g -c 'my lib/a.cc'
  head -n 5 v1 >global
  run 0 cxxremap convert global -r blank.txt --to a.o -o out
  expect_eq "$(cold_parts out)" 1
}

test_a_function_gets_one_profile() {
  lines both v1 'f _ZN5plane3runEi' 'c 0' 'f _ZN3geo3runEi' 'c 0 2'
  run 0 cxxremap convert both v1 -r rules.txt --to a.o -o out
  expect_eq "$(cold_parts out)" '_ZN5plane3runEi _ZN5planeL4stepEi'
  expect_eq "$(grep -c 3runEi out)" 1
  expect_error 'v0: cannot be merged with v1' cxxremap convert v1 v0 -o out
}

test_other_lines_are_kept_and_hints_renamed() {
  lines in v1 'f _ZN3geo3runEi' 'p 0 1' 'c 0 1.1' 'g 0:9,1:9' 'h 0:ab' 't 0,1' 'i 0,1 _ZN3geo2goEi,2,0' \
    'i0@1 _ZN3geo2goEi@2@0'
  sed 's/$/\r/' in >dos
  run 0 cxxremap convert dos -r rules.txt -o out
  expect_same <(sed 's/3geo/5plane/' in) out
}

test_an_order_file_may_start_with_v1() {
  lines order v1 _ZN3geo3runEi
  run 0 cxxremap convert order -r rules.txt -o out
  expect_lines out v1 _ZN5plane3runEi
}

test_damage_is_named() {
  while IFS='|' read -r text message; do
    tr ';' '\n' <<<"$text" >bad
    expect_error "bad:$message" cxxremap convert bad -o out
  done <<'END'
v2;f main|1: a cluster profile has version 0 or 1
v1;c 0|2: no function comes before
v1;f main;c 0 x|3: 'x' is not the number of a block
v1;f main;c 0 1;c 1|4: block 1 is in the function's clusters twice
v1;f main;z 1|3: no line of a cluster profile
v1;u 1f;f main|2: a 'u' line has a local function's GUID
v1;f main;m a.cc|3: no function follows the module
!main;!!0;main|3: each line of version 0
!main a.cc|1: expected '!NAME'
END
}
