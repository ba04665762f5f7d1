# shellcheck shell=bash
# Edits after which an estimate could do harm. clang judges each: it vectorises a loop only if it
# takes it for hot and long, and it prints the counts that it reads.

BOTH=(--from old.outline --to new.outline)

# What each program starts with. A line that ends in "// hot" has a loop that must stay fast.
PRELUDE='int puts(const char *);
#define NI __attribute__((noinline))
extern unsigned A[200000], B[200000];'
ARRAYS='unsigned A[200000], B[200000]; volatile unsigned sink;'
HOT_LOOP='for (int i = 0; i < n; i++) B[i] += A[i] * 3; // hot'

# sources FILE: writes it to old/ and new/ from standard input. There a line that starts with "-" is
# only in the old file, and one with "+" only in the new.
sources() {
  mkdir -p old new
  { echo "$PRELUDE" && cat; } >both
  sed '/^+/d; s/^-//' both >"old/$1"
  sed '/^-/d; s/^+//' both >"new/$1"
}

# outline SIDE COMMAND...: each command is one string that ends in its source.
outline() {
  jq -n --arg directory "$PWD/$1" '$ARGS.positional | map({$directory, file: split(" ")[-1], command: .})' \
    --args "${@:2}" >"$1/compile_commands.json"
  cxxremap outline "$1" -o "$1.outline" 2>/dev/null
}

# profile SIDE COMPILER ARGUMENT...: builds and runs it, with any words of RUN, into SIDE.profdata.
profile() {
  env -C "$1" "${@:2}" -fprofile-generate -fuse-ld=lld -o app
  LLVM_PROFILE_FILE=$1.profraw "$1/app" ${RUN:+"$RUN"}
  "$PROFDATA" merge "$1.profraw" -o "$1.profdata"
}

# prepare SOURCE...: profiles the old side, and outlines both.
prepare() {
  local side
  profile old "${COMPILER:-$CLANG}" -O2 ${STD:+"$STD"} "$@"
  for side in old new; do outline "$side" "${@/#/${COMPILER:-$CLANG} -O2 ${STD:-} -c }"; done
}

# expect_fast SOURCE [FLAG]...: with the profile `out`, clang vectorises each hot loop, and does not warn.
expect_fast() {
  run 0 env -C new "${COMPILER:-$CLANG}" -O2 -fprofile-use=../out -Rpass=loop-vectorize -c "$@"
  expect_lacks stderr warning
  local line lines
  lines=$(grep -n '// hot' "new/$1" | cut -d : -f 1)
  for line in $lines; do expect_matches stderr "^$1:$line:[0-9]+: remark: vectorized loop"; done
}

# estimate_and_expect_fast SOURCE: the whole test, for a program of one file.
estimate_and_expect_fast() {
  prepare "$1"
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_fast "$1"
}

# counters PROFILE NAME: as a JSON array.
counters() { "$PROFDATA" show --counts --function="$2" "$1" | sed -n 's/.*Block counts: //p' | grep .; }
hottest() { counters "$@" | jq -s 'flatten | max'; }

# expect_near ACTUAL EXPECTED: within 5%.
expect_near() { (($1 * 100 >= $2 * 95 && $1 * 100 <= $2 * 105)) || fail "got $1, expected about $2"; }

# main_calling STATEMENT: a main() that runs it 20 times, with `n` large and `argc` 1.
main_calling() {
  echo "$ARRAYS"
  echo 'int main(int argc, char **argv) {'
  echo '  int n = argc > 1 ? 3 : 200000 - argc;'
  echo '  for (int i = 0; i < n; i++) ((volatile unsigned *)A)[i] = i;'
  echo "  for (int r = 0; r < (argc > 1 ? 1 : 20); r++) $1"
  echo '}'
}

# A program of two files, whose hot function gains a branch.
two_files() {
  { echo 'void work(int);' && main_calling 'work(n);'; } | sources main.c
  sources work.c <<END
void work(int n) {
+  if (n == 7) puts("seven");
  $HOT_LOOP
}
END
  prepare main.c work.c
}

test_code_behind_a_changed_condition_is_not_cold() {
  local conditions
  for conditions in 'mode == 1/mode == 2' 'mode < 5/mode < 1' 'mode > 0/other > 0'; do
    sources a.c <<END
int other;
NI void work(int n, int mode) {
-  if (${conditions%/*}) {
+  if (${conditions#*/}) {
    for (int i = 0; i < n; i++) B[i] ^= A[i] + 7;
  } else {
    $HOT_LOOP
  }
}
$(main_calling 'work(n, argc);')
END
    estimate_and_expect_fast a.c
  done
}

test_a_function_that_never_ran_is_not_cold_once_hot_code_calls_it() {
  sources a.c <<END
NI void leaf(int n) {
  $HOT_LOOP
}
NI void helper(int n) { leaf(n); puts(""); }
NI void work(int n) {
+  if (n > 100) helper(n);
  B[n] = n;
}
$(main_calling 'work(n);')
END
  estimate_and_expect_fast a.c
}

test_code_behind_a_changed_case_label_is_not_cold() {
  sources a.c <<END
NI void work(int n, int mode) {
  switch (mode) {
    case 7: puts("seven"); break;
-    case 5:
+    case 1:
      $HOT_LOOP
      break;
    case 9: B[0] = n; break;
  }
}
$(main_calling 'work(n, argc);')
END
  estimate_and_expect_fast a.c
}

test_a_loop_that_ran_only_briefly_is_not_cold_once_it_has_new_callers() {
  sources a.c <<END
NI void helper(int n) {
  $HOT_LOOP
}
NI void work(int n, int r) {
  if (r == 0) helper(n % 4);
+  if (r == 1) helper(n);
}
$(main_calling 'work(n, r);')
END
  estimate_and_expect_fast a.c
}

test_a_condition_that_changes_from_afar_is_no_longer_measured() {
  sources a.c <<END
-#define MODE 2
+#define MODE 1
NI void by_macro(int n, int mode) {
  if (mode == MODE)
    $HOT_LOOP
}
NI void by_bound(int k) {
-  int n = k & 3;
+  int n = k;
  $HOT_LOOP
}
$(main_calling 'by_macro(n, argc), by_bound(n);')
END
  estimate_and_expect_fast a.c
}

test_a_new_member_of_a_class_changes_no_record() {
  sources a.c <<END
-struct Options { int verbose, level; } options;
+struct Options { int added, verbose, level; } options;
NI void work(struct Options *given) {
  if (given->verbose) puts("");
  if (options.level > 3) puts("high");
}
$(main_calling 'work(&options);')
END
  prepare a.c
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_same_profile out old.profdata
}

test_recursion_hides_no_new_caller() {
  local callee
  for callee in ping pong; do
    sources a.c <<END
NI void pong(int n, int depth);
NI void ping(int n, int depth) {
  $HOT_LOOP
  if (depth > 0) pong(n, depth - 1);
}
NI void pong(int n, int depth) { if (depth > 0) ping(n, depth - 1); puts(""); }
NI void work(int n) {
+  $callee(n, 4);
  B[n] = n;
}
$(main_calling 'work(n);')
END
    estimate_and_expect_fast a.c >/dev/null
  done
}

test_new_recursion_in_a_loop_does_not_multiply_its_own_calls() {
  sources a.c <<END
NI void release(int n) {
+  for (int i = 0; i < A[n]; i++) release(n + i);
  B[n] = n;
}
$(main_calling 'for (int k = 0; k < 500; k++) release(argc);')
END
  prepare a.c
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  run 0 env -C new "$CLANG" -O2 -fprofile-use=../out -S -emit-llvm a.c -o ../a.ll
  local calls
  calls=$(sed -n 's/.*"function_entry_count", i64 \([0-9]*\).*/\1/p' a.ll | sort -n | tail -n 1)
  ((calls >= 10000 && calls < 30000)) || fail "10000 calls have become $calls"
}

test_a_virtual_function_that_never_ran_is_not_cold_after_a_new_virtual_call() {
  sources a.cc <<END
struct Task { virtual void run(int n); virtual void more(int n); };
void Task::run(int n) { B[0] = n; }
void Task::more(int n) {
  $HOT_LOOP
}
NI void work(Task* task, int n) {
  task->run(n);
+  task->more(n);
}
$(main_calling '{ Task task; Task* volatile some = &task; work(some, n); }')
END
  COMPILER=$CLANGXX estimate_and_expect_fast a.cc
}

test_a_function_that_is_now_reached_through_a_pointer_is_not_cold() {
  local is_new
  for is_new in + ''; do
    sources a.c <<END
NI void slow(int n) { for (int i = 0; i < n; i++) B[i] += A[i] % 13; }
${is_new}NI void fast(int n) {
$is_new  $HOT_LOOP
$is_new}
-void (*volatile kernel)(int) = slow;
+void (*volatile kernel)(int) = fast;
$(main_calling 'kernel(n);')
END
    estimate_and_expect_fast a.c
  done
}

test_a_wholly_new_function_under_a_hot_caller_is_compiled_as_without_a_profile() {
  sources a.c <<END
+NI void check(int c) { if (c == 46) puts("dot"); else if (c > 96) B[0] += c; }
NI void work(int n) {
  for (int i = 0; i < n; i++) {
+    check(A[i] & 31);
    if (A[i] == 200001) puts("");
  }
}
$(main_calling 'work(n);')
END
  prepare a.c
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  env -C new "$CLANG" -O2 -fprofile-use=../out -S a.c -o ../with.s
  env -C new "$CLANG" -O2 -S a.c -o ../without.s
  expect_same <(sed -n '/^check:/,/^.Lfunc_end/p' without.s | grep .) <(sed -n '/^check:/,/^.Lfunc_end/p' with.s)
}

test_a_loop_that_moves_into_a_helper_keeps_its_count_under_other_names() {
  sources a.c <<END
+NI void accumulate(int count, int bias) {
+  for (int k = 0; k < count; k++) B[k] += A[k] * 3 + bias; // hot
+}
NI void work(int n, int r) {
-  for (int i = 0; i < n; i++)
-    B[i] += A[i] * 3 + r;
+  accumulate(n, r);
}
$(main_calling 'work(n, r);')
END
  estimate_and_expect_fast a.c
  expect_near "$(hottest out accumulate)" 3999980
}

test_counts_survive_a_reformat_and_a_line_directive() {
  local inner='for (int i = 0; i < n; i += 16) { if (A[i] % 100 == 0) puts(""); }'
  sources a.c <<END
NI void work(int n) {
-  for (int r = 0; r < 20; r++) { for (int i = 0; i < n; i++) { B[i] += A[i] * 3; } $inner }
+  if (n == 7) puts("seven");
+  for (int r = 0; r < 20; r++) {
+    $HOT_LOOP
+    $inner
+  }
}
$(main_calling 'if (r == 0) work(n);')
END
  estimate_and_expect_fast a.c >/dev/null
  expect_near "$(hottest out work)" 3999980

  sed -i '3a #line 100 "absent.y"' old/a.c
  sed -i '3a #line 101 "absent.y"' new/a.c
  prepare a.c >/dev/null
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_near "$(hottest out work)" 3999980
}

test_a_hot_catch_keeps_its_count() {
  sources a.cc <<END
NI void may_throw(int r) { if (r % 2) throw r; }
NI void work(int n, int r) {
+  if (n == 7) B[0] = 1;
  try {
    may_throw(r);
  } catch (int) {
    $HOT_LOOP
  }
}
$(main_calling 'work(n, r);')
END
  COMPILER=$CLANGXX estimate_and_expect_fast a.cc
  expect_near "$(hottest out work)" 1999990
}

test_a_coroutine_keeps_its_counts() {
  sources a.cc <<END
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};
NI Task Steps(int n) {
+  if (n == 7) B[0] = 1;
  for (int i = 0; i < n / 100; ++i) co_await std::suspend_always();
}
$(main_calling '{ Task task = Steps(n); while (!task.handle.done()) task.handle.resume(); task.handle.destroy(); }')
END
  COMPILER=$CLANGXX STD=-std=c++20 prepare a.cc
  profile new "$CLANGXX" -O2 -std=c++20 a.cc
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_near "$(hottest out _Z5Stepsi)" "$(hottest new.profdata _Z5Stepsi)" # Steps(int)
}

test_counts_stay_with_a_condition_whose_arms_change_places() {
  sources a.c <<END
NI void work(int n, int mode) {
  if (mode == 1) {
-    for (int i = 0; i < n; i++) B[i] ^= A[i] + 7;
+    $HOT_LOOP
  } else {
-    $HOT_LOOP
+    for (int i = 0; i < n; i++) B[i] ^= A[i] + 7;
  }
}
$(main_calling 'work(n, argc);')
END
  estimate_and_expect_fast a.c
}

test_a_new_error_exit_takes_little_from_the_code_after_it() {
  sources a.c <<END
NI void visit(int x) { B[0] += x; }
NI void walk(int n) {
  for (int i = 0; i < n; i++) {
    int id = A[i];
+    if (id > 1000) { puts("bad id"); return; }
    if (id % 4 == 0) visit(id);
  }
}
$(main_calling 'for (int k = 0; k < 500; k++) walk(6 * argc);')
END
  prepare a.c
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  run 0 env -C new "$CLANG" -O2 -fprofile-use=../out -c a.c -fno-discard-value-names \
    -mllvm -pgo-view-raw-counts=text -mllvm -view-bfi-func-name=walk
  local errors
  errors=$(sed -n 's/.*BB: if.then  *Index=[0-9]* *Count=\([0-9]*\).*/\1/p' stderr)
  ((errors > 0 && errors < 500)) || fail "$errors of 10000 calls leave by the error"
  expect_near "$(hottest out walk)" 60000
}

test_a_short_run_of_the_new_build_adds_to_the_estimate() {
  two_files
  RUN=short profile new "$CLANG" -O2 main.c work.c
  cxxremap convert old.profdata new.profdata "${BOTH[@]}" -o out
  expect_fast work.c
  expect_near "$(hottest out work)" 3999980
}

test_a_full_run_of_the_new_build_is_left_as_it_was_measured() {
  two_files
  profile new "$CLANG" -O2 main.c work.c
  cxxremap convert old.profdata new.profdata "${BOTH[@]}" -o out
  expect_eq "$("$PROFDATA" show --counts --function=work out | grep -cF "$(counters new.profdata work)")" 1
}

test_the_old_outline_may_be_from_another_checkout() {
  sources a.c <<END
NI static void work(int n) {
+  if (n == 7) puts("seven");
  $HOT_LOOP
}
$(main_calling 'work(n);')
END
  cp -r old profiled
  profile profiled "$CLANG" -O2 "$PWD/profiled/a.c"
  outline old "$CLANG -O2 -c $PWD/old/a.c"
  outline new "$CLANG -O2 -c $PWD/new/a.c"
  run 0 cxxremap convert profiled.profdata "${BOTH[@]}" -o out
  expect_lacks stderr warning
  expect_near "$(hottest out new/a.c)" 3999980
}

test_each_compile_of_one_source_keeps_its_own_counts() {
  { echo 'void x(int), y(int);' && main_calling 'r == 0 ? x(1) : y(n);'; } | sources main.c
  sources twice.c <<END
NI static void step(int n) {
+  if (n == 3) puts("three");
#ifdef SLOW
  if (n == 9) puts("nine");
#endif
  $HOT_LOOP
}
void NAME(int n) { step(n); }
END
  env -C old "$CLANG" -O2 -fprofile-generate -DNAME=x -DSLOW -c twice.c
  profile old "$CLANG" -O2 -DNAME=y main.c twice.c twice.o
  local side
  for side in old new; do
    outline "$side" "$CLANG -O2 -c "{main.c,'-DNAME=x -DSLOW twice.c','-DNAME=y twice.c'}
  done
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_fast twice.c -DNAME=y
}

test_other_programs_get_no_counts_and_guesses_move_no_threshold() {
  two_files
  echo 'int main(int n, char **argv) { for (int i = 0; i < n; i++) if (i == 3) puts(""); }' | sources tool.c
  echo '+int main(int n, char **argv) { while (n--) puts(""); }' | sources test.c
  outline old "$CLANG -O2 -c "{main,work,tool}.c
  outline new "$CLANG -O2 -c "{main,work,tool,test}.c
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  local source profile
  for source in main tool test; do
    for profile in old.profdata out; do
      env -C new "$CLANG" -O2 -w -fprofile-use="../$profile" -S -emit-llvm "$source.c" -o "../$profile.ll"
    done
    expect_same old.profdata.ll out.ll # These have the profile's summary too.
  done
}

test_outlines_that_are_swapped_doubled_partial_or_of_other_flags_are_told() {
  two_files
  run 0 cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_lacks stderr warning
  run 0 cxxremap convert old.profdata --from new.outline --to old.outline -o out
  expect_matches stderr '^warning: .*the two are swapped'
  expect_error 'the outlines of --from have work.c both before and after the change' \
    cxxremap convert old.profdata --from new.outline "${BOTH[@]}" -o out

  cxxremap outline new --only main.c -o part
  run 0 cxxremap convert old.profdata --from old.outline --to part -o out
  expect_contains stderr 'calls functions of work.c but lacks that source'

  cxxremap outline old --extra-arg=-O0 -o unoptimised
  run 0 cxxremap convert old.profdata --from old.outline --to unoptimised -o out
  expect_contains stderr 'but other flags change its functions'

  # Its old body is not outlined, so the hot function gets no guess in place of its counts.
  cxxremap outline old --only main.c -o part
  run 0 cxxremap convert old.profdata --from part --to new.outline -o out
  expect_contains stderr 'these are not estimated'
  expect_fast work.c -Wno-backend-plugin
}

test_a_stale_context_sensitive_record_never_reaches_the_link() {
  sources a.c <<END
$ARRAYS
NI int walk(int n) {
  for (int i = 0; i < n; i++) {
    if (i % 7 == 0) sink = i;
+    if (sink == -3) sink = 9;
  }
  return sink;
}
int main(void) { for (int k = 0; k < 500; k++) walk(k); }
END
  prepare a.c
  local link=("$CLANG" -O2 -flto=thin -fuse-ld=lld a.c -o app)
  env -C old "${link[@]}" -fprofile-use=../old.profdata -fcs-profile-generate
  LLVM_PROFILE_FILE=second old/app
  "$PROFDATA" merge old.profdata second -o sum
  "$PROFDATA" show --showcs --all-functions sum | expect_contains - 'a.c;walk'
  cxxremap convert sum "${BOTH[@]}" -o out
  run 0 env -C new "${link[@]}" -fprofile-use=../out
  expect_lacks stderr mismatch
  "$PROFDATA" show --showcs --all-functions out | expect_contains - main
}

test_the_report_tells_a_small_edit_from_a_rewrite_and_has_a_gate() {
  two_files
  run 0 cxxremap check old.profdata "${BOTH[@]}" --max-guessed 1 --json
  jq -e '.max_guessed.passed and .new_work.carried_percent > 90 and .new_work.guessed_percent < 1' stdout
  jq -e --slurpfile schema "$ROOT/docs/report.schema.json" '$schema[0].properties.new_work.properties as $fields |
    .new_work | keys == ($fields | keys) and (.most_guessed[0] | keys) == ($fields.most_guessed.items.properties | keys)' stdout
  run 0 cxxremap check old.profdata --from old.outline --to old.outline --max-guessed 0
  expect_contains stdout "100.00% is measured, 0.00% carried across edits and 0.00% guessed"

  lines new/work.c "$PRELUDE" 'void work(int n) { while (n != 1) n = n & 1 ? 3 * n + puts("") : n / 2; }'
  outline new "$CLANG -O2 -c "{main,work}.c
  run 1 cxxremap check old.profdata "${BOTH[@]}" --max-guessed 0.1 --json
  jq -e '.new_work | .most_guessed[0].name == "work" and .guessed_percent > 0.1' stdout
  run 1 cxxremap convert old.profdata "${BOTH[@]}" --max-guessed 0.1 -o out
  expect_matches stderr '^ +[0-9.]+%  guessed in work$'
  expect_contains stderr '--max-guessed 0.1: FAILED'
  "$PROFDATA" show --all-functions out | expect_contains - main
  expect_error '--max-guessed needs' cxxremap convert old.profdata --to new.outline --max-guessed 5 -o out
}

# entry_count SYMBOL [COMPILER]: what clang makes of the profile `out` for new/a.cc. Empty without a record.
entry_count() {
  env -C new "${2:-$CLANGXX}" -O2 -fprofile-use=../out -S -emit-llvm a.cc -o ../a.ll
  local node
  node=$(grep -F -- "$1(" a.ll | grep '^define' | matching -o '!prof ![0-9]*' | cut -d ' ' -f 2)
  [[ -z $node ]] || sed -n "s/^$node = .*function_entry_count\", i64 \([0-9]*\).*/\1/p" a.ll
}

test_an_instance_that_another_input_has_measured_gets_no_second_record() {
  sources a.cc <<END
struct Apple {}; struct Berry {};
template <typename T> NI void f(int n) { if (n % 3) B[0] = n; }
-using Kind = Apple;
+using Kind = Berry;
$(main_calling 'f<Kind>(r);')
END
  COMPILER=$CLANGXX prepare a.cc
  profile new "$CLANGXX" -O2 a.cc
  run 0 cxxremap convert old.profdata new.profdata "${BOTH[@]}" -o out
  expect_eq "$(entry_count _Z1fI5BerryEvi)" 20 # f<Berry>(int)
  expect_matches stderr '^not found +1 '
  expect_lacks stderr 'body changed'
}

test_a_new_overload_inherits_nothing_from_an_ambiguous_one() {
  sources a.cc <<END
struct P; struct Q; struct R; struct S;
-NI void draw(P *) { B[1] = A[2] + 3; }
-NI void draw(Q *) { B[4] = A[5] - 6; }
+NI void draw(R *) { A[7] ^= 8; }
+NI void draw(S *) { A[9] |= 10; }
-#define FIRST draw((P *)argv)
+#define FIRST (void)0
$(main_calling 'FIRST;')
END
  COMPILER=$CLANGXX prepare a.cc
  lines rules 'signature draw'
  run 0 cxxremap convert old.profdata -r rules "${BOTH[@]}" -o out
  expect_matches stderr '^ambiguous +2 '
  expect_eq "$(entry_count _Z4drawP1R)$(entry_count _Z4drawP1S)" '' # draw(R*), draw(S*)
}

test_lambdas_that_change_places_keep_their_counts_from_a_clang_with_the_other_separator() {
  sources a.cc <<END
template <typename Step> NI void repeat(int times, Step step) { while (times--) step(); }
$ARRAYS
int main(int argc, char **argv) {
-  repeat(300 * argc, []() NI { sink = sink + 22; });
  repeat(5000 * argc, []() NI { sink = sink * 33 - 1; });
+  repeat(300 * argc, []() NI { sink = sink + 22; });
}
END
  # clang 14 puts ':' after the file, where 19 puts ';'.
  env -C old clang++-14 -O2 -fprofile-generate a.cc -o app
  LLVM_PROFILE_FILE=raw old/app
  outline old 'clang++-14 -O2 -c a.cc'
  outline new "$CLANGXX -O2 -c a.cc"
  run 0 cxxremap convert raw "${BOTH[@]}" -o out
  # shellcheck disable=SC2016  # main::$_0::operator()() const, and that of $_1.
  expect_eq "$(entry_count '"_ZZ4mainENK3$_0clEv"') $(entry_count '"_ZZ4mainENK3$_1clEv"')" '5000 300'
}
