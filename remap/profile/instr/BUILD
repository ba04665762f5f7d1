# Instrumentation profiles. They are decoded here, as LLVM's readers trust their input, and encoded
# here, as LLVM's writer knows only its own version.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "sections",
    srcs = ["sections.cc"],
    hdrs = [
        "bytes.h",
        "sections.h",
    ],
    visibility = ["//remap:__subpackages__"],
    deps = [
        "//:public_headers",
        "//remap/io:bytes",
        "//remap/io:input",
        "//remap/io:status",
        "@llvm-project//llvm:Support",
    ],
)

cc_library(
    name = "instr",
    srcs = [
        "data.cc",
        "data_accesses.cc",
        "hash_table.cc",
        "indexed_reader.cc",
        "indexed_writer.cc",
        "instr_profile.cc",
        "memprof.cc",
        "memprof_reader.cc",
        "memprof_writer.cc",
        "raw.cc",
        "raw.h",
        "text.h",
        "text_reader.cc",
        "text_writer.cc",
        "uses.cc",
        "uses.h",
        "version.cc",
    ],
    hdrs = [
        "data.h",
        "data_accesses.h",
        "hash_table.h",
        "indexed.h",
        "instr_profile.h",
        "memprof.h",
        "version.h",
    ],
    visibility = [
        "//benchmarks:__pkg__",
        "//fuzz:__pkg__",
        "//remap/cli:__pkg__",
        "//remap/plugin:__pkg__",
        "//remap/profile:__pkg__",
        "//remap/reader:__pkg__",
    ],
    deps = [
        ":sections",
        "//:public_headers",
        "//remap/io:input",
        "//remap/io:status",
        "//remap/machine",
        "//remap/profile",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/functional:function_ref",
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
