# The clang pass plugin: one engine, and a thin library for each major version of clang.

load("@cxxremap_config//:config.bzl", "PLUGIN_CLANGS")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//remap:sees_plugin"])

cc_library(
    name = "usable_profile",
    srcs = ["usable_profile.cc"],
    hdrs = ["usable_profile.h"],
    deps = [
        "//remap/formats:open",
        "//remap/formats:profile",
        "//remap/formats/instr",
        "//remap/formats/sample:sample_profile",
        "//remap/support:input",
        "//remap/support:status",
    ],
)

cc_library(
    name = "engine_header",
    hdrs = ["engine.h"],
)

cc_binary(
    name = "libcxxremap-plugin-engine.so",
    srcs = ["engine.cc"],
    linkopts = [
        "-Wl,-soname,libcxxremap-plugin-engine.so",
        "-Wl,--version-script,$(location engine.lds)",
        "-Wl,--gc-sections",
    ],
    linkshared = True,
    deps = [
        "engine.lds",
        ":engine_header",
        ":usable_profile",
        "//remap/api:lazy_profile",
        "//remap/api:module_repair",
        "//remap/names/rules",
        "//remap/outline",
        "//remap/outline:ir_module",
        "//remap/report",
        "//remap/support:status",
        "//remap/symbols",
        "@llvm-project//llvm:Support",
    ],
)

# Each takes LLVM from the clang that loads it. It binds lazily, so that another version of clang
# gets as far as being told so.
[cc_binary(
    name = "plugin-clang-%d.so" % version,
    srcs = [
        "clang_plugin.cc",
        "module_ir.cc",
        "module_ir.h",
        ":libcxxremap-plugin-engine.so",
    ],
    copts = [
        "-fno-rtti",
        "-fvisibility=default",
        "-DNDEBUG",
    ],
    linkopts = [
        "-Wl,-rpath,$$ORIGIN",
        "-Wl,-z,lazy",
    ],
    linkshared = True,
    deps = [
        ":engine_header",
        "@cxxremap_config//:llvm_%d_headers" % version,
    ],
) for version in PLUGIN_CLANGS]

# What `cxxremap flags` looks for in lib/cxxremap/.
filegroup(
    name = "plugins",
    srcs = [":libcxxremap-plugin-engine.so"] + [":plugin-clang-%d.so" % version for version in PLUGIN_CLANGS],
    visibility = ["//visibility:public"],
)
