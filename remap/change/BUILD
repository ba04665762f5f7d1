# What became of each line, function and block between two outlines.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_change"])

cc_library(
    name = "change",
    srcs = [
        "bodies.cc",
        "build.cc",
        "change.cc",
        "lines.cc",
        "symbols.cc",
    ],
    hdrs = [
        "bodies.h",
        "build.h",
        "change.h",
        "lines.h",
        "symbols.h",
    ],
    deps = [
        "//:public_headers",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/pairing",
        "//remap/outline",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/types:span",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "change_test",
    size = "small",
    srcs = ["change_test.cc"],
    deps = [
        ":change",
        "//remap/outline:test_outline",
        "@com_google_googletest//:gtest_main",
    ],
)
