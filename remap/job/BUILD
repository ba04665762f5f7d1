# The passes of `convert` and `check`. convert.cc and check.cc list them in order.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//remap:sees_job"])

# The one pass that the plugin runs too.
cc_library(
    name = "estimation",
    srcs = [
        "estimation.cc",
        "sample_estimation.cc",
    ],
    hdrs = [
        "estimation.h",
        "sample_estimation.h",
    ],
    deps = [
        "//:public_headers",
        "//remap/estimate",
        "//remap/formats/instr",
        "//remap/formats/sample:sample_profile",
        "//remap/outline",
        "//remap/report",
        "//remap/resolve",
        "//remap/support:status",
        "//remap/symbols",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "job",
    srcs = [
        "build_report.cc",
        "check.cc",
        "convert.cc",
        "job.cc",
        "messages.cc",
        "read.cc",
        "source.cc",
        "strict.cc",
    ],
    hdrs = [
        "build_report.h",
        "job.h",
        "source.h",
        "strict.h",
    ],
    deps = [
        ":estimation",
        "//:public_headers",
        "//remap/advise/explain:rule_usage",
        "//remap/advise/infer:from_files",
        "//remap/estimate",
        "//remap/formats:open",
        "//remap/formats:profile",
        "//remap/formats/gcda",
        "//remap/formats/instr",
        "//remap/formats/sample:sample_profile",
        "//remap/names:name_map",
        "//remap/names/index",
        "//remap/names/index:position_set",
        "//remap/names/itanium:spelling",
        "//remap/names/rust",
        "//remap/outline",
        "//remap/report",
        "//remap/resolve",
        "//remap/support:folder",
        "//remap/support:in_order",
        "//remap/support:output",
        "//remap/support:status",
        "//remap/symbols",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/hash",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:Support",
    ],
)
