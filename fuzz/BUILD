# libFuzzer targets. fuzz/run builds them, seeds them and runs them.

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

cc_binary(
    name = "names_fuzzer",
    srcs = ["names_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//:core",
        "//remap/explain:explanation",
        "//remap/itanium:mangler",
        "//remap/itanium:spelling",
        "//remap/name:profile_name",
    ],
)

cc_binary(
    name = "rules_fuzzer",
    srcs = ["rules_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/explain:rule_usage",
        "//remap/rules",
    ],
)
