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
