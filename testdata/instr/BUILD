# Instrumentation profiles of every kind, and the programs behind them. See remake.sh.

filegroup(
    name = "instr",
    srcs = glob(
        ["**"],
        exclude = [
            "BUILD",
            "remake.sh",
        ],
    ),
    visibility = ["//:__subpackages__"],
)
