# old.v1.outline is an outline of version 1, of meter.cc without its edits, by clang 19 at -O2.
exports_files([
    "meter.cc",
    "old.v1.outline",
])
