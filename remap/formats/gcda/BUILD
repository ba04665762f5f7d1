# GCC's instrumentation profiles, and the notes that go with them.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "gcda",
    srcs = [
        "counters.cc",
        "counts.cc",
        "gcda_profile.cc",
        "gcov_file.cc",
        "layout.cc",
        "naming.cc",
        "new_objects.cc",
        "notes.cc",
        "placement.cc",
    ],
    hdrs = [
        "counters.h",
        "counts.h",
        "gcda_profile.h",
        "gcov_file.h",
        "layout.h",
        "naming.h",
        "new_objects.h",
        "notes.h",
        "placement.h",
    ],
    deps = [
        "//remap/formats:profile",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/support:bytes",
        "//remap/support:folder",
        "//remap/support:input",
        "//remap/support:output",
        "//remap/support:status",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/types:span",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "gcda_test",
    size = "small",
    srcs = [
        "counts_test.cc",
        "placement_test.cc",
    ],
    data = ["//testdata/gcc"],
    deps = [
        ":gcda",
        "@com_google_googletest//:gtest_main",
    ],
)
