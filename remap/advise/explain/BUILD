# Why two names match or differ, and why a rule matched nothing.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_advise"])

cc_library(
    name = "rule_usage",
    srcs = [
        "rule_tracer.cc",
        "rule_usage.cc",
    ],
    hdrs = [
        "rule_tracer.h",
        "rule_usage.h",
    ],
    deps = [
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "//remap/names/rust",
        "//remap/support:machine",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:node_hash_map",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "difference",
    srcs = [
        "difference.cc",
        "suggestion.cc",
    ],
    hdrs = [
        "difference.h",
        "suggestion.h",
    ],
    deps = [
        "//remap/names:profile_name",
        "//remap/names/edits",
        "//remap/names/itanium:mangler",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "explanation",
    srcs = ["explanation.cc"],
    hdrs = ["explanation.h"],
    deps = [
        ":difference",
        ":rule_usage",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/itanium:spelling",
        "//remap/names/rules",
    ],
)

cc_test(
    name = "explain_test",
    size = "small",
    srcs = ["explain_test.cc"],
    deps = [
        ":explanation",
        ":rule_usage",
        "@com_google_googletest//:gtest_main",
        "@llvm-project//llvm:Support",
    ],
)
