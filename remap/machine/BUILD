# Threads, large pages and prefetching, for long lists.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "machine",
    hdrs = [
        "for_each_range.h",
        "large_pages.h",
        "prefetch.h",
    ],
    visibility = ["//remap:internal"],
    deps = [
        "//:public_headers",
        "@llvm-project//llvm:Support",
    ],
)
