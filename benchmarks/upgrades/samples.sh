#!/usr/bin/env bash
# What moving a sample profile gains on a real upgrade, beside the stale profile and LLVM's own
# repair. docs/performance.md has the method and the figures.
#
#   benchmarks/upgrades/samples.sh FOLDER SCENARIO...     # ten builds of each, with clang 22
#
# As in production, each side is sampled from a binary that was itself built with a sample profile.
# FOLDER keeps the builds, so that a second run repeats only what depends on cxxremap.
set -euo pipefail
export LC_ALL=C
here=$(dirname "$(realpath "$0")")
# shellcheck source=tools/setup.sh
source "$here/../../tools/setup.sh"
(($# > 1)) || { echo "usage: benchmarks/upgrades/samples.sh FOLDER SCENARIO..." >&2 && exit 2; }
cxxremap=${CXXREMAP:-$ROOT/tools/cxxremap}
install_packages clang-22 llvm-22 llvm-22-dev valgrind
valgrind=$(command -v valgrind)

# build SIDE NAME [FLAG]...: makes the program $work/NAME.
build() {
  local flags link_flags objects
  mapfile -t flags <"$out/recipe/flags"
  mapfile -t link_flags <"$out/recipe/link-flags"
  objects=$(mktemp -d)
  # shellcheck disable=SC2016  # The inner shell expands these.
  (cd "$out/$1-tree" && xargs -P "${JOBS:-$(nproc)}" -I{} bash -c '
    flags=("${@:2}") && [[ $1 != *.c ]] || flags=(-xc "${flags[@]/#-std=c++*/-std=gnu11}")
    clang++-22 "${flags[@]}" -w -c "$1" -o "$0/${1//\//_}.o"' \
    "$objects" {} "${flags[@]}" -fdebug-info-for-profiling "${@:3}" <"$out/recipe/$1-sources")
  clang++-22 -no-pie "$objects"/*.o "${link_flags[@]}" -o "$work/$2"
  rm -r "$objects"
}

# under_valgrind NAME ARGUMENTS OPTION...: runs the program. valgrind 3.19 cannot read DWARF 5.
under_valgrind() {
  local arguments
  mapfile -t arguments <"$out/recipe/$2"
  llvm-objcopy-22 --strip-debug "$work/$1" "$work/workload"
  env -i "$valgrind" -q "${@:3}" "$work/workload" "${arguments[@]}" >"$work/$1.stdout" 2>"$work/log"
}

# sample NAME: makes $work/NAME.prof. callgrind counts each instruction and call, which needs no
# profiling hardware, and llvm-profgen takes each instruction for a range of its own.
sample() {
  under_valgrind "$1" args --tool=callgrind --dump-instr=yes --dump-line=no --skip-plt=no \
    --compress-pos=no --compress-strings=no --callgrind-out-file="$work/counts"
  awk 'function section(counts, key, size) {
         for (key in counts) ++size
         print size + 0
         for (key in counts) printf "%s:%.0f\n", key, counts[key]
       }
       /^ob=/ { ours = /\/workload$/ }
       /^cob=/ { other = 1; to_ours = /\/workload$/ }
       /^calls=/ {
         count = substr($1, 7); target = substr($2, 3)
         getline  # The call site, whose cost includes that of the callee.
         if (other ? to_ours : ours) calls[(ours ? substr($1, 3) : 1) "->" target] += count
         other = 0; next
       }
       ours && /^0x/ { ranges[substr($1, 3) "-" substr($1, 3)] += $2 }
       END { section(ranges); section(calls) }' "$work/counts" >"$work/ranges"
  llvm-profgen-22 --binary="$work/$1" --unsymbolized-profile="$work/ranges" --use-offset=0 \
    --format=text --output="$work/$1.prof" 2>"$work/log"
}

# profile SIDE: makes SIDE.prof and SIDE.outline.
profile() {
  build "$1" first -g
  sample first
  "$cxxremap" flags --record --samples "$work/first.prof" --compiler clang++-22 >"$work/record.rsp"
  build "$1" "$1" -g @"$work/record.rsp"
  sample "$1"
  "$cxxremap" outline "$work/$1" -o "$work/$1.outline" 2>"$work/log"
}

# measure NAME [FLAG]...: builds the new side, and leaves the instructions that it runs in NAME.count.
measure() {
  build new "$1" -gline-tables-only "${@:2}"
  under_valgrind "$1" test-args --tool=cachegrind --cache-sim=no --cachegrind-out-file="$work/counts"
  cmp "$work/$1.stdout" "$work/none.stdout"
  sed -n 's/^summary: //p' "$work/counts" >"$work/$1.count"
}

printf '%-12s%9s%9s%9s%9s%9s%9s\n' '' saves stale salvage convert plugin guessed
for scenario in "${@:2}"; do
  out=$(realpath -m "$1/$scenario") work=$out/samples
  [[ -d $out/recipe ]] || "$here/make.sh" "$scenario" "$out" >/dev/null
  mkdir -p "$work"
  for side in old new; do [[ -f $work/$side.outline ]] || profile $side; done
  [[ -f $work/none.count ]] || measure none
  [[ -f $work/fresh.count ]] || measure fresh -fprofile-sample-use="$work/new.prof"
  [[ -f $work/stale.count ]] || measure stale -fprofile-sample-use="$work/old.prof"
  [[ -f $work/salvage.count ]] || measure salvage -fprofile-sample-use="$work/old.prof" \
    -mllvm -salvage-stale-profile -mllvm -salvage-unused-profile
  "$cxxremap" convert "$work/old.prof" --from "$work/old.outline" --to "$work/new.outline" \
    -o "$work/moved.prof" 2>"$work/summary"
  measure convert -fprofile-sample-use="$work/moved.prof"
  "$cxxremap" flags "$work/old.prof" --from "$work/old.outline" --compiler clang++-22 >"$work/use.rsp"
  measure plugin @"$work/use.rsp"
  cat "$work"/{none,fresh,stale,salvage,convert,plugin}.count | awk -v name="$scenario" '
    NR == 1 { none = $1 }
    NR == 2 { fresh = $1; printf "%-12s%8.1f%%", name, 100 * (none - fresh) / none }
    NR > 2 { printf "%9.2f", (none - $1) / (none - fresh) }'
  printf '%9s\n' "$(sed -n 's/.* and \(.*\) guessed\.$/\1/p' "$work/summary")"
done
