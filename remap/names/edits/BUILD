# Matches what keys cannot: functions whose signature changed, and lambdas that changed in number.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "edits",
    srcs = [
        "siblings.cc",
        "signature_index.cc",
        "signature_key.cc",
    ],
    hdrs = [
        "body_hashes.h",
        "siblings.h",
        "signature_index.h",
        "signature_key.h",
    ],
    deps = [
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/hash",
        "@llvm-project//llvm:Support",
    ],
)
