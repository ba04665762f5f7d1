#!/usr/bin/env bash
# Profiles the program before and after its dependency's version changes, in both manglings.
# It needs cargo, and an llvm-profdata that reads rustc's raw profiles.
# Usage: testdata/rust/make.sh [LLVM-PROFDATA]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$here/app" "$here/dep" "$work"
cd "$work/app"

for mangling in legacy v0; do
  flags=-Cprofile-generate
  [[ $mangling == legacy ]] || flags+=' -Csymbol-mangling-version=v0'
  for side in old:1.0.0 new:1.0.1; do
    sed -i "s/^version = .*/version = \"${side#*:}\"/" ../dep/Cargo.toml
    RUSTFLAGS=$flags LLVM_PROFILE_FILE=raw cargo run --quiet --release --offline
    "${1:-llvm-profdata-22}" merge --text raw -o - | grep -v '^#' >"$here/${side%:*}.$mangling.proftext"
  done
done
