# shellcheck shell=bash
# `convert` on instrumentation profiles of every kind, against llvm-profdata and clang.

DATA=testdata/instr
VTABLES=(-fprofile-generate -mllvm -enable-vtable-value-profiling)

set_up_once() { cp -rL "$ROOT/$DATA"/. .; }

# profile NAME FLAG...: builds zoo.cc as NAME, and runs it to get NAME.profraw.
profile() {
  "$CLANGXX" -O2 -DZOO=zoo "${@:2}" zoo.cc -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
}

index() { "$PROFDATA" merge --keep-vtable-symbols "$@"; }

# All that llvm-profdata can say of an indexed profile, whatever the order of its table.
describe() {
  index --text "$1" -o -
  "$PROFDATA" show --detailed-summary --binary-ids --profile-version "$1"
  "$PROFDATA" show --detailed-summary --showcs "$1"
}

# expect_content FILE FILE
expect_content() {
  describe "$1" >actual.txt
  describe "$2" >expected.txt
  expect_same actual.txt expected.txt
}

version_of() { od -An -tu4 -j8 -N4 "$1" | tr -d ' '; }

# poke FILE OFFSET OCTAL
poke() { printf '%b' "\\0$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# The counters of one function, on a line.
counters_of() {
  "$PROFDATA" merge --text "$1" -o - | sed -n "/^$2\$/,/^\$/p" | grep -v '^#' | tail -n +4 | xargs
}

# expect_kept_and_renamed FLAG...: for a program that is instrumented so.
expect_kept_and_renamed() {
  profile old "$@"
  profile new -UZOO -DZOO=park::v2 "$@"
  index old.profraw -o old.profdata
  for input in old.profraw old.profdata; do
    run 0 cxxremap convert "$input" -o same.profdata
    expect_content same.profdata old.profdata
  done
  run 0 cxxremap convert old.profraw -r rules.txt --to new -o renamed.profdata
  expect_same <(index --text renamed.profdata -o -) <(index --text new.profraw -o -)
  run 0 cxxremap check old.profraw -r rules.txt --to new --strict
}

test_ir_profile_with_every_kind_of_value() { expect_kept_and_renamed "${VTABLES[@]}"; }

test_front_end_profile_with_mcdc() {
  expect_kept_and_renamed -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
  expect_contains expected.txt "# Bitmap Byte Values:"
}

test_temporal_profile() {
  expect_kept_and_renamed -fprofile-generate -mllvm -pgo-temporal-instrumentation
  expect_contains expected.txt "main,_ZN3zoo4FeedEi," # zoo::Feed(int)
}

test_temporal_profile_with_block_coverage() {
  expect_kept_and_renamed -fprofile-generate -mllvm -pgo-temporal-instrumentation \
    -mllvm -pgo-block-coverage
}

test_coverage_of_function_entries() {
  expect_kept_and_renamed -fprofile-generate -mllvm -pgo-function-entry-coverage
  expect_error "cannot hold" cxxremap convert old.profraw --format text -o out.txt
}

test_context_sensitive_profile() {
  profile first -fprofile-generate
  index first.profraw -o first.profdata
  profile second -fprofile-use=first.profdata -fcs-profile-generate
  index first.profdata second.profraw -o both.profdata
  run 0 cxxremap convert first.profdata second.profraw -o out.profdata
  expect_content out.profdata both.profdata
  expect_contains expected.txt ":csir"
}

test_text_stays_text_and_can_become_indexed() {
  run 0 cxxremap convert ir.proftext -o out.txt
  expect_same out.txt ir.proftext
  run 0 cxxremap convert ir.profraw --format text -o out.txt
  expect_same out.txt ir.proftext
  expect_contains stderr "no room for its binary ids"
  run 0 cxxremap convert ir.proftext --format indexed -o out.profdata
  expect_same <(index --text out.profdata -o -) ir.proftext
  expect_error "only as \`text\` or \`indexed\`" cxxremap convert ir.profraw --format binary -o out
}

test_text_saved_on_windows_gives_the_same() {
  sed 's/$/\r/' ir.proftext | iconv -t UTF-16 >windows.txt
  run 0 cxxremap convert windows.txt -o out.txt
  expect_same out.txt ir.proftext
}

# The heap's annotations in the IR, without the hashes of names.
heap_annotations() {
  "$CLANGXX" -O2 -g -fdebug-info-for-profiling -DZOO="$1" -fmemory-profile-use="$2" -S -emit-llvm \
    zoo.cc -o - | matching -oE '"memprof"="[a-z]+"|!memprof|!callsite' | sort
}

test_clang_finds_renamed_heap_profiles_of_every_version() {
  "$CLANGXX" -O2 -g -c -DZOO=zoo zoo.cc -o old.o
  "$CLANGXX" -O2 -g -c -DZOO=park::v2 zoo.cc -o new.o
  for version in 0 1 2 3; do
    heap_annotations zoo "heap-$version.profdata" >expected.txt
    expect_contains expected.txt memprof
    run 0 cxxremap convert "heap-$version.profdata" -r rules.txt --from old.o --to new.o -o out
    expect_same <(heap_annotations park::v2 out) expected.txt
  done
  heap_annotations park::v2 heap-3.profdata >stale.txt
  expect_lacks stale.txt memprof
  expect_error "cannot hold its MemProf data" cxxremap convert out --format text -o out.txt
}

show_heap() { llvm-profdata-22 show --memory "$1" | sort; }

test_heap_profiles_lose_nothing() {
  for version in 2 3 4; do
    run 0 cxxremap convert "heap-$version.profdata" -o out
    expect_same <(show_heap out) <(show_heap "heap-$version.profdata")
  done
}

test_heap_profile_has_its_data_symbols_renamed() {
  sed 's/_ZN3zoo/_ZN4park2v2/' heap.yaml >new.yaml
  llvm-profdata-22 merge new.yaml --memprof-version=4 -o new.profdata
  grep -oE '_ZN3zoo\w+' heap.yaml >old.txt
  run 0 cxxremap convert heap-4.profdata -r rules.txt --from old.txt -o out
  expect_same <(show_heap out) <(show_heap new.profdata)
}

test_heap_profiles_merge_with_counters_and_each_other() {
  run 0 cxxremap convert heap-4.profdata ir.profdata heap-4.profdata -o out
  show_heap out >heap.txt
  expect_eq "$(grep -c AllocCount heap.txt) $(grep -c CalleeGuids heap.txt)" "2 1"
  expect_matches heap.txt 'AccessCount: +400'
  expect_eq "$(PROFDATA=llvm-profdata-22 counters_of out main)" "4000 1 1"
  expect_error "--memprof-version" cxxremap convert heap-2.profdata heap-3.profdata -o out
}

test_both_sides_of_a_rename_add_up() {
  profile old "${VTABLES[@]}"
  profile new -UZOO -DZOO=park::v2 "${VTABLES[@]}"
  run 0 cxxremap convert old.profraw new.profraw old.profraw -r rules.txt --to new -o sum.profdata
  expect_same <(index --text sum.profdata -o -) <(index --text new.profraw{,,} -o -)
  run 0 cxxremap convert new.profraw old.profraw old.profraw -r rules.txt --to new -o other.profdata
  cmp sum.profdata other.profdata
}

test_bodies_with_other_hashes_stay_apart() {
  profile old -fprofile-generate
  profile edited -DEDITED -fprofile-generate
  run 0 cxxremap convert old.profraw edited.profraw -o out.profdata
  index old.profraw edited.profraw -o expected.profdata
  expect_content out.profdata expected.profdata
  expect_eq "$(grep -c '^_ZN3zoo5Count' actual.txt)" 2 # zoo::Count
}

test_records_that_share_counters_count_once() {
  "$CLANGXX" -fprofile-instr-generate weak/a.cc weak/b.cc -o weak.out
  LLVM_PROFILE_FILE=weak.profraw ./weak.out
  expect_eq "$(counters_of weak.profraw _Z3bari)" "6 4" # bar(int)
  run 0 cxxremap convert weak.profraw -o out.profdata
  expect_eq "$(counters_of out.profdata _Z3bari)" "3 2"
}

test_raw_profiles_in_one_file_and_padding_are_read_whole() {
  head -c 4096 /dev/zero >zeros
  cat ir.profraw zeros ir.profraw ir.profraw zeros >all.profraw
  run 0 cxxremap convert all.profraw -o out.profdata
  index ir.profraw{,,} -o expected.profdata
  expect_content out.profdata expected.profdata

  cat ir.profdata zeros >padded.profdata
  run 0 cxxremap convert padded.profdata -o out.profdata
  expect_content out.profdata ir.profdata
}

test_damage_is_an_error_and_leaves_the_output_alone() {
  echo precious >out
  for file in ir.profraw ir.profdata; do
    head -c -8 "$file" >short
    expect_error "short: cut short" cxxremap convert short -o out
    { cat "$file" && echo junk; } >long
    expect_error "long: junk follows" cxxremap convert long -o out
  done
  head -n 16 ir.proftext >short
  expect_error "short:16: cut short" cxxremap convert short -o out
  expect_lines out precious
}

test_profiles_that_cannot_be_read_come_with_advice() {
  : >empty.profraw
  expect_error "empty.profraw: the file is empty" cxxremap convert empty.profraw -o out
  cp ir.profraw kinds.profraw
  poke kinds.profraw 120 1
  expect_error "its last kind of value is 1" cxxremap convert kinds.profraw -o out
  poke ir.profraw 8 7
  expect_error "raw profile version 7 cannot be read" cxxremap convert ir.profraw -o out
  poke ir.profraw 8 14
  expect_error "raw profile version 12 cannot be read" cxxremap convert ir.profraw -o out
  expect_contains stderr "llvm-profdata merge --text"
  echo 'int main() {}' >zoo.cc
  profile correlated -g -fprofile-generate -mllvm -profile-correlate=debug-info
  expect_error "--debug-info=PROGRAM" cxxremap convert correlated.profraw -o out
  expect_error "only one has IR instrumentation" cxxremap convert ir.profdata front-end.profraw -o out
}

test_output_may_replace_an_input() {
  run 0 cxxremap convert ir.profdata -r rules.txt -o expected.profdata
  run 0 cxxremap convert ir.profdata -r rules.txt -o ir.profdata
  cmp ir.profdata expected.profdata
}

test_version_11_stays_and_can_be_asked_for() {
  profile old -fprofile-generate
  index --write-prev-version old.profraw -o 11.profdata
  run 0 cxxremap convert 11.profdata -o out.profdata
  expect_content out.profdata 11.profdata
  run 0 cxxremap convert old.profraw --profile-version 11 -o out.profdata
  expect_content out.profdata 11.profdata
  run 0 cxxremap convert ir.profraw --profile-version 11 -o out.profdata
  expect_contains stderr "left out the vtable profile"
  expect_error "cannot write profile version 15" cxxremap convert ir.profraw --profile-version 15 -o out
}

test_version_13_stays() {
  llvm-profdata-22 merge --keep-vtable-symbols ir.profraw -o 13.profdata
  run 0 cxxremap convert 13.profdata -o out.profdata
  PROFDATA=llvm-profdata-22 expect_content out.profdata 13.profdata
  run 0 cxxremap convert 13.profdata --profile-version 12 -o out.profdata
  expect_content out.profdata ir.profdata
}

# expect_front_end_fit CLANG PROFILE
expect_front_end_fit() {
  "$1" -DZOO=zoo -fprofile-instr-use="$2" -Wprofile-instr-{out-of-date,missing,unprofiled} -Werror \
    -S -emit-llvm zoo.cc -o out.ll
  expect_contains out.ll branch_weights
}

test_front_end_hashes_stay_right_for_each_clang() {
  profile 19 -fprofile-instr-generate
  CLANGXX=clang++-22 profile 22 -fprofile-instr-generate
  for clang in 19 22; do
    run 0 cxxremap convert "$clang.profraw" -o "$clang.profdata"
    expect_front_end_fit "clang++-$clang" "$clang.profdata"
  done
  expect_eq "$(version_of 19.profdata) $(version_of 22.profdata)" "12 13"

  run 0 cxxremap convert 19.profdata --profile-version 13 -o out.profdata
  expect_front_end_fit clang++-22 out.profdata
  run 0 cxxremap convert 19.profraw 22.profraw -o out.profdata
  expect_same <(llvm-profdata-22 merge --text out.profdata -o -) \
    <(llvm-profdata-22 merge --text 22.profraw{,} -o -)
}

test_the_binary_settles_a_version_that_the_hashes_leave_open() {
  # By chance, clang 19's hash of this function is as short as clang 22's.
  { echo 'volatile int g; int main(int n, char**) {' && seq -f 'if (n > %.0f) g = g + 1;' 0 15 && echo '}'; } >zoo.cc
  local clang
  for clang in 19 22; do
    CLANGXX=clang++-$clang profile app -fprofile-instr-generate
    run 0 cxxremap convert app.profraw -o out.profdata
    expect_contains stderr "wrote version 13, as its few hashes"
    run 0 cxxremap convert app.profraw --to app -o out.profdata
    expect_lacks stderr warning
    expect_front_end_fit "clang++-$clang" out.profdata
  done
}

test_merging_keeps_the_promotion_beside_uninstrumented_targets() {
  cat >zoo.cc <<'END'
extern "C" int toascii(int), ffs(int), isascii(int);
int Mine(int x) { return x * 3 + 1; }
int (*table[5])(int) = {Mine, Mine, toascii, ffs, isascii};
int main() { int s = 0; for (int i = 0; i < 100000; ++i) s += table[i % 5](i & 63); return s == 7; }
END
  profile app -fprofile-generate
  run 0 cxxremap convert app.profraw app.profraw -o out.profdata
  run 0 "$CLANGXX" -O2 -fprofile-use=out.profdata -Rpass=pgo-icall-prom -c zoo.cc
  expect_contains stderr 'Promote indirect call to _Z4Minei with count 80000' # Mine(int)
}
