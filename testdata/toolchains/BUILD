# What each clang makes of ../instr/zoo.cc. See remake.sh.

filegroup(
    name = "toolchains",
    srcs = glob(["*/*"]),
    visibility = ["//:__subpackages__"],
)
