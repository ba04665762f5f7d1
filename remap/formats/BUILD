# One adapter for each format of profile, behind one interface.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "profile",
    srcs = ["profile.cc"],
    hdrs = [
        "profile.h",
        "profile_index.h",
    ],
    deps = [
        "//:public_headers",
        "//remap/names:profile_name",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "text_profile",
    hdrs = ["text_profile.h"],
    deps = [
        ":profile",
        "//remap/support:input",
        "//remap/support:status",
    ],
)

cc_library(
    name = "open",
    srcs = ["open.cc"],
    hdrs = ["open.h"],
    deps = [
        ":profile",
        "//remap/formats/bolt",
        "//remap/formats/gcda",
        "//remap/formats/instr",
        "//remap/formats/order",
        "//remap/formats/propeller",
        "//remap/formats/sample:sample_profile",
        "//remap/formats/sample:samples",
        "//remap/names:profile_name",
        "//remap/support:input",
        "//remap/support:status",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "test_renaming",
    testonly = True,
    hdrs = ["test_renaming.h"],
    deps = [":profile"],
)
