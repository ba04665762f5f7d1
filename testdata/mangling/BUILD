# Sources whose symbols tests ask real compilers for.

filegroup(
    name = "mangling",
    srcs = glob(["*.cc"]),
    visibility = ["//:__subpackages__"],
)
