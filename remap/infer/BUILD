# Proposes rules, and keeps those that the evidence bears out.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "infer",
    srcs = [
        "evidence.cc",
        "evidence.h",
        "infer.cc",
        "likely_presets.cc",
        "likely_presets.h",
        "pairing.cc",
        "pairing.h",
        "proposer.cc",
        "proposer.h",
        "rule_file.cc",
        "shape.cc",
        "shape.h",
    ],
    hdrs = [
        "infer.h",
        "side.h",
    ],
    visibility = ["//remap:internal"],
    deps = [
        "//remap/explain:difference",
        "//remap/explain:rule_usage",
        "//remap/index",
        "//remap/itanium:parser",
        "//remap/itanium:spelling",
        "//remap/itanium:terms",
        "//remap/name:name_map",
        "//remap/name:profile_name",
        "//remap/rules",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/hash",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "infer_test",
    size = "small",
    srcs = ["infer_test.cc"],
    deps = [
        ":infer",
        "//remap/itanium:test_names",
        "@com_google_googletest//:gtest_main",
    ],
)
