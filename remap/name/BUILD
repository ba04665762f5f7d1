# Splits a profile name into file, symbol and suffixes.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "profile_name",
    srcs = ["profile_name.cc"],
    hdrs = ["profile_name.h"],
    visibility = ["//remap:internal"],
    deps = ["@llvm-project//llvm:Support"],
)
