# The command line: main.cc lists the commands, and command.h says what one is made of.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_cli"])

cc_library(
    name = "frame",
    srcs = [
        "command.cc",
        "console.cc",
    ],
    hdrs = [
        "command.h",
        "console.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//remap/support:output",
        "//remap/support:status",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "main",
    srcs = [
        "check.cc",
        "commands.h",
        "convert.cc",
        "flags.cc",
        "inputs.cc",
        "inputs.h",
        "main.cc",
        "match.cc",
        "name_commands.cc",
        "outline.cc",
        "report.cc",
        "rule_commands.cc",
    ],
    deps = [
        ":frame",
        "//remap/advise/explain:explanation",
        "//remap/advise/explain:rule_usage",
        "//remap/advise/infer:from_files",
        "//remap/api:convert",
        "//remap/formats:open",
        "//remap/formats:profile",
        "//remap/formats/instr",
        "//remap/job",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "//remap/names/rules:presets",
        "//remap/outline",
        "//remap/outline:make_outline",
        "//remap/plugin:usable_profile",
        "//remap/report",
        "//remap/resolve",
        "//remap/support:input",
        "//remap/support:machine",
        "//remap/support:output",
        "//remap/support:signals",
        "//remap/support:status",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)
