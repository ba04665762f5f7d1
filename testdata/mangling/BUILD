# Sources whose symbols tests ask real compilers for.

filegroup(
    name = "mangling",
    srcs = glob(["*.cc"]),
    visibility = ["//remap:internal"],
)
