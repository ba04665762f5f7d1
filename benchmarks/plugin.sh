#!/usr/bin/env bash
# What remapping adds to the compile of a small file, with a profile that has a record and a call
# target for every name in LLVM's own libraries. Usage: benchmarks/plugin.sh [CLANG...]
set -euo pipefail
export LC_ALL=C
cxxremap=${CXXREMAP:-$(dirname "$(realpath "$0")")/../tools/cxxremap}
(($# > 0)) || set -- clang++-19 clang++-22
command -v hyperfine >/dev/null || { echo "error: run: apt-get install hyperfine" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

llvm-nm-22 --defined-only -j /usr/lib/llvm-22/lib/libLLVM*.a 2>/dev/null | grep '^_Z' | sort -u >names
awk 'BEGIN { print ":ir"; last = "main" }
     { print $0 "\n742261418966908927\n1\n" NR "\n1\n0\n1\n1\n" last ":" NR "\n"; last = $0 }' \
  names >profile.txt
llvm-profdata-19 merge profile.txt -o old.profdata

# One function that the profile has under its old name, and one that is new.
echo 'namespace mill { void outs() {} void brand_new() {} }' >unit.cc
echo 'name 4llvm 4mill' >rewritable.txt
printf 'name 4llvm 4mill\ntag - wide\n' >unsettled.txt

echo "$(wc -l <names) functions; median milliseconds for each compile"
printf '%-12s %8s %8s %8s %8s %12s %12s\n' '' plain plugin scan flag 'plugin adds' 'flag / scan'
for clang; do
  for rules in rewritable unsettled; do
    "$cxxremap" flags old.profdata -r $rules.txt --compiler "$clang" >$rules.rsp
    "$clang" -O2 -w -S -emit-llvm unit.cc @$rules.rsp -o unit.ll
    grep -q function_entry_count unit.ll || { echo "error: $rules.txt found no record" >&2 && exit 1; }
  done
  compile="$clang -O2 -w -c unit.cc"
  hyperfine -N --style none --warmup 2 --min-runs 5 --export-csv times.csv \
    "$compile -fprofile-use=old.profdata" "$compile @rewritable.rsp" "$compile @unsettled.rsp" \
    "$compile -fprofile-use=old.profdata -fprofile-remapping-file=rewritable.txt" 2>/dev/null
  awk -F, -v clang="$clang" '{ ms[NR - 1] = 1000 * $4 }
    END { printf "%-12s %8.1f %8.1f %8.1f %8.1f %12.1f %12.1f\n", clang, ms[1], ms[2], ms[3], ms[4],
                 ms[2] - ms[1], ms[4] / ms[3] }' times.csv
done

# Each of 200 sources has 1,000 functions with a branch. Nothing optimises them, to save time.
for i in {1..200}; do
  awk -v i="$i" 'BEGIN { for (k = 0; k < 1000; ++k) printf "int f%d_%d(int n) { return n > %d ? n : %d; }\n", i, k, k, i }' >"part$i.c"
done
printf 'volatile int g;\nint main(int n, char** words) {\n  for (int i = 0; i < 99; ++i) g = n;\n}\n' >main.c
printf '\n%s\n%-12s %8s %16s %16s\n' 'An outline of 200,000 functions; median milliseconds' '' plain 'unchanged adds' 'edited adds'
for clang; do
  "$cxxremap" flags --record --compiler "$clang" >record.rsp
  printf '%s\n' part*.c | xargs -P "$(nproc)" -n 10 "$clang" -xc @record.rsp -c
  "$clang" -O2 @record.rsp part*.o -xc main.c -o app
  LLVM_PROFILE_FILE=app.profraw ./app
  "llvm-profdata-${clang##*-}" merge app.profraw -o app.profdata
  "$cxxremap" outline app -o app.outline 2>/dev/null
  "$cxxremap" flags app.profdata --from app.outline --compiler "$clang" >pgo.rsp
  mkdir -p edited && sed 's/g = n;/if (i % 3) g = n;/' main.c >edited/main.c
  compile="$clang -O2 -xc -c main.c"
  (cd edited && $compile @../pgo.rsp -Rpass=cxxremap) 2>remarks
  grep -q 'from its old body' remarks || { echo "error: the edit was not repaired" >&2 && exit 1; }
  hyperfine -N --style none --warmup 2 --min-runs 20 --export-csv times.csv \
    "env $compile -fprofile-use=app.profdata" "env $compile @pgo.rsp" "env -C edited $compile @../pgo.rsp" 2>/dev/null
  awk -F, -v clang="$clang" '{ ms[NR - 1] = 1000 * $4 }
    END { printf "%-12s %8.1f %16.1f %16.1f\n", clang, ms[1], ms[2] - ms[1], ms[3] - ms[1] }' times.csv
done
