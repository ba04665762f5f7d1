"""Rules for building with a profile from before a rename. docs/builds.md describes them."""

load("@cxxremap_config//:config.bzl", "CC_COMMON", "CC_INFO")

_ATTRIBUTES = {
    "new": attr.label_list(doc = "What holds the new names, as for --to.", allow_files = True),
    "old": attr.label_list(doc = "What holds the old names, as for --from.", allow_files = True),
    "options": attr.string_list(doc = "Further words for the command."),
    "rules": attr.label_list(doc = "Rule files.", allow_files = True),
    "_command": attr.label(default = Label("//bazel:command"), allow_files = True, cfg = "exec"),
}

def _names(targets):
    """The files of these targets, with only one form of each C++ library."""
    files = []
    for target in targets:
        outputs = target.files.to_list()
        archives = [file for file in outputs if file.extension in ("a", "lo")]
        files += archives or outputs
    return files

def _inputs(ctx):
    """Each input file but the profiles, with the option that passes it."""
    return ([("--remapping-file=", file) for file in ctx.files.rules] +
            [("--to=", file) for file in _names(ctx.attr.new)] +
            [("--from=", file) for file in _names(ctx.attr.old)])

def _linking_context(ctx, profile):
    """Gives the profile to the link too, as link-time optimisation reads it again."""
    flag = ctx.actions.declare_file(ctx.label.name + ".link_flag")
    ctx.actions.run_shell(
        # Only the file shows which kind it is. An indexed profile starts with byte 255 and "lprofi".
        command = """use=sample-use; [ "$(head -c 7 "$1" | tail -c 6)" != lprofi ] || use=use
            echo "'-fprofile-$use=$1'" >"$2" """,
        arguments = [profile.path, flag.path],
        inputs = [profile],
        outputs = [flag],
        mnemonic = "ProfileLinkFlag",
        use_default_shell_env = True,
    )
    linker_input = CC_COMMON.create_linker_input(
        owner = ctx.label,
        user_link_flags = depset(["@" + flag.path]),
        additional_inputs = depset([flag, profile]),
    )
    return CC_COMMON.create_linking_context(linker_inputs = depset([linker_input]))

def _convert(ctx, inputs, out, words, mnemonic):
    """Takes files, each with the option that passes it."""
    arguments = ctx.actions.args().add("convert").add("-o", out).add_all(words)
    for option, file in inputs:
        arguments.add(file, format = option + "%s")
    ctx.actions.run(
        executable = ctx.files._command[0],
        arguments = [arguments],
        inputs = [file for _, file in inputs],
        outputs = [out],
        mnemonic = mnemonic,
        use_default_shell_env = True,
        progress_message = "Writing profile %s" % out.short_path,
    )

def _shards(ctx):
    """Adds up the profiles under their old names, so that no change to the code does it again."""
    profiles, size = ctx.files.profiles, ctx.attr.shard_size
    if size <= 0 or len(profiles) <= size:
        return profiles
    shards = []
    for start in range(0, len(profiles), size):
        shards.append(ctx.actions.declare_file("%s.shards/%d.prof" % (ctx.label.name, len(shards))))
        _convert(ctx, [("", file) for file in profiles[start:start + size]], shards[-1], [], "MergeProfiles")
    return shards

def _remapped_profile_impl(ctx):
    out = ctx.outputs.out or ctx.actions.declare_file(ctx.label.name + ".prof")
    words = ctx.attr.options + (["--format", ctx.attr.format] if ctx.attr.format else [])
    _convert(ctx, [("", file) for file in _shards(ctx)] + _inputs(ctx), out, words, "RemapProfile")

    # As a header, the profile is an input of every compile that has this target among its deps.
    headers = CC_COMMON.create_compilation_context(headers = depset([out]))
    info = CC_INFO(compilation_context = headers, linking_context = _linking_context(ctx, out))
    return [DefaultInfo(files = depset([out])), info]

remapped_profile = rule(
    doc = "Runs `cxxremap convert`. Put it in a target's `deps`, and profile_copts() in its `copts`.",
    implementation = _remapped_profile_impl,
    attrs = dict(
        _ATTRIBUTES,
        format = attr.string(values = ["", "text", "indexed", "binary", "extbinary"]),
        out = attr.output(doc = "By default, NAME.prof."),
        profiles = attr.label_list(allow_files = True, allow_empty = False, mandatory = True),
        shard_size = attr.int(doc = "Adds up so many profiles in each action first. They must be of one build."),
    ),
)

def profile_copts(profile, sample = False):
    """The flags with which clang uses a remapped_profile, and Bazel compiles again when it changes.

    Args:
      profile: The label of a remapped_profile in the same target's `deps`.
      sample: Whether it is a sample profile.

    Returns:
      A list for `copts`.
    """
    path = "$(location %s)" % profile
    use = "-fprofile-sample-use=" if sample else "-fprofile-use="
    return [use + path, "-Xclang", "-fdepfile-entry=" + path]

def _profile_check_test_impl(ctx):
    if not ctx.attr.new:
        fail("`new` must name the build to check the profile against")
    if not ctx.attr.min_weight and not ctx.attr.strict:
        fail("set `min_weight` or `strict`, or the test cannot fail")
    command = ctx.files._command[0]
    inputs = [("", ctx.file.profile)] + _inputs(ctx)
    words = ["./" + command.short_path, "check"] + ctx.attr.options
    words += [option + file.short_path for option, file in inputs]
    words += ["--min-weight=" + ctx.attr.min_weight] if ctx.attr.min_weight else []
    words += ["--strict"] if ctx.attr.strict else []
    quoted = ["'%s'" % word.replace("'", "'\\''") for word in words]

    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, '#!/bin/sh\nexec %s "$@"\n' % " ".join(quoted), is_executable = True)
    runfiles = ctx.runfiles(files = [command] + [file for _, file in inputs])
    return [DefaultInfo(executable = script, runfiles = runfiles)]

profile_check_test = rule(
    doc = "Runs `cxxremap check`, and fails if too little of the profile fits the new build.",
    implementation = _profile_check_test_impl,
    test = True,
    attrs = dict(
        _ATTRIBUTES,
        min_weight = attr.string(doc = 'A percentage, such as "99.5".'),
        profile = attr.label(allow_single_file = True, mandatory = True),
        strict = attr.bool(),
    ),
)
