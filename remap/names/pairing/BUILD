# The one way to pair the functions that keys leave over.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "pairing",
    srcs = [
        "name_parts.cc",
        "pairing.cc",
    ],
    hdrs = [
        "leftovers.h",
        "name_parts.h",
        "pairing.h",
    ],
    deps = [
        "//remap/names:profile_name",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:terms",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/types:span",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "pairing_test",
    srcs = ["pairing_test.cc"],
    deps = [
        ":pairing",
        "@com_google_googletest//:gtest_main",
    ],
)
