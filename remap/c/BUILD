# The C API.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "c",
    srcs = ["c.cc"],
    visibility = ["//:__pkg__"],
    deps = [
        "//:core",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "c_test",
    size = "small",
    srcs = ["c_test.cc"],
    deps = [
        ":c",
        "@com_google_googletest//:gtest_main",
    ],
)
