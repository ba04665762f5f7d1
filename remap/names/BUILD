# Splits a profile name into file, symbol and suffixes.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "profile_name",
    srcs = ["profile_name.cc"],
    hdrs = [
        "convention.h",
        "profile_name.h",
    ],
    deps = ["@llvm-project//llvm:Support"],
)

cc_library(
    name = "name_map",
    hdrs = ["name_map.h"],
    deps = [
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "profile_name_test",
    size = "small",
    srcs = ["profile_name_test.cc"],
    deps = [
        ":profile_name",
        "@com_google_googletest//:gtest_main",
    ],
)
