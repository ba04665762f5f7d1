load("@cxxremap//bazel:defs.bzl", "profile_check_test", "profile_copts", "remapped_profile")
load("@cxxremap//bazel:outline.bzl", "build_outline")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

# These know nothing of profiles. With an installed cxxremap on PATH:
#
#   LLVM_PROFILE_FILE=$PWD/app.profraw bazel run --config=record //:app
#   llvm-profdata-19 merge app.profraw -o app.profdata
#   cxxremap outline bazel-bin/app -o app.outline
#   bazel build --config=pgo //:app
cc_library(
    name = "cart",
    srcs = ["shop.cc"],
)

cc_binary(
    name = "app",
    deps = [":cart"],
)

# The rest converts a profile ahead of the compile, with no plugin. old.proftext is from when
# shop::Cart was called shop::Basket.
#
#   bazel test //...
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
