# shellcheck shell=bash
# The profiles and builds of each clang from 14 to 23. Those in testdata need no compiler.

# The indexed version that each writes, from its InstrProfData.inc.
declare -rA INDEXED=([14]=7 [15]=8 [16]=9 [17]=10 [18]=11 [19]=12 [20]=12 [21]=12 [22]=13 [23]=14)

set_up_once() { cp -rL "$ROOT"/testdata/toolchains/* "$ROOT"/testdata/instr/{zoo.cc,rules.txt} .; }

version_of() { od -An -tu4 -j8 -N4 "$1" | tr -d ' '; }

as_text() { llvm-profdata-22 merge --text "$1" -o -; }

test_a_raw_profile_reads_as_its_own_llvm_profdata_read_it() {
  local indexed
  for indexed in {14..22}/{ir,front-end}.profdata; do
    run 0 cxxremap convert "${indexed%.*}.profraw" -o from-raw
    run 0 cxxremap convert "$indexed" -o from-indexed
    expect_same <(as_text from-indexed) <(as_text "$indexed")
    expect_eq "$(version_of from-indexed)" "${INDEXED[${indexed%/*}]}"
    # llvm-profdata has left out the names of the vtables.
    expect_same <(as_text from-raw | sed -E 's/^_ZTV\w+/** External Symbol **/') <(as_text "$indexed")
  done
}

test_clang_23_counts_as_clang_22_does() {
  local kind
  for kind in ir front-end; do
    run 0 cxxremap convert 23/$kind.profraw -o 14.profdata
    expect_eq "$(version_of 14.profdata)" 14
    run 0 cxxremap convert 14.profdata --profile-version 13 -o 13.profdata
    run 0 cxxremap convert 22/$kind.profraw -o expected.profdata
    expect_same <(as_text 13.profdata) <(as_text expected.profdata)
  done
}

test_each_build_could_have_written_its_renamed_profile() {
  local build
  for build in {14..23}/{ir,front-end}.obj {14..19}/ir.bc; do
    run 0 cxxremap check "${build%.*}.profraw" -r rules.txt --to "$build" --strict
  done
}

test_bitcode_is_read_up_to_one_version_past_the_linked_llvm() {
  (($(llvm_major) >= 22)) || skip 'needs a build against LLVM 22'
  local clang
  for clang in {20..23}; do
    run 0 cxxremap check "$clang/ir.profraw" -r rules.txt --to "$clang/ir.bc" --strict
    expect_lacks stderr warning
  done
}

test_the_version_is_one_that_the_new_builds_compiler_reads() {
  local old new
  for old in 14 19 23; do
    for new in {14..23}; do
      run 0 cxxremap convert $old/ir.profraw -r rules.txt --to "$new/ir.obj" -o out
      expect_eq "$(version_of out)" "${INDEXED[$((old < new ? old : new))]}"
    done
  done
  run 0 cxxremap convert 23/front-end.profraw -r rules.txt --to 17/front-end.obj -o out
  expect_contains stderr 'left out the MC/DC coverage, which needs version 11'
  llvm-objcopy-19 --remove-section=.comment 16/ir.obj nameless.obj
  run 0 cxxremap convert 19/ir.profraw -r rules.txt --to nameless.obj -o out
  expect_eq "$(version_of out)" 7
}

test_an_unknown_indexed_version_is_named() {
  run 0 cxxremap convert 23/ir.profraw -o 15.profdata
  printf '\17' | dd of=15.profdata bs=1 seek=8 conv=notrunc status=none
  expect_error 'version 15 is newer than this cxxremap reads (14, of clang 23)' cxxremap convert 15.profdata -o out
}

test_flags_says_how_to_get_a_missing_plugin() {
  run 0 cxxremap convert 14/ir.profraw -o profile
  local clang
  for clang in 16 99; do
    lines "clang$clang" '#!/bin/sh' "echo clang version $clang.0.0"
    chmod +x "clang$clang"
  done
  expect_error 'needs clang 17 or later' cxxremap flags profile -r rules.txt --compiler ./clang16
  expect_error 'llvm-99-dev on Debian' cxxremap flags profile -r rules.txt --compiler ./clang99
}

# expect_clang_uses_a_conversion VERSION
expect_clang_uses_a_conversion() {
  command -v "clang++-$1" >/dev/null || skip "needs clang++-$1"
  local compile=("clang++-$1" -std=c++17 -O2 -DZOO=park::v2 -S -emit-llvm zoo.cc -Werror) old
  for old in "$1" 14 23; do
    run 0 cxxremap convert "$old/ir.profraw" -r rules.txt --to "$1/ir.obj" -o out
    run 0 "${compile[@]}" -fprofile-use=out -mllvm -pgo-warn-missing-function -Rpass=pgo-icall-prom
    expect_contains stderr 'call to _ZNK4park2v24Bird4LegsEi with count 3000' # park::v2::Bird::Legs(int)
    expect_contains stderr 'call to _ZN4park2v2L5ShoesEi with count 4000'     # static park::v2::Shoes(int)
  done
  run 0 cxxremap convert "$1/front-end.profraw" -r rules.txt --to "$1/front-end.obj" -o out
  run 0 "${compile[@]}" -O0 -fprofile-instr-use=out -Wprofile-instr-{out-of-date,missing,unprofiled}
  expect_contains zoo.ll '"function_entry_count", i64 3000'

  local target
  for target in i686-linux-gnu powerpc-linux-gnu x86_64-w64-mingw32; do
    "clang++-$1" -std=c++17 -O2 -DZOO=zoo -fprofile-generate --target=$target -c zoo.cc
    run 0 cxxremap check "$1/ir.profraw" --to zoo.o --min-weight 100
    expect_lacks stderr warning
  done
}

for clang in "${!INDEXED[@]}"; do
  eval "test_clang_${clang}_uses_a_conversion() { expect_clang_uses_a_conversion $clang; }"
done
