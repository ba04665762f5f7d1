# A linker's order of symbols.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "order",
    srcs = ["order_file.cc"],
    hdrs = ["order_file.h"],
    deps = [
        "//remap/formats:profile",
        "//remap/formats:text_profile",
        "//remap/names:profile_name",
        "//remap/support:input",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "order_file_test",
    size = "small",
    srcs = ["order_file_test.cc"],
    deps = [
        ":order",
        "//remap/formats:test_renaming",
        "@com_google_googletest//:gtest_main",
    ],
)
