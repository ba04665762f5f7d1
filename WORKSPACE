workspace(name = "cxxremap")

load("//bazel:deps.bzl", "cxxremap_system_deps")

cxxremap_system_deps()
