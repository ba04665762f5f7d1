#!/usr/bin/env bash
# Makes the profiles here again. Every indexed one is of version 12, which LLVM 19 reads too.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# profile OUT FLAG...
profile() {
  clang++-19 -O2 "${@:2}" zoo.cc -o "$work/zoo"
  LLVM_PROFILE_FILE=$1 "$work/zoo"
}

ir=(-fprofile-generate -mllvm -enable-vtable-value-profiling -mllvm -pgo-temporal-instrumentation)
profile ir.profraw -DZOO=zoo "${ir[@]}"
llvm-profdata-19 merge --keep-vtable-symbols ir.profraw -o ir.profdata
llvm-profdata-19 merge ir.profraw -o unnamed-vtables.profdata
llvm-profdata-19 merge --keep-vtable-symbols --text ir.profraw -o ir.proftext
clang++-19 -O2 -c -DZOO=zoo "${ir[@]}" zoo.cc -o old.obj
clang++-19 -O2 -c -DZOO=park::v2 "${ir[@]}" zoo.cc -o new.obj
profile front-end.profraw -DZOO=zoo -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc

clang++-19 -O2 -g -no-pie -DZOO=zoo -fmemory-profile -fdebug-info-for-profiling \
  -fno-omit-frame-pointer -fno-optimize-sibling-calls zoo.cc -o "$work/zoo"
MEMPROF_OPTIONS=log_path=stdout "$work/zoo" >"$work/heap.profraw"
for version in 0 1 2 3; do
  llvm-profdata-19 merge "$work/heap.profraw" --profiled-binary="$work/zoo" \
    --memprof-version="$version" -o "heap-$version.profdata"
done
llvm-profdata-22 merge heap.yaml --memprof-version=4 -o heap-4.profdata
printf '\14' | dd of=heap-4.profdata bs=1 seek=8 conv=notrunc status=none
