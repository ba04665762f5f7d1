# shellcheck shell=bash
# The plugin under `signature`, `template` and `renumber`: it must give the object that `convert` does.

# profile NAME FLAG...: builds NAME from edits.cc and leaves NAME.profdata.
profile() {
  "$CLANGXX" -O1 -fprofile-generate "${@:2}" edits.cc -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1"
  "$PROFDATA" merge "$1.profraw" -o "$1.profdata"
}

test_the_plugin_follows_each_kind_of_edit() {
  cp -L "$ROOT/testdata/mangling/edits.cc" .
  profile old
  for edit in SIGNATURES PARAMETER INSERTED; do
    "$CLANGXX" -O1 -fprofile-generate -D$edit edits.cc -o new
    cxxremap infer old.profdata new -o rules
    # Without hashes, nothing tells these overloads apart.
    matching -v '^signature shop::Weigh' rules >obeyed
    cxxremap convert old.profdata -r obeyed --to new -o converted
    cxxremap flags old.profdata -r obeyed --compiler "$CLANGXX" >flags.rsp
    compile=("$CLANGXX" -O1 -c -w "-D$edit" edits.cc)
    "${compile[@]}" @flags.rsp -o plugin.o
    "${compile[@]}" -fprofile-use=converted -o converted.o
    "${compile[@]}" -fprofile-use=old.profdata -o stale.o
    cmp plugin.o converted.o
    run 1 cmp stale.o converted.o
  done
}
