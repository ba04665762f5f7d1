# shellcheck shell=bash
# `infer` and `convert --infer`, on real profiles.

# profile NAME FLAG...: builds NAME from ledger.cc and leaves NAME.profdata.
profile() {
  "$CLANGXX" -O1 -fprofile-generate "${@:2}" "$ROOT/testdata/mangling/ledger.cc" -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
  "$PROFDATA" merge "$1.profraw" -o "$1.profdata"
}

set_up_once() {
  profile old
  profile new -Dbank=finance::core -DAccount=Wallet -DAccrue=AddInterest
}

rules_in() { grep -v '^#\|^$' "$1" | sort || true; }

test_finds_a_namespace_a_class_and_a_method_renamed_at_once() {
  run 0 cxxremap infer old.profdata new -o rules
  expect_lines <(rules_in rules) 'rename bank finance::core' 'rename bank::Account finance::core::Wallet' \
    'rename bank::Account::Accrue finance::core::Wallet::AddInterest'
  expect_matches rules '^# Recovers 1 name and [0-9.]+% of the weight'
  expect_contains rules '#   bank::Account::Accrue(int)'
}

test_prints_only_the_rules_that_are_not_known() {
  printf 'rename bank finance::core\nrename bank::Account finance::core::Wallet\n' >known
  run 0 cxxremap infer old.profdata new -r known
  expect_lines <(rules_in stdout) 'rename bank::Account::Accrue finance::core::Wallet::AddInterest'
}

test_convert_shows_the_rules_and_gives_the_fresh_profile() {
  run 0 cxxremap convert old.profdata --infer --to new -o converted
  expect_contains stderr 'rename bank finance::core'
  expect_same <("$PROFDATA" merge --text new.profdata) <("$PROFDATA" merge --text converted)
  expect_error 'needs --to' cxxremap convert old.profdata --infer -o converted
}

test_a_deleted_function_beside_a_new_one_is_no_rename() {
  profile edited -DADD_AND_REMOVE
  run 0 cxxremap infer old.profdata edited
  expect_lines <(rules_in stdout)
  expect_contains stdout "# 1 of the old build's"
}

test_finds_no_rule_for_a_program_and_itself_or_another() {
  run 0 cxxremap infer old.profdata old
  expect_lines <(rules_in stdout)
  run 0 cxxremap infer old.profdata "$ROOT/testdata/demo/old.profdata"
  expect_lines <(rules_in stdout)
}
