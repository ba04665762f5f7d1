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
        "commands.h",
        "main.cc",
    ],
    visibility = ["//:__pkg__"],
    deps = [
        ":frame",
        "//remap/io:output",
        "//remap/io:status",
        "@llvm-project//llvm:Support",
    ],
)
