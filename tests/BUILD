# Tests of the command, with real compilers and LLVM's own tools. lib.sh says how to write one.

load("//bazel:shell_test.bzl", "shell_test")

exports_files(["lib.sh"])

shell_test(
    name = "check_test",
    data = [
        "//docs:report.schema.json",
        "//testdata/demo",
    ],
)

shell_test(
    name = "convert_test",
    data = ["//testdata/demo"],
)

# It would spend its time in the browser again.
shell_test(
    name = "html_test",
    data = ["//testdata/meter:meter.cc"],
    tags = ["no-sanitizers"],
)

shell_test(
    name = "lib_test",
    data = ["lib.sh"],
    tags = ["no-sanitizers"],
)

shell_test(
    name = "match_test",
    data = ["//testdata/demo"],
)

shell_test(
    name = "migration_test",
    data = ["//testdata/shop:shop.cc"],
)

shell_test(
    name = "merge_test",
    tags = ["threads"],
)

shell_test(name = "output_test")

shell_test(
    name = "usage_test",
    data = ["//:tools/setup.sh"],
)

shell_test(name = "names_test")

shell_test(
    name = "sample_test",
    data = [
        "//testdata/collatz",
        "//testdata/shapes",
    ],
)

shell_test(
    name = "sample_edits_test",
    data = ["//testdata/ledger"],
)

shell_test(
    name = "sample_repair_test",
    data = [
        "//remap/plugin:plugins",
        "//testdata/ledger",
    ],
    tags = ["no-sanitizers"],  # A stock clang cannot load the plugins.
)

shell_test(
    name = "layout_test",
    data = ["//testdata/shapes"],
)

shell_test(
    name = "package_test",
    data = [
        "//examples/c:match_in_c.c",
        "//package",
        "//testdata/meter:meter.cc",
        "//testdata/shapes",
    ],
    tags = ["no-sanitizers"],
)

# It reads the whole checkout, so its result is never taken from the cache.
shell_test(
    name = "bazel_test",
    size = "medium",
    timeout = "long",
    data = ["//package"],
    tags = [
        "external",
        "local",
        "no-sanitizers",
    ],
)

shell_test(
    name = "instr_test",
    data = ["//testdata/instr"],
)

shell_test(
    name = "toolchains_test",
    data = [
        "//testdata/instr",
        "//testdata/toolchains",
    ],
)

shell_test(
    name = "examples_test",
    data = [
        "//examples:find_records",
        "//examples:own_reader",
        "//examples:read_profile",
        "//testdata/instr",
    ],
)

shell_test(
    name = "plugin_test",
    data = [
        "//remap/plugin:plugins",
        "//testdata/instr",
    ],
    tags = ["no-sanitizers"],  # A stock clang cannot load them.
)

shell_test(
    name = "repair_test",
    data = [
        "//:tools/setup.sh",
        "//examples:guide/run",
        "//remap/plugin:plugins",
        "//testdata/meter:meter.cc",
        "//testdata/meter:old.v2.outline",
    ],
    tags = ["no-sanitizers"],  # A stock clang cannot load the plugins.
)

shell_test(
    name = "infer_test",
    data = [
        "//testdata/demo",
        "//testdata/mangling",
    ],
)

shell_test(
    name = "rename_test",
    data = ["//testdata/mangling"],
)

shell_test(
    name = "rules_test",
    data = ["//testdata/mangling"],
)

shell_test(
    name = "edits_test",
    data = ["//testdata/mangling"],
)

shell_test(
    name = "edits_plugin_test",
    data = [
        "//remap/plugin:plugins",
        "//testdata/mangling",
    ],
    tags = ["no-sanitizers"],  # A stock clang cannot load the plugins.
)

# It would spend its time in the compiler again.
shell_test(
    name = "spelling_test",
    tags = ["no-sanitizers"],
)

shell_test(
    name = "estimate_test",
    data = [
        "//testdata/meter:meter.cc",
        "//testdata/meter:old.v1.outline",
        "//testdata/meter:old.v2.outline",
    ],
)

# It would spend its time in the compiler again.
shell_test(
    name = "estimate_harm_test",
    data = ["//docs:report.schema.json"],
    tags = ["no-sanitizers"],
)

shell_test(
    name = "outline_test",
    data = [
        "//testdata/meter:meter.cc",
        "//testdata/shop:shop.cc",
    ],
)

shell_test(
    name = "gcda_test",
    data = ["//testdata/gcc"],
)

shell_test(name = "afdo_test")

shell_test(name = "propeller_test")

shell_test(
    name = "rust_test",
    data = ["//testdata/rust"],
)

shell_test(name = "msvc_test")
