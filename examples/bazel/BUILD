# old.proftext is from when shop::Cart was called shop::Basket.
#
#   bazel test //...

load("@cxxremap//bazel:defs.bzl", "profile_check_test", "profile_copts", "remapped_profile")
load("@cxxremap//bazel:outline.bzl", "build_outline")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

remapped_profile(
    name = "profile",
    format = "indexed",
    profiles = ["old.proftext"],
    rules = ["rules.txt"],
)

cc_binary(
    name = "shop",
    srcs = ["shop.cc"],
    copts = ["-O2"] + profile_copts(":profile"),
    deps = [":profile"],
)

# An instrumented build has every function's name and control-flow hash.
cc_library(
    name = "shop_instrumented",
    srcs = ["shop.cc"],
    copts = [
        "-O2",
        "-fprofile-generate",
    ],
    linkstatic = True,
)

profile_check_test(
    name = "profile_test",
    size = "small",
    min_weight = "99",
    new = [":shop_instrumented"],
    profile = "old.proftext",
    rules = ["rules.txt"],
)

# Keep a copy of this beside each profile. With that as `old` and this as `new`, a remapped_profile
# estimates the functions whose bodies have changed since.
build_outline(
    name = "outline",
    targets = [":shop_instrumented"],
)

profile_check_test(
    name = "outline_test",
    size = "small",
    min_weight = "99",
    new = [":outline"],
    profile = "old.proftext",
    rules = ["rules.txt"],
)
