# Profiles of shapes.cpp before (-DNS=geo) and after (-DNS=shapes::v2) the rename in rules.txt.
# LLVM 22's llvm-profgen, llvm-bolt and `llvm-profdata order` wrote them from exact traces, so
# converting old.X must give the content of new.X. The *.syms files list each side's names.

filegroup(
    name = "shapes",
    srcs = glob(["*.*"]),
    visibility = ["//:__subpackages__"],
)
