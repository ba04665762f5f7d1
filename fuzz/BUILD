# libFuzzer targets. fuzz/run builds them, seeds them and runs them.

load("@rules_cc//cc:defs.bzl", "cc_binary")

[cc_binary(
    name = name + "_fuzzer",
    srcs = ["adapter_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    local_defines = ["OPEN=" + function],
    tags = ["manual"],
    deps = [
        "//remap/formats/bolt",
        "//remap/formats/order",
        "//remap/formats/propeller",
        "//remap/formats/sample:sample_profile",
        "//remap/formats/sample:samples",
        "@llvm-project//llvm:Support",
    ],
) for name, function in {
    "bolt_fdata": "OpenBoltData",
    "bolt_yaml": "OpenBoltYaml",
    "order_file": "OpenOrderFile",
    "propeller": "OpenPropellerClusters",
    "sample": "SampleProfile::Open",  # Text, binary, extended binary and GCC's.
}.items()]

cc_binary(
    name = "instr_fuzzer",
    srcs = ["instr_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/formats/instr",
        "@llvm-project//llvm:Support",
    ],
)

cc_binary(
    name = "plugin_fuzzer",
    srcs = ["plugin_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/api:lazy_profile",
        "//remap/formats:open",
        "//remap/formats/instr",
        "//remap/formats/sample:sample_profile",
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
        "//remap/advise/explain:explanation",
        "//remap/names:profile_name",
        "//remap/names/itanium:mangler",
        "//remap/names/itanium:spelling",
    ],
)

cc_binary(
    name = "rules_fuzzer",
    srcs = ["rules_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/advise/explain:rule_usage",
        "//remap/names/rules",
    ],
)

cc_binary(
    name = "outline_fuzzer",
    srcs = ["outline_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/estimate",
        "//remap/outline",
    ],
)

[cc_binary(
    name = name + "_fuzzer",
    srcs = [name + "_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/formats/gcda",
        "@llvm-project//llvm:Support",
    ],
) for name in [
    "gcda",
    "gcno",
]]

cc_binary(
    name = "rust_fuzzer",
    srcs = ["rust_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//remap/names/pairing",
        "//remap/names/rust",
        "@llvm-project//llvm:Support",
    ],
)
