# shellcheck shell=bash
# What `convert` does with each name, on profiles small enough to work out by eye.

set_up_once() { lines rules 'rename cup mug'; }

# profile FILE NAME:COUNT...: a profile in which each function has one counter.
profile() {
  local each
  {
    echo :ir
    for each in "${@:2}"; do record "${each%:*}" 1 "${each##*:}"; done
  } >"$1"
}

# expect_counts FILE NAME:COUNT...
expect_counts() {
  profile expected "${@:2}"
  expect_same_profile "$1" expected
}

# hashed_caller FILE TARGET: an indexed profile that knows its one call target only by hash.
hashed_caller() {
  { echo :ir && record main 1 9 "$2:9"; } >caller
  "$PROFDATA" merge caller -o "$1"
}

expect_target() {
  hashed_caller expected "$2"
  { echo :ir && record "$2" 1 0; } >target # So that LLVM can print its name.
  "$PROFDATA" merge "$1" target -o named
  "$PROFDATA" merge expected target -o expected.named
  expect_same_profile named expected.named
  expect_contains first.proftext "$2:9"
}

test_the_demo_becomes_its_fresh_profile_with_or_without_the_new_names() {
  local demo=$ROOT/testdata/demo
  run 0 cxxremap convert "$demo/old.profdata" -r "$demo/rules.txt" --to "$demo/new.txt" -o out
  expect_same_profile out "$demo/fresh.profdata"
  expect_matches stderr '^not found( +0 +0 +0\.00%){3} +0$'
  expect_lacks stderr warning
  cxxremap convert "$demo/old.profdata" -r "$demo/rules.txt" -o - | cmp - out
}

test_the_summary_counts_functions_and_call_targets() {
  { echo :ir && record main 1 '10 15' cup:6 main:2 && record cup 1 70 && record gone 1 5; } >old
  lines new main mug
  run 0 cxxremap convert old -r rules --to new -o out
  expect_lines stdout
  expect_lines stderr \
    '                          functions          call targets' \
    '               count weight   share  count weight   share' \
    'unchanged          1     25  25.00%      1      2  25.00%' \
    'renamed            1     70  70.00%      1      6  75.00%' \
    'ambiguous          0      0   0.00%      0      0   0.00%' \
    'not found          1      5   5.00%      0      0   0.00%' \
    'total              3    100 100.00%      2      8 100.00%' \
    'note: new has no control-flow hashes for this kind of profile, so a function whose body changed counts as fitting'
}

test_a_name_that_new_lacks_is_rewritten_or_kept_but_not_found() {
  profile old cup:1 gone:2
  lines new main
  run 0 cxxremap convert old -r rules --to new -o out
  expect_counts out mug:1 gone:2
  expect_matches stderr '^not found +2 +3 100.00%'
}

test_an_ambiguous_name_keeps_its_spelling() {
  profile old 'a.c;f:1'
  lines new 'a.c;g' 'a.c;h'
  lines rules 'rename f g' 'rename f h'
  run 0 cxxremap convert old -r rules --to new -o out
  expect_counts out 'a.c;f:1'
  expect_matches stderr '^ambiguous +1 +1 100.00%'
}

test_two_functions_with_one_new_name_never_merge() {
  profile old cup:1 jug:2
  lines rules 'rename cup mug' 'rename jug mug'
  lines new mug
  cxxremap convert old -r rules --to new -o out
  expect_counts out cup:1 jug:2
  run 0 cxxremap convert old -r rules -o out
  expect_counts out cup:1 jug:2
  expect_matches stderr '^ambiguous +2 +3 '
}

test_a_chain_of_renames_moves_each_name_one_step() {
  profile old cup:1 mug:2
  lines rules 'rename cup mug' 'rename mug jug'
  lines new mug jug
  cxxremap convert old -r rules --to new -o out
  expect_counts out mug:1 jug:2
  cxxremap convert old -r rules -o out
  expect_counts out mug:1 jug:2
}

test_an_unmatched_name_never_passes_for_a_new_function() {
  profile old f.lto_priv.0:1 f.lto_priv.1:2
  lines new f.lto_priv.0 f.lto_priv.1
  run 0 cxxremap convert old --to new -o out
  expect_counts out f.lto_priv.0.unmatched:1 f.lto_priv.1.unmatched:2
  expect_contains stderr 'suffix .unmatched'
}

test_profiles_from_before_and_after_add_up() {
  profile before cup:1 main:10
  profile after mug:2 main:20
  lines new mug main
  run 0 cxxremap convert before after -r rules --to new -o out
  expect_counts out mug:3 main:30
  expect_matches stderr '^total +4 +33 '
  cxxremap convert after before -r rules --to new -o - | cmp - out
}

test_profiles_of_different_kinds_do_not_merge() {
  profile old main:1
  lines order main
  expect_error 'order: a list of names cannot be merged with old' cxxremap convert old order -o out
  [[ ! -e out ]]
}

test_names_come_from_every_new_file() {
  profile old cup:1 main:2
  lines library mug
  lines program main
  run 0 cxxremap convert old -r rules --to library --to program -o out
  expect_matches stderr '^not found +0 '
}

test_a_file_local_name_keeps_the_convention_of_its_profile() {
  profile old 'src/a.c;cup:1' 'src/b.c:f:2' g:3
  lines rules 'rename cup mug' 'path src/ lib/'
  lines new 'lib/a.c;mug.llvm.123' 'lib/b.c;f' 'lib/c.c;g'
  run 0 cxxremap convert old -r rules --to new -o out
  expect_counts out 'lib/a.c;mug:1' 'lib/b.c:f:2' 'lib/c.c;g:3'
  expect_matches stderr '^not found +0 '
}

test_a_bare_hash_is_recognised_in_the_new_names_rewritten_backwards() {
  hashed_caller old 'src/a.c;cup'
  lines rules 'rename cup mug' 'path src/ lib/'
  lines new main 'lib/a.c;mug'
  cxxremap convert old -r rules --to new -o out
  expect_target out 'lib/a.c;mug'
}

test_a_bare_hash_is_recognised_in_a_front_end_spelling() {
  hashed_caller old a.c:cup
  lines new main 'src/a.c;mug'
  cxxremap convert old -r rules --to new -o out
  expect_target out a.c:mug
}

test_a_bare_hash_of_a_new_name_is_unchanged() {
  hashed_caller old mug
  lines new main mug
  run 0 cxxremap convert old -r rules --to new -o out
  expect_matches stderr '^unchanged( +1 +9 100.00%){2}$'
}

test_a_bare_hash_that_no_rule_leads_back_to_needs_from() {
  hashed_caller old _Z1fB2v1v # f[abi:v1]()
  lines rules 'tag v[0-9] w1'
  lines new main _Z1fB2w1v # f[abi:w1]()
  run 0 cxxremap convert old -r rules --to new -o out
  expect_target out _Z1fB2v1v
  expect_contains stderr '--from OLD'
  lines from _Z1fB2v1v
  run 0 cxxremap convert old -r rules --to new --from from -o out
  expect_target out _Z1fB2w1v
  expect_lacks stderr '--from OLD'
}

test_no_name_is_rewritten_into_one_that_is_there_as_a_hash() {
  { echo :ir && record cup 1 9 mug:9; } >text
  "$PROFDATA" merge text -o old
  run 0 cxxremap convert old -r rules -o out
  expect_matches stderr '^ambiguous +1 +9 100.00%'
}

test_without_new_names_an_unsettled_name_points_to_its_rule_and_to_to() {
  profile old _Z1fB2v1v:4 main:1 # f[abi:v1]()
  lines rules 'tag v1 w*'
  run 0 cxxremap convert old -r rules -o out
  expect_counts out _Z1fB2v1v:4 main:1
  expect_matches stderr '^not rewritten +1 +4 +80.00%'
  expect_contains stderr 'rules:1'
  expect_contains stderr '--to NEW would settle it'
}

test_the_output_may_be_the_input() {
  profile text cup:1
  "$PROFDATA" merge text -o old
  cxxremap convert old -r rules -o old
  expect_counts old mug:1
}

test_the_format_is_the_inputs_unless_another_is_asked_for() {
  profile old cup:1
  cxxremap convert - -r rules -o text <old
  expect_matches text '^mug$'
  cxxremap convert old -r rules --format indexed --profile-version 11 -o indexed
  "$PROFDATA" show --profile-version indexed >shown
  expect_contains shown 'Profile version: 11'
  expect_counts indexed mug:1
}

test_a_profile_that_was_merged_across_a_rename_adds_up() {
  {
    echo :ir
    record main 1 9 _ZN3cup1fEv:4 _ZN3mug1fEv:5 # cup::f(), mug::f()
    for each in f g h; do record "_ZN3cup1${each}Ev" 1 10 && record "_ZN3mug1${each}Ev" 1 2; done
  } >old
  {
    echo :ir
    record main 1 9 _ZN3mug1fEv:9
    for each in f g h; do record "_ZN3mug1${each}Ev" 1 12; done
  } >sum
  run 0 cxxremap convert old -r rules --to sum -o out
  expect_same_profile out sum
  expect_lacks stderr warning
  run 0 cxxremap convert old -r rules -o out
  expect_same_profile out sum
  expect_contains stderr 'seems merged across the change'
}

test_without_a_build_one_doubled_function_proves_no_merge() {
  profile old cup:1 mug:2
  run 0 cxxremap convert old -r rules -o out
  expect_counts out cup:1 mug:2
  expect_matches stderr '^ambiguous +1 +1 '
}

test_a_name_is_reused_inside_a_namespace_that_was_renamed_too() {
  profile old _ZN4shop1fEv:9 # shop::f()
  lines new _ZN5store1{f,g}Ev
  local scope
  for scope in shop store; do
    lines rules "rename $scope::f $scope::g" 'rename shop store'
    cxxremap convert old -r rules --to new -o out
    expect_counts out _ZN5store1gEv:9
  done
}

test_a_swap_holds_though_the_build_shows_only_one_of_its_names() {
  profile old a:9 b:7
  lines rules 'rename a b' 'rename b a'
  lines new a
  cxxremap convert old -r rules --to new -o out
  expect_counts out a:7 b:9
}

test_a_reused_name_is_judged_once_for_the_whole_profile() {
  local fill=_ZN3Cup4fillEv rinse=_ZN3Cup5rinseEv                   # Cup::fill(), Cup::rinse()
  local old_fill=_ZN6OldCup4fillEv old_rinse=_ZN6OldCup5rinseEv # Of OldCup.
  lines rules 'rename Cup OldCup'
  profile before $fill:1 $rinse:2
  lines new $fill $old_fill $rinse
  run 0 cxxremap convert before -r rules --to new -o out
  expect_counts out $old_fill:1 $old_rinse:2
  expect_matches stderr '^not found +1 +2 '

  profile after $fill:1 $rinse:2 $old_fill:3
  lines new $fill $old_fill $rinse $old_rinse
  cxxremap convert after -r rules --to new -o out
  expect_same_profile out after
  run 0 cxxremap convert after -r rules -o out
  expect_same_profile out after
  expect_contains stderr 'seems to be from after the change'
}

test_a_uniq_number_chooses_a_candidate_whatever_suffix_follows() {
  lines rules 'rename draft art'
  lines old _ZN5draftL4fillEv.__uniq.90.llvm.31 # draft::fill()
  lines new _ZN3artL4fillEv.__uniq.{45,90}
  run 0 cxxremap convert old -r rules --to new -o -
  expect_lines stdout _ZN3artL4fillEv.__uniq.90
}

test_from_is_not_recommended_once_it_is_given() {
  hashed_caller old gone
  lines new main
  run 0 cxxremap convert old --to new --from new -o out
  expect_contains stderr 'known only by hash'
  expect_lacks stderr '--from'
}
