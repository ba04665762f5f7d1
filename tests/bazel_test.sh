# shellcheck shell=bash
# examples/bazel as another project would have it: elsewhere, with this one from a git URL. It is
# one case, because each start of Bazel takes seconds.

# Copies the checkout that this script's link leads to, as it is now, into a git repository.
publish() {
  mkdir "$1"
  tar -c -C "$(dirname "$(realpath "$ROOT/tests/bazel_test.sh")")/.." \
    --exclude=.git --exclude='./bazel-*' --exclude=user.bazelrc --exclude=fuzz-findings . |
    tar -x -C "$1"
  git -C "$1" init -q
  git -C "$1" add -A
  git -C "$1" -c user.name=test -c user.email=test@example.org commit -q -m 'Add all'
}

# Uses the command that is built already, as someone who has installed it would.
make_consumer() {
  cp -r published/examples/bazel "$1"
  cp published/examples/c/match_in_c.c "$1"
  local toolchains
  toolchains=$(sed -n '/toolchain.bzl/,$p' "$1/WORKSPACE")
  cat >"$1/WORKSPACE" <<END
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "cxxremap", remote = "file://$PWD/published", commit = "$(git -C published rev-parse HEAD)")
load("@cxxremap//bazel:deps.bzl", "cxxremap_system_deps")
cxxremap_system_deps()
$toolchains
new_local_repository(name = "installed", path = "$PWD/prefix", build_file_content = 'exports_files(["bin/cxxremap"])')
END
  echo 'cc_binary(name = "match", srcs = ["match_in_c.c"], linkstatic = True, deps = ["@cxxremap//:c_api"])' >>"$1/BUILD"
  cat >>"$1/.bazelrc" <<END
startup --output_user_root=$PWD/outputs --host_jvm_args=-XX:TieredStopAtLevel=1 --max_idle_secs=60
build --@cxxremap//bazel:command=@installed//:bin/cxxremap --disk_cache=$PWD/cache
build --subcommands --color=no --curses=no
END
}

# expect_estimates_after_an_edit BUILD_COMMAND...: leaves the workspace as it was.
expect_estimates_after_an_edit() {
  cp BUILD shop.cc old.proftext ..
  cxxremap convert old.proftext -r rules.txt -o old.proftext
  cp bazel-bin/outline.outline old.outline
  sed -i 's/cart.Add(i % 10);/{ if (i == 7) std::puts("7");\n cart.Add(i % 10); }/' shop.cc
  sed -i 's/format = "indexed",/& old = ["old.outline"], new = [":outline"],/' BUILD
  run 0 "$@"
  expect_contains stderr 'Promote indirect call to _ZN4shop4Cart3AddEi'
  expect_matches stderr '^estimated +1 '
  cp ../BUILD ../shop.cc ../old.proftext .
}

expect_one_setting_for_each_build() {
  local build=(bazel build --config=pgo --copt=-Werror --copt=-Rpass=pgo-icall-prom //:app)
  cp shop.cc ..
  LLVM_PROFILE_FILE=$PWD/app.profraw run 0 bazel run --config=record //:app
  "$PROFDATA" merge app.profraw -o app.profdata
  cxxremap outline bazel-bin/app -o app.outline
  sed -i 's/cart.Add(i % 10);/{ if (i == 7) std::puts("7");\n cart.Add(i % 10); }/' shop.cc
  run 0 "${build[@]}"
  expect_contains stderr 'Promote indirect call to _ZN4shop4Cart3AddEi'
  echo >>../prefix/lib/cxxremap/libcxxremap-plugin-engine.so
  run 0 "${build[@]}"
  expect_contains stderr "[action 'Compiling shop.cc'"
  cp ../shop.cc .
}

expect_shards_to_change_nothing() {
  local i
  cp BUILD ..
  for i in 1 2 3 4 5; do sed "s/^200000$/${i}00/" old.proftext >"run$i.txt"; done
  for i in 0 2; do
    echo "remapped_profile(name = 'by$i', profiles = glob(['run*']), rules = ['rules.txt'], shard_size = $i)"
  done >>BUILD
  run 0 bazel build //:by0 //:by2
  expect_contains stderr by2.shards/2.prof
  cmp bazel-bin/by0.prof bazel-bin/by2.prof
  cp ../BUILD .
}

test_another_workspace_builds_with_a_remapped_profile() {
  export HOME=$PWD
  unset "${!TEST_@}" XML_OUTPUT_FILE
  publish published
  mkdir prefix
  tar -x -f "$ROOT/package/cxxremap.tar" -C prefix
  PATH=$PWD/prefix/bin:$PATH
  make_consumer first
  make_consumer second
  cd first || return
  trap 'bazel shutdown' EXIT

  local build=(bazel build --per_file_copt=shop.cc@-Rpass=pgo-icall-prom //:shop)
  run 0 "${build[@]}"
  expect_contains stderr 'Promote indirect call to _ZN4shop4Cart3AddEi' # shop::Cart::Add(int)
  expect_contains bazel-bin/profile.link_flag -fprofile-use=
  expect_matches stderr 'clang.* @bazel-out/.*/profile.link_flag'
  run 0 "${build[@]}"
  expect_lacks stderr SUBCOMMAND

  sed -i 's/^100000$/200000/' old.proftext
  run 0 "${build[@]}"
  expect_contains stderr "[action 'Compiling shop.cc'"
  run 0 bazel test //:profile_test //:outline_test
  expect_estimates_after_an_edit "${build[@]}"
  expect_shards_to_change_nothing

  run 0 bazel run //:match -- "$PWD/rules.txt" _ZN4shop6Basket3AddEi _ZN4shop4Cart3AddEi
  expect_lines stdout _ZN4shop4Cart3AddEi

  echo '# No rules.' >rules.txt
  run 0 "${build[@]}"
  expect_contains stderr "[action 'Compiling shop.cc'"
  expect_lacks stderr 'Promote indirect call'
  run 3 bazel test //:profile_test
  expect_one_setting_for_each_build
  bazel shutdown

  cd ../second || return
  run 0 bazel build //:profile
  expect_matches stderr '[12] (remote|disk) cache hit'
}
