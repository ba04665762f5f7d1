# From a profile's names, the rules and a new build, to a renaming with an outcome for each name.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_resolve"])

cc_library(
    name = "plan",
    srcs = [
        "collisions.cc",
        "new_build.cc",
        "old_names.cc",
        "plan.cc",
        "tally.cc",
    ],
    hdrs = [
        "collisions.h",
        "finding.h",
        "instances.h",
        "name_store.h",
        "new_build.h",
        "old_names.h",
        "plan.h",
        "tally.h",
    ],
    deps = [
        "//remap/formats:profile",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/itanium:spelling",
        "//remap/names/rewrite",
        "//remap/names/rules",
        "//remap/support:machine",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/numeric:int128",
        "@com_google_absl//absl/types:span",
    ],
)

cc_test(
    name = "collisions_test",
    size = "small",
    srcs = ["collisions_test.cc"],
    deps = [
        ":plan",
        "@com_google_googletest//:gtest_main",
    ],
)
