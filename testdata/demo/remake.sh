#!/usr/bin/env bash
# Builds and runs src/ before and after its rename, to make the other files here:
#   old.profdata    the profile from before
#   new.txt         the names from after
#   fresh.profdata  the profile from after, which a conversion of the old one should equal
set -euo pipefail
demo=$(dirname "$(realpath "$0")")
# shellcheck source=tools/setup.sh
source "$demo/../../tools/setup.sh"
install_packages clang-19 libclang-rt-19-dev llvm-19 nlohmann-json3-dev

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$demo/src" # A file-local function's name holds the path that the compiler was given.

# profile NAME CALC_NAMESPACE JSON_NAMESPACE
profile() {
  clang++-19 -std=c++17 -O2 -DNDEBUG -DCALC_ABI="$2" -DJSON_ABI="$3" -fprofile-generate \
    -mllvm -enable-vtable-value-profiling -mllvm -vp-counters-per-site=8 \
    calc.cpp main.cpp -o "$work/$1"
  LLVM_PROFILE_FILE=$work/$1.profraw "$work/$1" 5000
  llvm-profdata-19 merge --keep-vtable-symbols "$work/$1.profraw" -o "$demo/$1.profdata"
}

profile old v1 json_abi_v3_11_2
profile fresh v2 json_abi_v3_12_0
"${CXXREMAP:-$ROOT/tools/cxxremap}" symbols "$demo/fresh.profdata" -o "$demo/new.txt"
