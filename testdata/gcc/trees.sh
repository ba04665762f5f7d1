#!/usr/bin/env bash
# Functions that make a small program before and after the change of rules.txt, and profile it.

gcc_data=$(dirname "${BASH_SOURCE[0]}")

# Writes the folders old and new. In the new one, each function starts on another line too.
write_trees() {
  cp -rL "$gcc_data/tree" old
  cp -rL "$gcc_data/tree" new
  chmod -R u+w old new
  mv new/src new/lib
  sed -i 's/geo/plane/g; 1i // Moved down.' new/*.cc new/*.h new/lib/*.cc
}

# compile TREE FLAG...: puts an object for each source into TREE/obj.
compile() (
  cd "$1" || exit
  for source in *.cc [ls]*/*.cc; do
    mkdir -p "obj/$(dirname "$source")"
    "${GXX:-g++}" -O2 -I. "${@:2}" -c "$source" -o "obj/${source%.cc}.o" || exit
  done
)

# train TREE FLAG...: builds the tree with counters, and runs it.
train() {
  compile "$1" -fprofile-generate -ftest-coverage "${@:2}"
  "${GXX:-g++}" -fprofile-generate "$1"/obj/*.o "$1"/obj/*/*.o -o "$1/program"
  "$1/program"
}
