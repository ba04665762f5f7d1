"""The dependencies of MODULE.bazel, all taken from the system."""

load(":deps.bzl", "system_repositories")

def _declare(rule, **attributes):
    rule(**attributes)

def _system_impl(_ctx):
    system_repositories(_declare)

system = module_extension(implementation = _system_impl)
