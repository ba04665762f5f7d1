# LLVM's sample profiles, and GCC's.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "samples",
    srcs = [
        "binary_reader.cc",
        "binary_writer.cc",
        "encodings.cc",
        "gcc_format.cc",
        "samples.cc",
        "text_format.cc",
    ],
    hdrs = [
        "binary_file.h",
        "binary_format.h",
        "encodings.h",
        "gcc_format.h",
        "samples.h",
        "text_format.h",
    ],
    deps = [
        "//remap/names:profile_name",
        "//remap/support:bytes",
        "//remap/support:input",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:ProfileData",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "sample_profile",
    srcs = [
        "sample_index.cc",
        "sample_profile.cc",
    ],
    hdrs = [
        "sample_index.h",
        "sample_profile.h",
    ],
    deps = [
        ":samples",
        "//remap/formats:profile",
        "//remap/formats:text_profile",
        "//remap/names:name_map",
        "//remap/support:input",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:inlined_vector",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "encodings_test",
    size = "small",
    srcs = ["encodings_test.cc"],
    deps = [
        ":samples",
        "@com_google_googletest//:gtest_main",
    ],
)
