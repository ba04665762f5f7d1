# Outcomes and weights, and what to do about them, as text, JSON or HTML.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_report"])

genrule(
    name = "page",
    srcs = ["page.html"],
    outs = ["page.cc"],
    cmd = """{
      printf 'namespace cxxremap { extern const char kPageHtml[] = R"html('
      cat $<
      echo ')html"; }'
    } > $@""",
)

cc_library(
    name = "report",
    srcs = [
        "html.cc",
        "json.cc",
        "losses.cc",
        "module_report.cc",
        "page.cc",
        "report.cc",
        "summary.cc",
        "text.cc",
        "unprofiled.cc",
        "words.cc",
    ],
    hdrs = [
        "losses.h",
        "module_report.h",
        "report.h",
        "summary.h",
        "unprofiled.h",
        "words.h",
    ],
    linkstatic = True,  # It uses the index's hidden symbols.
    deps = [
        "//remap/advise/explain:rule_usage",
        "//remap/estimate",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/itanium:spelling",
        "//remap/names/pairing",
        "//remap/names/rules",
        "//remap/outline",
        "//remap/resolve",
        "//remap/support:bytes",
        "//remap/support:input",
        "//remap/support:machine",
        "//remap/support:status",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "losses_test",
    size = "small",
    srcs = ["losses_test.cc"],
    deps = [
        ":report",
        "@com_google_googletest//:gtest_main",
    ],
)
