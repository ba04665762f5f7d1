# What tools/install installs.

load("@rules_cc//cc:defs.bzl", "cc_binary")
load(":package.bzl", "install_tree", "merged_archive")

SHARED_LIBRARY = "libcxxremap.so.0"

LIBRARIES = [
    "//:c_api",
    "//:core",
    "//:readers",
]

merged_archive(
    name = "merged",
    archive = "libcxxremap.a",
    link_flags = "link_flags.txt",
    deps = LIBRARIES,
)

# One response file keeps the archive before what it needs, wherever Bazel puts that file.
genrule(
    name = "shared_link_flags",
    srcs = [
        "libcxxremap.a",
        "link_flags.txt",
    ],
    outs = ["shared_link_flags.txt"],
    cmd = """echo "-Wl,--whole-archive,$(location libcxxremap.a),--no-whole-archive,--as-needed" |
      cat - $(location link_flags.txt) > $@""",
)

cc_binary(
    name = SHARED_LIBRARY,
    additional_linker_inputs = [
        "exports.lds",
        "libcxxremap.a",
        "shared_link_flags.txt",
    ],
    linkopts = [
        "-Wl,-soname," + SHARED_LIBRARY,
        "-Wl,--version-script,$(location exports.lds)",
        "-Wl,--gc-sections,-z,defs",
        "@$(location shared_link_flags.txt)",
    ],
    linkshared = True,
)

# The command is a source, and not a tool, which Bazel would build a second time.
[genrule(
    name = "fill_" + name,
    srcs = [
        name + ".in",
        "link_flags.txt",
        "//:cxxremap",
    ],
    outs = [name],
    cmd = """sed -e "s|@VERSION@|$$($(location //:cxxremap) --version | cut -d ' ' -f 2)|" \
      -e "s|@LINK_FLAGS@|$$(cat $(location link_flags.txt))|" $(location %s.in) > $@""" % name,
) for name in [
    "cxxremap.pc",
    "cxxremap-config.cmake",
    "cxxremap-config-version.cmake",
]]

genrule(
    name = "man_page",
    srcs = [
        "man_page.sh",
        "//:cxxremap",
    ],
    outs = ["cxxremap.1"],
    cmd = "bash $(location man_page.sh) $(location //:cxxremap) > $@",
)

cc_binary(
    name = "print_abseil",
    srcs = ["print_abseil.c"],
    deps = ["@com_google_absl//absl/base:core_headers"],
)

# Every header that returns Abseil's types includes this one.
genrule(
    name = "checked_rules_header",
    srcs = [
        "abseil_check.h.in",
        ":print_abseil",
        "//:include/cxxremap/rules.h",
    ],
    outs = ["rules.h"],
    cmd = """sed "s|@ABSEIL@|$$($(location :print_abseil))|" \
      $(location //:include/cxxremap/rules.h) $(location abseil_check.h.in) > $@""",
)

install_tree(
    name = "package",
    out = "cxxremap.tar",
    files = {
        SHARED_LIBRARY: "lib/",
        "completion.bash": "share/bash-completion/completions/cxxremap",
        "cxxremap-config-version.cmake": "lib/cmake/cxxremap/",
        "cxxremap-config.cmake": "lib/cmake/cxxremap/",
        "cxxremap.1": "share/man/man1/",
        "cxxremap.pc": "lib/pkgconfig/",
        "libcxxremap.a": "lib/",
        "outline.cmake": "lib/cmake/cxxremap/",
        "project.cmake": "lib/cmake/cxxremap/",
        "targets.cmake": "lib/cmake/cxxremap/",
        "use_profile.cmake": "lib/cmake/cxxremap/",
        "//:cxxremap": "bin/",
        "//:header_files": "include/cxxremap/",
        ":checked_rules_header": "include/cxxremap/",
        "//remap/plugin:plugins": "lib/cxxremap/",
    },
    symlinks = {"lib/libcxxremap.so": SHARED_LIBRARY},
    visibility = ["//visibility:public"],
)
