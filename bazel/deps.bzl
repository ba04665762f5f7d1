"""WORKSPACE dependencies, all taken from the system."""

load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")
load(":modules.bzl", "ABSEIL", "BENCHMARK", "GOOGLETEST")
load(":system_repos.bzl", "pkg_config_repository", "system_llvm", "system_llvm_headers")

# buildifier: disable=unnamed-macro
def cxxremap_system_deps():
    """Declares each dependency, unless the calling workspace already has."""
    if not native.bazel_version:  # Debian's build reports an empty version.
        # Debian's Bazel 4 cannot load Debian's bazel-rules-cc; these come from bazel-bootstrap-source.
        for name in ["rules_cc", "rules_java"]:
            maybe(native.local_repository, name = name, path = "/usr/src/bazel-bootstrap/mock_repos/" + name)
    maybe(system_llvm, name = "llvm-project")
    for version in [19, 22]:  # For the clang plugins alone.
        maybe(system_llvm_headers, name = "llvm_%d_headers" % version, version = version)
    maybe(pkg_config_repository, name = "com_google_absl", targets = ABSEIL)
    maybe(pkg_config_repository, name = "com_google_googletest", targets = GOOGLETEST)
    maybe(pkg_config_repository, name = "com_github_google_benchmark", targets = BENCHMARK)
