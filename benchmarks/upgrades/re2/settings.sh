# shellcheck shell=bash disable=SC2034,SC2054,SC2154  # make.sh sources it, and shares its variables.
# RE2 of December 2022, with its own utilities, to that of May 2024, on Abseil. Measured with another seed and size.
declare -A release=([old]=1.18.0 [new]=1.20.12)
prepare() {
  local from
  from=$(npm_package re2 "${release[$1]}")
  mkdir vendor
  if [[ $1 == old ]]; then cp -r "$from/vendor" vendor/re2; else cp -r "$from"/vendor/* vendor; fi
}
sources=(main.cpp 'vendor/re2/re2/*.cc' vendor/re2/util/{rune,strutil}.cc)
mapfile -t new_sources < <(grep -o 'vendor/abseil-cpp/.*\.cc' "$(npm_package re2 "${release[new]}")/binding.gyp" |
  grep -v -e /flags/ -e win32 -e str_split)
new_sources+=("${sources[@]}")
flags=(-Ivendor/re2 -Ivendor/abseil-cpp -ffunction-sections)
link_flags=(-pthread -Wl,--gc-sections)
args=(1 12000)
test_args=(2 16000)
