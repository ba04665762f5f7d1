load("@cxxremap_config//:config.bzl", "STATIC_ABSEIL_LINKOPT")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

# Abseil is linked in, as LLVM is, so that the command can be copied to another machine.
cc_binary(
    name = "cxxremap",
    additional_linker_inputs = ["@cxxremap_config//:abseil_archives"],
    linkopts = [STATIC_ABSEIL_LINKOPT],
    visibility = ["//visibility:public"],
    deps = ["//remap/cli:main"],
)

# Rules, Index, Mapping and Rewriter. It links only LLVM's Demangle and Support, and Abseil.
cc_library(
    name = "core",
    visibility = ["//visibility:public"],
    deps = [
        ":public_headers",
        "//remap/names/index",
        "//remap/names/rewrite",
        "//remap/names/rules",
    ],
)

# The core, and what reads, converts and checks profiles.
cc_library(
    name = "readers",
    visibility = ["//visibility:public"],
    deps = [
        ":core",
        "//remap/api:convert",
        "//remap/api:instr_reader",
        "//remap/api:sample_reader",
    ],
)

# cxxremap/c.h.
alias(
    name = "c_api",
    actual = "//remap/api:c",
    visibility = ["//visibility:public"],
)

exports_files(
    ["tools/setup.sh"],
    visibility = ["//tests:__pkg__"],
)

exports_files(
    ["include/cxxremap/rules.h"],
    visibility = ["//package:__pkg__"],
)

filegroup(
    name = "header_files",
    srcs = glob(["include/cxxremap/*.h"]),
    visibility = ["//package:__pkg__"],
)

# Only for the libraries that implement these headers.
cc_library(
    name = "public_headers",
    hdrs = [":header_files"],
    includes = ["include"],
    visibility = ["//remap:__subpackages__"],
    deps = [
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/types:span",
    ],
)
