# Short programs that use the library. tests/examples_test.sh runs them.

load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//tests:__pkg__"])

exports_files(["guide/run"])

cc_binary(
    name = "own_reader",
    srcs = ["own_reader.cc"],
    deps = ["//:core"],
)

cc_binary(
    name = "read_profile",
    srcs = ["read_profile.cc"],
    deps = ["//:readers"],
)

cc_binary(
    name = "find_records",
    srcs = ["find_records.cc"],
    deps = ["//:readers"],
)
