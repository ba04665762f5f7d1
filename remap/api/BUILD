# The public classes that put rules and a profile together, and the C API.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_api"])

cc_library(
    name = "instr_reader",
    srcs = ["instr_reader.cc"],
    deps = [
        "//:public_headers",
        "//remap/formats/instr",
        "//remap/names/index",
        "//remap/names/rewrite",
        "//remap/support:status",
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
        "//remap/formats:profile",
        "//remap/formats/instr",
        "//remap/names/index",
        "//remap/names/itanium:spelling",
        "//remap/support:status",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "sample_reader",
    srcs = ["sample_reader.cc"],
    deps = [
        "//:public_headers",
        "//remap/formats/sample:sample_profile",
        "//remap/formats/sample:samples",
        "//remap/names/index",
        "//remap/resolve:plan",
        "//remap/support:status",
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

cc_library(
    name = "c",
    srcs = ["c.cc"],
    deps = [
        "//:core",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "c_test",
    size = "small",
    srcs = ["c_test.cc"],
    deps = [
        ":c",
        "@com_google_googletest//:gtest_main",
    ],
)
