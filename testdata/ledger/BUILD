# A sample profile of ledger.cc, in which nearly every place has a count of its own. Its functions are
# Run(int (*)(int), int), Scale(int), Twice(int) and Next(int). Report(int*, int) never ran.
filegroup(
    name = "ledger",
    srcs = [
        "ledger.cc",
        "ledger.prof",
    ],
    visibility = ["//:__subpackages__"],
)
