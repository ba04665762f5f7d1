# The only user of LLVM's demangler: terms, their keys, and the way back to text.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_names"])

cc_library(
    name = "terms",
    srcs = [
        "equivalences.cc",
        "omissions.cc",
        "tag_classes.cc",
        "term_factory.cc",
    ],
    hdrs = [
        "arena.h",
        "equivalences.h",
        "fingerprint.h",
        "for_each_term.h",
        "inlining.h",
        "levels.h",
        "limits.h",
        "map_term.h",
        "omissions.h",
        "tag_classes.h",
        "term.h",
        "term_factory.h",
    ],
    deps = [
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "parser",
    srcs = [
        "demangler.h",
        "demangler_encodings.h",
        "demangler_expressions.h",
        "demangler_names.h",
        "demangler_pieces.h",
        "demangler_types.h",
        "parser.cc",
    ],
    hdrs = ["parser.h"],
    copts = ["-fomit-frame-pointer"],  # The hot loops need the register.
    deps = [
        ":terms",
        "@llvm-project//llvm:Demangle",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "mangler",
    srcs = ["mangler.cc"],
    hdrs = ["mangler.h"],
    deps = [
        ":parser",
        ":terms",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "spelling",
    srcs = [
        "numbered.cc",
        "spelling.cc",
    ],
    hdrs = [
        "numbered.h",
        "spelling.h",
    ],
    deps = [
        ":mangler",
        ":parser",
        ":terms",
        "//remap/names:profile_name",
        "@llvm-project//llvm:Demangle",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "test_names",
    testonly = True,
    hdrs = ["test_names.h"],
    data = ["//testdata/names"],
)

cc_test(
    name = "parser_test",
    size = "small",
    srcs = ["parser_test.cc"],
    deps = [
        ":mangler",
        ":parser",
        ":spelling",
        ":test_names",
        "@com_google_googletest//:gtest_main",
        "@llvm-project//llvm:Demangle",
    ],
)
