load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

cc_binary(
    name = "cxxremap",
    visibility = ["//visibility:public"],
    deps = ["//remap/cli:main"],
)

# Only for the libraries that implement these headers.
cc_library(
    name = "public_headers",
    hdrs = glob(["include/cxxremap/*.h"]),
    includes = ["include"],
    visibility = ["//remap:__subpackages__"],
    deps = [
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
    ],
)
