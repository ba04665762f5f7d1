# Plumbing: files in and out, the errors that name them, and threads.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_support"])

cc_library(
    name = "status",
    hdrs = ["status.h"],
    deps = [
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "input",
    srcs = ["input.cc"],
    hdrs = ["input.h"],
    deps = [
        ":status",
        "@com_google_absl//absl/strings",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "output",
    srcs = ["output.cc"],
    hdrs = ["output.h"],
    deps = [
        ":signals",
        ":status",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "folder",
    srcs = ["folder.cc"],
    hdrs = ["folder.h"],
    deps = [
        ":output",
        ":status",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "signals",
    srcs = ["signals.cc"],
    hdrs = ["signals.h"],
    deps = ["@llvm-project//llvm:Support"],
)

cc_library(
    name = "bytes",
    hdrs = ["bytes.h"],
    deps = ["@llvm-project//llvm:Support"],
)

cc_library(
    name = "llvm_error",
    hdrs = ["llvm_error.h"],
    deps = [
        ":status",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "output_test",
    size = "small",
    srcs = ["output_test.cc"],
    deps = [
        ":output",
        "@com_google_googletest//:gtest_main",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "input_test",
    size = "small",
    srcs = ["input_test.cc"],
    deps = [
        ":input",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "bytes_test",
    size = "small",
    srcs = ["bytes_test.cc"],
    deps = [
        ":bytes",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_library(
    name = "in_order",
    hdrs = ["in_order.h"],
    deps = [
        ":status",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "machine",
    hdrs = [
        "for_each_range.h",
        "large_pages.h",
        "prefetch.h",
    ],
    deps = [
        "@llvm-project//llvm:Support",
    ],
)
