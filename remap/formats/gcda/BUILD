# GCC's instrumentation profiles, and the notes that go with them.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "gcda",
    srcs = [
        "counters.cc",
        "counts.cc",
        "gcda_profile.cc",
        "gcov_io.cc",
        "naming.cc",
        "new_objects.cc",
        "notes.cc",
        "object_files.cc",
        "placement.cc",
    ],
    hdrs = [
        "counters.h",
        "counts.h",
        "gcda_profile.h",
        "gcov_io.h",
        "naming.h",
        "new_objects.h",
        "notes.h",
        "object_files.h",
        "placement.h",
    ],
    deps = [
        "//remap/formats:profile",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/support:bytes",
        "//remap/support:folder_output",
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
