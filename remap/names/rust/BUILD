# Matches Rust's names across a change of the hashes in them.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "rust",
    srcs = [
        "rust_name.cc",
    ],
    hdrs = [
        "rust_name.h",
    ],
    deps = [
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/pairing",
        "@com_google_absl//absl/container:flat_hash_map",
        "@llvm-project//llvm:Support",
    ],
)
