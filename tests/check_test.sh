# shellcheck shell=bash
# The report of `check`, as text and as JSON.

set_up_once() {
  {
    echo :ir
    record main 1 '100 200' _ZN3cup4fillEv:30 _ZN4gone3runEv:10 # 300, unchanged
    record _ZN3cup4fillEv 2 '400 50'                            # cup::fill(): 450, renamed
    record _ZN3cup4pourEv 3 130                                 # cup::pour(): 130, body changed
    record twin 4 60                                            # 60, ambiguous
    record _ZN4gone3runEv 5 '30 10'                             # gone::run(): 40, not found
    record _ZN4gone4stopEv 6 15                                 # gone::stop(): 15, not found
    record _Z99broken 7 5                                       # 5, unparseable
  } >old
  {
    echo :ir
    record main 1 '0 0'
    record _ZN3mug4fillEv 2 '0 0' # mug::fill()
    record _ZN3mug4pourEv 99 0    # mug::pour()
    record castor 4 0
    record pollux 4 0
  } >new
  lines rules 'rename cup mug' 'rename twin castor' 'rename twin pollux'
}

# expect_json FILTER VALUE: of the file `stdout`.
expect_json() { expect_eq "$(jq -c "$1" stdout)" "$2"; }

test_the_table_has_the_weights_that_the_profile_adds_up_to() {
  run 0 cxxremap check old --to new -r rules
  expect_eq "$(head -n 1 stdout)" '75.00% of the weight in old fits new'
  sed -n '/^unchanged/,/^total/p' stdout >table
  expect_lines table \
    'unchanged          1    300  30.00%      0      0   0.00%' \
    'renamed            1    450  45.00%      1     30  75.00%' \
    'body changed       1    130  13.00%      0      0   0.00%' \
    'ambiguous          1     60   6.00%      0      0   0.00%' \
    'not found          2     55   5.50%      1     10  25.00%' \
    'unparseable        1      5   0.50%      0      0   0.00%' \
    'total              7   1000 100.00%      2     40 100.00%'
}

test_json_has_the_same_figures_with_losses_and_rules() {
  run 0 cxxremap check old --to new -r rules --json
  expect_json '[.schema_version, .fit_percent, .call_targets.renamed.weight]' '[1,75,30]'
  expect_json '[.functions[].weight]' '[300,450,130,60,55,5,1000]'
  expect_json '[.losses[] | [.outcome, .scope, .count, .weight]][:3]' \
    '[["body_changed","cup",1,130],["ambiguous","(global)",1,60],["not_found","gone",2,55]]'
  expect_json '[.losses[2].hottest[].spelling]' '["gone::run()","gone::stop()"]'
  expect_json '.rules[0] | [.location, .rule, .weight]' '["rules:1","rename cup mug",450]'
}

test_the_schema_describes_every_field_of_the_json() {
  run 1 cxxremap check "$ROOT/testdata/demo/old.profdata" --to "$ROOT/testdata/demo/new.txt" \
    --min-weight 50 --json
  cxxremap check old --to new -r rules --json >>stdout
  jq -r '.. | objects | keys[]' stdout | sort -u >written
  jq -r '.. | .properties? | objects | keys[]' "$ROOT/docs/report.schema.json" | sort -u >described
  comm -3 written described >one_sided
  # migration_test.sh, estimate_test.sh and estimate_harm_test.sh have these.
  expect_lines one_sided $'\t'{carried_percent,differences,estimated,guessed_percent,max_guessed,measured_percent} \
    $'\t'{min_weight_with_estimates,most_guessed,new_work,percent_with_estimates,strict,unknown_{functions,instructions}}
}

test_a_list_cannot_tell_changed_bodies_and_the_report_says_so() {
  cxxremap symbols new >list
  run 0 cxxremap check old --to list -r rules
  expect_matches stdout '^renamed +2 +580 '
  expect_contains stdout 'note: list has no control-flow hashes'
}

test_the_gate_fails_below_the_minimum_only() {
  run 0 cxxremap check old --to new -r rules --min-weight 75
  expect_contains stdout '--min-weight 75: passed'
  run 1 cxxremap check old --to new -r rules --min-weight 75.001% --json
  expect_json .min_weight.passed false
  local bad
  for bad in 101 -1 nan many ''; do
    expect_error 'from 0 to 100' cxxremap check old --to new --min-weight "$bad"
  done
}

test_the_gate_is_exact_where_doubles_are_not() {
  { echo :ir && record main 1 999 && record gone 1 1; } >old
  run 0 cxxremap check old --to new --min-weight 99.9
  local max=18446744073709551000
  { echo :ir && record main 1 $max && record castor 4 $max && record gone 1 1; } >old
  run 1 cxxremap check old --to new --min-weight 100
  expect_matches stdout '^99.99% '
  expect_matches stdout '^total +3 36893488147419102001 '
}

test_a_profile_without_weights_is_judged_by_its_names() {
  { echo :ir && record main 1 0 && record gone 1 0; } >old
  run 1 cxxremap check old --to new --min-weight 51
  expect_matches stdout '^50.00% of the names'
}

test_the_first_lines_are_enough_to_write_the_missing_rule() {
  local demo=$ROOT/testdata/demo
  run 1 cxxremap check "$demo/old.profdata" --to "$demo/new.txt" --min-weight 99
  head -n 6 stdout >first
  expect_matches first '%  calc::v1: .*not found; the new build has nothing there'
  expect_matches first 'near  calc::v2::'
  expect_contains stdout 'cxxremap infer'
  run 0 cxxremap check "$demo/old.profdata" --to "$demo/new.txt" --min-weight 100 -r "$demo/rules.txt"
  expect_matches stdout 'rules.txt:2: rename calc::v1 calc::v2'
  expect_lacks stdout 'cxxremap infer'
}

test_a_moved_file_is_blamed_for_its_local_functions() {
  { echo :ir && record 'src/codec.c;pack' 1 9; } >old
  lines list 'lib/codec.c;pack'
  run 0 cxxremap check old --to list
  expect_contains stdout 'src/codec.c: 1 function, not found; the new build has nothing there'
  expect_contains stdout 'near  lib/codec.c;pack'
}

test_odd_names_stay_text_in_json() {
  { echo :ir && record '</script>"\.cc;_Zlt3CupS_' 1 9; } >old # operator<(Cup, Cup)
  run 0 cxxremap check old --to new --json
  expect_eq "$(jq -r '.losses[0].hottest[0].spelling' stdout)" '</script>"\.cc;operator<(Cup, Cup)'
  lines order $'caf\xe9.c;f' # Latin-1.
  run 0 cxxremap check order --to new --json
  iconv -f UTF-8 -t UTF-8 stdout >/dev/null
}

test_an_enormous_spelling_is_cut_short_in_every_format() {
  # f(P<int, int>, P<P<int, int>, P<int, int>>, ...), where each parameter doubles the last.
  local name=_Z1f1PIiiE id
  for id in {0..9} {A..Y}; do name+="S_IS${id}_S${id}_E"; done
  { echo :ir && record "$name" 1 9; } >old
  cxxremap check old --to new --html page >text
  cxxremap check old --to new --json >json
  local file
  for file in text json page; do
    expect_contains $file 'f [...]'
    (($(wc -c <$file) < 40000))
  done
}

test_the_first_line_says_when_no_body_was_compared() {
  cxxremap symbols new >list
  run 0 cxxremap check old --to list -r rules
  expect_eq "$(head -n 1 stdout)" '88.00% of the weight in old fits list, judging by names alone'
  run 0 cxxremap check old --to list -r rules --json
  expect_json .by_names_alone true
}

test_a_target_counts_only_where_its_caller_does() {
  { echo :ir && record main 1 '1 1' castor:3 && record pollux 99 1 castor:5 && record gone 1 1 castor:7; } >old
  run 0 cxxremap check old --to new --json
  expect_json '.call_targets | [.unchanged, .body_changed, .not_found | .weight]' '[3,5,7]'
}

test_samples_that_were_inlined_count_only_where_their_caller_does() {
  lines old 'main:30:0' ' 1: castor:30' '  1: 30' 'gone:70:0' ' 1: castor:70' '  1: 70 pollux:9'
  run 0 cxxremap check old --to new --json
  expect_json '[.fit_percent, .call_targets.not_found.weight]' '[30,9]'
}

test_new_functions_without_a_record_are_listed_and_those_beside_a_loss_first() {
  record aardvark 1 0 >>new
  run 0 cxxremap check old --to new -r rules --json
  expect_json '.without_record | [.count, .of, .first[0].spelling, .first[0].beside, .first[-1].beside]' \
    '[4,6,"mug::pour()","cup",null]'
  run 0 cxxremap check old --to new -r rules
  expect_contains stdout "Without a record: 4 of the new build's 6 functions"
}

test_infer_is_not_recommended_where_it_would_find_nothing() {
  run 0 cxxremap check old --to new -r rules
  expect_matches stdout '^not found +2 +55 '
  expect_lacks stdout 'cxxremap infer'
}

test_a_long_name_is_shortened_in_its_template_arguments() {
  # Lexer<Argument0, Argument1, ...>::scan_number()
  { echo :ir && record "_ZN5LexerI$(printf '10Argument%d' {10..40})E11scan_numberEv" 1 9; } >old
  run 0 cxxremap check old --to new
  expect_matches stdout 'lost  Lexer<.*>::scan_number\(\)$'
}

test_a_context_sensitive_record_of_a_promoted_function_does_not_fit() {
  local hash=$((1 << 60 | 5))
  { echo :csir && record main $hash 30 && record hot.llvm.7 $hash 70; } >old
  run 0 cxxremap check old --to old
  expect_matches stdout '^30.00% '
  expect_contains stdout 'ThinLTO promoted'
}
