# BOLT's profiles.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "bolt",
    srcs = [
        "bolt_name.cc",
        "bolt_name.h",
        "fdata.cc",
        "yaml.cc",
    ],
    hdrs = [
        "fdata.h",
        "yaml.h",
    ],
    visibility = [
        "//fuzz:__pkg__",
        "//remap/profile:__pkg__",
    ],
    deps = [
        "//remap/io:input",
        "//remap/name:profile_name",
        "//remap/profile",
        "//remap/profile:text_profile",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:node_hash_map",
        "@llvm-project//llvm:Support",
    ],
)
