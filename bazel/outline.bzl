"""A rule that outlines C++ targets. docs/estimating.md describes it."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain")
load("@cxxremap_config//:config.bzl", "CC_COMMON", "CC_INFO")

_OutlinesInfo = provider("The outline of each source of a target and its deps.", fields = ["files"])

_COMMAND = attr.label(default = Label("//bazel:command"), allow_files = True, cfg = "exec")
_DEPS = ["deps", "implementation_deps"]
_SOURCES = ["c", "cc", "cpp", "cxx", "c++", "C"]

def _expanded(ctx, attribute):
    words = []
    for text in getattr(ctx.rule.attr, attribute, []):
        words += ctx.tokenize(ctx.expand_make_variables(attribute, text, {}))
    return words

def _arguments(ctx, toolchain, context, source):
    """The command with which Bazel would compile the source."""
    features = CC_COMMON.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features + ["module_maps", "layering_check"],
    )
    cpp = ctx.fragments.cpp
    if source.extension == "c":
        action, flags = ACTION_NAMES.c_compile, cpp.copts + cpp.conlyopts + _expanded(ctx, "copts") + _expanded(ctx, "conlyopts")
    else:
        action, flags = ACTION_NAMES.cpp_compile, cpp.copts + cpp.cxxopts + _expanded(ctx, "copts") + _expanded(ctx, "cxxopts")
    variables = CC_COMMON.create_compile_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        source_file = source.path,
        user_compile_flags = flags,
        include_directories = context.includes,
        quote_include_directories = context.quote_includes,
        system_include_directories = depset(transitive = [context.system_includes, getattr(context, "external_includes", depset())]),
        preprocessor_defines = depset(_expanded(ctx, "local_defines"), transitive = [context.defines]),
    )
    compiler = CC_COMMON.get_tool_for_action(feature_configuration = features, action_name = action)
    return [compiler] + CC_COMMON.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = action,
        variables = variables,
    )

def _outline(ctx, inputs, outline, mnemonic, reads = []):
    ctx.actions.run(
        executable = ctx.files._command[0],
        arguments = [ctx.actions.args().add("outline").add("-o", outline).add_all(inputs)],
        inputs = depset(inputs, transitive = reads),
        outputs = [outline],
        mnemonic = mnemonic,
        progress_message = "Outlining %s" % outline.short_path,
        use_default_shell_env = True,
    )

def _outlines_impl(target, ctx):
    deps = [dep for attribute in _DEPS for dep in getattr(ctx.rule.attr, attribute, [])]
    files = getattr(ctx.rule.files, "srcs", []) if CC_INFO in target else []
    outlines = []
    for source in [file for file in files if file.extension in _SOURCES]:
        toolchain = find_cpp_toolchain(ctx)
        infos = [each[CC_INFO] for each in [target] + deps if CC_INFO in each]
        context = CC_COMMON.merge_cc_infos(cc_infos = infos).compilation_context
        stem = "_outlines/%s/%s" % (ctx.label.name, source.short_path.replace("../", "external/"))
        commands = ctx.actions.declare_file(stem + ".json")
        command = {"arguments": _arguments(ctx, toolchain, context, source), "directory": ".", "file": source.path}
        ctx.actions.write(commands, json.encode([command]))
        outlines.append(ctx.actions.declare_file(stem + ".outline"))
        others = [file for file in files if file.extension not in _SOURCES]
        reads = [depset([source] + others), context.headers, toolchain.all_files]
        _outline(ctx, [commands], outlines[-1], "OutlineSource", reads)
    inherited = [dep[_OutlinesInfo].files for dep in deps if _OutlinesInfo in dep]
    return [_OutlinesInfo(files = depset(outlines, transitive = inherited))]

_outlines = aspect(
    implementation = _outlines_impl,
    attr_aspects = _DEPS,
    attrs = {
        "_cc_toolchain": attr.label(default = Label("@bazel_tools//tools/cpp:current_cc_toolchain")),
        "_command": _COMMAND,
    },
    fragments = ["cpp"],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)

def _build_outline_impl(ctx):
    parts = depset(transitive = [target[_OutlinesInfo].files for target in ctx.attr.targets])
    if not parts:
        fail("`targets` has no C or C++ source")
    out = ctx.actions.declare_file(ctx.label.name + ".outline")
    _outline(ctx, parts.to_list(), out, "JoinOutlines")
    return [DefaultInfo(files = depset([out]))]

build_outline = rule(
    doc = "Outlines C++ targets and all their deps, one action for each source, into NAME.outline.",
    implementation = _build_outline_impl,
    attrs = {
        "targets": attr.label_list(aspects = [_outlines], mandatory = True),
        "_command": _COMMAND,
    },
)
