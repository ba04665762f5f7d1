# The one answer to "what is this record in the new build?".

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_resolve"])

cc_library(
    name = "resolve",
    srcs = [
        "addends.cc",
        "body.cc",
        "collisions.cc",
        "matching.cc",
        "new_build.cc",
        "old_names.cc",
        "resolution.cc",
        "resolver.cc",
        "rewriting.cc",
        "source_paths.cc",
    ],
    hdrs = [
        "addends.h",
        "body.h",
        "collisions.h",
        "decision.h",
        "finding.h",
        "matching.h",
        "new_build.h",
        "old_names.h",
        "outline_verdicts.h",
        "resolution.h",
        "resolver.h",
        "rewriting.h",
        "shared_warning.h",
        "source_paths.h",
        "tally.h",
    ],
    linkstatic = True,  # It uses the index's hidden symbols.
    deps = [
        "//remap/formats:profile",
        "//remap/formats/instr",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/edits",
        "//remap/names/index",
        "//remap/names/index:position_set",
        "//remap/names/itanium:spelling",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "//remap/support:machine",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/numeric:int128",
        "@com_google_absl//absl/types:span",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "collisions_test",
    size = "small",
    srcs = ["collisions_test.cc"],
    deps = [
        ":resolve",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "source_paths_test",
    size = "small",
    srcs = ["source_paths_test.cc"],
    deps = [
        ":resolve",
        "@com_google_googletest//:gtest_main",
    ],
)
