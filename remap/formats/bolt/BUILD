# BOLT's profiles.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "bolt",
    srcs = [
        "bolt_name.cc",
        "bolt_name.h",
        "fdata.cc",
        "yaml.cc",
    ],
    hdrs = [
        "fdata.h",
        "yaml.h",
    ],
    deps = [
        "//remap/formats:profile",
        "//remap/formats:text_profile",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/support:input",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:node_hash_map",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "fdata_test",
    size = "small",
    srcs = ["fdata_test.cc"],
    deps = [
        ":bolt",
        "//remap/formats:test_renaming",
        "@com_google_googletest//:gtest_main",
    ],
)
