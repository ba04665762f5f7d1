# shellcheck shell=bash
# The everyday path: the plugin records outlines in one build and repairs the profile in the next.
# clang is the judge throughout. testdata/meter/meter.cc has the edits.

VTABLES=(-mllvm -enable-vtable-value-profiling)

# meter SIDE: writes meter.cc as it is before (old) or after (new) its edits.
meter() {
  local script='/^#ifdef/,/^#e/d'
  [[ $1 == old ]] || script='/^#else/,/^#endif/d'
  sed -E "$script; /^#/d" "$ROOT/testdata/meter/meter.cc" >meter.cc
}

# profile ARGUMENT...: builds, runs and outlines `app`, and leaves the flags that repair in pgo.rsp.
profile() {
  cxxremap flags --record --compiler "$CLANGXX" >record.rsp
  "$CLANGXX" -O2 -Werror @record.rsp -fuse-ld=lld-19 "$@" -o app
  LLVM_PROFILE_FILE=app.profraw ./app
  local keep=()
  [[ $* != *vtable* ]] || keep=(--keep-vtable-symbols)
  "llvm-profdata-${CLANGXX##*-}" merge "${keep[@]}" app.profraw -o app.profdata
  cxxremap outline app -o app.outline 2>outline.log
  cxxremap flags app.profdata --from app.outline --compiler "$CLANGXX" >pgo.rsp
}

# alike: prints a source that has a few of the lines of meter.cc, among many others.
alike() {
  echo 'void Log(long), Alarm(long); struct Unit { virtual long Scale(long) const; };'
  echo 'long Alike(const Unit& unit, long count) {' && echo 'long total = 0;'
  grep -E 'i < count|i % 100|unit.Scale' meter.cc && echo '}'
  seq -f 'Log(total * %g + 1);' 20 && echo 'return total; }'
}

set_up_once() {
  meter old
  profile meter.cc "${VTABLES[@]}"
}

# expect_as_plain ARGUMENT...: the plugin makes the very object that -fprofile-use alone makes.
expect_as_plain() {
  "$CLANGXX" -O2 -Werror @pgo.rsp -c "$@" -o ours.o
  "$CLANGXX" -O2 -w -fprofile-use=app.profdata -c "$@" -o plain.o
  cmp ours.o plain.o
}

# weights ARGUMENT...: the counts that clang has put in the optimised IR, on its functions and branches.
weights() { "$CLANGXX" -O2 -S -emit-llvm "$@" -o - | grep -oE '!"(function_entry_count|branch_weights|VP)".*'; }

# calls SYMBOL ARGUMENT...: how often clang believes that the function runs.
calls() {
  "$CLANGXX" -O2 -Werror -S -emit-llvm "${@:2}" -o calls.ll
  local node
  node=$(grep -E "^define .*@$1\(" calls.ll | grep -oE '!prof ![0-9]+')
  sed -nE "s/^${node#* } = .*\"function_entry_count\", i64 ([0-9]+).*/\1/p" calls.ll
}

test_recording_changes_neither_the_profile_nor_what_is_loaded() {
  # In C, source locations alone would keep the blocks of such loops apart.
  lines loops.c 'volatile int g;' 'void spin(int n) {' '  for (;;) {' '    for (;;) {' \
    '      if (g++ > n) return;' '      if (g & 1) continue;' '      if (g & 2) break;' '    }' '  }' '}'
  local source
  for source in 'meter.cc' '-xc loops.c' '-g meter.cc'; do
    # shellcheck disable=SC2086
    "$CLANGXX" -O2 @record.rsp -S $source -o ours.s && "$CLANGXX" -O2 -fprofile-generate -S $source -o plain.s
    expect_same plain.s <(sed '/Start of file scope inline/,/End of file scope inline/d' ours.s)
  done
  readelf -SW app | expect_matches - '\.cxxremap\.outline +PROGBITS +0+ '
}

test_the_outline_survives_every_way_to_link() {
  cxxremap symbols app.outline | sort >expected
  "$CLANGXX" -O2 @record.rsp -ffunction-sections -c meter.cc -o meter.o
  "$CLANGXX" -O2 @record.rsp -flto=thin -c meter.cc -o thin.o
  ar rc meter.a meter.o
  "$CLANGXX" @record.rsp meter.a -Wl,--gc-sections -o gnu
  "$CLANGXX" @record.rsp thin.o -flto=thin -fuse-ld=lld-19 -Wl,--gc-sections -o thin
  "$CLANGXX" @record.rsp thin.o -flto -fuse-ld=lld-19 -o full
  cxxremap outline meter.o -o expected.outline
  local file
  for file in meter.a thin.o gnu thin full; do
    cxxremap outline $file -o outline
    cmp outline expected.outline
  done
  cxxremap symbols outline | sort | expect_same expected -
}

test_outline_says_what_was_not_recorded() {
  lines extra.cc 'int Extra(int n) { return n ? 1 : 2; }'
  "$CLANGXX" -fprofile-generate -c extra.cc
  expect_error 'extra.o: has no outline; compile it with' cxxremap outline extra.o -o out
  profile meter.cc extra.o
  expect_contains outline.log 'no outline of 1 instrumented function, such as _Z5Extrai' # Extra(int)
}

test_with_no_change_each_object_is_that_of_plain_pgo() {
  sed -i '1i // Comments move every line.' meter.cc
  expect_as_plain meter.cc
  expect_as_plain meter.cc -g
  expect_as_plain meter.cc -flto=thin "${VTABLES[@]}" -mllvm -enable-vtable-profile-use
  # It was never linked into the program, and has another main().
  lines tool.cc 'void Log(long);' 'int main() { for (int i = 0; i < 9; ++i) Log(i); }'
  expect_as_plain tool.cc
  # Nor was this, which has the same idioms here and there.
  alike >alike.cc
  expect_as_plain alike.cc
  # An outline from compile commands does not tell at a glance that nothing has changed.
  cxxremap flags app.profdata --from "$ROOT/testdata/meter/old.v2.outline" --compiler "$CLANGXX" >pgo.rsp
  expect_as_plain meter.cc
  expect_as_plain meter.cc -flto=thin
}

test_a_few_old_lines_among_new_headers_are_taken_for_a_rewrite() {
  lines new.h 'void Log(long);' 'inline long Twice(long n) { Log(n); return 2 * n; }'
  alike | sed 's/return total/return Twice(total)/; 1i #include "new.h"' >alike.cc
  "$CLANGXX" -O2 @pgo.rsp -Rpass=cxxremap -c alike.cc 2>remarks
  expect_contains remarks "'Alike(Unit const&, long)'"
}

test_inlined_loops_and_their_pragmas_are_as_without_source_locations() {
  lines loops.cc 'volatile int g; int a[99];' 'static void Fill(int n) {' \
    '#pragma clang loop vectorize(disable) unroll_count(2) distribute(disable)' \
    '  for (int i = 0; i < n; ++i) a[i] = g;' '}' \
    'static void Wait() { while (g) {} }' 'int main(int n, char**) { Wait(); Fill(n); Wait(); }'
  profile loops.cc
  expect_as_plain loops.cc -flto=thin
}

test_each_clang_gets_the_counts_that_convert_gives() {
  local plugin
  for plugin in "$(dirname "$(grep -om1 '[^=]*plugin-clang-[0-9]*.so' record.rsp | head -n 1)")"/plugin-clang-*.so; do
    plugin=${plugin%.so}
    export CLANGXX=clang++-${plugin##*-}
    command -v "$CLANGXX" >/dev/null || continue
    meter old && profile meter.cc
    expect_as_plain meter.cc -flto=thin
    meter new
    "$CLANGXX" -O2 @record.rsp -c meter.cc
    cxxremap outline meter.o -o new.outline
    cxxremap convert app.profdata --from app.outline --to new.outline -o converted.profdata
    weights meter.cc -Werror @pgo.rsp >ours
    weights meter.cc -w -fprofile-use=converted.profdata >expected
    weights meter.cc -w -fprofile-use=app.profdata >stale
    expect_same expected ours
    run 1 cmp -s stale ours
  done
}

test_a_context_sensitive_profile_is_repaired_without_a_warning() {
  "$CLANGXX" -O2 @pgo.rsp -fcs-profile-generate "${VTABLES[@]}" meter.cc -o cs
  LLVM_PROFILE_FILE=cs.profraw ./cs
  "$PROFDATA" merge --keep-vtable-symbols cs.profraw app.profdata -o app.profdata
  cxxremap flags app.profdata --from app.outline --compiler "$CLANGXX" >pgo.rsp
  expect_as_plain meter.cc
  meter new
  expect_eq "$(calls _Z5TotalRK4Unitl meter.cc @pgo.rsp)" 20 # Total(const Unit&, long)
}

test_a_repaired_object_has_no_debug_info_or_names_of_ours() {
  meter new
  run 0 "$CLANGXX" -O2 -Werror @pgo.rsp meter.cc -o new
  expect_lines stderr
  readelf -SW new >sections
  expect_lacks sections .debug_
  objcopy --dump-section .cxxremap.report=report new
  base64 -d report | expect_lacks - Audit
}

test_remarks_say_what_each_function_got() {
  meter new
  run 0 "$CLANGXX" -O2 @pgo.rsp -Rpass=cxxremap -c meter.cc
  expect_matches stderr "^meter.cc:[0-9]+:.*remark: 'Total\(Unit const&, long\)' has counts estimated from its old body"
  expect_contains stderr "'Smooth(long)' has the measured counts of 'Filter(long)'"
  expect_contains stderr "'Audit(long)' has no counts to go by"
  expect_lacks stderr "'Alarm(long)'"
}

test_sources_are_found_under_a_prefix_map() {
  mkdir build && meter new
  weights "$PWD/meter.cc" @pgo.rsp >expected
  (cd build && weights "${PWD%/*}/meter.cc" @../pgo.rsp -ffile-prefix-map="${PWD%/*}"=.) | expect_same expected -
}

test_counters_that_were_moved_by_an_option_are_followed() {
  profile meter.cc -mllvm -pgo-instrument-entry
  meter new
  expect_eq "$(calls _Z5TotalRK4Unitl meter.cc @pgo.rsp)" 20 # Total(const Unit&, long)
}

# two_files: a program whose main.cc calls Work(int) in lib.cc 3000 times.
two_files() {
  lines lib.cc 'volatile int g;' '__attribute__((noinline)) static void Step(int n) {' \
    '  if (n % 10 == 0) g = n;' '  g = g + 1;' '}' 'void Work(int n) {' '  Step(n);' '}' \
    'void Idle(int n) { for (int i = 0; i < n; ++i) g = i; }'
  lines main.cc 'void Work(int), Idle(int), Fresh(int);' 'int main() {' \
    '  for (int i = 0; i < 3000; ++i) {' '    Work(i);' '  }' '}'
  profile main.cc lib.cc
}

test_code_is_followed_to_another_file_and_namespace_without_rules() {
  two_files
  { echo 'namespace shop {' && sed 's/g = g + 1;/if (n < 0) return; &/' lib.cc && echo '}'; } >moved.cc
  calls _ZN4shopL4StepEi moved.cc @pgo.rsp | expect_matches - '^30[0-9][0-9]$' # shop::Step(int)
  lines other.cc 'volatile int h;' '__attribute__((noinline)) static void Step(int n) {' \
    '  if (n % 7 == 0) h = 0;' '  h = h * 2;' '}' 'void Other(int n) { Step(n); }'
  expect_as_plain other.cc
}

test_code_is_followed_out_of_a_source_that_was_split_and_rewritten() {
  local i body=('  if (n % 10 == 0) g = n + 1;' '  if (n % 7 == 3) g = n - 2;' '  g = g + n / 3;' '  g = g ^ n << 1;')
  lines all.cc 'volatile int g;' 'void OldStep(int n) {' "${body[@]}" '}'
  for i in {1..20}; do echo "void Other$i() { g = g * $i + 1; }" >>all.cc; done
  lines main.cc 'void OldStep(int);' 'int main() { for (int i = 0; i < 3000; ++i) OldStep(i); }'
  profile main.cc all.cc
  lines step.cc 'extern volatile int g;' 'void Advance(long n, bool skip) {' '  if (skip) return;' "${body[@]}" '}'
  run 0 "$CLANGXX" -O2 @pgo.rsp -Rpass=cxxremap -c step.cc
  expect_contains stderr "'Advance(long, bool)' has counts estimated from 'OldStep(int)'"
}

test_functions_that_only_inline_the_same_header_are_no_pair() {
  lines clamp.h 'inline int Clamp(int n) {' '  if (n > g) return g + 1;' '  return n * 3 + g;' '}'
  lines a.cc 'volatile int g;' '#include "clamp.h"' '__attribute__((noinline)) void Gone(int n) { g = Clamp(n); }' \
    'int main() { for (int i = 0; i < 3000; ++i) Gone(i); }'
  profile a.cc
  lines a.cc 'volatile int g;' '#include "clamp.h"' 'int main() {}' '' '' \
    'long Unrelated(long* table, char key) {' '  return table[Clamp(key)];' '}'
  run 0 "$CLANGXX" -O2 @pgo.rsp -Rpass=cxxremap -c a.cc
  expect_contains stderr "'Unrelated(long*, char)'"
  expect_lacks stderr "'Gone(int)'"
}

test_thin_lto_links_repaired_and_unchanged_modules() {
  two_files
  sed -i 's/g = g + 1;/if (n < 0) return; &/' lib.cc
  "$CLANGXX" -O2 -Werror @pgo.rsp -flto=thin -c main.cc lib.cc
  "$CLANGXX" -O2 -Werror @pgo.rsp -flto=thin -fuse-ld=lld-19 main.o lib.o -o new
  ./new
  run 0 cxxremap report app.profdata --from app.outline new
  expect_contains stdout 'sources: 1 unchanged, 1 repaired'
  cxxremap report app.profdata --from app.outline main.o lib.o | expect_same stdout -
}

test_the_report_of_a_binary_is_that_of_check_with_both_outlines() {
  "$CLANGXX" -O2 @pgo.rsp meter.cc -o same
  run 0 cxxremap report app.profdata --from app.outline same --max-guessed 0
  expect_contains stdout '100.00% is measured'
  expect_lines stderr

  meter new
  "$CLANGXX" -O2 @pgo.rsp meter.cc -o new
  "$CLANGXX" -O2 @record.rsp "${VTABLES[@]}" -c meter.cc
  cxxremap outline meter.o -o new.outline
  cxxremap check app.profdata --from app.outline --to new.outline --json | jq .new_work >expected
  run 1 cxxremap report app.profdata --from app.outline new --max-guessed 0 --json
  jq -e --slurpfile check expected '.max_guessed.passed == false and .new_work.guessed_percent > 0 and
    (.new_work.guessed_percent - $check[0].guessed_percent | fabs) < 0.1 and
    .new_work.most_guessed[0].name == $check[0].most_guessed[0].name' stdout
  run 0 cxxremap report app.profdata --from app.outline new --max-guessed 50
}

test_the_report_counts_new_calls_into_a_new_source_and_into_cold_code() {
  two_files
  lines fresh.cc 'extern volatile int g;' 'void Fresh(int n) { while (n--) g = n; }'
  sed -i 's/    Work(i);/& Fresh(i); Idle(i);/' main.cc
  "$CLANGXX" -O2 @pgo.rsp main.cc lib.cc fresh.cc -o new
  run 1 cxxremap report app.profdata --from app.outline new --max-guessed 50
  expect_contains stdout 'guessed in Fresh(int)'
  expect_contains stdout 'guessed in Idle(int)'
  expect_contains stderr 'nothing is known of 1 function, such as Fresh(int)'
}

test_the_report_refuses_what_it_cannot_judge() {
  meter new
  "$CLANGXX" -O2 @pgo.rsp meter.cc -o new
  strip new -o stripped
  expect_error 'stripped: has no symbols' cxxremap report app.profdata --from app.outline stripped
  expect_error 'meter.cc: not an executable' cxxremap report app.profdata --from app.outline meter.cc
  cp app.outline old.outline
  profile meter.cc
  expect_error 'new: was built with another outline' cxxremap report app.profdata --from app.outline new
  two_files
  expect_error 'is of another build' cxxremap report app.profdata --from old.outline new
  expect_error 'is of another build' cxxremap flags app.profdata --from old.outline --compiler "$CLANGXX"
  "$CLANGXX" -O2 @pgo.rsp -c main.cc
  run 0 cxxremap report app.profdata --from app.outline main.o
  expect_contains stderr 'these files lack 1 source that the profile saw at work, such as lib.cc'
}

test_the_first_command_of_the_readme_tells_the_story() {
  mkdir -p examples/guide testdata/meter tools
  local file
  for file in examples/guide/run testdata/meter/meter.cc tools/setup.sh; do cp -L "$ROOT/$file" $file; done
  CXXREMAP=cxxremap run 0 examples/guide/run
  expect_contains stdout 'hash mismatch'
  expect_contains stdout "remark: 'Smooth(long)' has the measured counts of 'Filter(long)'"
  expect_contains stdout '--max-guessed 10: passed'
}

test_a_damaged_outline_is_a_compiler_error() {
  cxxremap flags app.profdata --from app.outline --compiler "$CLANGXX" >pgo.rsp
  truncate -s -1 app.outline
  run 1 "$CLANGXX" -O2 @pgo.rsp -c meter.cc
  expect_matches stderr '^error: .*app.outline: the outline is cut short'
}
