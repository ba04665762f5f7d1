# Counts for a changed body, from the outlines of both builds. The folders are its stages:
#
#   graph/      control flow and calls
#   evidence/   what the old profile says of the new code
#   priors/     what to guess where it says nothing
#   solve/      counts that fit both, and their record
#
# samples/ does the same job for a sample profile, whose counts are moved rather than solved for.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_estimate"])

cc_library(
    name = "estimate",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["**/*.h"]),
    deps = [
        "//:public_headers",
        "//remap/change",
        "//remap/formats:profile",
        "//remap/formats/instr",
        "//remap/formats/sample:sample_profile",
        "//remap/formats/sample:samples",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/pairing",
        "//remap/outline",
        "//remap/resolve",
        "//remap/support:status",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:node_hash_map",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "estimate_test",
    size = "small",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":estimate",
        "//remap/outline:test_outline",
        "@com_google_googletest//:gtest_main",
    ],
)
