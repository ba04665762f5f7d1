"""One seed for GCC: a program, a change and a layout, with g++ as the judge of each conversion."""

import random
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from gcc_build import Build, Layout, Program, copy_files
from judge import FUNCTIONS
from report import total_weights, usable_weights
from scenario import Case
from workspace import CommandFailed, Workspace

Contents = tuple[tuple[str, bytes], ...]


def contents_of(folder: Path) -> Contents:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return tuple((str(file.relative_to(folder)), file.read_bytes()) for file in files)


@dataclass
class Conversion:
    name: str
    folder: Path
    has_old_notes: bool
    is_in_place: bool
    printed: str = ""
    is_refused: bool = False


class GccScenario:
    def __init__(self, seed: int, folder: Path, cxxremap: str) -> None:
        self._seed, self._folder, self._cxxremap = seed, folder, cxxremap
        rng = random.Random(seed)
        self._layout = Layout.of(rng)
        self._old = self._new = Program.of(rng)
        self._new_tree = "tree"
        self._forgets_rules = False
        self._trains_with_notes = rng.random() < 0.3
        if rng.random() < 0.6:
            self._new = replace(
                self._old,
                scope=rng.choice(["v1", "v2"]),
                folder=rng.choice(["lib", "lib", "core"]),
                blank_lines=rng.randint(0, 1),
                edit=rng.choice(["", "", "", "branch", "calls", "division", "file"]),
            )
            self._new_tree = rng.choice(["tree", "tree", "moved"])
            self._forgets_rules = self._new.scope == "v2" and rng.random() < 0.25
        self._is_unchanged = self._new == self._old and self._new_tree == "tree"
        self._compiled: dict[Contents, tuple[list[bytes], list[str]]] = {}

    def __str__(self) -> str:
        return (
            f"{self._layout}\nold: {self._old}\nnew: {self._new}, in {self._new_tree}\n"
            f"forgets rules: {self._forgets_rules}, trains with notes: {self._trains_with_notes}"
        )

    def run(self) -> list[Case]:
        self._workspace = Workspace(self._folder)
        self._stored, self._old_notes = self._folder / "stored", self._folder / "old-notes"
        flags = ["-ftest-coverage"] if self._trains_with_notes else []
        old = Build(self._workspace, self._old, self._layout, "tree")
        old.train(self._stored, *flags)
        if not self._trains_with_notes:
            old.compile("generate", self._stored, "-ftest-coverage")
        copy_files(old.folder, self._old_notes, ".gcno")

        self._build, fresh = old, self._stored
        if not self._is_unchanged:
            self._build = Build(self._workspace, self._new, self._layout, self._new_tree)
            fresh = self._folder / "fresh"
            self._build.train(fresh, *flags)
            if not self._trains_with_notes:
                self._build.compile("generate", fresh, "-ftest-coverage")
        self._write_rules(old)

        conversions = [
            self._convert("with the old notes", has_old_notes=True),
            self._convert("without the old notes"),
            self._convert("in place", has_old_notes=True, is_in_place=True),
        ]
        # This replaces the instrumented objects, as a user's final build does.
        self._expected = self._build.use(fresh)
        conversions.append(self._convert("after the final build", has_old_notes=True))
        return [Case(f"GCC seed {self._seed}, {c.name}", self._judge(c)) for c in conversions]

    def _write_rules(self, old: Build) -> None:
        before, after = f"{old.tree}/src/", f"{self._build.tree}/src/"
        if self._layout.maps_paths:  # Rules name the files as the notes do.
            before = after = "./src/"
        rules = [f"path {before} {after}"] if before != after else []
        if self._new.folder != "lib":
            rules.insert(0, f"path {before}lib/ {after}{self._new.folder}/")
        if self._new.scope != "v1" and not self._forgets_rules:
            rules.append("rename v1 v2")
        self._workspace.write_lines("rules.txt", rules)

    def _convert(
        self, name: str, *, has_old_notes: bool = False, is_in_place: bool = False
    ) -> Conversion:
        output = self._folder / "out" / name.replace(" ", "-")
        conversion = Conversion(name, output, has_old_notes, is_in_place)
        if is_in_place:
            shutil.copytree(self._stored, output)
        command = [self._cxxremap, "convert", str(output if is_in_place else self._stored)]
        command += ["--from", str(self._old_notes)] if has_old_notes else []
        command += ["-r", "rules.txt", "--to", str(self._build.folder), "-o", str(output)]
        try:
            conversion.printed = self._workspace.run(*command).stderr
        except CommandFailed as failure:
            conversion.printed, conversion.is_refused = str(failure), True
        return conversion

    def _judge(self, conversion: Conversion) -> list[str]:
        keeps_bodies = self._new.edit in ("", "file") and not self._forgets_rules
        if conversion.is_refused:
            if not conversion.is_in_place or keeps_bodies or "destroy" not in conversion.printed:
                return [conversion.printed]
            is_intact = contents_of(conversion.folder) == contents_of(self._stored)
            return [] if is_intact else ["it refused, and yet changed the folder"]
        try:
            objects, printed = self._compile(conversion)
        except CommandFailed as failure:
            return [f"g++ does not accept the output: {failure}"]

        violations = []
        # A file that is new to the program has no counts, where a fresh profile has zeros. And
        # without the old notes, a local function cannot always be named after a move.
        is_exact = keeps_bodies and (conversion.has_old_notes or self._is_unchanged)
        has_new_file = self._new.edit == "file" and self._new.is_unity
        if is_exact and not has_new_file and objects != self._expected[0]:
            violations.append("g++ makes other objects than from a fresh profile")
        if conversion.is_in_place and self._weight(conversion.folder) < self._weight(self._stored):
            violations.append("converting in place lost counts")
        return violations + self._judge_report(conversion, printed, is_exact)

    def _compile(self, conversion: Conversion) -> tuple[list[bytes], list[str]]:
        """Allows for a mismatch only if the summary says so, and then still shows what is missing."""
        key = contents_of(conversion.folder)
        if key not in self._compiled:
            is_warned = "-Wno-coverage-mismatch" in conversion.printed and self._new.edit
            flags = ["-Wno-coverage-mismatch", "-fprofile-correction"] if is_warned else []
            self._compiled[key] = self._build.use(conversion.folder, *flags)
        return self._compiled[key]

    def _judge_report(
        self, conversion: Conversion, printed: list[str], is_exact: bool
    ) -> list[str]:
        violations = []
        if any("data file not found" in text for text in printed):
            violations.append("a file is not where g++ looks")
        warnings = sum(text.count("warning:") for text in printed)
        expected_warnings = sum(text.count("warning:") for text in self._expected[1])
        if warnings > expected_warnings and "-Wno-missing-profile" not in conversion.printed:
            violations.append("g++ warns, and the summary names no flag for -Werror")

        total, found = self._weight(self._stored), self._weight_found(printed)
        claimed = usable_weights(conversion.printed)[FUNCTIONS]
        if total_weights(conversion.printed)[FUNCTIONS] != total:
            violations.append(f"the total is {total}, but the summary is\n{conversion.printed}")
        if claimed != found:
            violations.append(f"g++ finds {found}, but the summary is\n{conversion.printed}")
        if is_exact and found != total:
            violations.append(f"g++ finds only {found} of {total}")
        return violations

    def _records(self, folder: Path) -> list[tuple[str, str, int]]:
        """The file, ident and sum of arcs of each record, as gcov-dump reads them."""
        records = []
        dump = self._workspace.run("gcov-dump", "-l", *map(str, folder.rglob("*.gcda"))).stdout
        for text in re.split(r"\n(?=.*FUNCTION ident)", dump)[1:]:
            arcs = text.split("COUNTERS")[1].split("\n", 1)[1]
            rows = re.findall(r"gcda: +\d+: ([\d ]+)$", arcs, re.MULTILINE)
            weight = sum(int(count) for row in rows for count in row.split())
            records.append((text.split(":")[0], text.split("ident=")[1].split(",")[0], weight))
        return records

    def _weight(self, folder: Path) -> int:
        return sum(weight for _, _, weight in self._records(folder))

    def _weight_found(self, printed: list[str]) -> int:
        """The weight of the input, less that of each function which g++ says has no record."""
        notes = self._workspace.run("gcov-dump", *map(str, self._old_notes.rglob("*.gcno"))).stdout
        names = dict(re.findall(r"ident=(\d+),.*`.*?(fn_[a-z_]+|main)", notes))
        missing = {
            Path(unit).stem: re.findall(r"function '.*?(fn_[a-z_]+|main).*not found in", text)
            for unit, text in zip(self._new.units(), printed, strict=True)
        }
        found = 0
        for file, ident, weight in self._records(self._stored):
            stem = re.split(r"[/#]", file)[-1].split(".")[0]
            found += 0 if names[ident] in missing[stem] else weight
        return found
