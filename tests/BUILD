# Tests of the command, with real compilers and LLVM's own tools. lib.sh says how to write one.

load("//bazel:shell_test.bzl", "shell_test")

exports_files(["lib.sh"])

shell_test(name = "usage_test")
