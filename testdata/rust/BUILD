# Profiles that make.sh got from rustc 1.95.

filegroup(
    name = "rust",
    srcs = glob(["*.proftext"]),
    visibility = ["//:__subpackages__"],
)
