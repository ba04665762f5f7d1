# Propeller's clusters of basic blocks.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "propeller",
    srcs = [
        "clusters.cc",
    ],
    hdrs = ["clusters.h"],
    deps = [
        "//remap/formats:profile",
        "//remap/formats:text_profile",
        "//remap/support:input",
        "//remap/support:status",
        "@llvm-project//llvm:Support",
    ],
)
