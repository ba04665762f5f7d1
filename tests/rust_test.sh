#!/usr/bin/env bash
# `use rust`. The truth is the profile of the new program, which did the same work as the old one.

set_up_once() {
  cp "$ROOT"/testdata/rust/*.proftext .
  lines rules.txt 'use rust'
}

# records PROFILE: one a line.
records() { "$PROFDATA" merge --text "$1" -o - | grep -v '^[#:]' | awk -v RS= '{ $1 = $1; print }' | sort; }

test_v0_names_all_follow_a_new_version() {
  run 1 cxxremap check old.v0.proftext --to new.v0.proftext --min-weight 1
  run 0 cxxremap convert old.v0.proftext -r rules.txt --to new.v0.proftext -o out
  expect_lacks stderr warning
  expect_same_profile out new.v0.proftext
}

test_legacy_instances_with_one_body_are_not_guessed() {
  run 0 cxxremap convert old.legacy.proftext -r rules.txt --to new.legacy.proftext -o out
  expect_matches stderr '^ambiguous +[1-9]'
  records out >converted
  records new.legacy.proftext >fresh
  # No record under a new name has other counts than the new program's. Targets come after them.
  expect_eq "$(join converted fresh -o 1.1,1.2,1.3,1.4,1.5)" "$(join converted fresh -o 2.1,2.2,2.3,2.4,2.5)"
  join converted fresh >matched
  expect_contains matched sorted_words
  expect_lacks matched _ZN3dep5total
}

test_a_control_flow_hash_chooses_among_instances() {
  name() { echo "_ZN3dep5total17h${1}000000000000000E"; } # dep::total
  { echo :ir && record "$(name a)" 1 10 && record "$(name b)" 2 20; } >old
  { echo :ir && record "$(name c)" 2 20 && record "$(name d)" 1 10; } >new
  run 0 cxxremap convert old -r rules.txt --to new -o out
  expect_same_profile out new
}

test_a_changed_body_brings_no_advice_to_outline_compile_commands() {
  { echo :ir && record _RNvCsa_3dep3run 1 10; } >old # dep::run
  { echo :ir && record _RNvCsb_3dep3run 2 10; } >new
  run 0 cxxremap check old -r rules.txt --to new
  expect_matches stdout '^body changed +1 '
  expect_lacks stdout outline
}

test_a_shorter_disambiguator_shifts_the_back_references() {
  # dep::f::<dep::A, dep::A> and dep::f::<dep::A, dep::B>
  lines old _RINvCs1234_3dep1fNtB2_1ABf_E _RINvCs1234_3dep1fNtB2_1ANtB2_1BE
  lines new _RINvCs567_3dep1fNtB2_1ANtB2_1BE _RINvCs567_3dep1fNtB2_1ABe_E
  run 0 cxxremap match old new -r rules.txt
  expect_same <(paste -d' ' old <(tac new)) stdout
}

test_infer_proposes_it() {
  for mangling in v0 legacy; do
    run 0 cxxremap infer old.$mangling.proftext new.$mangling.proftext
    expect_eq "$(grep -v '^#\|^$' stdout)" 'use rust'
  done
}

test_it_needs_the_new_build() {
  run 0 cxxremap convert old.v0.proftext -r rules.txt -o out
  expect_contains stderr "'use rust' matched nothing: it needs the new build's names"
}

test_a_back_reference_may_point_at_another() {
  # dep::f::<dep::A, dep::A, dep::A>, where the third refers to the second.
  lines old _RINvCs1234_3dep1fNtB2_1ABf_Bm_E
  lines new _RINvCs567_3dep1fNtB2_1ABe_Bl_E
  run 0 cxxremap match old new -r rules.txt
  expect_same <(paste -d' ' old new) stdout
}

test_methods_follow_their_impl_block_when_one_is_inserted() {
  # <app::Odd as app::Step>::step, the same of Rare, <app::Odd>::new, and Step for Any in a `const _`.
  lines old _RNvXCs1_3appNtB2_3OddNtB2_4Step4step _RNvXs_Cs1_3appNtB4_4RareNtB4_4Step4step \
    _RNvMs0_Cs1_3appNtB5_3Odd3new _RNvXNvCs1_3app1__NtB4_3AnyNtB4_4Step4step
  lines new _RNvXs_Cs2_3appNtB4_3OddNtB4_4Step4step _RNvXs0_Cs2_3appNtB5_4RareNtB5_4Step4step \
    _RNvMs1_Cs2_3appNtB5_3Odd3new _RNvXNvCs2_3apps_1__NtB4_3AnyNtB4_4Step4step
  run 0 cxxremap match old <(tac new) -r rules.txt
  expect_same <(paste -d' ' old new) stdout
}

test_the_first_of_two_versions_of_a_crate_can_be_asked_for() {
  lines old _RNvCs{a,b}_3dep3run # dep::run
  lines new _RNvCs{c,d}_3dep3run
  run 0 cxxremap match old new -r rules.txt
  expect_lines stdout
  expect_contains stderr --ambiguous=first
  run 0 cxxremap match old new -r rules.txt --ambiguous=first
  expect_lines stdout _RNvCs{a,b}'_3dep3run _RNvCsc_3dep3run'
}
