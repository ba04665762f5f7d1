# Everything that may see the project's private libraries.
package_group(
    name = "internal",
    packages = ["//..."],
)

# What may see terms and rules. Profile adapters and reports may not.
package_group(
    name = "core_users",
    packages = [
        "//benchmarks/...",
        "//fuzz/...",
        "//remap/explain/...",
        "//remap/index/...",
        "//remap/infer/...",
        "//remap/itanium/...",
        "//remap/plugin/...",
        "//remap/rewrite/...",
        "//remap/rules/...",
    ],
)
