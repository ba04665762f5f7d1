# benchmarks/run builds these and prints the ratios.

load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "library_benchmark",
    srcs = ["library_benchmark.cc"],
    deps = [
        "//remap/names/index",
        "//remap/names/rewrite",
        "@com_github_google_benchmark//:benchmark",
        "@llvm-project//llvm:ProfileData",
    ],
)

# history.sh compiles this by itself, for two commits.
cc_binary(
    name = "round_trip",
    srcs = ["round_trip.cc"],
    deps = ["//:core"],
)

cc_binary(
    name = "corpus_facts",
    srcs = ["corpus_facts.cc"],
    deps = [
        "//remap/names:profile_name",
        "//remap/names/index",
        "//remap/names/itanium:mangler",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
    ],
)
