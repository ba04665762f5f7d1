# shellcheck shell=bash
# BOLT's profiles and linkers' order files.

readonly WRAP=_ZN3geoL4wrapElRKNS_5PointE            # static geo::wrap(long, const Point&)
readonly NEW_WRAP=_ZN6shapes2v2L4wrapElRKNS0_5PointE # The same in shapes::v2.
readonly PICK=_ZN3geo4pickEl                         # geo::pick(long)
readonly NEW_PICK=_ZN6shapes2v24pickEl

set_up_once() { cp "$ROOT"/testdata/shapes/*.* .; }

convert() { run 0 cxxremap convert "$@" -r rules.txt --to new.syms -o out; }

test_fdata_converts_to_its_fresh_twin() {
  convert old.bolt.fdata
  expect_same <(sort new.bolt.fdata) <(sort out)
}

# A block's hash covers the names of its callees, and only BOLT can work it out.
test_yaml_converts_to_its_fresh_twin_but_for_block_hashes() {
  convert old.bolt.yaml
  expect_same <(grep -v '^        hash:' new.bolt.yaml) <(grep -v '^        hash:' out)
  expect_same <(grep '^        hash:' old.bolt.yaml) <(grep '^        hash:' out)
}

test_an_order_file_converts_to_its_fresh_twin() {
  convert old.order
  cmp new.order out
}

test_without_rules_the_bytes_stay() {
  local form
  for form in bolt.fdata bolt.yaml order; do
    run 0 cxxremap convert "old.$form" -o out
    cmp "old.$form" out
  done
}

test_text_saved_on_windows_gives_the_same_result() {
  local form
  for form in bolt.fdata bolt.yaml order; do
    convert "old.$form"
    mv out expected
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "old.$form"; } >in
    convert in
    cmp expected out
  done
}

test_bolts_spellings_are_kept() {
  printf '%s\n' boltedcollection "1 $WRAP/2 a 1 $PICK@PLT 0 1 3" \
    "1 $PICK.cold/1 1f 0 /lib/my\\ $PICK 0 0 4" "4 $PICK 8 3 [unknown] 7ffc 5" >in
  convert in
  expect_lines out boltedcollection "1 $NEW_WRAP/2 a 1 $NEW_PICK@PLT 0 1 3" \
    "1 $NEW_PICK.cold/1 1f 0 /lib/my\\ $PICK 0 0 4" "4 $NEW_PICK 8 3 [unknown] 7ffc 5"
  printf '%s\n' 'no_lbr cycles:u:' "1 $PICK 8 12" >in
  convert in
  expect_lines out 'no_lbr cycles:u:' "1 $NEW_PICK 8 12"
}

test_a_local_symbol_follows_its_file() {
  echo 'path src/a.cc lib/c.cc' >>rules.txt
  printf '%s\n' "lib/c.cc;$NEW_WRAP" "src/b.cc;$NEW_WRAP" >new.syms
  echo "1 $WRAP/a.cc/1 a 1 $WRAP/b.cc/1 0 0 3" >in
  convert in
  expect_lines out "1 $NEW_WRAP/c.cc/1 a 1 $NEW_WRAP/b.cc/1 0 0 3"
}

test_yaml_keeps_alias_counts_and_renames_probe_hashes() {
  local hash new_hash
  hash=$(printf %s $PICK | md5sum | cut -c -16 | fold -w 2 | tac | tr -d '\n' | tr a-f A-F)
  new_hash=$(printf %s $NEW_PICK | md5sum | cut -c -16 | fold -w 2 | tac | tr -d '\n' | tr a-f A-F)
  profile() {
    printf '%s\n' --- header: '  profile-version: 1' functions: "  - name: '$1/1(*2)' # A remark." \
      '    fid: 1' pseudo_probe_desc: "  - gs: [ 0x$2, 0x5 ]" ...
  }
  profile $WRAP "$hash" >in
  convert in
  expect_same <(profile $NEW_WRAP "$new_hash") out
}

test_yaml_keeps_a_new_name_apart_from_its_anchor() {
  profile() { printf '%s\n' --- functions: "  - name: $1" ...; }
  profile "&first:a:$PICK" >in
  run 0 cxxremap convert in -r rules.txt -o out
  expect_same <(profile "&first ':a:$NEW_PICK'") out
}

test_a_selectors_colons_end_no_path() {
  echo 'path a.m b.m' >>rules.txt
  printf '%s\n' 'a.m:-[Shape set:to:]' 'a.m:-[Shape set:to:].cold' 'a.m:__9-[Shape set:]_block_invoke' >in
  run 0 cxxremap convert in -r rules.txt -o out
  expect_same <(sed s/^a.m/b.m/ in) out
}

test_order_files_keep_each_linkers_syntax() {
  printf '%s\n' "  $PICK  # hot" '' ".text.unlikely.$WRAP" "arm64:a.o:_$WRAP" >in
  run 0 cxxremap convert in -r rules.txt -o out
  expect_lines out "  $NEW_PICK  # hot" '' ".text.unlikely.$NEW_WRAP" "arm64:a.o:_$NEW_WRAP"
}

test_the_linker_follows_a_converted_order() {
  "$CLANGXX" -O2 -c -ffunction-sections -DNS=shapes::v2 shapes.cpp
  run 0 cxxremap convert old.order -r rules.txt --to shapes.o -o out
  "$CLANGXX" --ld-path=ld.lld-19 -Wl,--symbol-ordering-file=out,--fatal-warnings shapes.o -o new
  expect_same <(grep -v '^#' out) <(llvm-nm-19 -nj new | grep -xFf out)
}

test_fdata_from_both_sides_adds_up() {
  convert old.bolt.fdata new.bolt.fdata
  expect_same <(awk '{ $8 *= 2; print }' new.bolt.fdata | sort) <(sort out)
}

test_merged_order_files_keep_each_symbols_first_place() {
  printf '%s\n' main $PICK >first
  printf '%s\n' $NEW_PICK $NEW_WRAP main >second
  convert first second
  expect_lines out main $NEW_PICK $NEW_WRAP
}

test_check_weighs_bolt_profiles() {
  local form
  for form in fdata yaml; do
    run 1 cxxremap check "old.bolt.$form" --to new.syms --min-weight 5
    run 0 cxxremap check "old.bolt.$form" --to new.syms --min-weight 100 -r rules.txt
  done
}

test_what_cannot_be_done_is_refused() {
  sed '5s/ 1327$//' old.bolt.fdata >cut.fdata
  expect_error 'cut.fdata:5: not a record' cxxremap convert cut.fdata -o out
  head -n 100 old.bolt.yaml >cut.yaml
  expect_error 'cut.yaml: the BOLT profile is cut short' cxxremap convert cut.yaml -o out
  sed '23s/ } ]$//' old.bolt.yaml >broken.yaml
  expect_error 'broken.yaml:2' cxxremap convert broken.yaml -o out
  sed "s/_start$/'two\\n      lines'/" old.bolt.yaml >folded.yaml
  expect_error 'folded.yaml:12: a function' cxxremap convert folded.yaml -o out
  for depth in {30..36}; do
    { echo --- && printf '[%.0s' $(seq "$depth") && printf '\n...\2'; } >deep.yaml
    expect_error 'deep.yaml:' cxxremap convert deep.yaml -o out
  done
  expect_error 'shapes.cpp:1: not one symbol' cxxremap convert shapes.cpp -o out
  expect_error 'only one format' cxxremap convert old.order --format extbinary -o out
  expect_error 'merge-fdata' cxxremap convert old.bolt.yaml new.bolt.yaml -o out
  printf 'no_lbr\n1 main 0 1\n' >samples.fdata
  expect_error 'differ in no_lbr' cxxremap convert old.bolt.fdata samples.fdata -o out
  [[ ! -e out ]]
}
