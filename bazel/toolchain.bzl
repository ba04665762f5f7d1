"""C++ toolchains that give every target the flags of `cxxremap flags`. docs/builds.md describes them.

Each is Bazel's own configuration of the clang in $CC, behind a script that adds the flags. The
plugin, the profile, the outline and the rules are files of the toolchain, and so inputs of each action.
"""

load("@bazel_tools//tools/cpp:cc_configure.bzl", "cc_autoconf_impl")
load("@bazel_tools//tools/cpp:lib_cc_configure.bzl", "get_cpu_value")

# Bazel's configuration makes all that is in this folder part of the toolchain.
_FOLDER = "extra_tools"
_SCRIPT = _FOLDER + "/cc"
_ENGINE = "libcxxremap-plugin-engine.so"

_TARGETS = """
is_for_target(name = "is_for_target")

config_setting(
    name = "for_target",
    flag_values = {":is_for_target": "True"},
)

toolchain(
    name = "cc",
    target_settings = [":for_target"],
    toolchain = ":cc-compiler-%s",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
"""

# Tools that run during the build keep the usual toolchain. Only the folder of their outputs tells
# them apart in every version of Bazel.
_IS_FOR_TARGET = """
def _impl(ctx):
    folder = ctx.bin_dir.path.split("/")[1]
    return [config_common.FeatureFlagInfo(value = str(folder != "host" and "-exec" not in folder))]

is_for_target = rule(implementation = _impl)
"""

def _find_program(ctx, name, remedy):
    program = ctx.path(name) if name.startswith("/") else ctx.which(name)
    if not program or not program.exists:
        fail("cannot find %s; %s" % (name, remedy))
    return program

def _write_script(ctx, clang, flags):
    """The script finds its files beside itself, so that no path depends on the checkout."""
    quoted = "'%s'" % str(clang).replace("'", "'\\''")
    ctx.file(_SCRIPT, '#!/bin/sh\nhere=${0%%/*}\nexec %s %s "$@"\n' % (quoted, " ".join(flags)))

def _ask_flags(ctx, clang, words):
    """Returns words for the script, and links the plugin that they name into the toolchain."""
    command = _find_program(ctx, ctx.attr.command, "install cxxremap, and put it on PATH or in `command`")
    if hasattr(ctx, "watch"):
        ctx.watch(command)
    result = ctx.execute([command, "flags", "--relative", "--compiler=%s" % clang] + words)
    if result.return_code != 0:
        fail("cxxremap flags failed:\n" + result.stderr)
    if result.stderr:
        print(result.stderr)  # buildifier: disable=print

    flags = []
    for line in result.stdout.splitlines():
        option, _, value = line.strip('"').partition("=")
        if option in ("-fplugin", "-fpass-plugin"):
            plugin = ctx.path(value)
            line = "%s=%s/%s" % (option, _FOLDER, plugin.basename)
            if option == "-fplugin":
                for file in (plugin, plugin.dirname.get_child(_ENGINE)):
                    ctx.symlink(file, "%s/%s" % (_FOLDER, file.basename))

        # The others are for tools that, unlike Bazel, do not know what an action reads.
        if not line.startswith("-Xanalyzer") and not value.startswith("-fdepfile-entry="):
            flags.append(line.replace("=%s/" % _FOLDER, "=$here/"))
    return flags

def _configure(ctx, words):
    clang = _find_program(ctx, ctx.os.environ.get("CC") or "clang", "name your clang with --repo_env=CC=")
    flags = _ask_flags(ctx, clang, words)

    # Bazel tries the compiler out, and must see it without the flags.
    _write_script(ctx, clang, [])
    cc_autoconf_impl(ctx, overriden_tools = {"gcc": _SCRIPT})
    _write_script(ctx, clang, flags)
    ctx.file("is_for_target.bzl", _IS_FOR_TARGET, executable = False)

    # Bazel 7 writes the script's absolute path, which would keep checkouts from sharing a cache.
    absolute = str(ctx.path(_SCRIPT).realpath)
    for name in ("BUILD", "builtin_include_directory_paths"):
        ctx.file(name, ctx.read(name).replace(absolute, _SCRIPT), executable = False)
    ctx.file("cc_wrapper.sh", ctx.read("cc_wrapper.sh").replace(absolute, '"${0%%/*}/%s"' % _SCRIPT))
    build = 'load(":is_for_target.bzl", "is_for_target")\n' + ctx.read("BUILD")
    ctx.file("BUILD", build + _TARGETS % get_cpu_value(ctx), executable = False)

def _record_impl(ctx):
    _configure(ctx, ["--record"])

def _optimize_impl(ctx):
    inputs = [("", ctx.attr.profile)]
    inputs += [("--from=", ctx.attr.outline)] if ctx.attr.outline else []
    inputs += [("--remapping-file=", label) for label in ctx.attr.rules]
    words = []
    for option, file in [(option, ctx.path(label)) for option, label in inputs]:
        link = "%s/%d/%s" % (_FOLDER, len(words), file.basename)
        ctx.symlink(file, link)
        words.append(option + link)
    _configure(ctx, words)

_COMMAND = attr.string(doc = "An installed cxxremap: an absolute path, or a name on PATH.", default = "cxxremap")
_VARIABLES = ["CC", "CPLUS_INCLUDE_PATH", "BAZEL_COMPILER", "BAZEL_CXXOPTS", "BAZEL_LINKLIBS", "BAZEL_LINKOPTS"]

cxxremap_record = repository_rule(
    doc = "With --extra_toolchains=@NAME//:cc, instruments every target and leaves an outline in each object.",
    implementation = _record_impl,
    attrs = {"command": _COMMAND},
    configure = True,
    environ = _VARIABLES,
)

cxxremap_optimize = repository_rule(
    doc = "With --extra_toolchains=@NAME//:cc, builds every target with the profile, repaired in each compile.",
    implementation = _optimize_impl,
    attrs = {
        "command": _COMMAND,
        "outline": attr.label(doc = "That of the build which was profiled.", allow_single_file = True),
        "profile": attr.label(allow_single_file = True, mandatory = True),
        "rules": attr.label_list(allow_files = True),
    },
    configure = True,
    environ = _VARIABLES,
)
