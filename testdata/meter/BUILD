# The outlines are of versions 1 and 2, of meter.cc without its edits, by clang 19 at -O2.
exports_files([
    "meter.cc",
    "old.v1.outline",
    "old.v2.outline",
])
