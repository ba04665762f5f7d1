"""A repository that records what this machine and this Bazel have."""

_OLDEST_CLANG = 17  # That the plugin supports.

_HEADERS = """
cc_library(
    name = "llvm_{0}_headers",
    hdrs = glob(["llvm_{0}/**"]),
    includes = ["llvm_{0}"],
    visibility = ["//visibility:public"],
)
"""

def _output(ctx, *argv):
    """What a program prints, or "" if it is missing or fails."""
    result = ctx.execute(argv)
    return "" if result.return_code else result.stdout.strip()

def _link_llvm_headers(ctx):
    """Links the headers of each LLVM that a plugin can be built for, and returns their versions."""
    env = ctx.os.environ
    configs = env.get("LLVM_CONFIG", "").split(" ") + env.get("CXXREMAP_PLUGIN_LLVM_CONFIGS", "").split(" ")
    configs += ["llvm-config-%d" % version for version in range(_OLDEST_CLANG, 40)] + ["llvm-config"]
    versions = []
    for config in configs:
        major = _output(ctx, config, "--version").split(".")[0] if "/" in config or (config and ctx.which(config)) else ""
        if not major.isdigit() or int(major) < _OLDEST_CLANG or int(major) in versions:
            continue
        include = _output(ctx, config, "--includedir")
        if ctx.path(include + "/llvm/Passes").exists:
            versions.append(int(major))
            for folder in ["llvm", "llvm-c"]:
                ctx.symlink(include + "/" + folder, "llvm_%s/%s" % (major, folder))
    return sorted(versions)

def _link_abseil_archives(ctx):
    """Makes a folder in which `-labsl_*` finds only static libraries, where the system has them."""
    ctx.file("static_abseil/empty", "")
    folder = _output(ctx, "pkg-config", "--variable=libdir", "absl_base")
    for file in ctx.path(folder).readdir() if folder else []:
        if file.basename.startswith("libabsl_") and file.basename.endswith(".a"):
            ctx.symlink(file, "static_abseil/" + file.basename)

def _config_impl(ctx):
    clangs = _link_llvm_headers(ctx)
    _link_abseil_archives(ctx)
    ctx.file("BUILD", "\n".join([
        'load("@rules_cc//cc:defs.bzl", "cc_library")',
        'filegroup(name = "abseil_archives", srcs = glob(["static_abseil/*"]), visibility = ["//visibility:public"])',
    ] + [_HEADERS.format(clang) for clang in clangs]))

    # Bazel 9 has these only in rules_cc, and the rules_cc of Debian's Bazel 4 has neither.
    major = native.bazel_version.split(".")[0]
    loads = [
        'load("@rules_cc//cc/common:cc_common.bzl", "cc_common")',
        'load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")',
    ] if major.isdigit() and int(major) >= 8 else []
    ctx.file("config.bzl", "\n".join(loads + [
        "CC_COMMON = cc_common",
        "CC_INFO = CcInfo",
        "PLUGIN_CLANGS = %r" % clangs,
        "STATIC_ABSEIL_LINKOPT = %r" % ("-Lexternal/%s/static_abseil" % ctx.name),
    ]))

config_repository = repository_rule(
    implementation = _config_impl,
    environ = ["CXXREMAP_PLUGIN_LLVM_CONFIGS", "LLVM_CONFIG", "PKG_CONFIG_PATH"],
    configure = True,
    local = True,
)
