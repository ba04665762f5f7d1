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
  run 0 cxxremap convert old/obj -r rules.txt --to new/obj -o new/obj
  expect_matches stderr '^not found +0 +0 '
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
    cmp "$version/main.gcda" "$data/new/main.gcda"
    cmp "$version/shapes.gcda" "$data/new/shapes.gcda"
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
