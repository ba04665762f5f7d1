load("//bazel:script_test.bzl", "script_test")

# The first few seeds. CONTRIBUTING.md says how to run more.
script_test(
    name = "seeded_test",
    size = "small",
    timeout = "moderate",
    src = "run.py",
    args = ["--cases=120"],
    data = glob(["*.py"]) + ["//:cxxremap"],
    tags = ["no-sanitizers"],
)

script_test(
    name = "gcc_seeded_test",
    size = "small",
    timeout = "moderate",
    src = "run.py",
    args = [
        "--cases=40",
        "--gcc",
    ],
    data = glob(["*.py"]) + ["//:cxxremap"],
    tags = ["no-sanitizers"],
)
