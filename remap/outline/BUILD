# Outlines: the control flow that clang instruments, without a link or a run.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_outline"])

# The model and its file.
cc_library(
    name = "outline",
    srcs = [
        "builder.cc",
        "excerpt.cc",
        "importer.h",
        "layout.h",
        "outline_file.cc",
    ],
    hdrs = [
        "builder.h",
        "excerpt.h",
        "outline.h",
        "outline_file.h",
    ],
    deps = [
        "//remap/names:profile_name",
        "//remap/support:bytes",
        "//remap/support:input",
        "//remap/support:status",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/types:span",
        "@llvm-project//llvm:Support",
    ],
)

# From the IR that clang prints.
cc_library(
    name = "ir_module",
    srcs = [
        "ir_metadata.cc",
        "ir_module.cc",
        "ir_tokens.cc",
    ],
    hdrs = [
        "ir_metadata.h",
        "ir_module.h",
        "ir_tokens.h",
    ],
    deps = [
        ":outline",
        "//remap/support:status",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:Support",
    ],
)

# From compile commands.
cc_library(
    name = "make_outline",
    srcs = [
        "clang.cc",
        "clang.h",
        "compile_command.cc",
        "make_outline.cc",
    ],
    hdrs = [
        "compile_command.h",
        "make_outline.h",
    ],
    deps = [
        ":ir_module",
        ":outline",
        "//remap/support:input",
        "//remap/support:llvm_error",
        "//remap/support:status",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "test_outline",
    testonly = True,
    hdrs = ["test_outline.h"],
    deps = [
        ":outline",
        "//remap/names:profile_name",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "outline_test",
    size = "small",
    srcs = ["outline_test.cc"],
    deps = [
        ":make_outline",
        ":test_outline",
        "@com_google_googletest//:gtest_main",
    ],
)
