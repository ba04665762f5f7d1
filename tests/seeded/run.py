#!/usr/bin/env -S python3 -B
"""Converts the profiles of random programs, and asks clang and lld whether cxxremap told the truth.

Each seed gives a program, a change and a way to build, and one case for each kind of --to.
With --gcc the profiles are GCC's, and g++ is asked.
"""

import argparse
import itertools
import os
import shlex
import sys
import tempfile
import textwrap
import traceback
from pathlib import Path
from xml.etree import ElementTree

from gcc_scenario import GccScenario
from scenario import Case, Scenario


def parse_arguments():
    built = "cxxremap" if Path("cxxremap").is_file() else "bazel-bin/cxxremap"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--cases", type=int, default=1, help="run seeds until this many are done")
    parser.add_argument(
        "--gcc", action="store_true", help="build with g++, and convert .gcda files"
    )
    parser.add_argument("--cxxremap", type=Path, default=built, help="default: %(default)s")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep each seed's files, and a replay.sh, here"
    )
    arguments = parser.parse_args()
    if not arguments.cxxremap.is_file():
        parser.error(f"{arguments.cxxremap} does not exist; run 'bazel build //:cxxremap'")
    return arguments


def run_seed(seed, arguments):
    """Returns its cases, after printing those that fail."""
    with tempfile.TemporaryDirectory(dir=os.environ.get("TEST_TMPDIR")) as scratch:
        folder = (arguments.keep or Path(scratch)).resolve() / str(seed)
        kind = GccScenario if arguments.gcc else Scenario
        scenario = kind(seed, folder, str(arguments.cxxremap.resolve()))
        try:
            cases = scenario.run()
        except Exception:  # noqa: BLE001 - A fault of the test must say which seed shows it.
            cases = [Case(f"seed {seed}", [f"fault of the test: {traceback.format_exc()}"])]

    failed = [case for case in cases if case.violations]
    for case in failed:
        print(f"FAILED  {case.name}")
        print(textwrap.indent("\n".join(case.violations), "    "))
    if failed:
        print(f"Seed {seed} is:\n{textwrap.indent(str(scenario), '    ')}")
        replay = ["tests/seeded/run.py", "--seed", str(seed), "--keep", "/tmp/seeded"]
        replay += ["--gcc"] if arguments.gcc else []
        print(f"To replay it: {shlex.join(replay)}\n", flush=True)
    return cases


def write_junit(cases, path):
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name="seeded")
    for case in cases:
        element = ElementTree.SubElement(suite, "testcase", name=case.name, classname="seeded")
        if case.violations:
            ElementTree.SubElement(element, "failure")
    ElementTree.indent(suites)  # tools/test counts by the line.
    ElementTree.ElementTree(suites).write(path)


def main():
    arguments = parse_arguments()
    cases = []
    for seed in itertools.count(arguments.seed):
        cases += run_seed(seed, arguments)
        if len(cases) >= arguments.cases:
            break
    if path := os.environ.get("XML_OUTPUT_FILE"):
        write_junit(cases, path)
    failed = sum(1 for case in cases if case.violations)
    print(f"Seeds {arguments.seed} to {seed}: {len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
