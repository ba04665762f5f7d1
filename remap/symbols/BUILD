# Names out of lists, binaries, debug info, bitcode and profiles.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//remap:sees_symbols"])

cc_library(
    name = "symbols",
    srcs = [
        "bitcode.cc",
        "bitcode.h",
        "build_product.cc",
        "collector.cc",
        "collector.h",
        "debug_info.cc",
        "debug_info.h",
        "declaration_lines.cc",
        "embedded.cc",
        "gcc_notes.cc",
        "instrumentation.cc",
        "instrumentation.h",
        "object_names.cc",
        "object_names.h",
        "symbols.cc",
    ],
    hdrs = [
        "build_product.h",
        "declaration_lines.h",
        "embedded.h",
        "gcc_notes.h",
        "symbols.h",
    ],
    deps = [
        "//remap/formats:open",
        "//remap/formats:profile",
        "//remap/formats/gcda",
        "//remap/formats/instr",
        "//remap/formats/instr:sections",
        "//remap/names:name_map",
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/outline",
        "//remap/support:bytes",
        "//remap/support:input",
        "//remap/support:llvm_error",
        "//remap/support:machine",
        "//remap/support:signals",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@llvm-project//llvm:BitReader",
        "@llvm-project//llvm:Core",
        "@llvm-project//llvm:DebugInfoDWARF",
        "@llvm-project//llvm:Demangle",
        "@llvm-project//llvm:Object",
        "@llvm-project//llvm:Support",
    ],
)

cc_test(
    name = "symbols_test",
    size = "small",
    srcs = ["symbols_test.cc"],
    data = ["//testdata/toolchains"],
    deps = [
        ":symbols",
        "@com_google_googletest//:gtest_main",
    ],
)
