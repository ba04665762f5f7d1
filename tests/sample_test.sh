# shellcheck shell=bash
# Sample profiles, judged by llvm-profdata and clang. LLVM 22 wrote the inputs.

readonly FORMS=(plain.txt uniq.txt cs.txt probe.txt probe-cs.txt probe-nested.txt
  symlist.extbin uniq.extbin md5.extbin probe-cs.extbin)

set_up_once() { cp "$ROOT"/testdata/{shapes,collatz}/*.* .; }

profdata() { llvm-profdata-22 "$1" --sample "${@:2}"; }

# All that LLVM finds in a profile: its sections' flags, its samples and its symbol list.
content() {
  profdata show --show-sec-info-only "$1" 2>/dev/null >sections
  sed -nE 's/ - Offset.*Flags//p' sections
  profdata merge --text "$1" -o -
  if grep -q '^ProfileSymbolListSection.*Size: [1-9]' sections; then
    profdata show --show-prof-sym-list "$1" | sed -n '/Dump profile symbol list/,$p'
  fi
}

expect_same_content() {
  content "$1" >first
  content "$2" >second
  expect_same first second
}

test_each_form_converts_to_its_fresh_twin() {
  local form
  for form in "${FORMS[@]}"; do
    run 0 cxxremap convert "old.$form" -r rules.txt --to new.syms --to new.uniq.syms -o out
    expect_same_content out "new.$form"
    expect_lacks stderr warning
  done
}

test_hashed_names_convert_with_the_old_names_too() {
  run 0 cxxremap convert old.md5.extbin -r rules.txt --from old.syms --to new.syms -o out
  expect_same_content out new.md5.extbin
  run 0 cxxremap convert old.md5.extbin -r rules.txt --from old.syms -o out
  expect_same_content out new.md5.extbin
}

test_without_rules_nothing_is_lost() {
  local form
  for form in "${FORMS[@]}"; do
    run 0 cxxremap convert "old.$form" -o out
    expect_same_content out "old.$form"
  done
}

# Equal bytes vouch for the summary too, from which the compiler learns what is hot.
test_binary_output_is_what_llvm_writes() {
  local options
  for options in --binary --extbinary '--extbinary --compress-all-sections' \
    '--extbinary --gen-partial-profile' '--extbinary --split-layout' \
    '--extbinary --profile-isfs' '--extbinary --prof-sym-list=old.syms'; do
    # shellcheck disable=SC2086  # It is a list.
    profdata merge $options old.plain.txt -o in
    run 0 cxxremap convert in -o out
    cmp in out || fail "$options"
  done
  run 0 cxxremap convert old.plain.txt --format binary -o out
  profdata merge --binary old.plain.txt -o expected
  cmp expected out
}

test_summary_of_contexts_and_probes_is_llvms() {
  local form
  for form in cs.txt probe-cs.txt probe-nested.txt; do
    run 0 cxxremap convert "old.$form" --format extbinary -o out
    profdata merge --extbinary "old.$form" -o expected
    expect_same_content out expected
    expect_same <(profdata show --detailed-summary out | sed -n '/^Total functions/,$p') \
      <(profdata show --detailed-summary expected | sed -n '/^Total functions/,$p')
  done
}

test_vtable_counts_are_renamed() {
  printf '%s\n' 'main:9:1' ' 1: 9' ' 1: vtables _ZTVN3geo3BoxE:9' >in.txt # vtable for geo::Box
  profdata merge --extbinary --extbinary-write-vtable-type-prof in.txt -o in.bin
  local input
  for input in in.txt in.bin; do
    run 0 cxxremap convert $input -r rules.txt --to new.syms -o out
    profdata merge --text out -o text
    expect_contains text ' 1: vtables _ZTVN6shapes2v23BoxE:9' # vtable for shapes::v2::Box
  done
}

# expect_same_code FORM FLAG...: compares assembly, since clang 22 puts an object's sections of
# probes in another order with each run.
expect_same_code() {
  run 0 cxxremap convert "old.$1" -r rules.txt --to new.syms -o converted
  local profile
  for profile in converted "new.$1" "old.$1"; do
    cp "$profile" profile
    clang++-22 -S -O2 -g -w -fno-exceptions -DNS=shapes::v2 "${@:2}" \
      -fprofile-sample-use=profile shapes.cpp -o "$profile.s"
  done
  cmp converted.s "new.$1.s"
  run 1 cmp -s "old.$1.s" "new.$1.s"
}

test_clang_makes_the_same_code_as_from_a_fresh_profile() {
  expect_same_code plain.txt -fdebug-info-for-profiling
  expect_same_code md5.extbin -fdebug-info-for-profiling
}

test_clang_makes_the_same_code_with_pseudo_probes() {
  local form
  for form in probe.txt probe-cs.extbin; do
    expect_same_code $form -fpseudo-probe-for-profiling -fno-unique-internal-linkage-names
  done
}

test_a_binary_supplies_inlined_and_local_names() {
  "$CLANGXX" -O2 -g -DNS=shapes::v2 shapes.cpp -o new
  run 0 cxxremap convert old.plain.txt -r rules.txt --to new -o out
  expect_same_content out new.plain.txt
  run 0 cxxremap check old.plain.txt -r rules.txt --to new --min-weight 100
}

test_probe_checksums_show_a_changed_body() {
  local flags=(-O2 -fpseudo-probe-for-profiling -fno-unique-internal-linkage-names -fno-exceptions)
  clang++-22 "${flags[@]}" -c -DNS=geo shapes.cpp -o same.o
  run 0 cxxremap check old.probe.txt --to same.o --min-weight 100
  sed -i 's/  return v + 1;/  if (v < 0) return walk_back(v);\n&/; 1a long walk_back(long);' shapes.cpp
  clang++-22 "${flags[@]}" -c -DNS=geo shapes.cpp -o edited.o
  run 1 cxxremap check old.probe.txt --to edited.o --min-weight 100
  expect_matches stdout '^body changed +1 '
  expect_contains stdout 'geo::wrap('
}

test_profiles_from_both_sides_add_up() {
  local form
  for form in plain.txt probe-cs.extbin; do
    run 0 cxxremap convert "old.$form" "new.$form" -r rules.txt --to new.syms -o out
    profdata merge --text --weighted-input=2,"new.$form" -o expected
    expect_same expected <(profdata merge --text out -o -)
  done
}

test_counts_saturate() {
  printf 'f:18446744073709551615:1\n 1: 18446744073709551615\n' >in
  run 0 cxxremap convert in in -o out
  expect_lines out 'f:18446744073709551615:2' ' 1: 18446744073709551615'
}

test_inputs_that_do_not_add_up_are_refused() {
  expect_error 'calling contexts' cxxremap convert old.plain.txt old.cs.txt -o out
  expect_error 'pseudo-probes' cxxremap convert old.plain.txt old.probe.txt -o out
  expect_error 'hashes in place of names' cxxremap convert old.plain.txt old.md5.extbin -o out
  expect_error 'cannot be merged' cxxremap convert old.plain.txt old.bolt.fdata -o out
  sed 's/CFGChecksum: 72617220756/CFGChecksum: 1/' old.probe.txt >edited
  expect_error 'different pseudo-probe checksum' cxxremap convert old.probe.txt edited -o out
  [[ ! -e out ]]
}

test_a_format_that_would_lose_data_is_refused() {
  expect_error 'symbol list' cxxremap convert old.symlist.extbin --format text -o out
  expect_error 'hashed names' cxxremap convert old.md5.extbin --format text -o out
  expect_error 'calling contexts' cxxremap convert old.cs.txt --format binary -o out
  expect_error 'checksums' cxxremap convert old.probe.txt --format binary -o out
  expect_error 'no indexed format' cxxremap convert old.plain.txt --format indexed -o out
  [[ ! -e out ]]
}

test_damage_is_an_error() {
  head -c 1000 old.symlist.extbin >part
  expect_error 'part: the sample profile is cut short' cxxremap convert part -o out
  head -c 5 old.symlist.extbin >stub
  expect_error 'stub:1: not one symbol' cxxremap convert stub -o out
  cat old.symlist.extbin rules.txt >junk
  expect_error 'junk: the sample profile is followed by junk' cxxremap convert junk -o out
  sed '4s/: /; /' old.plain.txt >typo
  expect_error 'typo:4: expected' cxxremap convert typo -o out
  sed '1s/:1239//' old.plain.txt >headless
  expect_error "headless:1: expected 'NAME:TOTAL:HEAD'" cxxremap convert headless -o out
  head -n 12 old.probe-cs.txt >short
  expect_error 'short:10: only some functions have a !CFGChecksum' cxxremap convert short -o out
  [[ ! -e out ]]
}

test_text_saved_on_windows_gives_the_same_result() {
  run 0 cxxremap convert old.probe-cs.txt -r rules.txt --to new.syms -o expected
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' old.probe-cs.txt; } >utf8
  iconv -f UTF-8 -t UTF-16 <(sed 's/$/\r/' old.probe-cs.txt) >utf16
  local input
  for input in utf8 utf16; do
    run 0 cxxremap convert $input -r rules.txt --to new.syms -o out
    cmp expected out
  done
}

# words N...: each as 32 bits, the low byte first.
words() {
  local n shift
  for n; do
    for shift in 0 8 16 24; do printf '%b' "\\x$(printf %02x $((n >> shift & 255)))"; done
  done
}

test_gcc_profiles_are_read_as_llvm_reads_them() {
  {
    printf 'adcg*704' && words 0 0xaa000000 0 3
    words 2 && printf 'main\0\0\0\0'
    words 5 && printf '_ZN3geo6squareEl\0\0\0\0' # geo::square(long)
    words 4 && printf '_ZN3geo4pickEl\0\0'       # geo::pick(long)
    words 0xac000000 0 1
    words 5 0 0 1 1                   # main, entered 5 times, with a line and an inlined call
    words 0x20001 1 70 0 7 2 0 60 0   # line 2.1 has 70 samples, and calls pick 60 times
    words 0x30000 1 1 0 0x10000 0 9 0 # line 3 inlines square, whose line 1 has 9
    words 0xae000000 0 0
  } >in.afdo
  run 0 cxxremap convert in.afdo --format text -o out
  expect_same <(profdata merge --text in.afdo -o -) out
  run 0 cxxremap convert in.afdo -r rules.txt --to new.syms -o out
  profdata merge --text out -o text
  expect_lines text 'main:79:5' ' 2.1: 70 _ZN6shapes2v24pickEl:60' ' 3: _ZN6shapes2v26squareEl:9' '  1: 9'
  head -c 120 in.afdo >part
  expect_error 'part: the AutoFDO profile is cut short' cxxremap convert part -o out
}

test_absolute_lines_become_offsets() {
  "$CLANG" -O2 -g -fno-inline collatz.c -o collatz
  run 0 cxxremap convert absolute.txt --absolute-lines --to collatz -o out
  expect_lacks stderr warning
  expect_same relative.txt out
}

test_absolute_lines_of_inlined_frames_wrap_at_16_bits() {
  { echo '#line 65500' && cat collatz.c; } >far.c # next() starts at 65539, and steps() at 65559.
  "$CLANG" -O2 -g far.c -o far
  printf '%s\n' 'steps:9:1' ' 25: 4' ' 26: next:5' '  4: 5' 'gone:1:1' ' 90: 1' >in
  run 0 cxxremap convert in --absolute-lines --to far -o out
  expect_lines out 'steps:9:1' ' 2: 4' ' 3: next:5' '  1: 5' 'gone:1:1' ' 90: 1'
  expect_contains stderr 'the lines of gone stay absolute'
}

test_absolute_lines_are_noticed() {
  "$CLANG" -O2 -g -fno-inline collatz.c -o collatz
  run 0 cxxremap check absolute.txt --to collatz
  expect_contains stderr 'warning: absolute.txt: seems to hold absolute line numbers'
  run 0 cxxremap convert absolute.txt -o out
  expect_contains stderr '--absolute-lines'
  run 0 cxxremap check relative.txt --to collatz
  expect_lacks stderr absolute
  run 0 cxxremap convert relative.txt --absolute-lines --to collatz -o out
  expect_contains stderr 'seem to be offsets already'
}

test_absolute_lines_need_declaration_lines() {
  "$CLANG" -O2 -gline-tables-only -fno-inline collatz.c -o collatz
  expect_error 'built with -g' cxxremap convert absolute.txt --absolute-lines --to collatz -o out
  expect_error 'needs --to' cxxremap convert absolute.txt --absolute-lines -o out
  [[ ! -e out ]]
}

test_text_that_may_be_cut_inside_its_last_count_gets_a_warning() {
  printf 'main:1000:1\n 1: 10' >cut.txt
  run 0 cxxremap convert cut.txt -o out
  expect_contains stderr 'may be cut short'
}
