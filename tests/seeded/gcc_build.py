"""A small program for g++, and the ways in which a build system may lay out its objects."""

import json
import os
import random
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from workspace import Workspace

HEADER = """\
namespace {scope} {{
extern volatile int sink;
inline int fn_shared(int n) {{ for (int i = 0; i < n % 5; ++i) sink = sink + i; return n; }}
__attribute__((noinline)) static int fn_header(int n) {{ if (n % 7) sink = n; return n; }}
template <class T> struct Box {{
  T fn_extern(T n) {{ for (T i = 0; i < n % 9; ++i) if (i % 3) sink = i; else n += sink; return n; }}
}};
extern template struct Box<int>;
int fn_a(int), fn_b(int), fn_target(int);
extern int (*volatile hook)(int);
}}
"""

PART = """\
#include "common.h"
namespace {scope} {{
__attribute__((noinline)) static int fn_local_{name}(int n) {{ if (n % {modulus}) sink = 1; return n; }}
int fn_{name}(int n) {{
  int sum = fn_local_{name}(n) + fn_header(n);{branch}
  for (int i = 0; i < n % 11; ++i) sum += {terms};
  return sum;
}}
}}
"""

MAIN = """\
#include "common.h"
namespace {scope} {{
template struct Box<int>;
volatile int sink;
int (*volatile hook)(int);
int fn_target(int n) {{ return n & 3; }}
}}
int main() {{
  using namespace {scope};
  hook = fn_target;
  for (int i = 0; i < {rounds}; ++i) sink = (fn_a(i) + fn_b(i / 2)) & 7;
}}
"""

TERMS = ["fn_shared(i)", "Box<int>().fn_extern(i)", "hook(i)", "1u * n % (i + 1u)"]


@dataclass(frozen=True)
class Program:
    terms: tuple[str, ...]
    modulus: int
    rounds: int
    is_unity: bool
    scope: str = "v1"
    folder: str = "lib"  # Of b.cc.
    blank_lines: int = 0
    edit: str = ""  # "branch", "calls", "division" or "file", all of them in or beside fn_b().

    @staticmethod
    def of(rng: random.Random) -> "Program":
        terms = tuple(rng.sample(TERMS, rng.randint(1, len(TERMS))))
        return Program(terms, rng.randint(2, 6), rng.randint(50, 900), rng.random() < 0.25)

    def units(self) -> list[str]:
        """The files that are compiled."""
        return ["main.cc", *(["unity.cc"] if self.is_unity else ["a.cc", f"{self.folder}/b.cc"])]

    def files(self) -> dict[str, str]:
        def part(name: str, edit: str) -> str:
            callee = "hook" if edit == "calls" else "fn_target"
            divisor = "(n + 2u)" if edit == "division" else "3u"
            terms = [*self.terms, f"{callee}(n)", f"{callee}(sum)", f"sum % {divisor}"]
            branch = " if (n == 77) sink = fn_target(n);" if edit == "branch" else ""
            return PART.format(
                name=name, branch=branch, **vars(self) | {"terms": " + ".join(terms)}
            )

        included = ["a.cc", f"{self.folder}/b.cc", *(["c.cc"] if self.edit == "file" else [])]
        texts = {
            "common.h": "#pragma once\n" + HEADER.format(**vars(self)),
            "main.cc": MAIN.format(**vars(self)),
            "a.cc": part("a", ""),
            f"{self.folder}/b.cc": part("b", self.edit),
            "c.cc": "int fn_c(int n) { return n + 3; }\n",
            "unity.cc": "".join(f'#include "{name}"\n' for name in included),
        }
        return {name: "\n" * self.blank_lines + text for name, text in texts.items()}


@dataclass(frozen=True)
class Layout:
    generator: str  # CMake's, or empty for commands of our own.
    is_recursive: bool  # Each compiler runs in its source's subfolder of the build.
    spelling: str  # Of the object's path.
    objects: str  # The name of their folder.
    has_profile_folder: bool
    prefix: str  # What -fprofile-prefix-path names.
    is_linked: bool  # The tree is reached through a symbolic link.
    maps_paths: bool

    @staticmethod
    def of(rng: random.Random) -> "Layout":
        has_profile_folder = rng.random() < 0.75
        return Layout(
            generator=rng.choice(["Ninja", "Unix Makefiles"]) if rng.random() < 0.125 else "",
            is_recursive=rng.random() < 0.5,
            spelling=rng.choice(["plain", "./", "../", "absolute", "absolute ../"]),
            objects=rng.choice([".", "obj", ".libs"]),
            has_profile_folder=has_profile_folder,
            prefix=rng.choice(["", "", "tree", "build", "cwd"]) if has_profile_folder else "",
            is_linked=rng.random() < 0.25,
            maps_paths=rng.random() < 0.25,
        )


class Build:
    """One program in one layout, in the folders TREE/src and TREE/build."""

    def __init__(self, workspace: Workspace, program: Program, layout: Layout, tree: str) -> None:
        self._workspace = workspace
        self._layout = layout
        self.folder = workspace.root / tree / "build"
        shutil.rmtree(self.folder.parent / "src", ignore_errors=True)
        for pattern in ("*.o", "*.gcda", "*.gcno"):
            for file in self.folder.rglob(pattern):
                if "CompilerId" not in file.name:
                    file.unlink()
        for name, text in program.files().items():
            workspace.write(f"{tree}/src/{name}", text)
        self.tree = workspace.root / (f"{tree}.link" if layout.is_linked else tree)
        if not self.tree.exists():
            workspace.run("ln", "-s", tree, self.tree.name)
        units = program.units()
        # For each unit: where the compiler runs, and the paths of the source and the object.
        self._commands = self._ask_cmake(units) if layout.generator else [*map(self._plan, units)]
        self.objects = [Path(os.path.normpath(cwd / path)) for cwd, _, path in self._commands]

    def _plan(self, unit: str) -> tuple[Path, str, str]:
        layout, build = self._layout, self.tree / "build"
        cwd = (build / unit).parent if layout.is_recursive else build
        path = (build / unit).parent / layout.objects / f"{Path(unit).stem}.o"
        if layout.spelling.endswith("../"):
            cwd /= "work"
        for folder in (cwd, path.parent):
            self._workspace.run("mkdir", "-p", str(folder))
        typed = os.path.relpath(path, cwd)
        start = {"./": "./", "absolute": f"{cwd}/", "absolute ../": f"{cwd}/"}
        return cwd, str(self.tree / "src" / unit), start.get(layout.spelling, "") + typed

    def _ask_cmake(self, units: list[str]) -> list[tuple[Path, str, str]]:
        """Its probes leave notes of their own in the build folder."""
        top = "cmake_minimum_required(VERSION 3.21)\nproject(p CXX)\n"
        source = self.tree / "src"
        for unit in units:
            folder, name = os.path.split(unit)
            target = f"add_library({Path(name).stem}_objects OBJECT {name})\n"
            top += f"add_subdirectory({folder})\n" if folder else target
            if folder:
                self._workspace.write(str(source / folder / "CMakeLists.txt"), target)
        self._workspace.write(str(source / "CMakeLists.txt"), top)
        self._workspace.run(
            *("cmake", "-G", self._layout.generator, "-S", str(source)),
            *("-B", str(self.tree / "build"), "-DCMAKE_CXX_COMPILER=g++"),
            *("-DCMAKE_CXX_FLAGS=-ftest-coverage", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"),
            "-DCMAKE_CXX_COMPILER_WORKS=ON",
            "-DCMAKE_CXX_ABI_COMPILED=ON",
        )
        commands = {}
        for entry in json.loads((self.folder / "compile_commands.json").read_text()):
            words = shlex.split(entry["command"])
            cwd, path = Path(entry["directory"]), words[words.index("-o") + 1]
            (cwd / path).parent.mkdir(parents=True, exist_ok=True)
            commands[Path(entry["file"]).name] = (cwd, entry["file"], path)
        return [commands[Path(unit).name] for unit in units]

    def compile(self, mode: str, profile: Path, *flags: str) -> list[str]:
        """Takes "generate" or "use". Returns what the compiler printed for each unit."""
        layout, printed = self._layout, []
        flag = f"-fprofile-{mode}" + (f"={profile}" if layout.has_profile_folder else "")
        for cwd, source, path in self._commands:
            command = ["g++", "-O2", f"-I{self.tree}/src", flag, *flags]
            if layout.prefix:
                prefix = {"tree": self.tree, "build": self.tree / "build", "cwd": cwd}
                command.append(f"-fprofile-prefix-path={prefix[layout.prefix]}")
            if layout.maps_paths:
                command.append(f"-ffile-prefix-map={self.tree}=.")
            # The compiler takes its folder's name from PWD, which keeps a link in it.
            in_folder = ["env", "-C", str(cwd), f"PWD={cwd}", "LC_ALL=C"]
            result = self._workspace.run(*in_folder, *command, "-c", source, "-o", path)
            printed.append(result.stderr)
        return printed

    def train(self, profile: Path, *flags: str) -> None:
        self.compile("generate", profile, *flags)
        self._workspace.run("g++", "-fprofile-generate", *map(str, self.objects), "-o", "out/run")
        self._workspace.run("out/run")
        copy_files(self.folder, profile, ".gcda")
        self._remove_counts()

    def use(self, profile: Path, *flags: str) -> tuple[list[bytes], list[str]]:
        """Returns the objects, and what the compiler printed."""
        if not self._layout.has_profile_folder:
            copy_files(profile, self.folder, ".gcda")
        try:
            printed = self.compile("use", profile, *flags)
        finally:
            self._remove_counts()
        return [path.read_bytes() for path in self.objects], printed

    def _remove_counts(self) -> None:
        for file in self.folder.rglob("*.gcda"):
            file.unlink()


def copy_files(source: Path, destination: Path, extension: str) -> None:
    for file in source.rglob(f"*{extension}"):
        copy = destination / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
