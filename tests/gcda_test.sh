#!/usr/bin/env bash
# GCC's .gcda profiles. The truth is what the new program writes, and what g++ makes of it.

# shellcheck source=testdata/gcc/trees.sh
source "$ROOT/testdata/gcc/trees.sh"

# counts_of TREE FOLDER: copies the .gcda files alone.
counts_of() {
  mkdir "$2"
  (cd "$1/obj" && find . -name '*.gcda' -exec cp --parents -t "$OLDPWD/$2" {} +)
}

expect_same_folder() { diff -r "$1" "$2" >&2 || fail "$1 and $2 differ"; }

# retrain TREE: after an edit. Leaves its counts in `fresh`.
retrain() {
  rm -r "$1/obj" fresh
  train "$1"
  counts_of "$1" fresh
}

set_up_once() {
  cp "$ROOT/testdata/gcc/rules.txt" .
  write_trees
  train old
  train new
  counts_of old stored
  counts_of new fresh
}

test_a_weight_counts_as_that_many_runs() {
  run 0 cxxremap convert stored stored stored stored stored stored -r rules.txt --to new/obj -o six
  run 0 cxxremap convert stored --weighted-input 5,stored -r rules.txt --to new/obj -o weighted
  expect_same_folder six weighted
}

test_gxx_makes_the_objects_of_a_fresh_profile() {
  compile new -fprofile-use -Werror
  cp -r new/obj expected
  find new/obj -name '*.gcda' -delete
  compile new -fprofile-generate -ftest-coverage
  run 0 cxxremap convert old/obj -r rules.txt --to new/obj -o new/obj
  expect_matches stderr '^not found +0 +0 '
  expect_lacks stderr note:
  compile new -fprofile-use -Werror -fopt-info-optimized=remarks
  cmp expected/main.o new/obj/main.o
  cmp expected/lib/shapes.o new/obj/lib/shapes.o
  expect_contains new/remarks 'Circle::Area'

  cp stored/src/shapes.gcda new/obj/lib
  run 1 compile new -fprofile-use -Werror
}

test_old_notes_may_be_elsewhere_or_missing() {
  run 0 cxxremap convert stored --from old/obj -r rules.txt --to new/obj -o with
  expect_same_folder with fresh
  run 0 cxxremap convert stored -r rules.txt --to new/obj -o without
  expect_lacks stderr warning
  expect_same_folder without fresh

  run 0 cxxremap convert stored --to new/obj -o unruled
  expect_contains stderr 'warning: stored: found no name for'
}

test_other_versions_of_gcc() {
  for version in 11 16; do
    data=$ROOT/testdata/gcc/$version
    run 0 cxxremap convert "$data/old" -r rules.txt --to "$data/new" -o "$version"
    # These builds have no objects, so both get spare sites. counts_test.cc checks the bytes.
    run 0 cxxremap convert "$data/new" --to "$data/new" -o "$version.fresh"
    expect_same_folder "$version" "$version.fresh"
  done
}

test_a_change_of_gcc_keeps_the_arcs() {
  run 0 cxxremap convert "$ROOT/testdata/gcc/11/old" -r rules.txt --to new/obj -o new/obj
  expect_contains stderr 'is from GCC 11, so GCC'
  compile new -fprofile-use -Wno-missing-profile -Werror
  arcs() { gcov-dump -l "$1" | grep -A1 'COUNTERS arcs' | cut -d: -f2-; }
  expect_same <(arcs new/obj/main.gcda) <(arcs fresh/main.gcda)

  cp "$ROOT/testdata/gcc/11/old/main.gcda" .
  expect_error 'give the old .gcno files with --from' cxxremap convert main.gcda --to new/obj -o out
}

test_big_endian_counts_stay_so() {
  find stored fresh -name '*.gcda' -exec objcopy -I binary -O binary --reverse-bytes=4 {} \;
  expect_eq "$(head -c 4 stored/main.gcda)" gcda
  run 0 cxxremap convert stored --from old/obj -r rules.txt --to new/obj -o out
  expect_same_folder out fresh
}

test_a_function_takes_its_record_to_another_file() {
  { sed -n '2,4p' new/lib/shapes.cc && echo 'extern int first;' && sed -n '/^int Sum/,$p' new/lib/shapes.cc; } >new/lib/sum.cc
  sed -i '/^int Sum/,/^}/d' new/lib/shapes.cc
  retrain new
  run 0 cxxremap convert old/obj -r rules.txt --to new/obj -o out
  dump() { (cd "$1" && gcov-dump -l lib/* | grep -v ' 0 counts'); }
  expect_same <(dump out) <(dump fresh)
}

test_a_changed_body_is_left_out() {
  sed -i 's/return circle;/if (n < 0) __builtin_trap();\n&/' new/lib/shapes.cc
  retrain new
  run 1 cxxremap check old/obj -r rules.txt --to new/obj --min-weight 100
  expect_matches stdout '^body changed +[1-9]'
  run 0 cxxremap convert old/obj -r rules.txt --to new/obj -o new/obj
  expect_contains stderr 'under -Werror, g++ needs -Wno-missing-profile -fprofile-correction'
  compile new -fprofile-use -Werror -Wno-missing-profile -fprofile-correction
  run 0 compile new -fprofile-use
  expect_matches stderr 'Pick.*not found in profile data'
}

test_profiles_add_up_as_two_runs_do() {
  rm -r new/obj
  train new
  new/program
  run 0 cxxremap convert old/obj stored -r rules.txt --to new/obj -o sum
  expect_same <(cd sum && gcov-dump -l main.gcda) <(cd new/obj && gcov-dump -l main.gcda)
  compile new -fprofile-use
  cp new/obj/lib/shapes.o expected.o
  cp -r sum/. new/obj
  compile new -fprofile-use
  cmp new/obj/lib/shapes.o expected.o
}

test_a_profile_folder_has_flattened_names() {
  rm -r old/obj new/obj
  train old -fprofile-generate="$PWD/old.profile"
  train new -fprofile-generate="$PWD/new.profile"
  run 0 cxxremap convert old.profile -r rules.txt --to new/obj -o out
  expect_same_folder out new.profile
}

test_the_other_commands_take_folders() {
  run 0 cxxremap symbols new/obj
  expect_contains stdout _ZN5plane3SumEi                  # plane::Sum(int)
  expect_contains stdout 'lib/shapes.cc;_ZN5planeL3MixEi' # static plane::Mix(int)
  run 0 cxxremap match old/obj new/obj -r rules.txt
  expect_contains stdout 'src/shapes.cc;_ZN3geoL3MixEi lib/shapes.cc;_ZN5planeL3MixEi'
  run 0 cxxremap infer old/obj new/obj -o inferred.txt
  run 0 cxxremap check old/obj -r inferred.txt --to new/obj --min-weight 100
  run 0 cxxremap convert stored --from old/obj --infer --to new/obj -o out
  expect_same_folder out fresh
}

test_one_file_converts_to_one_file() {
  run 0 cxxremap convert old/obj/main.gcda -r rules.txt --to new/obj/main.gcno -o main.gcda
  cmp main.gcda fresh/main.gcda
  expect_error 'the output must be a folder' cxxremap convert old/obj -r rules.txt --to new/obj -o -
}

test_in_place_a_moved_object_leaves_no_file_behind() {
  lines stored/README 'kept'
  run 0 cxxremap convert stored -r rules.txt --to new/obj -o stored
  expect_eq "$(cd stored && find . -type f | sort | xargs)" './README ./lib/shapes.gcda ./main.gcda'
}

test_a_failure_changes_nothing() {
  mkdir -p out/main.gcda out/lib
  lines out/lib/shapes.gcda before
  cp -r out before
  expect_error 'out/main.gcda: cannot write' cxxremap convert old/obj -r rules.txt --to new/obj -o out
  expect_same_folder out before
  expect_error 'cannot write' cxxremap convert old/obj -r rules.txt --to new/obj -o new/main.cc
  expect_error 'is an input' cxxremap symbols new/obj -o new/obj/main.gcno
}

test_what_is_missing_or_damaged_is_named() {
  expect_error '-ftest-coverage' cxxremap convert old/obj -r rules.txt -o out
  expect_error '-ftest-coverage' cxxremap convert old/obj -r rules.txt --to new/program -o out
  expect_error 'stored: Is a directory, and has no .gcno' cxxremap convert old/obj --to stored -o out
  for size in 9 16 50 -4; do
    head -c "$size" old/obj/main.gcda >stored/main.gcda
    expect_error 'main.gcda: the .gcda file is cut short' cxxremap convert stored --to new/obj -o out
  done
  printf 'adcg*30B\0\0\0\0' >stored/main.gcda
  expect_error 'is from GCC 10' cxxremap convert stored --to new/obj -o out
  truncate -s -3 new/obj/main.gcno
  expect_error 'main.gcno: the .gcno file is cut short' cxxremap convert old/obj --to new/obj -o out
  [[ ! -e out ]]
}

# The weight of the functions in one row of the table in `stdout`.
weight_in() { sed -nE "s/^$1 +[0-9]+ +([0-9]+) .*/\1/p" stdout; }

test_in_place_with_the_rules_forgotten_keeps_every_count() {
  run 0 cxxremap check old/obj -r rules.txt --to new/obj
  total=$(weight_in total)
  run 0 cxxremap convert old/obj --to new/obj -o old/obj
  run 0 cxxremap check old/obj -r rules.txt --to new/obj
  expect_eq "$(weight_in total)" "$total"
}

test_in_place_refuses_to_destroy_the_counts_of_a_changed_body() {
  cp -r old edited
  sed -i 's/return circle;/if (n < 0) __builtin_trap();\n&/' edited/src/shapes.cc
  compile edited -fprofile-generate -ftest-coverage
  cp -r stored before
  refusal='shapes.gcda: has counts that do not fit the new build'
  expect_error "$refusal" cxxremap convert stored --to edited/obj -o stored
  expect_error "$refusal" cxxremap convert before stored --to edited/obj -o stored
  file=stored/src/shapes.gcda
  expect_error "$refusal" cxxremap convert $file --to edited/obj/src/shapes.gcno -o $file
  mkdir -p out/src
  ln -s ../../$file out/src
  expect_error "$refusal" cxxremap convert stored --to edited/obj -o out
  expect_same_folder stored before
}

test_a_link_in_the_output_stays_a_link() {
  mkdir out store
  ln -s ../store/main.gcda out
  run 0 cxxremap convert old/obj -r rules.txt --to new/obj -o out
  [[ -L out/main.gcda ]]
  cmp store/main.gcda fresh/main.gcda
}

test_linked_folders_are_read_once_and_hidden_copies_not_at_all() {
  mv stored/src elsewhere
  ln -s ../elsewhere stored/src
  ln -s .. stored/up
  ln -s . stored/again
  mkdir stored/.backup
  cp stored/main.gcda stored/.backup
  run 0 cxxremap convert stored --from old/obj -r rules.txt --to new/obj -o out
  expect_same_folder out fresh
}

test_the_output_may_not_be_inside_the_input() {
  expect_error 'would count again' cxxremap convert stored -r rules.txt --to new/obj -o stored/out
  [[ ! -e stored/out ]]
}

test_the_runs_of_several_hosts_in_one_folder_add_up() {
  mkdir fleet
  for host in 1 2 3; do cp -r old/obj fleet/$host; done
  run 0 cxxremap convert fleet -r rules.txt --to new/obj -o one
  run 0 cxxremap convert fleet/* -r rules.txt --to new/obj -o three
  expect_same_folder one three
  expect_contains <(gcov-dump one/lib/shapes.gcda) runs=3
}

test_notes_that_a_renamed_object_left_behind_take_no_counts() {
  compile new -fprofile-generate -ftest-coverage
  touch -d 2020-01-01 new/obj/lib/shapes.gcno
  (cd new && g++ -O2 -I. -fprofile-generate -ftest-coverage -c lib/shapes.cc -o obj/moved.o)
  run 0 cxxremap convert old/obj -r rules.txt --to new/obj -o unsure
  expect_contains stderr 'moved.gcno: gets no counts, but the older'

  rm new/obj/lib/shapes.{o,gcda}
  run 0 cxxremap convert old/obj -r rules.txt --to new/obj -o new/obj
  expect_contains stderr 'shapes.gcno: left out'
  (cd new && g++ -O2 -I. -fprofile-use -Werror -c lib/shapes.cc -o obj/moved.o)
}

test_an_earlier_output_that_no_longer_fits_is_set_aside() {
  sed -i '1i // Moved down again.' new/lib/shapes.cc
  compile new -fprofile-generate -ftest-coverage
  rm -r stored/src
  run 0 cxxremap convert stored --from old/obj -r rules.txt --to new/obj -o new/obj
  expect_contains stderr 'shapes.gcda: no longer fits'
  cmp new/obj/lib/shapes.gcda.stale fresh/lib/shapes.gcda
  run 0 compile new -fprofile-use
}

# one FLAG...: compiles a.cc alone.
one() { mkdir -p obj && g++ -O2 "$@" -c a.cc -o obj/a.o; }

# train_one FLAG...: leaves the counts of a.cc in `counts`.
train_one() {
  one -fprofile-generate "$@"
  g++ -fprofile-generate obj/a.o -o program
  ./program
  mkdir counts
  mv obj/a.gc* counts
}

test_the_records_of_extern_templates_stay_though_no_notes_list_them() {
  lines a.cc '#include <string>' 'int main() {' '  std::string text;' \
    '  for (int i = 0; i < 9999; ++i) text = text.size() > 40 ? text.substr(3, 20) : text + "a";' '}'
  train_one
  cp counts/a.gcda obj
  one -fprofile-use
  mv obj/a.o expected.o
  one -fprofile-generate -ftest-coverage
  (($(gcov-dump counts/a.gcda | grep -c FUNCTION) > $(gcov-dump obj/a.gcno | grep -c FUNCTION)))
  run 0 cxxremap check counts --to obj --min-weight 100
  run 0 cxxremap convert counts --to obj -o obj
  expect_lacks stderr warning
  one -fprofile-use -Werror
  cmp obj/a.o expected.o
}

test_calls_that_become_indirect_do_not_crash_the_compiler() {
  lines a.cc '__attribute__((noipa)) int step(int n) { return n & 3; }' \
    'int (*volatile hook)(int) = step;' \
    "int main() { int s = 0; for (int i = 0; i < 999; ++i) s += i$(printf ' + step(%d)' {1..24}); return !s; }"
  train_one -ftest-coverage
  sed -i '/main/s/step/hook/g' a.cc
  one -fprofile-generate -ftest-coverage
  for _ in 'with the instrumented object' 'without it'; do
    run 0 cxxremap convert counts --to obj -o obj
    expect_matches stderr '^unchanged +2 '
    MALLOC_PERTURB_=1 one -fprofile-use -Werror
  done
}

test_a_new_division_costs_only_the_values_of_its_function() {
  lines a.cc '__attribute__((noipa)) int step(int n) { return n & 3; }' \
    'int (*volatile hook)(int) = step;' \
    'int main() { unsigned s = 1; for (int i = 0; i < 999; ++i) s += hook(i) + s % 7; return !s; }'
  train_one -ftest-coverage
  sed -i 's/% 7/% (i + 7)/' a.cc
  one -fprofile-generate -ftest-coverage
  run 0 cxxremap convert counts --to obj -o obj
  expect_matches stderr '^unchanged +2 +[0-9]+ +100.00% +0 +0 '
  one -fprofile-use -Werror
}

test_a_unity_build_may_gain_a_file() {
  lines h.h 'extern volatile int g;' 'static __attribute__((noipa)) void shared(int n) { if (n % 3) g = 2; }'
  for name in first second; do
    lines $name.cc "static __attribute__((noipa)) void in_$name(int n) { if (n % 5) g = 1; }"
  done
  echo 'volatile int g; int main() { for (int i = 0; i < 99; ++i) in_first(i), shared(i); }' >>first.cc
  echo 'void second() { in_second(1); }' >>second.cc
  lines a.cc '#include "h.h"' '#include "first.cc"'
  train_one -ftest-coverage
  echo '#include "second.cc"' >>a.cc
  one -fprofile-generate -ftest-coverage
  run 0 cxxremap check counts --to obj --min-weight 100
  run 0 cxxremap convert counts --to obj -o obj
  run 0 one -fprofile-use
  expect_lacks <(grep -v second stderr) 'not found'
}

test_the_notes_of_a_probe_do_not_take_main() {
  lines a.cc 'volatile int v; int main() { for (int i = 0; i < 99; ++i) if (i % 3) v = i; }'
  train_one -ftest-coverage
  rm -r obj
  mkdir -p obj/CMakeFiles
  cp a.cc probe.cc
  mv a.cc moved.cc
  g++ -O2 -fprofile-generate -ftest-coverage probe.cc -o obj/CMakeFiles/a.out
  g++ -O2 -fprofile-generate -ftest-coverage -c moved.cc -o obj/moved.o
  run 0 cxxremap convert counts --to obj -o out
  expect_eq "$(find out -type f)" out/moved.gcda
}

test_each_file_of_a_profile_folder_is_where_gxx_looks() {
  lines a.cc 'volatile int v; int main() { for (int i = 0; i < 99; ++i) if (i % 3) v = i; }'
  top=$(pwd -P)
  # try FOLDER OBJECT FLAG...
  try() {
    rm -rf build in out
    mkdir -p build/{lib,obj}
    local gxx=(env -C "$1" PWD="$top/$1" g++ -O2 "${@:3}" -c "$top/a.cc" -o "$2")
    "${gxx[@]}" -fprofile-generate="$top/in" -ftest-coverage
    env -C "$1" g++ -fprofile-generate "$2" -o "$top/program"
    ./program
    run 0 cxxremap convert in --to build -o out
    expect_same_folder in out
    "${gxx[@]}" -fprofile-use="$top/out" -Werror
  }
  ln -s build link
  try build/lib a.o -fprofile-prefix-path="$top/build"
  try build obj/a.o -fprofile-prefix-path="$top/build/obj"
  try build ./obj/a.o -fprofile-prefix-path="$top/build"
  try build/lib ../obj/a.o
  try build "$top/build/obj/a.o"
  try build/lib "$top/build/lib/../obj/a.o"
  try link/lib a.o
}
