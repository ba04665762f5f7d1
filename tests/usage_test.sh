# shellcheck shell=bash
# What every command shares: help, version and wrong usage.

test_version_names_the_llvm_in_use() {
  run 0 cxxremap --version
  expect_matches stdout '^cxxremap [0-9.]+ \(LLVM [0-9]+\.'
}

test_a_missing_or_unknown_command_is_an_error() {
  expect_error 'no command given' cxxremap
  expect_error "unknown command 'covert'" cxxremap covert
  expect_lines stdout
}

test_help_gives_every_command_an_example_and_no_option_of_llvm() {
  run 0 cxxremap --help
  local commands command
  mapfile -t commands < <(sed -nE 's/^  ([a-z]+) +[A-Z].*/\1/p' stdout)
  ((${#commands[@]} >= 4)) || fail "too few commands: ${commands[*]}"
  for command in "${commands[@]}"; do
    expect_matches stdout "^ +cxxremap $command( |$)"
    cxxremap "$command" --help >own
    expect_contains own "Usage: cxxremap $command"
    expect_contains own 'Example:'
    expect_lacks own '--color'
    cxxremap help "$command" | expect_same - own
  done
  expect_error "unknown option '--print-all-options'" cxxremap match --print-all-options a b
}

test_help_says_where_outlines_go() {
  local command
  for command in convert check; do
    cxxremap "$command" --help | expect_matches - '^ +--from .*outline'
  done
}

test_wrong_usage_names_the_fault() {
  expect_error 'too few arguments' cxxremap match old
  expect_error "unexpected argument 'third'" cxxremap match old new third
  expect_error "unknown option '-x'" cxxremap match -x old new
  expect_error '-r needs a value' cxxremap match old new -r
  expect_error '--json takes no value' cxxremap check old --to new --json=yes
  expect_error '-o is given twice' cxxremap match old new -o a --output b
  expect_error "only one input can be '-'" cxxremap convert - --to - -o out
  expect_error "see 'cxxremap convert --help'" cxxremap convert old
  expect_error "not 'xml'" cxxremap convert old -o out --format xml
  expect_error "not 'new'" cxxremap convert old -o out --profile-version new
  expect_error 'check needs --to' cxxremap check old
  expect_error '-j needs a value' cxxremap outline build -o out -j
  expect_error '-j is given twice' cxxremap outline build -o out -j2 -j=2
  expect_error "unknown option '-ouput'" cxxremap outline build -ouput out
}

test_a_missing_input_is_named() {
  expect_error 'absent.txt: No such file' cxxremap symbols absent.txt
  mkdir folder
  expect_error 'folder: Is a directory' cxxremap symbols folder
}

test_slow_work_shows_progress_on_a_terminal_only() {
  local slow='(sleep 2; echo main) | cxxremap symbols -'
  script -qec "$slow" /dev/null >terminal
  expect_matches terminal '\[1\.[0-9] s\] reading -'
  expect_contains terminal $'\r\e[Kmain'
  run 0 bash -c "$slow"
  expect_lines stderr
}

# fake_installer SYSTEM: writes ./installer, which asks tools/setup.sh for packages on a system whose
# apt-get only takes notes.
fake_installer() {
  mkdir fakes
  lines fakes/apt-get '#!/bin/sh' 'echo "$*" >>apt.log'
  lines fakes/sudo '#!/bin/sh' 'exec "$@"'
  lines fakes/dpkg-query '#!/bin/sh'
  lines os-release "ID=$1"
  sed "s|/etc/os-release|$PWD/os-release|" "$ROOT/tools/setup.sh" >setup.sh
  lines installer '#!/bin/bash' "PATH=$PWD/fakes:\$PATH" 'source ./setup.sh' 'install_packages git no-such-tool'
  chmod +x fakes/* installer
}

test_the_tools_ask_on_a_terminal_before_they_install() {
  fake_installer debian
  run 2 script -qec ./installer /dev/null <<<n
  expect_contains stdout 'Install them with apt-get? [y/N]'
  [[ ! -e apt.log ]]
  run 0 script -qec ./installer /dev/null <<<y
  expect_contains apt.log 'install -y --no-install-recommends git no-such-tool'
  rm apt.log
  run 0 ./installer
  expect_contains apt.log no-such-tool
}

test_elsewhere_than_debian_the_tools_only_say_what_is_missing() {
  fake_installer fedora
  run 0 ./installer
  expect_lines stderr "warning: found nothing like Debian's no-such-tool; install it"
  [[ ! -e apt.log ]]
}
