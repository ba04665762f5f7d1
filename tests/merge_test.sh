# shellcheck shell=bash
# Many inputs: folders, lists, weights and shards. llvm-profdata adds up the fresh profiles.

# fleet FOLDER NAMESPACE KIND SHARE: twelve profiles with random counts. Each has that share of the
# functions, in percent, and some of the call targets.
fleet() {
  mkdir "$1"
  awk -v folder="$1" -v scope="${#2}$2" -v kind="$3" -v share="$4" '
    function name(f) { return "_ZN" scope "3f" f "Ev" }
    function count() { return 1 + int(rand() * 3) }
    BEGIN {
      srand(7)
      for (run = 10; run < 22; ++run) {
        out = folder "/" run
        if (kind == "instr") print ":ir" >out
        for (f = 10; f < 50; ++f) {
          if (f > 13 && rand() * 100 >= share) continue
          a = name(10 + int(rand() * 2)) ":" count(); b = name(12 + int(rand() * 2)) ":" count()
          if (kind == "instr") print name(f) "\n" f "\n2\n" count() "\n0\n1\n0\n1\n2\n" a "\n" b "\n" >out
          if (kind == "sample") print name(f) ":9:" count() "\n 1: " count() " " a " " b >out
        }
      }
    }'
}

set_up_once() {
  lines rules 'rename shop store'
  local kind share
  for kind in instr sample; do
    for share in 100 70; do
      fleet "$kind$share" shop $kind $share
      fleet "fresh-$kind$share" store $kind $share
    done
  done
  printf '_ZN5store3f%sEv\n' {10..49} >new
}

# expect_llvms_sum KIND PROFILE MERGE_ARGUMENT...
expect_llvms_sum() {
  "$PROFDATA" merge "--$1" --text "${@:3}" -o expected
  "$PROFDATA" merge "--$1" --text "$2" -o actual
  expect_same expected actual
}

test_a_folder_adds_up_as_the_fresh_profiles_do() {
  for fleet in {instr,sample}{100,70}; do
    lines "$fleet/.hidden" 'no profile'
    for to in --to=new --from=new; do
      run 0 cxxremap convert "$fleet" -r rules $to -o out
      expect_llvms_sum "${fleet//[0-9]/}" out "fresh-$fleet"/*
      expect_lacks stderr warning
    done
  done
}

test_the_summary_counts_each_input() {
  run 0 cxxremap convert instr100 -r rules --to new -o out
  expect_matches stderr '^renamed +480 +[0-9]+ 100.00% +48 '
  run 0 cxxremap convert instr70 -r rules --to new -o out
  expect_matches stderr "^renamed +$(cat instr70/* | grep -c '^_Z.*Ev$') "
  lines calls-f :ir "$(record f 1 1 f:1)" '' "$(record g 1 1)"
  lines calls-g :ir "$(record f 1 1 g:1)" '' "$(record g 1 1)"
  run 0 cxxremap convert calls-f calls-g calls-f -o out
  expect_matches stderr '^total +6 +6 100.00% +3 +3 '
}

test_a_target_counts_as_lost_only_in_the_inputs_where_a_lost_caller_has_it() {
  lines both :ir "$(record f 1 1 h:1)" '' "$(record g 1 1 h:1)" '' "$(record h 1 1)"
  lines one :ir "$(record f 1 1 h:1)" '' "$(record g 1 1 f:1)" '' "$(record h 1 1)"
  lines names f h
  run 0 cxxremap convert both one one --to names -o out
  expect_matches stderr '^unchanged +6 +6 +[0-9.]+% +3 +3 '
  expect_matches stderr '^not found +3 +3 +[0-9.]+% +3 +3 '
}

test_inputs_that_differ_only_in_their_targets_stay_apart() {
  lines before main:100:1 ' 1: 50 _ZN3Cup1fEv:50'
  lines after main:100:1 ' 1: 50 _ZN3Mug1fEv:7'
  lines rules 'rename Cup Mug'
  run 0 cxxremap convert before after -r rules -o -
  expect_lines stdout main:200:2 ' 1: 100 _ZN3Mug1fEv:57'

  lines before :ir "$(record main 1 1 _ZN3Cup1fEv:50)"
  lines after :ir "$(record main 1 1 _ZN3Mug1fEv:7)"
  lines sum :ir "$(record main 1 2 _ZN3Mug1fEv:57)"
  run 0 cxxremap convert before after -r rules -o out
  expect_same_profile out sum
}

test_a_local_function_adds_up_across_the_separators_of_clang_17_and_18() {
  lines clang17 :ir "$(record z.cc:_ZL1fv 1 1)" '' "$(record main 1 1 z.cc:_ZL1fv:1)"
  lines clang18 :ir "$(record 'z.cc;_ZL1fv' 1 10)" '' "$(record main 1 1 'z.cc;_ZL1fv:10')"
  lines sum :ir "$(record z.cc:_ZL1fv 1 21)" '' "$(record main 1 3 z.cc:_ZL1fv:21)"
  run 0 cxxremap convert clang18 clang17 clang18 -o out
  expect_same_profile out sum
}

test_a_file_that_a_link_leads_to_again_counts_once() {
  mkdir runs
  cp -r instr100 runs/monday
  ln -s monday runs/latest
  run 0 cxxremap convert runs -o actual
  run 0 cxxremap convert instr100 -o expected
  cmp expected actual
}

test_tied_targets_of_a_record_in_one_shard_have_the_order_of_one_merge() {
  lines a :ir "$(record main 1 1 _ZN4shop1{a,b,c,d}Ev:1)"
  lines b :ir "$(record other 1 1)"
  run 0 cxxremap convert a a b -r rules -o whole
  run 0 cxxremap convert a a -o shard
  run 0 cxxremap convert shard b -r rules -o sharded
  cmp whole sharded
}

test_inputs_from_both_sides_of_a_reused_name_stay_apart() {
  lines before :ir "$(record _ZN3Cup1fEv 1 10)"
  lines after :ir "$(record _ZN3Cup1fEv 1 200)" '' "$(record _ZN3Mug1fEv 1 3000)"
  lines sum :ir "$(record _ZN3Cup1fEv 1 400)" '' "$(record _ZN3Mug1fEv 1 6020)"
  lines rules 'rename Cup Mug'
  run 0 cxxremap convert before after before after -r rules --to after -o out
  expect_same_profile out sum
}

test_inputs_with_their_own_functions_are_read_once() {
  # The first few are gone by the time that the last is read.
  local inputs=() input
  for input in instr70/* fresh-instr70/*; do
    inputs+=("once-${#inputs[@]}")
    cp "$input" "${inputs[-1]}"
  done
  mkfifo last
  { exec 3>last && rm "${inputs[@]:0:8}" && cat instr70/10 >&3; } &
  run 0 taskset -c 0 cxxremap convert "${inputs[@]}" last -r rules --to new -o out
  expect_llvms_sum instr out fresh-instr70/* fresh-instr70/* fresh-instr70/10
}

test_names_that_would_compete_in_the_sum_do_not_in_their_inputs() {
  lines cup :ir "$(record _ZN3Cup1fEv 1 1)"
  lines jug :ir "$(record _ZN3Jug1fEv 1 10)"
  lines sum :ir "$(record _ZN3Mug1fEv 1 11)"
  lines rules 'rename Cup Mug' 'rename Jug Mug'
  for to in --to=sum --from=cup; do
    run 0 cxxremap convert cup jug -r rules $to -o out
    expect_same_profile out sum
  done
}

test_a_target_known_only_by_its_old_hash_adds_to_its_new_name() {
  lines before.txt :ir "$(record main 1 1 _ZN3Cup1fEv:50)"
  "$PROFDATA" merge before.txt -o before
  lines after :ir "$(record main 1 1 _ZN3Mug1fEv:7)" '' "$(record _ZN3Mug1fEv 1 7)"
  lines sum :ir "$(record main 1 2 _ZN3Mug1fEv:57)" '' "$(record _ZN3Mug1fEv 1 7)"
  lines rules 'rename Cup Mug'
  run 0 cxxremap convert before after -r rules --to after -o out
  expect_same_profile out sum
}

test_a_warning_names_the_input_that_it_is_about() {
  lines plain :ir "$(record _ZN4shop1fEv 1 1)"
  lines open :ir "$(record _ZN4shop1gEv 1 1)" '' "$(record _ZN4mall1gEv 1 1)"
  lines rules 'rename shop store' 'tag - v2 in mall'
  run 0 cxxremap convert plain open -r rules -o out
  expect_matches stderr '^warning: open: not rewritten'
  expect_lacks stderr 'warning: plain'
}

test_a_merge_of_merges_has_the_bytes_of_one() {
  for fleet in instr{100,70}:indexed sample{100,70}:extbinary; do
    local files=("${fleet%:*}"/*) format=--format=${fleet#*:}
    run 0 cxxremap convert "${files[@]}" -r rules --to new "$format" -o whole
    for step in first last; do
      local first=(-r rules --to new) last=()
      [[ $step == first ]] || last=("${first[@]}") first=()
      run 0 cxxremap convert "${files[@]:0:1}" "${first[@]}" -o shard1
      run 0 cxxremap convert "${files[@]:1:6}" "${first[@]}" -o shard2
      run 0 cxxremap convert "${files[@]:7}" "${first[@]}" -o shard3
      run 0 cxxremap convert shard? "${last[@]}" "$format" -o sharded
      cmp whole sharded
    done
  done
}

# llvm-profdata's own weights leave out a call target that no earlier input had.
test_a_weight_counts_as_that_many_copies() {
  for kind in instr sample; do
    lines list '# Runs' "${kind}70/10" '' "3,${kind}70/11" "2,${kind}100"
    run 0 cxxremap convert -f list --weighted-input "2,${kind}70/12" -r rules -o out
    expect_llvms_sum $kind out "fresh-${kind}70"/{10,11,11,11,12,12} "fresh-${kind}"{100,100}
  done
  lines bolt '1 f 0 1 g 0 2 5'
  run 0 cxxremap convert bolt --weighted-input 3,bolt -o -
  expect_lines stdout '1 f 0 1 g 0 8 20'
}

test_a_list_may_be_saved_on_windows() {
  cp instr70/10 'a, b'
  run 0 cxxremap convert 'a, b' --weighted-input 2,instr70/11 -o expected
  printf '\xef\xbb\xbfa, b \r\n2, "instr70/11"\r\n' >list
  run 0 cxxremap convert -f list -o actual
  cmp expected actual
}

test_a_pipe_is_read_once() {
  run 0 cxxremap convert instr70/1[0-7] -r rules -o expected
  cxxremap convert instr70/1[0-5] - <(cat instr70/17) -r rules -o actual <instr70/16
  cmp expected actual
}

test_a_rule_is_unused_only_if_no_input_needs_it() {
  lines last :ir "$(record _ZN4rare1fEv 1 1)"
  lines rules 'rename shop store' 'rename rare seldom' 'rename rore x'
  run 0 cxxremap convert instr70 last -r rules -o out
  expect_lines <(grep warning stderr) \
    "warning: rules:3: 'rename rore x' matched nothing: no old name has 'rore'; did you mean 'rare'?"
}

test_bad_inputs_are_named_and_nothing_is_written() {
  lines list instr70/10 0,instr70/11
  expect_error "list:2: there is no file '0,instr70/11'" cxxremap convert -f list -o out
  lines list '# Nothing'
  expect_error 'list: lists no profile' cxxremap convert -f list -o out
  expect_error "not 'instr70'" cxxremap convert --weighted-input instr70 -o out
  expect_error 'new: profiles of this kind do not add up' cxxremap convert --weighted-input 2,new -o out
  expect_error "only one input can be '-'" cxxremap convert - --weighted-input 2,- -o out
  expect_error 'sample70/10: a sample profile cannot be merged' cxxremap convert instr70 sample70 -o out
  : >instr70/99
  expect_error 'instr70/99: the file is empty' cxxremap convert instr70 -o out
  [[ ! -e out ]] || fail "it wrote an output"

  run 0 cxxremap convert instr100 -o instr100/sum
  expect_error 'instr100/sum: is in the folder instr100' cxxremap convert instr100 -o instr100/sum
}

test_memory_does_not_grow_with_the_inputs() {
  [[ -z ${ASAN_OPTIONS:-}${TSAN_OPTIONS:-} ]] || skip "a sanitizer holds on to freed memory"
  peak() {
    python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' taskset -c 0 cxxremap convert "$@" -r rules -o out
  }
  # No two have the same functions.
  awk 'BEGIN { for (run = 100; run < 200; ++run) {
    print ":ir" >("in" run)
    for (f = 1000; f < 4000; ++f) if (f != 1000 + run) print "_ZN4shop5f" f "Ev\n1\n1\n1\n" >("in" run)
  } }'
  local few many
  few=$(peak in10?) many=$(peak in1??)
  ((2 * many < 3 * few)) || fail "10 inputs took $few KB, and 100 took $many"
}
