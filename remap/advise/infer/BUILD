# Proposes rules, and keeps those that the evidence bears out.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_advise"])

cc_library(
    name = "infer",
    srcs = [
        "build.cc",
        "evidence.cc",
        "evidence.h",
        "infer.cc",
        "likely_pairs.cc",
        "likely_pairs.h",
        "proposals.cc",
        "proposals.h",
    ],
    hdrs = [
        "build.h",
        "infer.h",
    ],
    linkstatic = True,  # It uses the index's hidden symbols.
    deps = [
        "//remap/advise/explain:difference",
        "//remap/advise/explain:rule_usage",
        "//remap/formats:profile",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/edits",
        "//remap/names/index",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/names/pairing",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "//remap/names/rules:presets",
        "//remap/names/rust",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "from_files",
    srcs = [
        "from_files.cc",
    ],
    hdrs = [
        "from_files.h",
    ],
    deps = [
        ":infer",
        "//remap/formats:profile",
        "//remap/resolve",
        "//remap/symbols",
        "@com_google_absl//absl/types:span",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "infer_test",
    size = "small",
    srcs = ["infer_test.cc"],
    deps = [
        ":infer",
        "//remap/names/itanium:test_names",
        "@com_google_googletest//:gtest_main",
    ],
)
