# A linker's order of symbols.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "order",
    srcs = ["order_file.cc"],
    hdrs = ["order_file.h"],
    visibility = [
        "//fuzz:__pkg__",
        "//remap/profile:__pkg__",
    ],
    deps = [
        "//remap/io:input",
        "//remap/name:profile_name",
        "//remap/profile",
        "//remap/profile:text_profile",
        "@com_google_absl//absl/container:flat_hash_set",
        "@llvm-project//llvm:Support",
    ],
)
