# shellcheck shell=bash
# The clang plugin and `flags`: an old profile must give the very object that a fresh one gives.

VTABLES=(-fprofile-generate -mllvm -enable-vtable-value-profiling)
USE_VTABLES=(-mllvm -enable-vtable-value-profiling -mllvm -enable-vtable-profile-use)

# profile NAME SOURCE FLAG...: leaves NAME.profdata, in a version that both clangs read.
profile() {
  "$CLANGXX" -O2 "${@:2}" -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
  "$PROFDATA" merge --keep-vtable-symbols "$1.profraw" -o "$1.profdata"
}

set_up_once() {
  cp -L "$ROOT"/testdata/instr/{zoo.cc,rules.txt,front-end.profraw} .
  for clang in 19 22; do
    CLANGXX=clang++-$clang profile "old-$clang" zoo.cc -DZOO=zoo "${VTABLES[@]}"
    CLANGXX=clang++-$clang profile "new-$clang" zoo.cc -DZOO=park::v2 "${VTABLES[@]}"
  done
}

# expect_as_fresh OLD FRESH ARGUMENT...: the plugin makes up for OLD, which alone is not enough.
expect_as_fresh() {
  cxxremap flags "$1" -r rules.txt --compiler "$CLANGXX" >flags.rsp
  local use compile=("$CLANGXX" -O2 -c -Werror -Wno-profile-instr-unprofiled "${@:3}")
  use=$(grep ^-fprofile flags.rsp | cut -d= -f1)
  "${compile[@]}" @flags.rsp -o remapped.o
  "${compile[@]}" "$use=$2" -o fresh.o
  "${compile[@]}" "$use=$1" -w -o stale.o
  cmp remapped.o fresh.o
  run 1 cmp -s stale.o fresh.o
}

# on_both_clangs ARGUMENT...
on_both_clangs() {
  for clang in 19 22; do
    CLANGXX=clang++-$clang expect_as_fresh "old-$clang.profdata" "new-$clang.profdata" \
      -DZOO=park::v2 zoo.cc "$@"
  done
}

test_objects_equal_those_from_a_fresh_profile() { on_both_clangs -g; }

test_thin_lto_gets_the_same_call_and_vtable_targets() {
  on_both_clangs -flto=thin "${USE_VTABLES[@]}"
}

test_vtables_are_recognised_where_the_profile_has_only_their_hashes() {
  for side in old new; do "$PROFDATA" merge $side-19.profraw -o $side.profdata; done
  expect_as_fresh old.profdata new.profdata -DZOO=park::v2 zoo.cc -flto=thin "${USE_VTABLES[@]}"
}

test_rules_that_cannot_be_rewritten_are_settled_by_a_scan() {
  echo 'tag - wide' >>rules.txt
  on_both_clangs
}

test_rules_chain() {
  printf 'rename zoo farm\nrename farm park::v2\n' >rules.txt
  on_both_clangs
}

test_a_profile_from_after_the_change_fits_a_build_from_before() {
  expect_as_fresh new-19.profdata old-19.profdata -DZOO=zoo zoo.cc -flto=thin
}

test_a_fresh_profile_is_left_as_it_is() {
  cxxremap flags new-19.profdata -r rules.txt --compiler "$CLANGXX" >flags.rsp
  "$CLANGXX" -O2 -DZOO=park::v2 -c zoo.cc @flags.rsp -o remapped.o
  "$CLANGXX" -O2 -DZOO=park::v2 -c zoo.cc -fprofile-use=new-19.profdata -o fresh.o
  cmp remapped.o fresh.o
}

test_a_moved_file_keeps_its_local_functions() {
  mkdir lib
  cp zoo.cc lib/park.cc
  profile moved lib/park.cc -DZOO=zoo "${VTABLES[@]}"
  echo 'path zoo.cc lib/park.cc' >rules.txt
  expect_as_fresh old-19.profdata moved.profdata -DZOO=zoo lib/park.cc
}

test_context_sensitive_profile() {
  for side in old=zoo new=park::v2; do
    local name=${side%=*}
    profile second zoo.cc -DZOO="${side#*=}" -fprofile-use="$name-19.profdata" -fcs-profile-generate
    "$PROFDATA" merge "$name-19.profdata" second.profraw -o "$name.profdata"
  done
  expect_as_fresh old.profdata new.profdata -DZOO=park::v2 zoo.cc
}

test_targets_in_other_modules_are_renamed_for_thin_lto() {
  echo 'int main() { extern int (*volatile p)(); for (int i = 0; i < 999; ++i) p(); }' >main.cc
  echo 'namespace ZOO { int F() { return 0; } } int (*volatile p)() = ZOO::F;' >callee.cc
  profile old main.cc callee.cc -DZOO=zoo -fprofile-generate
  profile new main.cc callee.cc -DZOO=park::v2 -fprofile-generate
  expect_as_fresh old.profdata new.profdata main.cc -flto=thin
}

# entry_count PROFILE SOURCE: that of the one function in SOURCE, or nothing.
entry_count() {
  cxxremap flags "$1" -r rules.txt --compiler "$CLANGXX" >flags.rsp
  "$CLANGXX" -O2 -w @flags.rsp -S -emit-llvm "$2" -o - |
    sed -n 's/.*"function_entry_count", i64 \([0-9]*\).*/\1/p'
}

# counts NAME=COUNT...: leaves counts.profdata, for functions of one basic block.
counts() {
  { echo :ir && printf '%s\n' "$@" | sed 's/=/\n742261418966908927\n1\n/'; } >counts.txt
  "$PROFDATA" merge counts.txt -o counts.profdata
}

test_a_module_that_sees_half_of_a_swap_gets_the_right_half() {
  printf 'rename a b\nrename b a\n' >rules.txt
  echo 'void a() {}' >a.cc
  counts _Z1av=10 _Z1bv=20 # a(), b()
  expect_eq "$(entry_count counts.profdata a.cc)" 20
}

test_a_template_argument_that_shifted_gets_the_right_record() {
  printf 'template f<8> f<16>\ntemplate f<16> f<32>\n' >rules.txt
  echo 'template <int> void f() {} template void f<16>();' >a.cc
  counts _Z1fILi8EEvv=10 _Z1fILi16EEvv=20 # f<8>(), f<16>()
  expect_eq "$(entry_count counts.profdata a.cc)" 10
}

test_two_old_names_for_one_function_are_not_guessed_between() {
  printf 'rename b a\nrename c a\n' >rules.txt
  echo 'void a() {}' >a.cc
  counts _Z1bv=10 # b()
  expect_eq "$(entry_count counts.profdata a.cc)" 10
  counts _Z1bv=10 _Z1cv=20 # b(), c()
  expect_eq "$(entry_count counts.profdata a.cc)" ""
}

test_a_local_function_of_another_file_is_not_taken_for_a_global_one() {
  echo 'tag - wide' >rules.txt
  echo 'extern "C" void f() {} void g() {}' >a.cc
  counts 'other.c;f=10' 'other.cc;_Z1gv=20' # g()
  expect_eq "$(entry_count counts.profdata a.cc)" ""
}

test_sample_profiles() {
  # zoo::Count(Animal const&, int), zoo::Bird::Legs(int) const, zoo::Feed(int)
  cat >old.txt <<'EOF'
_ZN3zoo5CountERKNS_6AnimalEi:900000:4000
 4: 4000
 5: 8000
 6: 4000
 8: 400000 _ZNK3zoo4Bird4LegsEi:399000
_ZNK3zoo4Bird4LegsEi:399000:399000
 0: 399000
_ZN3zoo4FeedEi:30:10
 1: 10
EOF
  sed -E 's/_Z(NK?)3zoo/_Z\14park2v2/g; s/RKNS_6/RKNS0_6/' old.txt >new.txt
  for side in old new; do "$PROFDATA" merge --sample --extbinary --use-md5 $side.txt -o $side.md5; done
  for clang in 19 22; do
    for format in txt md5; do
      CLANGXX=clang++-$clang expect_as_fresh old.$format new.$format -DZOO=park::v2 zoo.cc -g
    done
  done
}

test_flags_work_with_blanks_and_make_the_inputs_dependencies() {
  mkdir "it's a dir"
  mv old-19.profdata "it's a dir/old one.profdata"
  echo 'rename zoo farm' >"it's a dir/rules 1.txt"
  echo 'rename farm park::v2' >rules.txt
  cxxremap flags "it's a dir/old one.profdata" -r "it's a dir/rules 1.txt" -r rules.txt \
    --compiler "$CLANGXX" >flags.rsp
  "$CLANGXX" -O2 -DZOO=park::v2 -c zoo.cc @flags.rsp -MD -MF deps -o remapped.o
  "$CLANGXX" -O2 -DZOO=park::v2 -c zoo.cc -fprofile-use=new-19.profdata -o fresh.o
  cmp remapped.o fresh.o
  for input in 'dir/old\ one.profdata' 'dir/rules\ 1.txt' /rules.txt; do expect_contains deps "$input"; done

  "$CLANGXX" -O2 -Werror @flags.rsp remapped.o -o program
  ./program
}

test_flags_give_no_warning_in_any_kind_of_run() {
  lines main.cc 'int main() { return 0; }'
  lines plain.s nop
  lines preprocessed.S nop
  counts main=1
  cxxremap flags counts.profdata -r rules.txt --compiler "$CLANGXX" >flags.rsp
  local words
  for words in '-E main.cc' '-c plain.s' '-c preprocessed.S' '-O2 -c main.cc' main.o; do
    # shellcheck disable=SC2086  # It is a list.
    run 0 "$CLANGXX" -Wall -Werror @flags.rsp $words
    expect_lines stderr
  done
}

# cached_compile FOLDER: prints whether ccache had the object, which must be what clang gives.
cached_compile() {
  local compile=("$CLANGXX" -O2 -w @flags.rsp -MD -c a.cc)
  rm -f statistics
  (cd "$1" && ccache "${compile[@]}" -o cached.o && "${compile[@]}" -o a.o && cmp cached.o a.o)
  grep -oE 'cache_(hit|miss)$' statistics | sort -u
}

test_ccache_hits_in_another_checkout_and_misses_when_an_input_changes() {
  export CCACHE_DIR=$PWD/cache CCACHE_STATSLOG=$PWD/statistics
  counts _Z1bv=10 # b()
  mkdir first
  cp counts.profdata first
  lines first/rules 'rename b a'
  lines first/a.cc 'void a() {}'
  (cd first && cxxremap flags counts.profdata -r rules --relative --compiler "$CLANGXX" >flags.rsp)
  cp -r first second
  expect_eq "$(cached_compile first)" cache_miss
  expect_eq "$(cached_compile second)" cache_hit
  lines second/rules 'rename c a'
  expect_eq "$(cached_compile second)" cache_miss
  counts _Z1bv=20
  cp counts.profdata first
  expect_eq "$(cached_compile first)" cache_miss

  cxxremap flags --record --compiler "$CLANGXX" | tee first/flags.rsp >second/flags.rsp
  expect_eq "$(cached_compile first)" cache_miss
  expect_eq "$(cached_compile second)" cache_hit
}

test_a_bad_rule_file_is_a_compiler_error() {
  cxxremap flags old-19.profdata -r rules.txt --compiler "$CLANGXX" >flags.rsp
  echo 'renam a b' >>rules.txt
  run 1 "$CLANGXX" -O2 -DZOO=zoo -c zoo.cc @flags.rsp
  expect_matches stderr '^error: .*/rules.txt:2: '
  [[ ! -e zoo.o ]]
  expect_error rules.txt:2 cxxremap flags old-19.profdata -r rules.txt --compiler "$CLANGXX"
}

test_the_wrong_clang_is_told_what_to_do() {
  for pair in 19:22 22:19; do
    cxxremap flags old-19.profdata -r rules.txt --compiler "clang++-${pair%:*}" >flags.rsp
    run 1 "clang++-${pair#*:}" -O2 -DZOO=zoo -c zoo.cc @flags.rsp
    expect_contains stderr "is for clang ${pair%:*}, not clang ${pair#*:}; get the flags"
  done
}

test_a_front_end_profile_is_told_what_to_do() {
  "$PROFDATA" merge front-end.profraw -o front-end.profdata
  expect_error "cxxremap convert" cxxremap flags front-end.profdata -r rules.txt --compiler "$CLANGXX"
  for clang in clang++-19 clang++-22; do
    cxxremap flags old-19.profdata -r rules.txt --compiler $clang |
      sed s/old-19.profdata/front-end.profdata/ >flags.rsp
    run 1 $clang -DZOO=zoo -c zoo.cc @flags.rsp
    expect_matches stderr '^error: .*front-end profile.*cxxremap convert'
  done
}

test_flags_refuses_what_the_compile_could_not_use() {
  local flags=(cxxremap flags -r rules.txt)
  expect_error "index it with" "${flags[@]}" old-19.profraw --compiler "$CLANGXX"
  expect_error "g++: not clang" "${flags[@]}" old-19.profdata --compiler g++
  expect_error "cannot be run" "${flags[@]}" old-19.profdata --compiler ./missing
  expect_error "needs -r RULES or --from" cxxremap flags old-19.profdata
  expect_error "needs --record or a PROFILE" cxxremap flags
  expect_error "--record takes no" cxxremap flags --record -r rules.txt
  expect_error "rules.txt: not an outline" cxxremap flags old-19.profdata --from rules.txt
  expect_error "takes one outline" cxxremap flags old-19.profdata --from a --from b
  llvm-profdata-22 merge old-19.profraw -o 13.profdata
  expect_error "13" "${flags[@]}" 13.profdata --compiler clang++-19
}

test_a_type_that_was_folded_into_another_hides_no_record() {
  lines rules.txt 'rename Junction Id' 'rename Edge Arc'
  echo 'struct Id {}; struct Arc {}; void link(Id, Arc) {}' >a.cc
  counts _Z4link2Id4Edge=10 # link(Id, Edge)
  expect_eq "$(entry_count counts.profdata a.cc)" 10
}

test_a_function_keeps_its_record_as_it_leaves_or_enters_an_anonymous_namespace() {
  lines rules.txt 'rename "(anonymous namespace)::f" util::f'
  echo 'namespace util { void f() {} }' >a.cc
  counts 'a.cc;_ZN12_GLOBAL__N_11fEv=10'
  expect_eq "$(entry_count counts.profdata a.cc)" 10
  lines rules.txt 'rename util::f "(anonymous namespace)::f"'
  echo 'namespace { [[gnu::used]] void f() {} }' >a.cc
  counts _ZN4util1fEv=20 # util::f()
  expect_eq "$(entry_count counts.profdata a.cc)" 20
}

test_a_new_function_with_a_reused_name_gets_only_its_own_record() {
  lines rules.txt 'rename Cup OldCup'
  echo 'namespace Cup { void fill() {} }' >a.cc
  counts _ZN3Cup4fillEv=10 # Cup::fill(), from before the change
  expect_eq "$(entry_count counts.profdata a.cc)" ""
  counts _ZN3Cup4fillEv=10 _ZN6OldCup5rinseEv=20 # With OldCup::rinse(), and so from after
  expect_eq "$(entry_count counts.profdata a.cc)" 10
}

test_renamed_comdats_keep_their_records() {
  lines a.cc 'namespace ZOO { [[gnu::noinline]] inline int f(int n) { int s = 0; while (n--) if (n % 3) s += s * n + 1; return s; } }' \
    'int main(int c, char**) { return ZOO::f(1000 * c) == 7; }'
  local comdats=(-mllvm -do-comdat-renaming)
  profile old a.cc -DZOO=zoo -fprofile-generate "${comdats[@]}"
  profile new a.cc -DZOO=park::v2 -fprofile-generate "${comdats[@]}"
  expect_as_fresh old.profdata new.profdata -DZOO=park::v2 a.cc "${comdats[@]}"
}

test_a_listed_function_is_cold_only_if_it_has_no_samples_anywhere() {
  lines rules.txt 'tag rel1* rel2*'
  local name
  for name in hot inlined idle; do
    lines $name.cc "[[gnu::abi_tag(\"rel200\")]] int $name(int n) {" 'return n * n + 1;' '}'
    echo "_Z${#name}${name}B6rel100i" >>list # NAME[abi:rel100](int)
  done
  lines old.txt _Z3hotB6rel100i:50000:5000 ' 1: 5000' other:70:0 ' 1: _Z7inlinedB6rel100i:70' '  1: 70'
  local names
  for names in --use-md5{,=false}; do
    "$PROFDATA" merge --sample --extbinary "$names" --prof-sym-list=list old.txt -o old.prof
    cxxremap flags old.prof -r rules.txt --compiler "$CLANGXX" >flags.rsp
    for name in hot:5001 inlined:-1 idle:0; do
      "$CLANGXX" -O2 -g @flags.rsp -S -emit-llvm "${name%:*}.cc" -o module.ll
      expect_contains module.ll "\"function_entry_count\", i64 ${name#*:}}"
    done
  done
}
