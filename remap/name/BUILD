# Splits a profile name into file, symbol and suffixes.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "profile_name",
    srcs = ["profile_name.cc"],
    hdrs = ["profile_name.h"],
    visibility = ["//remap:internal"],
    deps = ["@llvm-project//llvm:Support"],
)

cc_library(
    name = "name_map",
    hdrs = ["name_map.h"],
    visibility = ["//remap:internal"],
    deps = [
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@llvm-project//llvm:Support",
    ],
)
