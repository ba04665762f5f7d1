# What AutoFDO's create_llvm_prof wrote for collatz.c built with -O2 -fno-inline: absolute.txt with
# -gline-tables-only, and relative.txt with -g.

filegroup(
    name = "collatz",
    srcs = glob(["*.*"]),
    visibility = ["//:__subpackages__"],
)
