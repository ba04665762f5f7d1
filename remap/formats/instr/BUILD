# Instrumentation profiles. They are decoded here, as LLVM's readers trust their input, and encoded
# here, as LLVM's writer knows only its own version.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_formats"])

cc_library(
    name = "sections",
    srcs = ["sections.cc"],
    hdrs = [
        "bytes.h",
        "sections.h",
    ],
    deps = [
        "//:public_headers",
        "//remap/support:bytes",
        "//remap/support:input",
        "//remap/support:status",
        "@com_google_absl//absl/functional:function_ref",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "instr",
    srcs = [
        "data.cc",
        "hash_table.cc",
        "indexed.cc",
        "instr_index.cc",
        "instr_profile.cc",
        "memprof.cc",
        "memprof_section.cc",
        "raw.cc",
        "text.cc",
        "text.h",
        "uses.cc",
        "uses.h",
        "version.cc",
    ],
    hdrs = [
        "data.h",
        "hash_table.h",
        "indexed.h",
        "instr_index.h",
        "instr_profile.h",
        "memprof.h",
        "raw.h",
        "version.h",
    ],
    deps = [
        ":sections",
        "//:public_headers",
        "//remap/formats:profile",
        "//remap/names/index:position_set",
        "//remap/support:input",
        "//remap/support:machine",
        "//remap/support:status",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/hash",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:ProfileData",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "instr_profile_test",
    size = "small",
    srcs = ["instr_profile_test.cc"],
    data = ["//testdata/instr"],
    deps = [
        ":instr",
        ":sections",
        "@com_google_googletest//:gtest_main",
    ],
)
