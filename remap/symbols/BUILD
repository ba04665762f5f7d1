# Names out of lists, binaries, debug info, bitcode and profiles.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "symbols",
    hdrs = ["symbols.h"],
    visibility = ["//remap:internal"],
    deps = [
        "//remap/io:input",
        "//remap/profile",
    ],
)
