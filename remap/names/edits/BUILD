# Matches what keys cannot: functions whose signature changed, and lambdas that changed in number.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "edits",
    srcs = [
        "siblings.cc",
        "signatures.cc",
    ],
    hdrs = [
        "siblings.h",
        "signatures.h",
    ],
    deps = [
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/names/pairing",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "@com_google_absl//absl/container:flat_hash_map",
        "@llvm-project//llvm:Support",
    ],
)
