# The hash tables, and how a name matches.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "position_set",
    hdrs = [
        "hash_numbers.h",
        "position_set.h",
    ],
    deps = [
        "//remap/names/itanium:terms",
        "//remap/support:machine",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "index",
    srcs = [
        "equivalence_class.cc",
        "identifier_filter.cc",
        "lookup_name.cc",
        "mapping.cc",
        "reused_names.cc",
        "symbol_key.cc",
        "table.cc",
        "tie_breaker.cc",
    ],
    hdrs = [
        "equivalence_class.h",
        "identifier_filter.h",
        "lookup_name.h",
        "reused_names.h",
        "symbol_key.h",
        "table.h",
        "tie_breaker.h",
    ],
    deps = [
        ":position_set",
        "//:public_headers",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/edits",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/names/pairing",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "//remap/names/rust",
        "//remap/support:machine",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/hash",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "index_test",
    size = "small",
    srcs = [
        "identifier_filter_test.cc",
        "index_test.cc",
    ],
    deps = [
        ":index",
        "//remap/names/itanium:test_names",
        "//remap/names/rewrite",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "position_set_test",
    size = "small",
    srcs = ["position_set_test.cc"],
    deps = [
        ":position_set",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "threads_test",
    size = "small",
    srcs = ["threads_test.cc"],
    tags = ["threads"],
    deps = [
        ":index",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:test_names",
        "//remap/names/rewrite",
        "@com_google_googletest//:gtest_main",
        "@llvm-project//llvm:Support",
    ],
)
