# libFuzzer targets. The first folder collects what a run finds, and the others are its seeds:
#
#   bazel run --config=fuzz //fuzz:sample_fuzzer -- $(mktemp -d) $PWD/fuzz/seeds $PWD/testdata/shapes

load("@rules_cc//cc:defs.bzl", "cc_binary")

[cc_binary(
    name = name + "_fuzzer",
    srcs = ["adapter_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    local_defines = ["OPEN=" + function],
    tags = ["manual"],
    deps = [
        "//remap/profile/bolt",
        "//remap/profile/order",
        "//remap/profile/sample:sample_profile",
        "@llvm-project//llvm:Support",
    ],
) for name, function in {
    "bolt_fdata": "OpenBoltData",
    "bolt_yaml": "OpenBoltYaml",
    "order_file": "OpenOrderFile",
    "sample": "SampleProfile::Open",  # Text, binary, extended binary and GCC's.
}.items()]

# The seeds of these two are in testdata/instr.
cc_binary(
    name = "instr_fuzzer",
    srcs = ["instr_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/profile/instr",
        "@llvm-project//llvm:Support",
    ],
)

cc_binary(
    name = "plugin_fuzzer",
    srcs = ["plugin_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/plugin:module_profile",
        "//remap/profile/instr",
        "@llvm-project//llvm:Support",
    ],
)
