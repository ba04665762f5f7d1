# shellcheck shell=bash
# A program is compiled, profiled, renamed, moved and compiled again, all with the real clang.

IR=(-fprofile-generate -mllvm -enable-vtable-value-profiling)

# build NAME SOURCE FLAG...: an instrumented program, its raw profile and its indexed one.
build() {
  "$CLANGXX" -O2 -fuse-ld=lld "${@:2}" -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
  "$PROFDATA" merge --keep-vtable-symbols "$1.profraw" -o "$1.profdata"
}

set_up_once() {
  mkdir src lib
  cp "$ROOT/testdata/shop/shop.cc" src/shop.cc
  cp src/shop.cc lib/store.cc
  lines rules 'rename shop store' 'path src/shop.cc lib/store.cc'
  build old src/shop.cc -DSHOP=shop "${IR[@]}"
  build new lib/store.cc -DSHOP=store "${IR[@]}"
  build edited lib/store.cc -DSHOP=store -DEDITED "${IR[@]}"
}

# compile_with PROFILE: leaves PROFILE.o, and prints how many indirect calls were promoted.
compile_with() {
  "$CLANGXX" -O2 -DSHOP=store -fprofile-use="$1" -Rpass=pgo-icall-prom -c lib/store.cc -o "$1.o" 2>&1 |
    matching -c 'remark: Promote'
}

test_clang_makes_the_same_object_as_from_a_fresh_profile() {
  cxxremap convert old.profdata -r rules --to new -o out.profdata
  expect_same_profile out.profdata new.profdata
  expect_eq "$(compile_with old.profdata)" 0
  expect_eq "$(compile_with new.profdata)" 3
  expect_eq "$(compile_with out.profdata)" 3
  cmp out.profdata.o new.profdata.o
}

test_a_raw_profile_converts_with_an_ordinary_binary_or_with_none() {
  "$CLANGXX" -O2 -g -DSHOP=store lib/store.cc -o plain
  run 0 cxxremap convert old.profraw -r rules --to plain -o out
  expect_matches stderr '^not found( +0 +0 +0\.00%){3}( +0)?$'
  expect_same_profile out new.profdata
  cxxremap convert old.profraw -r rules -o out
  expect_same_profile out new.profdata
}

test_vtables_are_renamed_although_llvm_profdata_dropped_their_names() {
  "$PROFDATA" merge old.profraw -o nameless
  run 0 cxxremap convert nameless -r rules --to new -o out
  expect_matches stderr '^renamed .* 2 +4000 100.00%$'
  "$PROFDATA" merge --keep-vtable-symbols out new.profdata -o sum
  "$PROFDATA" merge --keep-vtable-symbols new.profdata new.profdata -o twice
  expect_same_profile sum twice
}

test_a_front_end_profile_converts() {
  build old src/shop.cc -DSHOP=shop -fprofile-instr-generate
  build new lib/store.cc -DSHOP=store -fprofile-instr-generate
  cxxremap convert old.profdata -r rules --to new -o out
  expect_same_profile out new.profdata
}

test_check_and_convert_give_the_same_figures() {
  run 0 cxxremap convert old.profdata -r rules --to edited -o out
  cxxremap check old.profdata -r rules --to edited >report
  expect_matches stderr '^body changed +1 +4000 '
  grep -xFf stderr report | expect_same - stderr
  expect_contains report 'lost  shop::Total(shop::Item const&, int)'
}

test_context_sensitive_records_are_not_taken_for_changed_bodies() {
  build second src/shop.cc -DSHOP=shop -fprofile-use=old.profdata -fcs-profile-generate
  "$PROFDATA" merge old.profdata second.profdata -o both
  run 0 cxxremap check both -r rules --to new
  expect_matches stdout '^body changed +0 '
}

test_check_says_what_a_binary_without_dwarf_cannot_tell() {
  "$CLANGXX" -O2 -DSHOP=store lib/store.cc -o plain
  run 0 cxxremap check old.profdata -r rules --to plain
  expect_contains stdout 'plain has no DWARF'
  expect_contains stdout 'plain has no control-flow hashes'
  run 0 cxxremap check old.profdata -r rules --to new
  expect_lacks stdout note:
}

test_strict_accepts_the_binary_that_wrote_the_profile_or_its_rename() {
  run 0 cxxremap check old.profraw --to old --strict
  expect_contains stdout '--strict: passed'
  run 0 cxxremap check old.profdata --to new -r rules --strict
}

test_strict_refuses_any_other_binary_and_says_why() {
  run 1 cxxremap check old.profraw --to new --strict
  sed -n '/--strict: FAILED/,$p' stdout >differences
  expect_contains differences 'shop::'
  run 1 cxxremap check new.profraw --to edited --strict --json
  jq -r '.strict.differences[]' stdout >differences
  expect_eq "$(grep -c 'store::Total' differences) $(wc -l <differences)" '1 1'
  lines other.cc 'int main() { return 0; }'
  build other other.cc "${IR[@]}"
  run 1 cxxremap check old.profraw --to other --strict
}

test_strict_needs_an_instrumented_binary() {
  lines list main
  expect_error 'list: --strict needs an instrumented binary' \
    cxxremap check old.profraw --to list --strict
}
