# shellcheck shell=bash disable=SC2034,SC2054,SC2154  # make.sh sources it, and shares its variables.
# Yoga, the flexbox engine, from React Native 0.73 to 0.76 (December 2023 to October 2024). Measured with another seed.
declare -A release=([old]=${old_release:-0.73.0} [new]=0.76.0)
prepare() {
  cp -r "$(npm_package react-native "${release[$1]}")/ReactCommon/yoga" vendor
}
sources=(main.cpp 'vendor/yoga/*.cpp' 'vendor/yoga/*/*.cpp')
flags=(-std=c++20 -Ivendor)
args=(1 30)
test_args=(2 40)
