# A program that uses the C API. The tests of the package and of the Bazel rules build and run it.

exports_files(["match_in_c.c"])
