# shellcheck shell=bash
# Names out of each kind of build product, judged by the profile that the program writes.

readonly HELPER=_ZL6helperi                    # static helper(int), in both files
readonly INLINED=_ZL7inlinedi                  # static inlined(int), which leaves no symbol
readonly VTABLE=_ZTVN12_GLOBAL__N_16HiddenE    # vtable for (anonymous namespace)::Hidden
readonly EXPORTED=_Z8exportedi                 # exported(int)
readonly SOURCES=(one/util.cc two/util.cc)

set_up_once() {
  mkdir one two
  cat >one/util.cc <<'END'
volatile int sink;
__attribute__((noinline)) static int helper(int n) { return sink = n + 1; }
static int inlined(int n) {
  for (int i = 0; i < n; ++i) sink = sink * 3 + (i & 1 ? helper(i) : sink / n);
  return sink;
}
__attribute__((noinline, visibility("hidden"))) int exported(int n) { return inlined(n) + helper(n); }
END
  cat >two/util.cc <<'END'
int exported(int n);
struct Base { virtual int Run(int n) = 0; };
__attribute__((noinline)) static int helper(int n) { return exported(n) * 2; }
namespace { struct Hidden : Base { int Run(int n) override { return helper(n); } } hidden; }
Base* volatile base = &hidden;
int main(int argc, char**) { return base->Run(argc) < 0; }
END
  "$CLANGXX" -O2 -fprofile-generate -mllvm -enable-vtable-value-profiling -mllvm -disable-preinline \
    "${SOURCES[@]}" -o instrumented
  LLVM_PROFILE_FILE=raw ./instrumented
  "$PROFDATA" merge raw -o indexed
  "$PROFDATA" show --all-functions indexed | sed -nE 's/^  ([^ ]+):$/\1/p' | sort >profiled
  expect_contains profiled "one/util.cc;$INLINED"
}

# expect_names FILE NAME...: the file yields these names, among others, and none twice.
expect_names() {
  run 0 cxxremap symbols "$1"
  expect_lines <(printf '%s\n' "${@:2}" | matching -vxFf stdout)
  expect_lines <(sort stdout | uniq -d)
}

expect_all_profiled_names() {
  local names
  mapfile -t names <profiled
  expect_names "$1" "${names[@]}" "two/util.cc;$VTABLE"
  expect_lines <(matching -xE "$HELPER|$INLINED|.*;$EXPORTED|.*;main" stdout)
}

test_an_instrumented_binary_gives_its_profiles_names_even_stripped() {
  llvm-strip-19 instrumented
  expect_all_profiled_names instrumented
  expect_same <(grep -v _ZTV stdout | sort) profiled
}

test_profiles_give_their_names() {
  local names
  mapfile -t names <profiled
  expect_names raw "${names[@]}"
  expect_names indexed "${names[@]}"
}

# shellcheck disable=SC2086  # The flags are a list.
test_dwarf_gives_inlined_functions_and_the_files_of_local_ones() {
  local flags
  for flags in -g '-gdwarf-4 -gz --ld-path=ld.lld-19' '-g -gsplit-dwarf'; do
    "$CLANGXX" -O2 $flags -c one/util.cc -o one.o -w
    "$CLANGXX" -O2 $flags one.o two/util.cc -o binary
    expect_all_profiled_names binary
  done
}

test_a_separate_debug_file_is_enough() {
  "$CLANGXX" -O2 -g "${SOURCES[@]}" -o binary
  llvm-objcopy-19 --only-keep-debug binary binary.debug
  expect_all_profiled_names binary.debug
}

test_link_time_optimisation_makes_no_function_local() {
  "$CLANGXX" -O2 -g -flto=thin --ld-path=ld.lld-19 "${SOURCES[@]}" -o binary
  expect_names binary $EXPORTED main "one/util.cc;$INLINED"
  expect_matches stdout "^one/util.cc;$HELPER"
}

test_gcc_builds_give_the_files_of_local_functions() {
  g++ -O1 -g "${SOURCES[@]}" -o binary
  expect_names binary "one/util.cc;$HELPER" "two/util.cc;$HELPER" $EXPORTED main
  expect_lines <(matching -E '(^|;)(helper|inlined)$' stdout)
}

test_line_tables_give_no_short_names_for_symbols() {
  "$CLANGXX" -O2 -gline-tables-only "${SOURCES[@]}" -o binary
  expect_names binary "one/util.cc;$HELPER" $EXPORTED main
  expect_lines <(matching -i inlined stdout)
  "$CLANGXX" -O2 -gline-tables-only -fdebug-info-for-profiling "${SOURCES[@]}" -o binary
  expect_names binary "one/util.cc;$HELPER" main $INLINED
}

test_without_dwarf_names_are_bare() {
  "$CLANGXX" -O2 "${SOURCES[@]}" -o binary
  expect_names binary $HELPER $EXPORTED $VTABLE
  expect_lacks stdout inlined
}

# archive FLAG...: compiles both files into lib.a.
archive() {
  "$CLANGXX" -O2 -c "$@" one/util.cc -o one.o
  "$CLANGXX" -O2 -c "$@" two/util.cc -o two.o
  rm -f lib.a
  llvm-ar-19 rc lib.a one.o two.o
}

test_objects_of_each_platform_give_the_same_names() {
  local target
  for target in x86_64-linux-gnu powerpc-linux-gnu arm64-apple-macos13 i686-w64-mingw32; do
    archive -g --target=$target
    expect_all_profiled_names lib.a
  done
}

test_instrumented_objects_of_each_platform_have_the_profiles_records() {
  local flag
  for flag in --target={x86_64-linux-gnu,powerpc-linux-gnu,arm64-apple-macos13,x86_64-w64-mingw32} -flto; do
    archive -fprofile-generate -mllvm -disable-preinline "$flag"
    run 0 cxxremap check indexed --to lib.a --min-weight 100
    expect_lacks stderr warning
  done
}

test_bitcode_gives_the_profiles_names() {
  archive -g -flto=thin
  expect_all_profiled_names lib.a
  archive -O0 -emit-llvm
  expect_all_profiled_names lib.a
}

test_thin_archives_and_universal_binaries_are_opened() {
  archive -g
  mkdir lib
  llvm-ar-19 rcT lib/thin.a one.o two.o
  expect_all_profiled_names lib/thin.a
  archive -g --target=arm64-apple-macos13
  "$CLANGXX" -O2 -g -c --target=x86_64-apple-macos13 two/util.cc -o two.o
  llvm-lipo-19 -create one.o two.o -output universal
  expect_all_profiled_names universal
}

test_linked_mach_o_and_pe_files_are_read() {
  "$CLANGXX" -O2 -c --target=arm64-apple-macos13 one/util.cc -o one.o
  ld64.lld-19 -dylib -arch arm64 -platform_version macos 13 13 one.o -o one.dylib
  expect_names one.dylib $HELPER $EXPORTED sink
  "$CLANGXX" -O2 -c --target=x86_64-w64-mingw32 one/util.cc -o one.o
  lld-link-19 /dll /noentry /export:$EXPORTED one.o /out:one.dll
  expect_names one.dll $EXPORTED
}

test_a_stripped_binary_says_what_to_pass_instead() {
  "$CLANGXX" -O2 -s "${SOURCES[@]}" -o binary
  expect_error 'binary: stripped, so it has no names; pass the binary before' cxxremap symbols binary
  "$CLANGXX" -O2 -s -shared -fPIC one/util.cc -o library
  expect_names library sink
  expect_contains stderr 'warning: library: stripped, so it has only the names that it exports'
}

test_damage_is_an_error() {
  archive -flto
  head -c 2000 instrumented >cut.elf
  head -c 2000 one.o >cut.bc
  head -c -100 lib.a >cut.a
  gzip <profiled >list.gz
  local file
  for file in cut.elf cut.bc cut.a list.gz; do expect_error $file cxxremap symbols $file; done
}

test_a_list_is_read_as_people_save_it() {
  printf '\xef\xbb\xbf# names\r\n\r\n  main\t\r\nmy dir/a.cc;f' >list
  run 0 cxxremap symbols list
  expect_lines stdout main 'my dir/a.cc;f'
}

test_the_output_of_nm_is_a_list_in_each_of_its_forms() {
  archive -fcommon
  "$CLANGXX" lib.a -o binary
  local file nm flags
  for file in binary lib.a; do
    llvm-nm-19 -j --defined-only $file | matching -vE '^$|:$' | sort >expected
    for nm in nm llvm-nm-19; do
      for flags in -B -P -BS -BA -PA; do
        $nm $flags $file >list
        run 0 cxxremap symbols list
        expect_lines stderr
        expect_same <(sort stdout) expected
      done
    done
  done
}

test_other_text_is_not_taken_for_a_list_or_an_order_file() {
  lines list '# Hot.' 'ns::f(int)' 'g()' main
  expect_error "list:2: 'ns::f(int)' is a demangled name" cxxremap symbols list
  expect_error "list:2: 'ns::f(int)' is a demangled name" cxxremap convert list -o out
  llvm-nm-19 -C instrumented >list
  run 0 cxxremap symbols list
  expect_contains stderr 'is a demangled name'
  lines app '#!/bin/sh' '.libs/app' 'exit'
  expect_error 'app: a script' cxxremap check indexed --to app
  local line
  for line in /tmp/run a.profraw runs/a.profdata build/app; do
    lines list "$line"
    expect_error 'is the path of a file' cxxremap convert list -o out
    expect_error 'is the path of a file' cxxremap check indexed --to list
  done
  for line in '{"name":1}' $EXPORTED,100 'rename Cup Mug'; do
    lines list "$line"
    expect_error 'list:1:' cxxremap convert list -o out
    expect_error 'is not a symbol' cxxremap check indexed --to list
  done
}

test_the_symbols_of_other_languages_and_tools_are_names() {
  lines list '-[View(Grid) set:to:]' 'main.(*T).Run' net/http.Get helper/1 .omp_outlined. 'a b.cc:f'
  run 0 cxxremap symbols list
  expect_same stdout list
  expect_lines stderr
}

test_no_flipped_bit_in_an_object_ends_in_a_signal() {
  [[ -z ${ASAN_OPTIONS:-} ]] || skip "ASan would stop at LLVM's faults before cxxremap reports them"
  "$CLANGXX" -O2 -g -fdebug-compilation-dir=. -c one/util.cc -o elf.o
  "$CLANGXX" -O2 -g -fdebug-compilation-dir=. -c -flto=thin one/util.cc -o bitcode.o
  ulimit -v $((2 << 20)) # A damaged count may ask for any amount of memory.
  python3 - <<'END'
import random, subprocess
random.seed(1)
for name in "elf.o", "bitcode.o":
    with open(name, "rb") as file:
        whole = file.read()
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[random.randrange(len(whole))] ^= 1 << random.randrange(8)
        run = subprocess.run(["cxxremap", "symbols", "-"], input=damaged, capture_output=True, timeout=60)
        assert run.returncode == 0 or (run.returncode == 2 and b"error: <stdin>" in run.stderr), run.stderr
END
}
