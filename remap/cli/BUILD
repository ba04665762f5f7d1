# The command line: main.cc lists the commands, and each has one short file.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "frame",
    srcs = [
        "command.cc",
        "console.cc",
        "help.cc",
    ],
    hdrs = [
        "command.h",
        "console.h",
        "help.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//remap/io:status",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "main",
    srcs = [
        "check.cc",
        "commands.h",
        "convert.cc",
        "cxxmap_warnings.cc",
        "cxxmap_warnings.h",
        "explain.cc",
        "flags.cc",
        "infer.cc",
        "inputs.cc",
        "inputs.h",
        "job.cc",
        "job.h",
        "main.cc",
        "match.cc",
        "presets.cc",
        "rename.cc",
        "sides.cc",
        "sides.h",
        "symbols.cc",
    ],
    visibility = ["//:__pkg__"],
    deps = [
        ":frame",
        "//remap/explain:explanation",
        "//remap/explain:rule_usage",
        "//remap/index",
        "//remap/infer",
        "//remap/io:input",
        "//remap/io:output",
        "//remap/io:status",
        "//remap/name:profile_name",
        "//remap/plan",
        "//remap/plugin:usable_profile",
        "//remap/profile",
        "//remap/profile:open",
        "//remap/profile/instr",
        "//remap/reader:strict",
        "//remap/report",
        "//remap/rewrite",
        "//remap/rules",
        "//remap/rules:presets",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)
