"""The dependencies, all taken from the system."""

load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")
load(":config_repo.bzl", "config_repository")
load(":modules.bzl", "ABSEIL", "BENCHMARK", "GOOGLETEST")
load(":system_repos.bzl", "pkg_config_repository", "system_llvm")

# buildifier: disable=unnamed-macro
def system_repositories(declare):
    """Calls `declare(rule, **attributes)` for each dependency.

    Args:
      declare: What WORKSPACE and MODULE.bazel do differently.
    """
    declare(config_repository, name = "cxxremap_config")
    declare(system_llvm, name = "llvm-project")
    declare(pkg_config_repository, name = "com_google_absl", targets = ABSEIL)
    declare(pkg_config_repository, name = "com_google_googletest", targets = GOOGLETEST)
    declare(pkg_config_repository, name = "com_github_google_benchmark", targets = BENCHMARK)

# buildifier: disable=unnamed-macro
def cxxremap_system_deps():
    """For WORKSPACE: declares each dependency, unless the calling workspace already has."""
    if not native.bazel_version:  # Debian's build reports an empty version.
        # Debian's Bazel 4 cannot load Debian's bazel-rules-cc; these come from bazel-bootstrap-source.
        for name in ["rules_cc", "rules_java"]:
            maybe(native.local_repository, name = name, path = "/usr/src/bazel-bootstrap/mock_repos/" + name)
    system_repositories(maybe)
