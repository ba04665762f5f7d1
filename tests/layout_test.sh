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

test_bolts_names_follow_a_change_of_linkage() {
  lines a.cc 'int out(int n) { return n; } namespace { int in(int n) { return n; } }' \
    'int main(int c, char**) { return out(c) + in(c); }'
  "$CLANGXX" a.cc -o new
  lines rules 'rename in "(anonymous namespace)::in"' 'rename "(anonymous namespace)::out" out'
  lines old '1 _Z2ini 4 1 main 9 0 10' '1 _ZN12_GLOBAL__N_13outEi/a.cc/1 4 1 main 14 0 20'
  local to
  for to in --to=new --format=text; do
    cxxremap convert old -r rules $to -o out
    expect_lines out '1 _ZN12_GLOBAL__N_12inEi/1 4 1 main 9 0 10' '1 _Z3outi 4 1 main 14 0 20'
  done
}

test_a_blank_in_a_file_name_is_escaped_for_bolt() {
  lines plain '1 main 4 1 _ZL1fi/a.cc/1 0 0 10' # f(int)
  lines escaped '1 main 4 1 _ZL1fi/my\ file.cc/1 0 0 10'
  lines rules 'path a.cc "my file.cc"'
  cxxremap convert plain -r rules -o - | cmp - escaped
  lines rules 'path "my file.cc" a.cc'
  cxxremap convert escaped -r rules -o - | cmp - plain
}

test_fdata_that_may_be_cut_inside_its_last_count_gets_a_warning() {
  printf '1 main 4 1 main 9 0 10' >in
  convert in
  expect_contains stderr 'may be cut short'
}

test_gold_follows_converted_sections_and_globs() {
  lines a.cc 'int first() { return 1; } namespace forge { int run() { return 2; } } int main() {}'
  lines rules 'rename mill forge'
  local form
  for form in '.text.*@' '.text.@*' '*@' '.text*.@'; do
    lines in "${form/@/_ZN4mill3runEv}" .text._Z5firstv # mill::run(), first()
    cxxremap convert in -r rules -o out
    g++ -ffunction-sections -fuse-ld=gold -Wl,--section-ordering-file=out a.cc -o new
    expect_eq "$(nm -nj new | grep -E 'first|forge' | xargs)" '_ZN5forge3runEv _Z5firstv'
  done
  lines in .text.unknown.mill '.text.*.mill'
  cxxremap convert in -r rules -o out
  expect_lines out .text.unknown.forge '.text.*.forge'
}

test_a_mach_o_linker_follows_converted_c_names() {
  lines a.cc 'extern "C" int new_api() { return 1; } int other() { return 2; } int main() {}'
  "$CLANGXX" --target=arm64-apple-macos13 -c a.cc -o a.o
  llvm-nm-19 -j a.o >list
  lines in _main _old_api __Z5otherv
  lines rules 'rename old_api new_api'
  local to
  for to in a.o list; do
    run 0 cxxremap convert in -r rules --to $to -o out
    expect_matches stderr '^not found +0 '
    ld64.lld-19 -arch arm64 -platform_version macos 13 13 -order_file out a.o -o new
    expect_eq "$(llvm-nm-19 -nj new | grep -v _mh_ | xargs)" '_main _new_api __Z5otherv'
  done
}

test_an_order_file_gets_the_suffixes_that_the_link_adds() {
  lines a.cc 'struct Base { virtual int f(int); virtual int g(); };' \
    'int Base::f(int) { return 0; } int Base::g() { return 0; }' \
    'namespace { struct Impl : Base { [[gnu::noinline]] int f(int n) override { return n * n; } }; }' \
    'namespace NS { [[gnu::noinline]] static int hot(int n) { return n * n * 3; }' \
    '[[gnu::noinline]] Base* make(int c) { return c > 1 ? new Base : new Impl; }' \
    'int api(int n) { return hot(n) + make(n)->f(n); } }'
  lines b.cc 'namespace NS { int api(int); } int main(int c, char**) { return NS::api(c); }'
  lines rules 'rename mill forge'
  local link=("$CLANGXX" -O2 --ld-path=ld.lld-19 -ffunction-sections a.cc b.cc) way flags
  "${link[@]}" -DNS=mill -o old
  nm -j old | grep -E '3hot|4Impl1f' >in
  for way in -flto=thin '-flto=thin -fwhole-program-vtables -fvisibility=hidden'; do
    read -ra flags <<<"$way"
    "${link[@]}" -DNS=forge "${flags[@]}" -o new
    cxxremap convert in -r rules --to new -o out
    expect_matches out '[.][0-9a-f]{12}'
    "${link[@]}" -DNS=forge "${flags[@]}" -Wl,--symbol-ordering-file=out,--fatal-warnings -o new
  done
}

test_a_function_that_was_inlined_everywhere_has_no_place_in_an_order() {
  lines a.cc 'static int gone(int n) { return n * n; }' 'int main(int c, char**) { return gone(c); }'
  "$CLANGXX" -O2 -g a.cc -o new
  lines in main _ZL4gonei # gone(int)
  run 0 cxxremap check in --to new
  expect_eq "$(head -n 1 stdout)" '50.00% of the weight in in fits new'
}

test_the_header_of_bolts_symbols_mode_is_no_function() {
  lines in symbols "$PICK"
  lines more symbols main
  run 0 cxxremap check in -r rules.txt --to new.syms --min-weight 100
  convert in more
  expect_lines out symbols "$NEW_PICK" main
}
