#!/usr/bin/env bash
# Makes the folder of each version again. The profiles are from before the rename of ../instr, and
# the objects from after it. It needs clang++-VERSION and llvm-profdata-VERSION on PATH: Debian has
# 14 to 16, 19 and 22, and conda-forge has 17 and later, as clangxx, compiler-rt and llvm-tools.
#
#   remake.sh VERSION...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$here/../instr"

# instrument NAME FLAG...
instrument() {
  "clang++-$version" -std=c++17 -O2 -DZOO=zoo "${@:2}" zoo.cc -o "$work/zoo"
  LLVM_PROFILE_FILE=$out/$1.profraw "$work/zoo"
  "clang++-$version" -std=c++17 -O2 -DZOO=park::v2 "${@:2}" -c zoo.cc -o "$out/$1.obj"
}

for version; do
  out=$here/$version
  mkdir -p "$out"
  ir=(-fprofile-generate)
  front_end=(-fprofile-instr-generate)
  ((version < 18)) || front_end+=(-fcoverage-mapping -fcoverage-mcdc -fcoverage-compilation-dir=.)
  ((version < 19)) || ir+=(-mllvm -enable-vtable-value-profiling)
  instrument ir "${ir[@]}"
  instrument front-end "${front_end[@]}"
  "clang++-$version" -std=c++17 -O2 -DZOO=park::v2 "${ir[@]}" -gline-tables-only -fdebug-compilation-dir=. \
    -c -emit-llvm zoo.cc -o "$out/ir.bc"

  profdata=llvm-profdata-$version
  if command -v "$profdata" >/dev/null; then
    "$profdata" merge "$out/ir.profraw" -o "$out/ir.profdata"
    "$profdata" merge "$out/front-end.profraw" -o "$out/front-end.profdata"
  else
    echo "clang $version has no llvm-profdata, so it gets no indexed profiles" >&2
  fi
done
