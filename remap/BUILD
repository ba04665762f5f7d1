# The layers, from the bottom up. A folder may use only those that come before it here.

LAYERS = [
    "support",
    "names",
    "formats",
    "outline",
    "symbols",
    "change",
    "resolve",
    "estimate",
    "advise",
    "report",
    "job",
    "api",
    "plugin",
    "cli",
]

# What puts the layers together, measures them or tests them.
OUTSIDE = [
    "//",
    "//benchmarks",
    "//fuzz",
    "//package",
    "//tests/agreement",
]

[package_group(
    name = "sees_" + layer,
    packages = ["//remap/%s/..." % user for user in LAYERS[height:]] + OUTSIDE,
) for height, layer in enumerate(LAYERS)]
