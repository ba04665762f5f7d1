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
