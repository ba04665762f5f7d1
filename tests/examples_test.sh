# shellcheck shell=bash
# The programs in examples/ do what their comments say.

test_read_profile_prints_a_record_with_renamed_targets() {
  local data=$ROOT/testdata/instr
  cxxremap symbols "$data/new.obj" >names.txt
  local read=("$ROOT/examples/read_profile" "$data/ir.profdata" "$data/rules.txt" names.txt)
  local count=_ZN4park2v25CountERKNS0_6AnimalEi # park::v2::Count(Animal const&, int)
  run 0 "${read[@]}" $count 190355454836180922
  expect_lines stdout \
    "was _ZN3zoo5CountERKNS_6AnimalEi" \
    "counters 3999 3999 4000 1995 4000" \
    "3000 calls to _ZNK4park2v24Bird4LegsEi" \
    "1000 calls to _ZNK4park2v24Goat4LegsEi" \
    "4000 calls to zoo.cc;_ZN4park2v2L5ShoesEi"
  run 1 "${read[@]}" $count 1
  expect_lines stderr "its body has changed"
}

test_own_reader_renames_functions_and_hashed_callees() {
  run 0 "$ROOT/examples/own_reader"
  expect_lines stdout \
    "main: 1 calls, mostly to _ZN4shop4Cart3addEi" \
    "_ZN4shop4Cart3addEi: 900 calls, mostly to _ZNK4shop4Cart5totalEv" \
    "_ZNK4shop4Cart5totalEv: 850 calls" \
    "dropped _ZN4shop6Basket5clearEv: missing"
}

test_find_records_reads_only_what_it_is_asked_for() {
  local data=$ROOT/testdata/instr
  # park::v2::Count(Animal const&, int)
  lines functions '_ZN4park2v25CountERKNS0_6AnimalEi 190355454836180922' 'main 1' 'added 1'
  run 0 "$ROOT/examples/find_records" "$data/ir.profdata" "$data/rules.txt" functions
  expect_lines stdout \
    '_ZN4park2v25CountERKNS0_6AnimalEi: 5 counters, from _ZN3zoo5CountERKNS_6AnimalEi' \
    'main: its body has changed' \
    'added: no record'
  expect_matches stderr '^found 1 of 3 in [0-9.]+ ms$'
}
