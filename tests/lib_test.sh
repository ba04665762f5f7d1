# shellcheck shell=bash
# shellcheck disable=SC2016  # The quoted code is for the case under test to expand.
# lib.sh itself: no way of writing a check lets a case pass although its command failed.

# run_case STATUS CODE: runs a script whose one case is that code.
run_case() {
  lines script.sh "test_it() { $2; true; }"
  run "$1" env -C "$ROOT" -u XML_OUTPUT_FILE tests/lib.sh "$PWD/script.sh" test_it
}

test_a_failure_fails_the_case_wherever_it_happens() {
  local code
  for code in 'false' 'false | cat' '(exit 77)' 'expect_eq "$(cxxremap symbols absent)" ""' \
    'expect_same <(cxxremap symbols absent) <(cxxremap symbols absent)' \
    'expect_lines <(false | matching x)' 'expect_lines <(matching x absent)' \
    'local x=$(false)' 'for x in $(false); do :; done' '(($(wc -l <absent) + 0 < 5))' \
    ': "$(fail why)"' 'expect_lacks absent x'; do
    run_case 1 "$code"
    expect_contains stdout 'FAILED  test_it'
  done
}

test_an_expected_failure_does_not() {
  local code
  for code in 'run 2 cxxremap symbols absent' 'expect_lines <(echo a | matching b)' \
    'lines file a; expect_eq "$(matching -c b file)" 0; expect_lacks file b' 'if false; then :; fi'; do
    run_case 0 "$code"
    expect_contains stdout 'ok      test_it'
  done
}

test_a_skipped_case_says_why() {
  run_case 0 'skip "no such tool"'
  expect_lines stdout 'skipped test_it: no such tool'
}
