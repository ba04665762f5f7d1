# Counts for a changed body, from the outlines of both builds.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_estimate"])

# The result alone, so that the resolver and the plugin need not link the rest.
cc_library(
    name = "estimates",
    hdrs = ["estimates.h"],
    deps = [
        "//:public_headers",
        "//remap/outline",
        "@com_google_absl//absl/container:flat_hash_map",
    ],
)

# Counts that conserve flow, from beliefs that need not.
cc_library(
    name = "fit",
    srcs = [
        "chain.cc",
        "fit.cc",
        "graph.cc",
    ],
    hdrs = [
        "chain.h",
        "fit.h",
        "graph.h",
    ],
    deps = [
        "//remap/outline",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "fit_test",
    size = "small",
    srcs = ["fit_test.cc"],
    deps = [
        ":fit",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_library(
    name = "estimate",
    srcs = [
        "body.cc",
        "body.h",
        "build.cc",
        "build.h",
        "call_graph.cc",
        "call_graph.h",
        "closest.cc",
        "closest.h",
        "counterparts.cc",
        "counterparts.h",
        "estimate.cc",
        "evidence.cc",
        "evidence.h",
        "guess.cc",
        "guess.h",
        "key.h",
        "landmarks.cc",
        "landmarks.h",
        "line_match.cc",
        "line_match.h",
        "loops.cc",
        "loops.h",
        "measure.cc",
        "measure.h",
        "name_parts.cc",
        "name_parts.h",
        "origins.cc",
        "origins.h",
        "pair_functions.cc",
        "pair_functions.h",
        "pair_symbols.cc",
        "pair_symbols.h",
        "record.cc",
        "record.h",
        "same_body.cc",
        "same_body.h",
        "settle.cc",
        "settle.h",
        "values.cc",
        "values.h",
        "votes.cc",
        "votes.h",
    ],
    hdrs = ["estimate.h"],
    deps = [
        ":estimates",
        ":fit",
        "//remap/formats/instr",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:terms",
        "//remap/outline",
        "//remap/support:status",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)
