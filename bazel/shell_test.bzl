"""Tests of the command, written as shell functions."""

load(":script_test.bzl", "script_test")

def shell_test(name, data = [], size = "small", timeout = "moderate", **kwargs):
    """Runs each `test_*` function of NAME.sh as a case. tests/lib.sh says what they can use.

    Args:
      name: The script's name, without ".sh".
      data: Files that it reads, under "$ROOT".
      size: As for any test.
      timeout: As for any test.
      **kwargs: As for any test.
    """
    script = name + ".sh"
    script_test(
        name = name,
        src = "//tests:lib.sh",
        args = ["$(location %s)" % script],
        data = data + [script, "//:cxxremap"],
        size = size,
        timeout = timeout,
        **kwargs
    )
