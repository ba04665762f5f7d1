# The public classes that put rules, an index and a profile together.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:internal"])

cc_library(
    name = "instr_reader",
    srcs = ["instr_reader.cc"],
    deps = [
        "//:public_headers",
        "//remap/index",
        "//remap/io:status",
        "//remap/profile/instr",
        "//remap/rewrite",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:inlined_vector",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "strict",
    srcs = ["strict.cc"],
    hdrs = ["strict.h"],
    deps = [
        "//:public_headers",
        "//remap/index",
        "//remap/io:status",
        "//remap/itanium:spelling",
        "//remap/profile",
        "//remap/profile/instr",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "sample_reader",
    srcs = ["sample_reader.cc"],
    deps = [
        "//:public_headers",
        "//remap/index",
        "//remap/io:status",
        "//remap/plan",
        "//remap/profile/sample:sample_profile",
        "//remap/profile/sample:samples",
        "@com_google_absl//absl/container:flat_hash_map",
    ],
)

cc_test(
    name = "sample_reader_test",
    size = "small",
    srcs = ["sample_reader_test.cc"],
    data = ["//testdata/shapes"],
    deps = [
        ":sample_reader",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "instr_reader_test",
    size = "small",
    srcs = ["instr_reader_test.cc"],
    data = ["//testdata/instr"],
    deps = [
        ":instr_reader",
        ":strict",
        "@com_google_googletest//:gtest_main",
    ],
)
