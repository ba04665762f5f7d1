# shellcheck shell=bash
# Sample profiles across edits. The judge is clang, which says where it applies each count.

FLAGS=(-O2 -gline-tables-only -fdebug-info-for-profiling)
BOTH=(--from old.outline --to new.outline)

# outline SIDE [FLAG]...: of the sources in that folder.
outline() {
  local source
  for source in "$1"/*.cc; do
    jq -n --arg directory "$PWD/$1" --arg file "${source#*/}" \
      '{$directory, $file, arguments: $ARGS.positional}' --args -- "$CLANGXX" "${FLAGS[@]}" "${@:2}" -c "${source#*/}"
  done | jq -s . >"$1.json"
  cxxremap outline "$1.json" -o "$1.outline" 2>/dev/null
}

# edit SED_SCRIPT [FLAG]...: makes and outlines the new side.
edit() {
  mkdir -p new
  sed -E "$1" old/ledger.cc >new/ledger.cc
  outline new "${@:2}"
}

# applied SIDE PROFILE [FLAG]...: each count that clang applies, with the text from its column on.
applied() {
  (cd "$1" && "$CLANGXX" "${FLAGS[@]}" "${@:3}" -fprofile-sample-use="../$2" -fno-caret-diagnostics \
    -Rpass-analysis=sample-profile -S -emit-llvm ledger.cc -o ../judged.ll 2>&1) |
    sed -nE 's/^ledger.cc:([0-9]+):([0-9]+): remark: Applied ([0-9]+) .*/\1 \2 \3/p' |
    awk 'NR == FNR { text[FNR] = $0; next } { print $3, substr(text[$1], $2, 5) }' "$1/ledger.cc" - | sort -u
}

# expect_all_applied PROFILE: clang applies each count of the old build to the same code in the new.
expect_all_applied() {
  applied new "$1" >now
  comm -23 before now | expect_lines -
}

set_up_once() {
  mkdir old
  cp "$ROOT"/testdata/ledger/ledger.cc old
  install -m 644 "$ROOT"/testdata/ledger/ledger.prof old.prof
  outline old
  applied old old.prof >before
  expect_eq "$(wc -l <before)" 16
}

readonly COMMENTS='s/^(  .*;|void Log.*)$/\1\n  \/\/ A remark./'

test_without_a_change_the_bytes_stay() {
  cp old.outline new.outline
  "$PROFDATA" merge --sample --extbinary --use-md5 old.prof -o old.md5
  local profile
  for profile in old.prof old.md5; do
    cxxremap convert $profile -o plain 2>/dev/null
    run 0 cxxremap convert $profile "${BOTH[@]}" --max-guessed 0 -o out
    cmp plain out
    expect_contains stderr '100.00% is measured'
  done
}

test_samples_follow_their_lines_in_every_encoding() {
  edit "$COMMENTS"
  applied new old.prof >stale
  run 1 cmp stale before
  local options
  for options in --text --binary '--extbinary --compress-all-sections' '--extbinary --use-md5'; do
    # shellcheck disable=SC2086  # It is a list.
    "$PROFDATA" merge --sample $options old.prof -o in
    run 0 cxxremap convert in "${BOTH[@]}" --max-guessed 0 -o "out${options// /}"
    applied new "out${options// /}" | expect_same before -
    expect_matches judged.ll 'icmp eq ptr .*@_Z4Nexti' # The call to Next(int) is promoted.
  done
  # Run() starts 7 lines further down, so line 0 is that much further above it.
  expect_contains out--text ' 65509: 90004'
}

test_the_bits_that_the_back_end_adds_to_a_discriminator_stay() {
  local sensitive=(-mllvm -enable-fs-discriminator)
  outline old "${sensitive[@]}"
  edit 's/sum \^= /sum ^= n == 3 ? sink - 1 : /; s/int sum = sink;/&\n/' "${sensitive[@]}"
  sed 's/^ 8.2: .*/&\n 8.258: 15000/' old.prof | "$PROFDATA" merge --sample --extbinary --profile-isfs - -o in
  cxxremap convert in "${BOTH[@]}" -o out 2>/dev/null
  llvm-profdata-22 merge --sample --text out -o out.txt
  expect_contains out.txt ' 9.4: 20000'
  expect_contains out.txt ' 9.260: 15000'
}

test_discriminators_follow_their_code() {
  edit 's/sum \^= /sum ^= n == 3 ? sink - 1 : /'
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  applied new out >now
  expect_contains now '70000 Twice'
  expect_contains now '20000 sink;'
}

test_a_function_that_did_not_change_keeps_its_record() {
  edit 's/^    sum \+= Scale/    if (sink == 7) Log(7);\n&/'
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  expect_all_applied out
  expect_same <(sed -n '/^_ZL5Twicei/,$p' old.prof) <(sed -n '/^_ZL5Twicei/,$p' out)
}

test_renamed_functions_are_paired_without_a_rule() {
  edit 's/Scale/Grow_/g; s/Twice/Again/g; s/Next\(int x/Next(long x/; '"$COMMENTS"
  "$PROFDATA" merge --sample --extbinary --use-md5 old.prof -o old.md5
  sed -i 's/Twice/Again/' before
  local profile
  for profile in old.md5 old.prof; do
    run 0 cxxremap convert $profile "${BOTH[@]}" -o out
    expect_all_applied out
  done
  expect_contains out '60000 _Z4Nextl:60000' # Next(long)
}

# extract ATTRIBUTE: prints a script that moves most of the loop's body into a function.
extract() {
  printf %s '/^int Run/ { h; s/.*/'"$1"' int Step(int (*f)(int), int n, int i, int sum) {/; p; d }
    /int sum = sink|for \(int i.*\{/ { H; d }
    /sum \^= / { x; s/^/  return sum;\n}\n/; s/$/\n    sum = Step(f, n, i, sum);/; p; x }'
}

test_an_inlined_callee_follows_its_call_into_a_helper_and_out_again() {
  edit "$(extract static)"
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  expect_all_applied out
  expect_matches out '^  1: _Z5Scalei:230000'

  mv old first && mv new old && mv new.outline old.outline && mv first new
  outline new
  cxxremap convert out "${BOTH[@]}" -o back 2>/dev/null
  expect_all_applied back
  expect_matches back '^ 3: _Z5Scalei:230000'
}

test_a_helper_that_cannot_be_inlined_gets_a_record_and_gives_it_back() {
  edit "$(extract '__attribute__((noinline))')"
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  expect_all_applied out
  expect_matches out '^_Z4StepPFiiEiii:[0-9]+:9000.$' # Step(int (*)(int), int, int, int)

  mv old first && mv new old && mv new.outline old.outline && mv first new
  outline new
  cxxremap convert out "${BOTH[@]}" -o back 2>/dev/null
  applied new back >now
  expect_matches now '^(49|50)[0-9]{3} = 1;'
  expect_matches now '^(59|60)[0-9]{3} f\(i\)'
}

test_a_recursive_function_is_not_unrolled() {
  lines old/ledger.cc 'extern volatile int sink;' 'void Walk(int n) {' '  sink = n * sink + 7 - n;' \
    '  if (n > 0)' '    Walk(n - sink);' '}'
  lines old.prof '_Z4Walki:300000:100000' ' 1: 100000' ' 2: 100000' ' 3: 99999 _Z4Walki:99999' # Walk(int)
  outline old
  local script
  for script in 's/Walk\(n - sink\)/Walk(sink >> 1 | 4, 0)/; s/\(int n\)/(int n, int)/' \
    's/Walk\(n - sink\)/Down(n)/; 1a void Walk(int);\nstatic void Down(int k) {\n  Walk(k / 2);\n}'; do
    edit "$script"
    cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
    expect_matches out ': 99999 _Z4Walki+:99999$'
    (($(wc -l <out) < 9)) || fail "$(head -n 20 out)"
  done
}

test_calling_contexts_move() {
  lines old.prof '[_Z3RunPFiiEi]:180102:100' ' 1: 100' ' 3: 90000' ' 4: 90002' \
    '[_Z3RunPFiiEi:3 @ _Z5Scalei]:230001:90000' ' 1: 90000' ' 2: 50000' ' 3: 90001' \
    '[main:2 @ _Z3RunPFiiEi:8.1 @ _ZL5Twicei]:140003:70000' ' 1: 70001' ' 2: 70002'
  applied old old.prof >before
  expect_contains before '50000 = 1;'
  edit "$(extract static)"
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  expect_all_applied out
  expect_contains out '[_Z3RunPFiiEi:3 @ _ZL4StepPFiiEiii:1 @ _Z5Scalei]:230001:90000'
  expect_contains out '[main:2 @ _Z3RunPFiiEi:4.1 @ _ZL5Twicei]:140003:70000'
}

test_unique_names_move() {
  FLAGS+=(-funique-internal-linkage-names)
  outline old
  local name
  name=$(cd old && "$CLANGXX" "${FLAGS[@]}" -O0 -S ledger.cc && grep -om1 '_ZL5Twicei.__uniq.[0-9]*' ledger.s)
  sed -i "s/_ZL5Twicei/$name/" old.prof
  edit 's/Twice/Again/g; '"$COMMENTS"
  sed -i 's/Twice/Again/' before
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  expect_all_applied out
}

test_static_functions_of_one_name_move_apart() {
  lines old/other.cc 'extern volatile int sink;' 'static int Twice(int x) {' '' '' '' '' '  sink = x;' \
    '  return 4; }' 'int (*other)(int) = Twice;'
  outline old
  sed -i 's/^ 2: 70002/&\n 5: 555/' old.prof
  mkdir new && cp old/other.cc new
  edit "$COMMENTS"
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  expect_all_applied out
  expect_contains out ' 5: 555'
}

test_with_pseudo_probes_functions_are_only_paired() {
  FLAGS=(-O2 -g -fpseudo-probe-for-profiling)
  lines old.prof '_Z4Nexti:900:900' ' 1: 900' ' !CFGChecksum: 4294967295' # Next(int)
  outline old
  edit 's/Next/After/; '"$COMMENTS"
  run 0 cxxremap convert old.prof "${BOTH[@]}" -o out
  expect_same <(sed s/4Next/5After/ old.prof) out
  expect_contains stderr 'functions were only paired'
  applied new out >now
  expect_contains now 900
}

test_a_new_loop_under_hot_code_is_vectorised() {
  edit 's/^    sum \+= Scale/    for (int j = 0; j < n; ++j) cells[j] += 5;\n&/; 1i extern int cells[];'
  run 1 cxxremap convert old.prof "${BOTH[@]}" --max-guessed 10 -o out
  expect_matches stderr 'guessed in Run'
  "$CLANGXX" "${FLAGS[@]}" -fprofile-sample-use=out -Rpass=loop-vectorize -c new/ledger.cc 2>remarks
  expect_contains remarks 'cells[j] += 5'
}

test_a_new_loop_that_the_samples_leave_no_room_for_is_no_large_guess() {
  edit 's/^    sum \+= Scale/    if (sink > 5 \&\& i > n) {\n      while (sink) Log(i);\n      return 0;\n    }\n&/'
  run 0 cxxremap convert old.prof "${BOTH[@]}" --max-guessed 10 -o out
}

test_a_function_that_hot_code_now_calls_is_not_cold() {
  edit 's/^    sum \+= Scale/    Report(cells, n);\n&/; s/^void Report/__attribute__((noinline)) &/
    1i extern int cells[]; void Report(int*, int);'
  echo _Z6ReportPii >cold.syms # Report(int*, int)
  "$PROFDATA" merge --sample --extbinary --prof-sym-list=cold.syms old.prof -o listed
  lines zeros '_Z6ReportPii:0:0' ' 1.1: 0' ' 2: 0' && cat old.prof >>zeros
  local profile
  for profile in listed zeros; do
    "$CLANGXX" "${FLAGS[@]}" -fprofile-sample-use=$profile -Rpass=loop-vectorize -c new/ledger.cc 2>remarks
    [[ $profile == zeros ]] || expect_lacks remarks 'vectorized loop'
    cxxremap convert $profile "${BOTH[@]}" -o out 2>/dev/null
    "$CLANGXX" "${FLAGS[@]}" -fprofile-sample-use=out -Rpass=loop-vectorize -c new/ledger.cc 2>remarks
    expect_contains remarks 'vectorized loop'
  done
}

test_a_new_function_with_branches_gets_a_record_only_where_it_would_be_cold() {
  local script='s/^    sum \+= Scale/    Fill(n);\n&/
    1i extern int cells[]; __attribute__((noinline)) void Fill(int n) { for (int i = 0; i < n; ++i) cells[i] += 9; }'
  edit "$script"
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  expect_lacks out '_Z4Filli:'
  FLAGS+=(-fprofile-sample-accurate)
  outline new
  cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
  "$CLANGXX" "${FLAGS[@]}" -fprofile-sample-use=out -Rpass=loop-vectorize -c new/ledger.cc 2>remarks
  expect_contains remarks 'cells[i] += 9'
}

test_the_report_says_what_was_carried_and_what_was_lost() {
  edit '/^ +sink = 1;/d; /if \(x > 9\)/d; '"$COMMENTS"
  run 0 cxxremap check old.prof "${BOTH[@]}" --json
  jq -e '.fit_percent == 0 and .percent_with_estimates == 88.61 and .new_work.carried_percent == 100' stdout
  run 1 cxxremap check old.prof "${BOTH[@]}" --min-weight-with-estimates 95 --html report.html
  expect_lacks stdout 'names alone'
  expect_matches stdout '^body changed +1 +139999 ' # Lines 1 and 2 of Scale(int).
  expect_contains stdout 'Scale(int)'
}

test_a_profile_of_the_new_build_is_not_moved_again() {
  edit "$COMMENTS"
  cxxremap convert old.prof "${BOTH[@]}" -o once 2>/dev/null
  run 0 cxxremap convert once "${BOTH[@]}" -o twice
  cmp once twice
  expect_contains stderr 'no sample of once was moved'
  cxxremap convert old.prof once old.prof once old.prof once "${BOTH[@]}" -o sum 2>/dev/null
  cxxremap convert once once once once once once -o expected 2>/dev/null
  cmp sum expected
}

test_a_profile_of_neither_build_is_refused() {
  cp old.outline new.outline
  { echo '_Z3RunPFiiEi:3000:1' && seq -f ' %.0f: 100' 40 69; } >other.prof
  expect_error 'other.prof: is not of the build that the old outline shows' \
    cxxremap convert other.prof "${BOTH[@]}" -o out
  expect_error 'first convert with --absolute-lines' cxxremap convert old.prof "${BOTH[@]}" --absolute-lines -o out
}

test_an_outline_for_counters_moves_whole_lines() {
  FLAGS=(-O2)
  edit "$COMMENTS"
  run 0 cxxremap convert old.prof "${BOTH[@]}" -o out
  expect_contains stderr 'the new outline was not made for samples'
  FLAGS+=(-gline-tables-only -fdebug-info-for-profiling)
  expect_all_applied out
}

test_an_outline_for_samples_still_serves_counters() {
  edit 's/^    sum \+= Scale/    if (sink == 7) Log(7);\n&/'
  lines main.cc 'volatile int sink; void Log(int) {} int Next(int), Run(int (*)(int), int);' \
    'int main() { Run(Next, 900); }'
  (cd old && "$CLANGXX" -O2 -fprofile-generate ledger.cc ../main.cc -o app && LLVM_PROFILE_FILE=raw ./app)
  cxxremap convert old/raw "${BOTH[@]}" -o with 2>/dev/null
  FLAGS=(-O2)
  outline old && outline new
  run 0 cxxremap convert old/raw "${BOTH[@]}" -o without
  expect_matches stderr '^estimated +1 '
  cmp with without
}

# Each seed puts blank lines, statements and branches at random places.
test_seeded_edits_leave_every_count_on_its_code() {
  mkdir new
  local seed
  for seed in $(seq "${SEEDS:-6}"); do
    awk -v seed="$seed" 'BEGIN { srand(seed) }
      /^(  |    )(sum|sink|if|return|int sum)/ && last !~ /^ +(if|else)/ {
        choice = int(rand() * 8)
        if (choice == 0) print "\n  // A remark."
        if (choice == 1) print "  Log(" NR ");"
        if (choice == 2) print "  if (sink == " NR ") Log(-1);"
        if (choice == 3) print "  while (sink == " NR ")\n    Log(-2);"
      }
      { print; last = $0 }' old/ledger.cc >new/ledger.cc
    outline new
    cxxremap convert old.prof "${BOTH[@]}" -o out 2>/dev/null
    expect_all_applied out
  done
}
