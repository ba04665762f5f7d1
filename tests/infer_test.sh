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

rules_in() { matching -v '^#\|^$' "$1" | sort; }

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

test_adds_to_the_rule_file_that_it_was_given() {
  echo 'rename bank finance::core  # reviewed' >rules
  run 0 cxxremap infer old.profdata new -r rules -o rules
  expect_eq "$(head -n 1 rules)" 'rename bank finance::core  # reviewed'
  expect_eq "$(rules_in rules | wc -l)" 3
}

test_claims_the_weight_that_check_credits() {
  # mill::parse(), lower() and emit() move to forge, and the last gets another body.
  { echo :ir && record _ZN4mill5parseEv 1 '10 10' && record _ZN4mill5lowerEv 2 '5 5' &&
    record _ZN4mill4emitEv 3 '7 8'; } >old.txt
  { echo :ir && record _ZN5forge5parseEv 1 '0 0' && record _ZN5forge5lowerEv 2 '0 0' &&
    record _ZN5forge4emitEv 4 '0 0'; } >new.txt
  run 0 cxxremap infer old.txt new.txt -o rules
  expect_contains rules 'Recovers 3 names and 66.66% of the weight (1 with a changed body)'
  run 0 cxxremap check old.txt -r rules --to new.txt
  expect_matches stdout '^66.66%'
}

test_local_functions_follow_a_unity_build_that_is_batched_anew() {
  # batches FOLDER SOURCE...: two sources to a batch.
  batches() {
    mkdir "$1"
    local name n=3
    for name in a b c d e; do
      lines "$1/$name.cc" 'extern volatile int sink;' \
        "__attribute__((noinline)) static void inner_$name(int n) { while (n--) if (n % $((n++))) sink = n; }" \
        "void $name(int n) { inner_$name(n); }"
    done
    lines "$1/m.cc" 'volatile int sink; void b(int), c(int), d(int), e(int);' 'int main() { b(9), c(9), d(9), e(9); }'
    printf '#include "%s.cc"\n' "${@:2}" | split -d -l 2 --additional-suffix=.cc - "$1/unity"
    (cd "$1" && "$CLANGXX" -O2 -fprofile-generate unity*.cc -o app)
  }
  batches before b c d e m
  batches after a b c d e m
  LLVM_PROFILE_FILE=unity.profraw before/app
  run 0 cxxremap check unity.profraw --to after/app
  expect_matches <(grep -A 1 -m 1 'unity00.cc;inner_c' stdout) 'unity01.cc;inner_c'
  run 0 cxxremap infer unity.profraw after/app -o rules
  expect_lines <(rules_in rules) 'ignore files'
  run 0 cxxremap convert unity.profraw -r rules --to after/app -o out
  expect_lacks stderr warning
  cd after || exit
  run 0 "$CLANGXX" -O2 -fprofile-use=../out -mllvm -pgo-warn-missing-function -c unity*.cc
  expect_eq "$(grep -o 'no profile data.*inner_.' stderr | grep -o 'inner_.')" inner_a
}

test_a_wrapper_that_had_its_callee_inlined_is_no_rename() {
  # Clang inlines `flags` while `wrapper` is its only caller, and `wrapper` once it is not.
  local side
  for side in before after; do
    mkdir $side
    lines $side/a.c 'volatile int sink;' \
      'static void flags(int n) { for (int i = 0; i < n; ++i) { if (i % 3) sink = 1; if (i % 5) sink = 2;' \
      '  if (i % 7) sink += 3; if (i % 11) sink *= 4; if (i % 13) sink ^= 5; if (i % 17) sink /= 6; } }' \
      'static void wrapper(int n) { flags(n); }' \
      "int main(int n, char** v) { wrapper(n * 50); wrapper(n * 9); $([[ $side == before ]] || echo 'flags(n);') }"
    lines $side/compile_commands.json \
      "[{\"directory\": \"$PWD/$side\", \"file\": \"a.c\", \"command\": \"$CLANG -O2 -c a.c\"}]"
    cxxremap outline $side -o $side.outline
    (cd $side && "$CLANG" -O2 -fprofile-generate a.c -o app)
  done
  LLVM_PROFILE_FILE=a.profraw before/app
  run 0 cxxremap infer a.profraw after.outline
  expect_lines <(rules_in stdout)
  expect_contains stdout '# rename wrapper flags'
  expect_contains stdout 'is in both builds'
}
