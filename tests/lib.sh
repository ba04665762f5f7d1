#!/usr/bin/env bash
# Runs each `test_*` function of a script as one case: in an empty folder, under `set -euo pipefail`,
# with `cxxremap` on PATH and the project's files under "$ROOT". If the script defines `set_up_once`,
# that runs first, and each case starts with a copy of the files that it made.
#
# A command that fails inside `$(...)` or `<(...)` fails its case too. Bash still hides one in a
# condition, after `!`, and before `&&` or `||`: use `run STATUS`, and `matching` for `grep || true`.
#
#   bazel test //tests:match_test --test_filter=PATTERN
#   tests/lib.sh tests/match_test.sh [PATTERN]     # from the root, after `bazel build //:cxxremap`

# The compiler and tools whose profiles every supported LLVM can read.
export CLANG=clang-19 CLANGXX=clang++-19 PROFDATA=llvm-profdata-19

fail() {
  echo "FAILED: $*" | tee -a "${FAILURES:-/dev/null}" >&2
  exit 1
}

# skip REASON: ends a case that cannot run here. It is counted as neither passed nor failed.
skip() {
  echo "$*"
  exit 77
}

# run STATUS COMMAND...: expects that exit status, and leaves the files `stdout` and `stderr`.
run() {
  local expected=$1 status=0
  shift
  "$@" >stdout 2>stderr || status=$?
  ((status == expected)) || fail "'$*' exited with $status, not $expected:"$'\n'"$(cat stderr)"
}

# expect_error TEXT COMMAND...: expects exit status 2, and an error that contains TEXT.
expect_error() {
  run 2 "${@:2}"
  grep '^error: ' stderr | grep -F -- "$1" >/dev/null || fail "no error has '$1':"$'\n'"$(cat stderr)"
}

# expect_eq ACTUAL EXPECTED
expect_eq() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }

# expect_contains FILE TEXT, expect_lacks FILE TEXT, expect_matches FILE REGEX
expect_contains() { grep -qaF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(head -c 4000 "$1")"; }
expect_lacks() { [[ $(grep -caF -- "$2" "$1") == 0 ]] || fail "$1 has '$2':"$'\n'"$(head -c 4000 "$1")"; }
expect_matches() { grep -qaE -- "$2" "$1" || fail "$1 lacks /$2/:"$'\n'"$(head -c 4000 "$1")"; }

# matching GREP_ARGUMENT...: grep, for which finding nothing is no failure.
matching() { grep "$@" || (($? == 1)); }

# expect_same FILE FILE
expect_same() { diff -u -- "$1" "$2" >&2 || fail "$1 and $2 differ"; }

# expect_lines FILE [LINE]...: the file has exactly these lines.
expect_lines() { expect_same <((($# == 1)) || printf '%s\n' "${@:2}") "$1"; }

# lines FILE LINE...: writes the file.
lines() { printf '%s\n' "${@:2}" >"$1"; }

# record NAME HASH "COUNTER..." [TARGET:COUNT]...: prints a record of a text profile, which starts
# with the line ":ir". The targets are those of one indirect call.
record() {
  local counters
  read -ra counters <<<"$3"
  printf '%s\n' "$1" "$2" "${#counters[@]}" "${counters[@]}"
  (($# == 3)) || printf '%s\n' 1 0 1 $(($# - 3)) "${@:4}"
  echo
}

# expect_same_profile FILE FILE: two instrumentation profiles are equal, as LLVM reads them.
expect_same_profile() {
  "$PROFDATA" merge --text --keep-vtable-symbols "$1" -o first.proftext
  "$PROFDATA" merge --text --keep-vtable-symbols "$2" -o second.proftext
  expect_same first.proftext second.proftext
}

# The major version of the LLVM that cxxremap was built with.
llvm_major() { cxxremap --version | sed -E 's/.*LLVM ([0-9]+).*/\1/'; }

# run_in_folder FOLDER FUNCTION. Never call this in a condition, where bash ignores `set -e`.
run_in_folder() {
  # The status of a substitution is often thrown away, so each failure is also noted in a file.
  local FAILURES=$1.failures
  (
    set -Eeuo pipefail
    shopt -s inherit_errexit
    trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" | tee -a "$FAILURES" >&2' ERR
    cd "$1"
    "$2" </dev/null
  )
  local status=$?
  [[ -e $FAILURES ]] && return 1
  return $status
}

run_cases() {
  local script=$1 pattern=$2 work name verdict cases='' failures=0
  work=$(mktemp -d -p "${TEST_TMPDIR:-${TMPDIR:-/tmp}}")
  mkdir "$work/bin" "$work/common"
  ln -s "$(realpath "$([[ -f cxxremap ]] && echo cxxremap || echo bazel-bin/cxxremap)")" "$work/bin"
  export ROOT=$PWD PATH=$work/bin:$PATH LC_ALL=C

  bash -n "$script" || exit 1
  # shellcheck source=/dev/null
  source "$script"
  if declare -F set_up_once >/dev/null; then
    run_in_folder "$work/common" set_up_once
    verdict=$?
    ((verdict == 0)) || fail "set_up_once"
  fi

  for name in $(compgen -A function test_ | grep -E -- "$pattern"); do
    cp -a "$work/common" "$work/$name"
    run_in_folder "$work/$name" "$name" >"$work/log" 2>&1
    case $? in
      0) verdict='' && echo "ok      $name" ;;
      77) verdict='<skipped/>' && echo "skipped $name: $(tail -n 1 "$work/log")" ;;
      *) verdict='<failure/>' && echo "FAILED  $name" && sed 's/^/    /' "$work/log" && ((++failures)) ;;
    esac
    cases+="<testcase name=\"$name\" classname=\"${script##*/}\">$verdict</testcase>"$'\n'
  done
  rm -rf "$work"

  [[ -n $cases ]] || fail "$script has no test that matches '$pattern'"
  printf '<testsuites><testsuite name="%s">\n%s</testsuite></testsuites>\n' "$script" "$cases" \
    >"${XML_OUTPUT_FILE:-/dev/null}"
  ((failures == 0))
}

run_cases "${1:?usage: tests/lib.sh SCRIPT [PATTERN]}" "${2:-${TESTBRIDGE_TEST_ONLY:-.}}"
