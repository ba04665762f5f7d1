# Applies rules in one direction, and mangles the result.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "rewrite",
    srcs = [
        "directed_rules.cc",
        "equivalent_spellings.cc",
        "path_mover.cc",
        "remangler.cc",
        "renumberer.cc",
        "splicer.cc",
        "term_rewriter.cc",
    ],
    hdrs = [
        "directed_rules.h",
        "equivalent_spellings.h",
        "path_mover.h",
        "remangler.h",
        "renumberer.h",
        "splicer.h",
        "term_rewriter.h",
    ],
    deps = [
        "//:public_headers",
        "//remap/names:profile_name",
        "//remap/names/itanium:mangler",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/names/rules",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "rewriter_test",
    size = "small",
    srcs = [
        "equivalent_spellings_test.cc",
        "rewriter_test.cc",
    ],
    deps = [
        ":rewrite",
        "//remap/names:profile_name",
        "//remap/names/itanium:mangler",
        "//remap/names/itanium:test_names",
        "@com_google_googletest//:gtest_main",
        "@llvm-project//llvm:Support",
    ],
)
