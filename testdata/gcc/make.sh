#!/usr/bin/env bash
# Makes the folder named after this g++'s major version: the counts and notes of both trees.
# Usage: testdata/gcc/make.sh G++     (conda-forge's package gxx has many versions)
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=testdata/gcc/trees.sh
source "$here/trees.sh"
GXX=$1
version=$("$GXX" -dumpversion)
out=$here/${version%%.*}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
write_trees
for tree in old new; do
  train $tree
  mkdir -p "$out/$tree"
  find $tree -name '*.gc??' -exec cp -t "$out/$tree" {} +
done
