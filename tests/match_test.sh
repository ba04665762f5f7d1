# shellcheck shell=bash
# `match` and `symbols`, and how `match` compares with llvm-cxxmap.

OLD_FILL=_ZN3old4fillEv # old::fill()
NEW_FILL=_ZN3new4fillEv # new::fill()
OLD_POUR=_ZN3old4pourEv # old::pour()
MID_FILL=_ZN3mid4fillEv # mid::fill()

set_up_once() { lines rules 'name 3old 3new'; }

test_prints_what_llvm_cxxmap_prints_for_a_real_program() {
  cxxremap symbols "$ROOT/testdata/demo/old.profdata" | grep '^_Z' >old
  grep '^_Z' "$ROOT/testdata/demo/new.txt" >new
  lines rules 'name N4calc2v1E N4calc2v2E' \
    'name N8nlohmann16json_abi_v3_11_2E N8nlohmann16json_abi_v3_12_0E'
  llvm-cxxmap-22 old new -r rules -o theirs
  cxxremap match old new -r rules -o ours
  expect_eq "$(wc -l <ours)" "$(wc -l <old)"
  grep -xFf theirs ours | expect_same - theirs # LLVM misses a few.
}

test_llvm_profdata_reads_the_pairs() {
  { echo :ir && record $OLD_FILL 1 7; } >old
  { echo :ir && record $NEW_FILL 1 7; } >new
  cxxremap match old new -r rules -o pairs
  "$PROFDATA" merge --remapping-file pairs old -o converted
  expect_same_profile converted new
}

test_a_name_that_a_profile_holds_as_a_hash_gets_its_pair() {
  { echo :ir && record main 1 7 $OLD_FILL:7; } >text
  "$PROFDATA" merge text -o old
  lines new $NEW_FILL main
  run 0 cxxremap match old new -r rules
  expect_lines stdout 'main main' "$OLD_FILL $NEW_FILL"
}

test_keeps_the_order_of_old_with_repeats_and_unchanged_names() {
  lines old '# A comment' main '' $OLD_FILL $OLD_POUR main
  lines new $NEW_FILL main
  run 0 cxxremap match old new -r rules
  expect_lines stdout 'main main' "$OLD_FILL $NEW_FILL" 'main main'
  expect_lines stderr
}

test_takes_each_spelling_of_llvm_cxxmaps_options() {
  lines old $OLD_FILL
  lines new $NEW_FILL
  local options
  for options in '-r rules -o out' '-r=rules -o=out' '--remapping-file=rules --output=out' \
    '-remapping-file rules -output out --Wambiguous --Wincomplete'; do
    rm -f out
    # shellcheck disable=SC2086
    cxxremap match $options - new <old
    expect_lines out "$OLD_FILL $NEW_FILL"
  done
}

test_gives_llvm_cxxmaps_warnings() {
  lines rules 'name 3old 3new' 'name 3mid 3new'
  lines old '# A comment' $NEW_FILL '' $OLD_POUR
  lines new $NEW_FILL '' $MID_FILL $NEW_FILL
  llvm-cxxmap-22 old new -r rules -Wambiguous -Wincomplete 2>&1 >/dev/null | grep ^warning: >theirs
  expect_eq "$(wc -l <theirs)" 2
  run 0 cxxremap match old new -r rules -Wambiguous -Wincomplete
  grep -v '^warning: rules:' stderr | expect_same - theirs
}

test_an_ambiguous_name_gets_a_pair_only_on_request() {
  lines rules 'name 3old 3new' 'name 3old 3mid'
  lines old $OLD_FILL
  lines new $MID_FILL $NEW_FILL
  run 0 cxxremap match old new -r rules
  expect_lines stdout
  expect_matches stderr '^warning: old: left out as ambiguous .*: old::fill\(\)$'
  run 0 cxxremap match old new -r rules --ambiguous=first
  expect_lines stdout "$OLD_FILL $MID_FILL"
  expect_error "only the value 'first'" cxxremap match old new --ambiguous=last
}

test_pairs_with_a_blank_are_left_out_with_one_warning() {
  lines names 'my file.c;f' main 'my file.c;g'
  run 0 cxxremap match names names
  expect_lines stdout 'main main'
  expect_eq "$(grep -c 'blank: my file.c;f and 1 other name$' stderr) $(wc -l <stderr)" '1 1'
}

test_reused_names_get_one_warning() {
  lines rules 'rename push pull' 'rename pull push'
  lines names _Z4pushv _Z4pullv # push(), pull()
  run 0 cxxremap match names names -r rules
  expect_lines stdout '_Z4pushv _Z4pullv' '_Z4pullv _Z4pushv'
  expect_eq "$(grep -c 'only profiles from before' stderr) $(wc -l <stderr)" '1 1'
}

test_a_rule_that_matched_nothing_gets_one_warning() {
  lines rules 'name 3old 3new' 'rename nowhere elsewhere'
  lines old $OLD_FILL
  lines new $NEW_FILL
  run 0 cxxremap match old new -r rules
  expect_eq "$(grep -c '^warning: rules:2:' stderr) $(wc -l <stderr)" '1 1'
}

test_a_name_nested_too_deep_does_not_stop_the_others() {
  { printf _Z1f && head -c 100000 /dev/zero | tr '\0' P && printf 'i\n%s\n' $OLD_FILL; } >old
  lines new $NEW_FILL
  run 0 cxxremap match old new -r rules
  expect_lines stdout "$OLD_FILL $NEW_FILL"
  expect_contains stderr 'too complex'
  (($(wc -c <stderr) < 5000))
}

test_an_empty_list_gets_a_warning() {
  lines old main
  : >new
  run 0 cxxremap match old new
  expect_lines stderr 'warning: new: holds no names'
}

test_symbols_prints_the_names_of_each_file_in_turn() {
  lines list '# A comment' b a
  { echo :ir && record main 1 1; } >profile
  run 0 cxxremap symbols list profile
  expect_lines stdout b a main
}

# expect_pairs RULES OLD:NEW...: with all those names on either side, these are the pairs. An empty
# side has no partner.
expect_pairs() {
  tr ';' '\n' <<<"$1" >these.rules
  printf '%s\n' "${@:2}" | sed -n 's/^\(..*\):.*/\1/p' | tr '|' ';' >olds
  printf '%s\n' "${@:2}" | sed -n 's/.*:\(..*\)/\1/p' | tr '|' ';' | sort >news
  run 0 cxxremap match olds news -r these.rules
  expect_same <(printf '%s\n' "${@:2}" | sed -n 's/^\(..*\):\(..*\)/\1 \2/p' | tr '|' ';') stdout
}

test_modules_may_swap_shift_and_be_reused() {
  # f@a(), f@b() and f@c(), and the initializers of a and b.
  expect_pairs 'module a b;module b a' _ZW1a1fv:_ZW1b1fv _ZW1b1fv:_ZW1a1fv _ZGIW1a:_ZGIW1b _ZGIW1b:_ZGIW1a
  expect_pairs 'module a b;module b c' _ZW1a1fv:_ZW1b1fv _ZW1b1fv:_ZW1c1fv
  expect_pairs 'module a -;module b a' _ZW1a1fv:_Z1fv _ZW1b1fv:_ZW1a1fv
  expect_pairs 'module a b' _ZW1a1fv:_ZW1b1fv :_ZW1a1fv
  # Both modules live on, and only f() moves. g@a() stays.
  expect_pairs 'module a b' _ZW1a1fv:_ZW1b1fv _ZW1a1gv:_ZW1a1gv _ZGIW1a:_ZGIW1a _ZGIW1b:_ZGIW1b
}

test_template_arguments_may_swap_and_shift() {
  local t8=_ZN1TIiLi8EE1fEv t16=_ZN1TIiLi16EE1fEv t32=_ZN1TIiLi32EE1fEv # T<int, 8>::f() and so on.
  local shift='template T<K,8> T<K,16>;template T<K,16> T<K,32>'
  expect_pairs "$shift" $t8:$t16 $t16:$t32
  expect_pairs "$shift;signature T" $t16: :$t16
  expect_pairs "$shift" $t16:$t16 $t32:$t32 # These are from after the change.
  expect_pairs 'template T<K,8> T<K,16>;template T<K,16> T<K,8>' $t8:$t16 $t16:$t8
  # A<int>::f() and B<int, 1>::f()
  expect_pairs 'template A<K> B<K,1>;template B<K,1> A<K>' _ZN1AIiE1fEv:_ZN1BIiLi1EE1fEv _ZN1BIiLi1EE1fEv:_ZN1AIiE1fEv
}

test_a_signature_rule_stays_within_one_specialisation() {
  # S<int>::f(int) gains a parameter, S<char>::f(char) is gone, and S<double>::f(double, int) is new.
  expect_pairs 'signature S::f' _ZN1SIiE1fEi:_ZN1SIiE1fEii _ZN1SIcE1fEc: :_ZN1SIdE1fEdi
  # The function's own arguments may change: S<int>::f<int>() and S<int>::f<long>().
  expect_pairs 'signature S::f' _ZN1SIiE1fIiEEvv:_ZN1SIiE1fIlEEvv
}

test_ignoring_files_moves_only_a_symbol_that_each_side_has_once() {
  expect_pairs 'ignore files' 'a.c|f:b.c|f' 'a.c|g:a.c|g' 'a.c|h:' 'b.c|h:' ':c.c|h' 'a.c|k:' ':b.c|k' ':c.c|k'
  expect_lacks stderr warning
}
