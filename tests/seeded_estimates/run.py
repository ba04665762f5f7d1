#!/usr/bin/env -S python3 -B
"""Edits random programs, estimates their profiles, and lets clang judge two properties.

Unknown is not cold: clang vectorises each loop that the edited program runs, as it does without a
profile. No change, no effect: each function that the edits do not concern gets the same code as
from the measured profile.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from edits import Change, change_of
from program import Call, Loop, Program, generate, loops_that_run, reachable, source_of, walk

CLANG = "clang-19"
CASES_OF_A_SEED = 10


def run(folder: Path, *command: str) -> str:
    """Returns what the command wrote to standard error."""
    environment = os.environ | {"LLVM_PROFILE_FILE": "old.profraw"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {done.returncode} in {folder}:\n{done.stderr}")
    return done.stderr


def profile(folder: Path, cxxremap: str, program: Program) -> None:
    commands = [{"directory": str(folder), "file": "a.c", "command": f"{CLANG} -O2 -c a.c"}]
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    for name in ("a.c", "old.c"):
        (folder / name).write_text(source_of(program))
    run(folder, CLANG, "-O2", "-fprofile-generate", "-fuse-ld=lld", "a.c", "-o", "old")
    run(folder, "./old")
    run(folder, "llvm-profdata-19", "merge", "old.profraw", "-o", "measured")
    run(folder, cxxremap, "outline", ".", "-o", "old.outline")


def compile_with(folder: Path, profile: str) -> tuple[dict[str, str], str]:
    """Returns the assembly of each function, with its section, and clang's remarks."""
    flags = ["-O2", f"-fprofile-use={profile}", "-Rpass=loop-vectorize", "-ffunction-sections"]
    remarks = run(folder, CLANG, *flags, "-S", "a.c", "-o", f"{profile}.s")
    parts = re.findall(
        r"(\.section\t\.text\.(?:\w+\.)?(f\d+|main),.*?)# -- End function",
        (folder / f"{profile}.s").read_text(),
        re.DOTALL,
    )
    return {name: text for text, name in parts}, remarks


def cold_loops(program: Program, remarks: str) -> Iterator[str]:
    places = [
        f"a.c:{number}:{found.start() + 1}"
        for number, line in enumerate(source_of(program).splitlines(), 1)
        for found in re.finditer(r"for \(", line)
    ]
    statements = (each for f in program.functions.values() for each in walk(f.body))
    place_of = dict(zip((each for each in statements if isinstance(each, Loop)), places))
    for loop in loops_that_run(program):
        if f"{place_of[loop]}: remark: vectorized loop" not in remarks:
            yield f"the loop at {place_of[loop]} runs, and is not vectorised"


def judge(folder: Path, cxxremap: str, old: Program, change: Change) -> Iterator[str]:
    (folder / "a.c").write_text(source_of(change.program))
    run(folder, cxxremap, "outline", ".", "-o", "new.outline")
    outlines = ["--from", "old.outline", "--to", "new.outline"]
    run(folder, cxxremap, "convert", "measured", *outlines, "-o", "estimated")
    estimated, remarks = compile_with(folder, "estimated")
    if "warning" in remarks:
        yield f"clang warns:\n{remarks}"
    yield from cold_loops(change.program, remarks)

    measured, _ = compile_with(folder, "measured")
    concerned = change.edited | reachable(change.program, change.affected)
    # clang lays a call to a cold function out of line. One that never ran and was edited is still cold
    # by the estimate, but has no usable record in the measured profile.
    cold = change.edited - reachable(old, [Call("f0")], only_taken=True)
    for name, function in old.functions.items():
        if any(isinstance(each, Call) and each.callee in cold for each in walk(function.body)):
            concerned.add(name)
    for name in sorted({"main", *old.functions} - concerned):
        if estimated[name] != measured[name]:
            yield f"{name} has not changed, and gets other code than from the measured profile"


def run_seed(seed: int, folder: Path, cxxremap: str, only: int | None) -> dict[str, bool]:
    """Returns whether each case passed."""
    old = generate(random.Random(seed))
    profile(folder, cxxremap, old)
    verdicts = {}
    for case in range(CASES_OF_A_SEED) if only is None else [only]:
        change = change_of(old, random.Random(f"{seed} {case}"))
        violations = list(judge(folder, cxxremap, old, change))
        verdicts[f"seed {seed}, case {case}"] = not violations
        if violations:
            print(f"FAILED  {', '.join(change.story)}", *violations, sep="\n    ")
            print(f"    To replay it: --seed {seed} --case {case} --keep FOLDER", flush=True)
    return verdicts


def main() -> int:
    built = "cxxremap" if Path("cxxremap").is_file() else "bazel-bin/cxxremap"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--cases", type=int, default=1, help="run seeds until this many are done")
    parser.add_argument("--case", type=int, help="run only this case of each seed")
    parser.add_argument("--cxxremap", type=Path, default=built, help="default: %(default)s")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="work in this folder")
    arguments = parser.parse_args()

    verdicts: dict[str, bool] = {}
    seed = arguments.seed
    with tempfile.TemporaryDirectory(dir=os.environ.get("TEST_TMPDIR")) as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        while len(verdicts) < arguments.cases:
            verdicts |= run_seed(seed, folder, str(arguments.cxxremap.resolve()), arguments.case)
            seed += 1
    if path := os.environ.get("XML_OUTPUT_FILE"):
        cases = "".join(
            f'<testcase name="{name}">{"" if passed else "<failure/>"}</testcase>\n'
            for name, passed in verdicts.items()
        )
        Path(path).write_text(f"<testsuites><testsuite>\n{cases}</testsuite></testsuites>\n")
    passed = sum(verdicts.values())
    print(f"Seeds {arguments.seed} to {seed - 1}: {passed} passed, {len(verdicts) - passed} failed")
    return 0 if passed == len(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
