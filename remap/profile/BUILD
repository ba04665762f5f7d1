# One adapter for each format of profile, behind one interface.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "profile",
    hdrs = ["profile.h"],
    visibility = ["//remap:internal"],
    deps = [
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
    ],
)

cc_library(
    name = "text_profile",
    hdrs = ["text_profile.h"],
    visibility = [":__subpackages__"],
    deps = [
        ":profile",
        "//remap/io:status",
    ],
)

cc_library(
    name = "open",
    srcs = ["open.cc"],
    hdrs = ["open.h"],
    visibility = ["//remap:internal"],
    deps = [
        ":profile",
        "//remap/io:input",
        "//remap/io:status",
        "//remap/profile/bolt",
        "//remap/profile/instr",
        "//remap/profile/order",
        "//remap/profile/sample:sample_profile",
        "//remap/profile/sample:samples",
    ],
)
