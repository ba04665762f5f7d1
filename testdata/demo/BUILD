# A real profile from before a rename, with its rules and the names from after. See remake.sh.

filegroup(
    name = "demo",
    srcs = [
        "fresh.profdata",
        "new.txt",
        "old.profdata",
        "rules.txt",
    ],
    visibility = ["//:__subpackages__"],
)
