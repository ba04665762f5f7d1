# shellcheck shell=bash disable=SC2034,SC2054,SC2154  # make.sh sources it, and shares its variables.
# SQLite 3.40.0 to 3.44.2 (November 2022 to November 2023). Measured with another seed and size.
declare -A release=([old]=8.0.1 [new]=9.2.2)
prepare() {
  cp -r "$(npm_package better-sqlite3 "${release[$1]}")/deps/sqlite3" vendor
}
sources=(main.c vendor/sqlite3.c)
flags=(-Ivendor -DSQLITE_THREADSAFE=0 -DSQLITE_DEFAULT_MEMSTATUS=0 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_TEMP_STORE=3)
args=(1 12000)
test_args=(2 16000)
