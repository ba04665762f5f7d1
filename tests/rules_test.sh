# shellcheck shell=bash
# Presets against real compilers, `explain`, and the warnings about rules.

# symbols FLAG...: those that library.cc defines.
symbols() {
  "$CLANGXX" -std=c++20 "$@" -S -o - "$ROOT/testdata/mangling/library.cc" | sed -n 's/^\t\.type\t\(_Z[^,]*\),.*/\1/p'
}

set_up_once() {
  symbols >default &
  symbols -stdlib=libc++ >libcxx
  wait $!
}

# expect_preset_matches PRESET OLD NEW PATTERN: it pairs the names that match, which differ, in order.
expect_preset_matches() {
  echo "use $1" >rules
  grep -E "$4" "$2" >old
  grep -E "$4" "$3" >new
  (($(sort old new | uniq -u | wc -l) >= 4)) || fail "too few names differ"
  cxxremap match old "$3" -r rules >pairs
  expect_same <(paste -d' ' old new) pairs
}

test_a_preset_follows_a_switch_of_standard_library() {
  expect_preset_matches libstdc++-to-libc++ default libcxx '^_ZN4user|vectorIi.*(5empty|5front)'
}

test_a_preset_follows_a_switch_of_string_abi() {
  symbols -D_GLIBCXX_USE_CXX11_ABI=0 >old_abi
  expect_preset_matches libstdc++-cxx11-abi old_abi default '^_ZN4user'
}

test_a_preset_follows_libcxx_to_another_namespace_and_version() {
  mkdir site
  site=$("$CLANGXX" -stdlib=libc++ -M -x c++ - <<<'#include <version>' | grep -o '[^ ]*/__config_site')
  sed 's/_LIBCPP_ABI_NAMESPACE __1/_LIBCPP_ABI_NAMESPACE __Cr/' "$site" >site/__config_site
  # The hardening mode is a letter of the tag.
  symbols -stdlib=libc++ -Isite -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST >vendor
  expect_matches vendor '__Cr.*B8fe'
  expect_preset_matches libc++-versions libcxx vendor '^_ZN4user|vectorIi.*(5empty|5front)'
}

test_a_preset_follows_what_clang_18_began_to_mangle() {
  symbols -fclang-abi-compat=17 >clang17
  expect_preset_matches clang-18-mangling clang17 default '^_ZN4user'
}

test_a_preset_follows_friends_and_concept_ids_up_to_clang_22() {
  for version in 17 19 latest; do
    clang++-22 -std=c++20 -fclang-abi-compat=$version -S "$ROOT/testdata/mangling/concepts.cc" -o out.s
    sed -n 's/^\t\.type\t\(_Z[^,]*\),.*/\1/p' out.s >$version
  done
  echo 'use clang-18-mangling' >rules
  for version in 17 19; do
    run 1 cmp $version latest
    run 0 cxxremap match $version latest -r rules
    paste -d' ' $version latest >truth
    expect_same truth stdout
    expect_lines stderr
    run 0 cxxremap infer $version latest
    expect_matches stdout '^use clang-18-mangling$'
  done
}

test_presets_know_the_inline_namespaces_of_both_libraries() {
  echo 'use libstdc++-to-libc++' >rules
  while read -r old new _; do
    run 0 cxxremap explain "$old" "$new" -r rules
  done <<'END'
_Z1fNSt7__n486116coroutine_handleIvEE _Z1fNSt3__116coroutine_handleIvEE f(std::coroutine_handle<>)
_Z1fNSt2Cr5mutexE _Z1fNSt4__Cr5mutexE f(std::mutex)
_Z1fNSt3__14__fs10filesystem4pathE _Z1fNSt3__210filesystem4pathE f(std::filesystem::path)
_Z5parsev _Z5parseB10llvm18_nuav parse(), which returns a std::expected
END
}

test_a_file_of_pairs_renames_as_it_does_for_llvm_profdata() {
  # push() and pull() swap names, a C function gets another, and the static f() moves as g().
  lines pairs '_Z4pushv _Z4pullv' '_Z4pullv _Z4pushv' 'old_api new_api' 'a.cc;_ZL1fv b.cc;_ZL1gv' 'absent gone'
  { echo :ir && record _Z4pushv 1 1 && record _Z4pullv 2 2 && record old_api 3 3 && record 'a.cc;_ZL1fv' 4 4; } >old
  "$PROFDATA" merge old --remapping-file=pairs -o expected
  run 0 cxxremap convert old -r pairs -o alone
  expect_same_profile expected alone
  expect_lacks stderr 'matched nothing'
  run 0 cxxremap convert old -r pairs --to expected -o matched
  expect_same_profile expected matched

  echo 'uses libc++-versions' >typo
  expect_error "did you mean 'use'" cxxremap convert old -r typo -o alone
  echo 'Cup Mug' >keywordless
  run 0 cxxremap convert old -r keywordless -o alone
  expect_contains stderr "'Cup Mug' matched nothing"
}

test_a_rule_that_leaves_a_name_ambiguous_did_match() {
  lines old _ZN1a1fEv # a::f()
  lines new _ZN1b1fEv _ZN1c1fEv
  lines rules 'rename a b' 'rename a c'
  run 0 cxxremap match old new -r rules
  expect_lines stdout
  expect_lacks stderr 'matched nothing'
}

test_a_printed_preset_works_as_a_rule_file() {
  run 0 cxxremap presets
  expect_eq "$(wc -l <stdout)" 5
  cxxremap presets libstdc++-to-libc++ >printed
  cxxremap match default libcxx -r printed >by_file 2>/dev/null
  cxxremap match default libcxx -r <(echo use libstdc++-to-libc++) >by_name
  expect_same by_name by_file
  expect_error "did you mean 'libc++-versions'" cxxremap presets libc++-version
}

test_explain_names_the_rules_that_made_two_names_equal() {
  printf 'rename Box::put Box::add\nrename unused other\nrename Box::add Box::store\ntype m y\ntag - v2\npath a b\n' >rules
  run 0 cxxremap explain 'a/x.cc;_ZN3BoxImE3putEv' 'b/x.cc;_ZN3BoxIyE5storeB2v2Ev' -r rules
  expect_lines stdout 'old: a/x.cc;Box<unsigned long>::put()' 'new: b/x.cc;Box<unsigned long long>::store[abi:v2]()' \
    'They are equal by these rules:' '  rules:1: rename Box::put Box::add' '  rules:3: rename Box::add Box::store' \
    '  rules:4: type m y' '  rules:5: tag - v2' '  rules:6: path a b'

  echo 'use libstdc++-to-libc++' >rules
  run 0 cxxremap explain _Z4nameB5cxx11v _Z4namev -r rules # name[abi:cxx11]()
  expect_matches stdout 'libstdc\+\+-to-libc\+\+:[0-9]+: tag cxx11 -  \(used at rules:1\)'
}

test_explain_suggests_rules_that_bridge_the_difference() {
  while read -r old new expected _; do
    run 1 cxxremap explain "$old" "$new"
    tail -n 1 stdout >rules
    expect_lines rules "  ${expected//,/ }"
    run 0 cxxremap explain "$old" "$new" -r rules
  done <<'END'
_ZN4shop6Basket3addEi _ZN4shop2v24Cart3addEi rename,shop::Basket,shop::v2::Cart shop::Basket::add(int)
_ZN3BoxIiE3putEv _ZN3BoxIiE5storeEv rename,Box::put,Box::store Box<int>::put()
_Z1fP3BoxImE _Z1fP3BoxIyE type,m,y f(Box<unsigned long>*)
_Z1fP3Cup _Z1fR3Cup type,P3Cup,R3Cup f(Cup*)
_Z1fv _Z1fB2v2v tag,-,v2 f()
_Z1fi _Z1fii encoding,1fi,1fii f(int)
_ZL1fi _Z1fi encoding,L1fi,1fi static f(int)
_Z1fIiEvT_ _Z1fIiQ1CIT_EEvS0_ use,clang-18-mangling f<int>(int)
old_api new_api rename,old_api,new_api
src/x/a.c;f lib/x/a.c;f path,src/,lib/
END
}

test_explain_says_when_no_rule_would_help() {
  run 1 cxxremap explain _Z1fv.cold _Z1fv # f()
  expect_contains stdout 'No rule can bridge that.'
  run 1 cxxremap explain _ZN1f _Z1fv
  expect_contains stdout 'The old name does not parse'
  expect_error 'C++ spelling' cxxremap explain shop::Basket shop::Cart
}

test_a_rule_that_matched_nothing_gets_a_near_name() {
  printf '%s\n' _ZN4shop6Basket3addEi 'src/old/a.cc;_ZL1fB3relv' >old # shop::Basket::add(int), f[abi:rel]()
  printf '%s\n' _ZN4shop4Cart3addEi 'lib/a.cc;_ZL1fB2v2v' >new
  while IFS='|' read -r rule hint; do
    echo "$rule" >rules
    run 0 cxxremap match old new -r rules
    expect_contains stderr "warning: rules:1: '$rule' matched nothing: $hint"
  done <<'END'
rename shop::Baskte shop::Cart|no old name has 'shop::Baskte'; did you mean 'shop::Basket'?
rename shop::Basket shop::Crat|no new name has 'shop::Crat'; did you mean 'shop::Cart'?
rename Basket Cart|no old name has 'Basket'; did you mean 'shop::Basket'?
name 6Baskit 4Cart|no old name has '6Baskit'; did you mean '6Basket'?
tag rell v2|no old name has 'rell'; did you mean 'rel'?
path old/ lib/|no old name has 'old/'; did you mean 'src/old/'?
END
}

test_a_path_rule_that_may_be_behind_a_unique_suffix_gets_no_warning() {
  run 0 cxxremap match <(echo f.__uniq.1) <(echo f.__uniq.2) -r <(echo path src/ lib/)
  expect_lines stderr
}
