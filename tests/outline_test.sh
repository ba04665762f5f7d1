# shellcheck shell=bash
# `outline`, with real compilers. What clang instruments is the judge of what it holds.

# database SOURCE... -- COMMAND...: writes build/compile_commands.json.
database() {
  local sources=()
  while [[ $1 != -- ]]; do sources+=("$1") && shift; done
  printf '%s\n' "${sources[@]}" | jq -Rn --arg directory build \
    '[inputs | {$directory, file: ., arguments: ($ARGS.positional + ["-c", ., "-o", "out.o"])}]' \
    --args "$@" >build/compile_commands.json
}

set_up_once() {
  mkdir build
  cp "$ROOT/testdata/meter/meter.cc" .
  lines limit.h '#define LIMIT 100 // A secret.'
  lines 'odd "name".c' '#include "limit.h"' 'static __attribute__((noinline)) int Cap(int x) { return x > LIMIT ? LIMIT : x; }' \
    'int Capped(int x) { return Cap(x) + 1; }'
  database ../meter.cc '../odd "name".c' -- "$CLANG" -O2
}

test_it_has_the_records_of_the_instrumented_build() {
  local flags=(-O2 -fprofile-generate -mllvm -enable-vtable-value-profiling)
  cp "$ROOT/testdata/shop/shop.cc" .
  database ../shop.cc '../odd "name".c' -- "$CLANG" "${flags[@]}" -DSHOP=shop
  cxxremap outline build/compile_commands.json -o outline
  (cd build && "$CLANG" "${flags[@]}" -DSHOP=shop ../shop.cc '../odd "name".c' -lstdc++ -o ../program)
  LLVM_PROFILE_FILE=raw ./program
  run 0 cxxremap check raw --to outline --strict --min-weight 100
  cxxremap symbols outline | expect_contains - '../odd "name".c;Cap'
}

test_it_writes_nothing_into_the_build_and_holds_no_source_text() {
  lines build/flags.rsp '-MD -MF deps.d -ftime-trace -save-temps -gsplit-dwarf -g --serialize-diagnostics d.dia'
  database ../meter.cc '../odd "name".c' -- ccache "$CLANG" -O2 @flags.rsp -MJ entry.json \
    -fsave-optimization-record -flto=thin -Werror -ffile-prefix-map=..=/src
  mkdir scratch
  TMPDIR=$PWD/scratch cxxremap outline build -o outline
  find build scratch -type f | sort | expect_same - <(printf '%s\n' build/compile_commands.json build/flags.rsp)
  python3 -c 'import sys, zlib; b = open("outline", "rb").read(); sys.stdout.buffer.write(zlib.decompress(b[b.index(b"\x78\x9c"):]))' >tables
  expect_contains tables Capped
  expect_lacks tables LIMIT
}

test_a_second_run_redoes_only_what_changed_and_gives_the_same_bytes() {
  run 0 cxxremap outline build -o outline
  expect_contains stderr 'sources: 2 compiled, 0 up to date'
  touch -d 2001-01-01 outline
  run 0 cxxremap outline build -o outline
  expect_contains stderr 'sources: 0 compiled, 2 up to date'
  [[ outline -ot meter.cc ]]

  lines limit.h '#define LIMIT 200'
  run 0 cxxremap outline build -o outline
  expect_contains stderr 'sources: 1 compiled, 1 up to date'
  database '../odd "name".c' ../meter.cc -- "$CLANG" -O2
  cxxremap outline build -j 1 -o afresh
  cmp outline afresh

  cxxremap outline build --only meter -o first
  cxxremap outline build --only odd -o second
  cxxremap outline second first -o joined
  cmp outline joined

  run 0 cxxremap outline build --extra-arg=-DEDITED -o outline
  expect_contains stderr 'sources: 2 compiled'
}

test_a_command_may_be_one_string() {
  jq -n --arg directory "$PWD" --arg command "$CLANG"' -O2 "-DTotal=Sum" -c meter.cc' \
    '[{$directory, file: "meter.cc", $command}, {$directory, file: "start.S", command: "as start.S"}]' >commands.json
  cxxremap outline commands.json -o outline
  cxxremap symbols outline | expect_contains - _Z3SumRK4Unitl # Sum(const Unit&, long)
}

test_a_compile_that_fails_is_named_now_and_whenever_the_outline_is_used() {
  lines limit.h '#error Not today.'
  run 1 cxxremap outline build -o outline
  expect_contains stderr 'error: ../odd "name".c: the compile did not get as far'
  expect_contains stderr 'Not today.'
  run 0 cxxremap symbols outline
  expect_contains stdout main
  expect_contains stderr 'warning: outline: lacks ../odd "name".c'
  lines limit.h '#define LIMIT 1'
  run 0 cxxremap outline build -o outline
  expect_contains stderr 'sources: 1 compiled, 1 up to date'
}

test_what_cannot_be_outlined_is_refused() {
  database ../meter.cc -- g++ -O2
  expect_error 'g++: not clang 14 or later' cxxremap outline build -o outline
  database ../meter.cc -- absent++ -O2
  expect_error 'absent++: cannot be run' cxxremap outline build -o outline
  database ../meter.cc -- "$CLANG" -fprofile-instr-generate
  expect_error 'outlines are for -fprofile-generate' cxxremap outline build -o outline
  expect_error 'no command' cxxremap outline build --only absent -o outline
  lines bad.json '[{"file": "a.cc"}]'
  expect_error 'bad.json: missing value at commands[0].directory' cxxremap outline bad.json -o outline
  expect_error 'meter.cc: not a compile_commands.json' cxxremap outline meter.cc -o outline
  [[ ! -e outline ]]
}

test_a_damaged_outline_is_refused() {
  cxxremap outline build -o outline
  head -c 5 outline >short
  expect_error 'short: the outline is cut short' cxxremap symbols short
  head -c -1 outline >short
  expect_error 'short: the outline is cut short' cxxremap symbols short
  cat outline outline >long
  expect_error 'long: the outline has other bytes after its end' cxxremap symbols long
  cp outline changed && printf 'flaw' | dd of=changed bs=1 seek=200 conv=notrunc 2>/dev/null
  expect_error 'changed: the outline is damaged' cxxremap symbols changed
  cp outline later && printf '\143' | dd of=later bs=1 seek=9 conv=notrunc 2>/dev/null
  expect_error 'later: an outline of version 99' cxxremap symbols later
  cxxremap outline build -o changed
  cmp outline changed
}
