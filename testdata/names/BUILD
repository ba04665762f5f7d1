# Names, and what must become of them. README.md says where each file is from.

filegroup(
    name = "names",
    srcs = glob(["*"]),
    visibility = ["//:__subpackages__"],
)
