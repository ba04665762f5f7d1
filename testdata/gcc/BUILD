# A small program on both sides of a change, and the files that make.sh got from two other GCCs.

filegroup(
    name = "gcc",
    srcs = glob(["**"]),
    visibility = ["//:__subpackages__"],
)
