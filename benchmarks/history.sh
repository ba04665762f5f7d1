#!/usr/bin/env bash
# What estimates gain and cost on a real project across real commits: this one's core, profiled at
# OLD and built at NEW. docs/performance.md has the method. Usage: benchmarks/history.sh OLD NEW
set -euo pipefail
export LC_ALL=C
(($# == 2)) || { echo "usage: benchmarks/history.sh OLD_COMMIT NEW_COMMIT" >&2 && exit 2; }
root=$(dirname "$(realpath "$0")")/..
cxxremap=${CXXREMAP:-$root/tools/cxxremap}
command -v valgrind >/dev/null || { echo "error: run: apt-get install valgrind" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

llvm-nm-19 --defined-only -j /usr/lib/llvm-19/lib/libLLVM*.a 2>/dev/null | grep '^_Z' | sort -u |
  awk 'NR % 8 == 0' >names
compile=(clang++-19 -std=c++17 -O2 -DNDEBUG -I. -Iinclude -idirafter /usr/lib/llvm-19/include)
read -ra libraries <<<"$(llvm-config-19 --link-static --ldflags --libs support | xargs) -lz -lzstd \
  $(pkg-config --libs absl_statusor absl_flat_hash_map absl_str_format)"

# check_out COMMIT FOLDER: with the list of its sources, and their compile commands.
check_out() {
  mkdir "$2"
  git -C "$root" archive "$1" include remap | tar -x -C "$2"
  cp "$root/benchmarks/round_trip.cc" "$2"
  (
    cd "$2"
    printf '#include "%s"\n%s\n' "$(find remap -name presets.h)" \
      'std::vector<cxxremap::Preset> cxxremap::PresetFiles() { return {}; }' >no_presets.cc
    find . -name '*.cc' ! -name '*_test.cc' | cut -c 3- | sort |
      grep -E '^[^/]*$|^remap/(index|itanium|names?|rewrite|rules)/|/(io|support)/input.cc' >sources
    jq -R --arg folder "$PWD" --arg compile "${compile[*]}" \
      '{directory: $folder, file: ., command: "\($compile) -c \(.)"}' sources | jq -s . >compile_commands.json
  )
}

# build FOLDER FLAG...
build() (
  cd "$1"
  xargs -P "$(nproc)" -I {} "${compile[@]}" "${@:2}" -c {} -o {}.o <sources
  mapfile -t objects < <(sed 's/$/.o/' sources)
  clang++-19 "${@:2}" "${objects[@]}" "${libraries[@]}" -s -o program
)

train() {
  build "$1" -fprofile-generate
  LLVM_PROFILE_FILE=$1.profraw "$1/program" <names >"$1.stdout"
  llvm-profdata-19 merge "$1.profraw" -o "$1.profdata"
}

# timed TITLE COMMAND...
timed() {
  local TIMEFORMAT="$1: %2R s"
  time "${@:2}"
}

instructions() {
  valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts new/program <names 2>/dev/null |
    cmp - new.stdout
  sed -n 's/^summary: //p' counts
}

check_out "$1" old
check_out "$2" new
train old
train new
timed "a build of $(wc -l <new/sources) sources" build new
none=$(instructions)
"$cxxremap" outline old -o old.outline
timed 'its outline' "$cxxremap" outline new -o new.outline
echo "the outline has $(wc -c <new.outline) bytes"
timed 'convert --infer' "$cxxremap" convert old.profdata --infer --from old.outline --to new.outline \
  -o estimated.profdata

build new -fprofile-use=../new.profdata
fresh=$(instructions)
echo "instructions: $none with no profile, and $fresh with a fresh one"
cp old.profdata stale.profdata
for profile in estimated stale; do
  build new -fprofile-use=../$profile.profdata 2>warnings
  awk -v none="$none" -v fresh="$fresh" -v profile=$profile -v warnings="$(grep -c warning: warnings)" \
    '{ printf "%s: benefit %.2f, %d warnings\n", profile, (none - $1) / (none - fresh), warnings }' \
    <<<"$(instructions)"
done
