# shellcheck shell=bash
# shellcheck disable=SC2016  # Scripts that the tests write expand their own variables.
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

# expect_seen COMMAND...: after this change to the tree, a second run gives what a first one would.
expect_seen() {
  cp outline before
  "$@"
  run 0 cxxremap outline build -o outline
  expect_contains stderr 'sources: 1 compiled'
  cxxremap symbols before >names-before
  cxxremap symbols outline >names
  run 1 cmp names names-before
}

test_a_second_run_sees_all_that_decides_the_code() {
  mkdir second third 'odd #$'
  lines a.c '#include <name.h>' 'int NAME(void) { return 0; }' \
    '#if __has_include("optional.h")' 'int Optional(void) { return 0; }' '#endif' \
    '#ifdef __OPTIMIZE__' 'int Optimised(void) { return 0; }' '#endif' \
    'static int Embedded(void) { return 1; }' 'int Use(void) { return (' '#embed "data"' ') == 66 ? Embedded() : 0; }'
  printf A >data
  lines second/name.h '#define NAME Second'
  lines third/name.h '#define NAME Third'
  lines options.cfg -O0
  database ../a.c -- "$CLANG" -std=c23 --config ../options.cfg '-I../odd #$'
  export CPATH=$PWD/third
  cxxremap outline build -o outline
  expect_seen export CPATH="$PWD/second"
  expect_seen lines 'odd #$/name.h' '#define NAME Hiding'
  expect_seen lines 'odd #$/name.h' '#define NAME Edited'
  expect_seen touch optional.h
  expect_seen eval 'printf B >data'
  expect_seen lines options.cfg -O1
  run 0 cxxremap outline build -o outline
  expect_contains stderr 'sources: 0 compiled, 1 up to date'
}

test_a_source_that_is_moved_in_during_its_compile_is_compiled_again() {
  lines build/a.c 'int Before(void) { return 0; }'
  lines build/next 'int After(void) { return 0; }'
  touch -d 2020-01-01 build/next
  lines cc '#!/bin/sh' "$CLANG"' "$@" >log 2>&1' \
    'case "$*" in *-emit-llvm*) [ -f next ] && mv next a.c ;; esac' 'cat log'
  chmod +x cc
  database a.c -- ../cc
  cxxremap outline build -o outline
  expect_seen true
  expect_lines names After
}

test_it_reads_the_databases_that_build_tools_write() {
  lines a.c 'int main(void) { return sizeof(SLASH) != 2; }' '_Static_assert(sizeof(SLASH) == 2, "");'
  lines b.in '#include <limit.h>' 'int Other(void) { return LIMIT; }'
  local slash="'-DSLASH=\"\\\\\"'"
  cat >build.ninja <<END
rule run
  command = \$line
build a.o: run a.c
  line = rm -f a.o && ccache $CLANG $slash @a.o.modmap -c a.c -o a.o 2> log
build b.o: run b.in
  line = cd build && env CPATH=.. $CLANG -x c -c ../b.in -o ../b.o
build a.ddi: run a.c
  line = clang-scan-deps-19 -format=p1689 -- $CLANG -x c a.c -c -o a.o > a.tmp && mv a.tmp a.ddi
build copy.c: run a.c
  line = cp a.c copy.c
build m.pcm: run m.cppm
  line = $CLANG -std=c++20 --precompile m.cppm -o m.pcm
build start.o: run start.inc
  line = $CLANG -x assembler-with-cpp -c start.inc
build program: run a.o b.o
  line = : && $CLANG a.o b.o -o program && :
build all: phony program
END
  ninja -t compdb >ninja.json
  run 0 cxxremap outline ninja.json -j1 -o outline
  expect_contains stderr 'sources: 2 compiled, 0 up to date, 0 failed; functions: 2'

  "$CLANG" -DSLASH='"/"' -MJ entry.json -c a.c
  { echo '[' && cat entry.json && echo ']'; } >joined.json
  run 0 cxxremap outline joined.json -o outline
  expect_contains stderr 'sources: 1 compiled'

  # bear lists the driver's child too.
  jq -n --arg directory "$PWD" --arg clang "$CLANG" \
    '[{$directory, file: "a.c", arguments: [$clang, "-cc1", "-emit-obj", "-x", "c", "a.c"]}]' >child.json
  expect_error 'only its `clang -cc1` is listed' cxxremap outline child.json -o outline
  sed 's/,$//' entry.json | jq -s '.[0] + [.[1]]' child.json - >bear.json
  run 0 cxxremap outline bear.json -o outline
  expect_contains stderr '0 failed; functions: 1'
}

test_the_output_replaces_nothing_that_a_compile_reads() {
  lines build/flags.rsp -O2
  lines options.cfg -O2
  database '../odd "name".c' -- "$CLANG" @flags.rsp --config ../options.cfg
  local file
  for file in build/compile_commands.json build/flags.rsp 'odd "name".c' limit.h options.cfg; do
    cp "$file" before
    expect_error 'is an input, which -o would replace' cxxremap outline build -o "$file"
    cmp "$file" before
  done
}

test_the_files_that_clang_makes_on_its_way_are_removed() {
  lines m.cppm 'export module m;' 'export int Get() { return 1; }'
  lines cc '#!/bin/sh' "$CLANG"' "-###" "$@" 2>>../plan' "exec $CLANG"' "$@"'
  chmod +x cc
  database ../m.cppm -- ../cc -std=c++20 --coverage -fmodule-output=m.pcm
  mkdir scratch
  TMPDIR=$PWD/scratch cxxremap outline build -o outline
  expect_eq "$(find build scratch -mindepth 1)" build/compile_commands.json
  expect_contains plan "-coverage-notes-file=$PWD/scratch/"
  TMPDIR=$PWD/scratch cxxremap outline build -o again
  cmp outline again
}

test_no_compiler_outlives_it() {
  # The wrapper's child holds a FIFO open, which comes to its end only once that child is gone.
  lines cc '#!/bin/sh' 'touch "$TMPDIR/part"' '{ echo started; exec sleep 60; } >../alive &' wait
  chmod +x cc
  database ../meter.cc -- ../cc
  mkdir scratch
  mkfifo alive
  local signal
  for signal in TERM KILL; do
    TMPDIR=$PWD/scratch cxxremap outline build -o outline &
    { read -r _ && kill "-$signal" $! && timeout 30 cat; } <alive
    timeout 30 sh -c 'while [ -n "$(ls scratch)" ]; do sleep 0.05; done'
  done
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
