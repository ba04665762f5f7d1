# Build rules, and the dependencies that come from the system.

# The command that the rules in defs.bzl run. To spare building it, name an installed one:
# --@cxxremap//bazel:command=LABEL.
label_flag(
    name = "command",
    build_setting_default = "//:cxxremap",
    visibility = ["//visibility:public"],
)

exports_files([
    "defs.bzl",
    "outline.bzl",
    "toolchain.bzl",
])
