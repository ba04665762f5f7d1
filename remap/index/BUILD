# The hash tables, and how a name matches.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family_key",
    srcs = ["family_key.cc"],
    hdrs = ["family_key.h"],
    visibility = ["//remap:core_users"],
    deps = [
        "//remap/itanium:parser",
        "//remap/itanium:terms",
        "//remap/name:profile_name",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "position_set",
    hdrs = ["position_set.h"],
    deps = [
        "//remap/itanium:terms",
        "//remap/machine",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "index",
    srcs = [
        "arbiter.cc",
        "arbiter.h",
        "bearer.cc",
        "bearer.h",
        "family.cc",
        "family.h",
        "index.cc",
        "lookup_name.cc",
        "lookup_name.h",
        "mapping.cc",
        "ranking.cc",
        "ranking.h",
        "table.cc",
        "table.h",
        "uniq_numbers.cc",
        "uniq_numbers.h",
    ],
    hdrs = ["exact_position.h"],
    visibility = ["//remap:internal"],
    deps = [
        ":family_key",
        ":position_set",
        "//:public_headers",
        "//remap/itanium:parser",
        "//remap/itanium:terms",
        "//remap/machine",
        "//remap/name:name_map",
        "//remap/name:profile_name",
        "//remap/rewrite",
        "//remap/rules",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/hash",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "index_test",
    size = "small",
    srcs = ["index_test.cc"],
    deps = [
        ":index",
        "//remap/itanium:test_names",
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
        "//remap/itanium:spelling",
        "//remap/itanium:test_names",
        "//remap/rewrite",
        "@com_google_googletest//:gtest_main",
        "@llvm-project//llvm:Support",
    ],
)
