load("@rules_cc//cc:defs.bzl", "cc_test")

cc_test(
    name = "agreement_test",
    size = "small",
    timeout = "moderate",
    srcs = [
        "agreement_test.cc",
        "llvm_profiles.cc",
        "llvm_profiles.h",
        "random_change.cc",
        "random_change.h",
    ],
    deps = [
        "//remap/api:convert",
        "//remap/api:instr_reader",
        "//remap/api:lazy_profile",
        "//remap/api:module_repair",
        "//remap/api:sample_reader",
        "//remap/formats/instr",
        "//remap/formats/sample:sample_profile",
        "//remap/outline",
        "//remap/outline:test_outline",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
        "@llvm-project//llvm:Core",
        "@llvm-project//llvm:ProfileData",
    ],
)
