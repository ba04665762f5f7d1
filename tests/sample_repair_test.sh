# shellcheck shell=bash
# The plugin records a build that is to be sampled, and moves the samples inside the next compile.

FLAGS=(-O2 -Werror -gline-tables-only)

flags() { cxxremap flags "$@" --compiler "$CLANGXX"; }

# code ARGUMENT...: the assembly of ledger.cc, without the sections that the plugin adds.
code() { "$CLANGXX" "${FLAGS[@]}" "$@" -S ledger.cc -o - | sed '/Start of file scope inline/,/End of file scope inline/d'; }

# record_outline OUTLINE
record_outline() {
  "$CLANGXX" "${FLAGS[@]}" @record.rsp -c ledger.cc
  cxxremap outline ledger.o -o "$1" 2>/dev/null
}

set_up_once() {
  install -m 644 "$ROOT"/testdata/ledger/ledger.{cc,prof} .
  flags --record --samples >record.rsp
  record_outline old.outline
  flags ledger.prof --from old.outline >use.rsp
}

edit() {
  sed -Ei 's/^  .*;$/&\n  \/\/ A remark./; s/Scale/Grow/g; s/Twice/Again/g
    s/^    if \(i & 1\)/    for (int j = 0; j < n; ++j) sink = j;\n&/' ledger.cc
}

test_recording_changes_no_code() {
  expect_same <(code -fdebug-info-for-profiling) <(code @record.rsp)
}

test_an_unchanged_module_is_compiled_as_without_the_plugin() {
  "$CLANGXX" "${FLAGS[@]}" @use.rsp -c ledger.cc -o ours.o
  "$CLANGXX" "${FLAGS[@]}" -fprofile-sample-use=ledger.prof -c ledger.cc -o plain.o
  cmp ours.o plain.o
  run 0 cxxremap report ledger.prof --from old.outline ours.o --max-guessed 0
  expect_contains stdout '1 unchanged, 0 repaired'
}

test_a_changed_module_gets_what_convert_gives_it() {
  edit
  record_outline new.outline
  "$PROFDATA" merge --sample --extbinary --use-md5 ledger.prof -o ledger.md5
  local profile
  for profile in ledger.prof ledger.md5; do
    cxxremap convert $profile --from old.outline --to new.outline -o converted 2>/dev/null
    flags $profile --from old.outline >use.rsp
    code @use.rsp >ours.s
    expect_same <(code -fprofile-sample-use=converted) ours.s
    code -fprofile-sample-use=$profile >stale.s
    run 1 cmp ours.s stale.s
  done
}

test_the_remarks_and_the_report_tell_of_it() {
  edit
  "$CLANGXX" "${FLAGS[@]}" @use.rsp -Rpass=cxxremap -c ledger.cc 2>remarks
  expect_contains remarks "'Run(int (*)(int), int)' has counts estimated from its old body"
  run 1 cxxremap report ledger.prof --from old.outline ledger.o --max-guessed 10
  expect_contains stdout '0 unchanged, 1 repaired'
  expect_contains stdout 'guessed in Run('
}

test_one_compile_repairs_and_records() {
  edit
  record_outline expected.outline
  flags --record --samples ledger.prof --from old.outline >record.rsp
  record_outline new.outline
  cmp new.outline expected.outline
  expect_same <(code @use.rsp) <(code @record.rsp)
}

test_wrong_uses_are_named() {
  expect_error '--samples needs --record' flags --samples ledger.prof --from old.outline
  { echo '_Z3RunPFiiEi:3000:1' && seq -f ' %.0f: 100' 40 69; } >other.prof # Run(int (*)(int), int)
  expect_error 'other.prof: is not of the build' flags other.prof --from old.outline
}
