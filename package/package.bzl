"""Rules that turn the project's many small libraries into what `tools/install` installs."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain")
load("@cxxremap_config//:config.bzl", "CC_COMMON", "CC_INFO")

def _merged_archive_impl(ctx):
    objects = []
    flags = []
    info = CC_COMMON.merge_cc_infos(cc_infos = [dep[CC_INFO] for dep in ctx.attr.deps])
    for linker_input in info.linking_context.linker_inputs.to_list():
        flags += linker_input.user_link_flags
        for library in linker_input.libraries:
            objects += library.pic_objects or library.objects

    toolchain = find_cpp_toolchain(ctx)
    ctx.actions.run(
        executable = toolchain.ar_executable,
        # "q" keeps members that have the same name.
        arguments = [ctx.actions.args().add("qcsD").add(ctx.outputs.archive).add_all(objects)],
        inputs = depset(objects, transitive = [toolchain.all_files]),
        outputs = [ctx.outputs.archive],
        mnemonic = "CppArchive",
    )

    # A library must follow all that use it, so of its repeats the last one stays.
    libraries = [flag for flag in flags if not flag.startswith("-Wl,--p")]
    last_first = {flag: None for flag in reversed(libraries)}
    ctx.actions.write(ctx.outputs.link_flags, " ".join(reversed(last_first.keys())) + "\n")

merged_archive = rule(
    doc = "One static library of all the objects in `deps`, and the system libraries that it needs.",
    implementation = _merged_archive_impl,
    attrs = {
        "archive": attr.output(mandatory = True),
        "deps": attr.label_list(providers = [CC_INFO]),
        "link_flags": attr.output(mandatory = True),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)

def _install_tree_impl(ctx):
    tree = ctx.outputs.out.path + ".tree"
    commands = ["set -e", "rm -rf " + tree]
    for target, place in ctx.attr.files.items():
        mode = "755" if place.startswith("bin/") else "644"
        for file in target.files.to_list():
            path = place + file.basename if place.endswith("/") else place
            commands.append("install -D -m %s %s %s/%s" % (mode, file.path, tree, path))
    for link, destination in ctx.attr.symlinks.items():
        commands.append("ln -s %s %s/%s" % (destination, tree, link))
    commands += [
        "tar -c -f %s -C %s --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner ." %
        (ctx.outputs.out.path, tree),
        "rm -r " + tree,
    ]
    ctx.actions.run_shell(
        command = "\n".join(commands),
        inputs = ctx.files.files,
        outputs = [ctx.outputs.out],
        mnemonic = "InstallTree",
        use_default_shell_env = True,
    )

install_tree = rule(
    doc = "A tar file of an installation.",
    implementation = _install_tree_impl,
    attrs = {
        "files": attr.label_keyed_string_dict(
            doc = "The path of each file, or its folder if that ends in a slash. Of two in one place, the later stays.",
            allow_files = True,
        ),
        "out": attr.output(mandatory = True),
        "symlinks": attr.string_dict(),
    },
)
