# The public classes that put rules and a profile together, and the C API.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_api"])

cc_library(
    name = "instr_reader",
    srcs = [
        "instr_reader.cc",
    ],
    deps = [
        ":lazy_profile",
        "//:public_headers",
        "//remap/formats/instr",
        "@com_google_absl//absl/container:inlined_vector",
    ],
)

cc_library(
    name = "sample_reader",
    srcs = [
        "sample_reader.cc",
    ],
    deps = [
        ":lazy_profile",
        "//:public_headers",
        "//remap/formats/sample:sample_profile",
        "//remap/formats/sample:samples",
        "@com_google_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "lazy_profile",
    srcs = [
        "lazy_profile.cc",
        "resolved_profile.cc",
    ],
    hdrs = [
        "lazy_profile.h",
        "reader_state.h",
        "resolved_profile.h",
    ],
    linkstatic = True,  # It uses the index's hidden symbols.
    deps = [
        "//remap/formats:profile",
        "//remap/names/index",
        "//remap/resolve",
        "//remap/support:input",
        "//remap/support:status",
        "@com_google_absl//absl/container:node_hash_map",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "module_repair",
    hdrs = ["module_repair.h"],
    deps = [
        ":lazy_profile",
        "//remap/job:estimation",
        "//remap/outline",
        "//remap/support:status",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "convert",
    srcs = ["convert.cc"],
    deps = [
        "//:public_headers",
        "//remap/formats/instr",
        "//remap/job",
        "//remap/report",
        "//remap/support:output",
        "//remap/support:status",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "convert_test",
    size = "small",
    srcs = ["convert_test.cc"],
    tags = ["threads"],
    deps = [
        ":convert",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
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
        ":convert",
        ":instr_reader",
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

cc_test(
    name = "key_test",
    size = "small",
    srcs = ["key_test.cc"],
    deps = [
        ":c",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "lazy_reader_test",
    size = "small",
    srcs = ["lazy_reader_test.cc"],
    data = [
        "//testdata/instr",
        "//testdata/shapes",
    ],
    tags = ["threads"],
    deps = [
        ":instr_reader",
        ":sample_reader",
        "@com_google_googletest//:gtest_main",
    ],
)
