load("//bazel:script_test.bzl", "script_test")

# The first few seeds. CONTRIBUTING.md says how to run more.
script_test(
    name = "seeded_estimates_test",
    size = "small",
    timeout = "moderate",
    src = "run.py",
    args = ["--cases=40"],
    data = glob(["*.py"]) + ["//:cxxremap"],
    tags = ["no-sanitizers"],
)
