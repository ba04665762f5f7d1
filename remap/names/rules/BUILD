# Parses rules and presets, and closes them into equivalences.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_names"])

genrule(
    name = "embed_presets",
    srcs = glob(["presets/*.rules"]),
    outs = ["preset_files.cc"],
    cmd = """{
      echo '#include "remap/names/rules/presets.h"'
      echo 'std::vector<cxxremap::Preset> cxxremap::PresetFiles() { return {'
      for file in $(SRCS); do
        printf '{"%s", R"rules(%s\\n)rules"},\\n' "$$(basename "$$file" .rules)" "$$(cat "$$file")"
      done
      echo '}; }'
    } > $@""",
)

cc_library(
    name = "presets",
    srcs = [
        "preset_files.cc",
    ],
    hdrs = ["presets.h"],
)

cc_library(
    name = "rules",
    srcs = [
        "edits.cc",
        "operands.cc",
        "rename_operands.cc",
        "rule_parser.cc",
        "rule_set.cc",
        "words.cc",
    ],
    hdrs = [
        "edits.h",
        "equation_terms.h",
        "operands.h",
        "rename_operands.h",
        "rule.h",
        "rule_parser.h",
        "rule_set.h",
        "words.h",
    ],
    deps = [
        ":presets",
        "//:public_headers",
        "//remap/names:profile_name",
        "//remap/names/itanium:parser",
        "//remap/names/itanium:spelling",
        "//remap/names/itanium:terms",
        "//remap/support:input",
        "//remap/support:status",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "rules_test",
    size = "small",
    srcs = ["rules_test.cc"],
    deps = [
        ":presets",
        ":rules",
        "//remap/names/itanium:mangler",
        "//remap/names/itanium:terms",
        "@com_google_googletest//:gtest_main",
    ],
)
