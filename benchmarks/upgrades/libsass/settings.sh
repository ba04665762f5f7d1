# shellcheck shell=bash disable=SC2034,SC2054,SC2154  # make.sh sources it, and shares its variables.
# LibSass 3.5.0.beta.2 to 3.5.5 (2017 to 2018). Trained on Bootstrap 3, measured on Bulma.
declare -A release=([old]=4.5.3 [new]=4.14.1)
prepare() {
  cp -r "$(npm_package node-sass "${release[$1]}")/src/libsass" vendor
}
sources=(main.cpp 'vendor/src/*.cpp' 'vendor/src/memory/*.cpp' vendor/src/cencode.c)
flags=(-std=c++11 -Ivendor/include)
link_flags=(-ldl)
args=(1 "$(npm_package bootstrap-sass 3.3.7)/assets/stylesheets/_bootstrap.scss")
test_args=(1 "$(npm_package bulma 0.6.2)/bulma.sass")
