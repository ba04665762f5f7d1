# Applies rules in one direction, and mangles the result.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "rewrite",
    srcs = [
        "directed_rules.cc",
        "path_mover.cc",
        "remangler.cc",
        "rewriter.cc",
        "term_rewriter.cc",
        "term_rewriter.h",
    ],
    hdrs = [
        "directed_rules.h",
        "path_mover.h",
        "remangler.h",
    ],
    visibility = ["//remap:internal"],
    deps = [
        "//:public_headers",
        "//remap/itanium:mangler",
        "//remap/itanium:parser",
        "//remap/itanium:terms",
        "//remap/name:profile_name",
        "//remap/rules",
        "@com_google_absl//absl/container:flat_hash_map",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "rewriter_test",
    size = "small",
    srcs = ["rewriter_test.cc"],
    deps = [
        ":rewrite",
        "//remap/itanium:test_names",
        "//remap/name:profile_name",
        "@com_google_googletest//:gtest_main",
    ],
)
