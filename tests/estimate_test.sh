# shellcheck shell=bash
# Estimates for an edited program, as clang reads them. testdata/meter/meter.cc has the edits.

IR=(-O2 -fprofile-generate -mllvm -enable-vtable-value-profiling)
BOTH=(--from old.outline --to new.outline)

# outline SIDE COMPILER FLAG...
outline() {
  jq -n --arg directory "$PWD/$1" '[{$directory, file: "meter.cc", arguments: $ARGS.positional}]' \
    --args -- "${@:2}" -c meter.cc >"$1/compile_commands.json"
  cxxremap outline "$1" -o "$1.outline" 2>/dev/null
}

# profile SIDE FLAG...
profile() {
  (cd "$1" && "$CLANGXX" "${@:2}" -fuse-ld=lld meter.cc -o meter)
  LLVM_PROFILE_FILE=$1.profraw "$1/meter"
  "$PROFDATA" merge --keep-vtable-symbols "$1.profraw" -o "$1.profdata"
}

# edit SIDE SED_SCRIPT: the source as that side has it, without any #ifdef.
edit() {
  mkdir "$1"
  sed -E "$2; /^#/d" "$ROOT/testdata/meter/meter.cc" >"$1/meter.cc"
}

set_up_once() {
  edit old '/^#ifdef/,/^#e/d'
  edit new '/^#else/,/^#endif/d'
  local side
  for side in old new; do
    profile "$side" "${IR[@]}"
    outline "$side" "$CLANGXX" "${IR[@]}"
  done
}

# calls PROFILE [COMPILER]: compiles the new source, and writes to `calls` how often clang now
# believes that each function runs. Its remarks and warnings go to `stderr`.
calls() {
  run 0 env -C new "${2:-$CLANGXX}" -O2 -fprofile-use="../$1" -Rpass=pgo-icall-prom -mllvm -pgo-warn-missing-function \
    -S -emit-llvm meter.cc -o ../meter.ll
  awk '/^define/ && match($0, /!prof ![0-9]+/) { node = substr($0, RSTART + 6, RLENGTH - 6)
                                                 match($0, /@[^(]+/); name[++n] = substr($0, RSTART + 1, RLENGTH - 1); of[n] = node }
       /"function_entry_count"/ { count[$1] = $5 + 0 }
       END { for (i = 1; i <= n; ++i) print name[i], count[of[i]] }' meter.ll | tr -d '"' >calls
}

# The new Audit(long) gets no record, and `calls` asks clang to warn of such functions.
expect_warnings_only_of_audit() { expect_eq "$(grep 'warning:' stderr | matching -v 'no profile data.*_Z5Auditl')" ''; }

# counters PROFILE NAME: those of the one function whose name has that text.
counters() { "$PROFDATA" show --counts --function="$2" "$1" | sed -n 's/.*Block counts: //p' | grep .; }

# expect_counters_near PROFILE NAME PERCENT: each is that near the fresh profile's.
expect_counters_near() {
  jq -en --argjson ours "$(counters "$1" "$2")" --argjson fresh "$(counters new.profdata "$2")" \
    --argjson percent "$3" '[$ours, $fresh] | transpose | all(.[0] - .[1] | fabs <= ($fresh | max) * $percent / 100)' \
    >/dev/null || fail "$2 has $(counters "$1" "$2"), and $(counters new.profdata "$2") when fresh"
}

test_clang_uses_every_estimate_and_promotes_as_with_a_fresh_profile() {
  calls old.profdata
  expect_contains stderr 'hash mismatch'
  expect_lacks stderr 'Promote indirect call'

  run 0 cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_matches stderr '^estimated +[0-9]+ +[1-9][0-9]* '
  calls out
  expect_warnings_only_of_audit
  expect_contains stderr 'Promote indirect call to _ZNK5Miles5ScaleEl' # Miles::Scale(long) const
  expect_matches calls '^_Z5TotalRK4Unitl 20$'                         # Total(const Unit&, long)
  expect_counters_near out Total 15
  "$PROFDATA" show --show-vtables --ic-targets --function=Total out | expect_contains - _ZTV5Miles
}

test_an_outline_of_version_1_serves_as_well() {
  run 0 cxxremap convert old.profdata --from "$ROOT/testdata/meter/old.v1.outline" --to new.outline -o out
  expect_lacks stderr warning
  expect_counters_near out Total 15
  expect_counters_near out Route 1
  expect_counters_near out Smooth 1
}

test_an_outline_of_version_2_gives_the_same_profile() {
  cxxremap convert old.profdata "${BOTH[@]}" -o expected
  cxxremap convert old.profdata --from "$ROOT/testdata/meter/old.v2.outline" --to new.outline -o out
  cmp expected out
}

test_a_function_is_followed_to_a_new_signature_or_name() {
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_counters_near out Round 1
  expect_counters_near out Smooth 1
  "$PROFDATA" show --all-functions out | expect_lacks - Filter
}

test_arms_that_change_places_take_their_counts_along_although_the_hash_stays() {
  expect_eq "$("$PROFDATA" show --function=Route old.profdata | grep Hash)" \
    "$("$PROFDATA" show --function=Route new.profdata | grep Hash)"
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_counters_near out Route 1
}

test_renumbered_lambdas_keep_their_own_counts() {
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  # shellcheck disable=SC2016  # Repeat<main::$_1>, and Repeat<main::$_2>.
  for lambda in '3$_1' '3$_2'; do expect_counters_near out "$lambda" 0; done
}

test_new_code_is_not_cold_and_exact_records_stay_exact() {
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  calls out
  # Audit(long) is wholly new, and is compiled as without a profile.
  expect_matches meter.ll '^define .*@_Z5Auditl'
  expect_lacks calls _Z5Auditl
  local name
  for name in Log Alarm Skip Miles; do expect_eq "$(counters out "$name")" "$(counters old.profdata "$name")"; done
}

test_a_pure_rename_still_equals_its_fresh_profile() {
  sed -E 's/\bUnit\b/Measure/g; s/\bTotal\b/Sum/g' old/meter.cc >new/meter.cc
  lines rules 'rename Unit Measure' 'rename Total Sum'
  profile new "${IR[@]}"
  outline new "$CLANGXX" "${IR[@]}"
  run 0 cxxremap convert old.profdata -r rules "${BOTH[@]}" -o out
  expect_matches stderr '^estimated +0 +0 '
  expect_same_profile out new.profdata
}

test_the_result_is_the_same_for_raw_input_a_sum_and_an_optimised_builds_commands() {
  cxxremap convert old.profdata "${BOTH[@]}" -o first
  outline new "$CLANGXX" -O2 -g -fprofile-use=absent.profdata
  cxxremap convert old.profraw "${BOTH[@]}" -o second
  expect_same_profile first second
  "$PROFDATA" merge --keep-vtable-symbols old.profdata old.profdata -o twice
  cxxremap convert twice "${BOTH[@]}" -o first
  cxxremap convert old.profdata old.profraw "${BOTH[@]}" -o second
  expect_same_profile first second
}

test_every_clang_at_hand_uses_estimates_made_for_it() {
  local compiler
  for compiler in clang++-{14..23}; do
    command -v "$compiler" >/dev/null || continue
    outline new "$compiler" -O2
    cxxremap convert old.profdata "${BOTH[@]}" -o out
    calls out "$compiler"
    expect_warnings_only_of_audit
    expect_contains stderr 'Promote indirect call to _ZNK5Miles5ScaleEl'
    expect_matches calls '^_Z6Smoothl (39|40)..$' # Smooth(long)
  done
}

test_check_keeps_estimates_apart_and_has_a_gate_for_each() {
  run 0 cxxremap check old.profdata --to new.outline
  expect_contains stdout "note: changed bodies can be estimated: run 'cxxremap outline"
  run 1 cxxremap check old.profdata --to new.outline --min-weight-with-estimates 99
  run 1 cxxremap check old.profdata "${BOTH[@]}" --min-weight 99
  expect_contains stdout '100.00% fits or is estimated'
  expect_lacks stdout 'can be estimated'
  run 0 cxxremap check old.profdata "${BOTH[@]}" --min-weight-with-estimates 99 --json
  jq -e '.fit_percent < 99 and .percent_with_estimates == 100 and .min_weight_with_estimates.passed and
         .losses == [] and [.without_record.first[].name] == ["_Z5Auditl"] and
         (.functions | .unchanged.weight + .estimated.weight == .total.weight)' stdout
}

test_an_outline_of_another_build_is_found_out() {
  # With one hot function, of which --from has another body.
  { echo :ir && "$PROFDATA" merge --text --function=Total old.profdata -o - | grep -v '^:'; } >hot
  outline new "$CLANGXX" -O2 '-Dcontinue=if (sink == 3) continue'
  cp new.outline other.outline
  expect_error 'hot: is of another build: the outline of --from has other hashes for 1 of the records' \
    cxxremap convert hot --from other.outline --to new.outline -o out
  [[ ! -e out ]]
  run 0 cxxremap convert old.profdata --from other.outline --to new.outline -o out
  expect_matches stderr '^warning: old.profdata: the outline of --from has other hashes .* such as _Z5Total'
}

test_counters_that_were_placed_otherwise_are_not_misread() {
  profile old "${IR[@]}" -mllvm -pgo-instrument-entry
  expect_error '--extra-arg=-pgo-instrument-entry=true' cxxremap convert old.profdata "${BOTH[@]}" -o out
  cxxremap outline old -o old.outline --extra-arg=-mllvm --extra-arg=-pgo-instrument-entry=true
  cxxremap outline new -o new.outline --extra-arg=-mllvm --extra-arg=-pgo-instrument-entry=true
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  profile new "${IR[@]}" -mllvm -pgo-instrument-entry
  expect_counters_near out Round 1

  profile old -O2 -fprofile-instr-generate
  run 0 cxxremap convert old.profdata "${BOTH[@]}" -o out
  expect_contains stderr 'warning: nothing is estimated'
}

test_context_sensitive_counts_of_a_changed_body_are_left_out_and_reported() {
  cp old.profdata first
  profile old -O2 -fprofile-use=../first -fcs-profile-generate
  "$PROFDATA" merge first old.profdata -o both
  "$PROFDATA" show --showcs --all-functions both | expect_contains - _Z5Total
  run 0 cxxremap convert both "${BOTH[@]}" -o out
  expect_matches stderr '^note: left out [0-9]+ context-sensitive records'
  "$PROFDATA" show --showcs --all-functions out >shown
  expect_lacks shown _Z5Total
  expect_contains shown Alarm
}

test_a_virtual_call_that_becomes_a_plain_indirect_one_loses_its_vtable_site() {
  local rest='long Twice(long x) { return 2 * x; } long (*volatile scale)(long) = Twice;
    struct Unit { virtual long Scale(long x) { return x; } } unit;
    __attribute__((noinline)) long Use(Unit& u) { return CALL(3); }
    int main() { Unit* volatile some = &unit; return Use(*some) == 0; }'
  lines old/meter.cc '#define CALL u.Scale' "$rest"
  lines new/meter.cc '#define CALL scale' "$rest"
  profile old "${IR[@]}"
  outline old "$CLANGXX" "${IR[@]}"
  outline new "$CLANGXX" "${IR[@]}"
  calls old.profdata
  expect_contains stderr 'Inconsistent number of value sites'
  cxxremap convert old.profdata "${BOTH[@]}" -o out
  calls out
  expect_lacks stderr 'Inconsistent number of value sites'
}
