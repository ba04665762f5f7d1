#!/usr/bin/env bash
# A build for MSVC's ABI is named as the cause.

set_up_once() {
  lines a.cc 'namespace plane { int run() { return 0; } }' 'int main() { return plane::run(); }'
  "$CLANGXX" --target=x86_64-pc-windows-msvc -g -gcodeview -c a.cc -o a.obj
  lld-link-19 /entry:main /nodefaultlib /debug a.obj
  lines order _ZN3geo3runEv # geo::run()
}

test_an_object_gets_a_warning() {
  run 0 cxxremap convert order --to a.obj -o out
  expect_contains stderr "warning: a.obj: has MSVC's names"
}

test_what_has_no_names_is_refused() {
  expect_error 'a.exe: has no symbols, like any MSVC build' cxxremap convert order --to a.exe -o out
  expect_error 'a.pdb: is a PDB of an MSVC build' cxxremap check order --to a.pdb
}

test_mingw_is_no_msvc() {
  "$CLANGXX" --target=x86_64-w64-mingw32 -c a.cc
  run 0 cxxremap symbols a.o
  expect_lacks stderr MSVC
}
