"""A folder in which programs are built. All that happens there is also written to replay.sh."""

import json
import shlex
import shutil
import subprocess

from source import source_of

CLANG = "clang-19"


class CommandFailed(Exception):
    pass


class Workspace:
    def __init__(self, root):
        self.root = root
        if (root / "replay.sh").exists():  # An earlier run kept it.
            shutil.rmtree(root)
        (root / "out").mkdir(parents=True)
        self._log(f"cd {shlex.quote(str(root))}")

    def _log(self, text):
        with open(self.root / "replay.sh", "a") as script:
            print(text, file=script)

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)
        self._log(f"cat >{path} <<'END'\n{text}END")
        return path

    def write_lines(self, path, lines):
        return self.write(path, "".join(f"{line}\n" for line in lines))

    def read(self, path):
        return (self.root / path).read_bytes()

    def run(self, *command):
        self._log(shlex.join(command))
        result = subprocess.run(
            command,
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            raise CommandFailed(
                f"{shlex.join(command)} exited with {result.returncode}:\n{result.stderr[-2000:]}"
            )
        return result


class Sources:
    """The old or the new program. The new takes the old one's place on disk, as in a checkout."""

    def __init__(self, workspace, mode, program, is_new):
        self.workspace = workspace
        self.program = program
        self.side = "new" if is_new else "old"
        self._flags = mode.flags(workspace.root, is_new)
        self._llvm_options = mode.llvm_options()
        self._paths = [mode.spell(workspace.root, path) for path in program.files]
        for file, path in enumerate(program.files):
            workspace.write(path, source_of(program, file))

    def output(self, name):
        return f"out/{self.side}-{name}"

    def _commands(self, name, flags, llvm_options=()):
        """Yields a command for each file. Its last word is the object."""
        options = [
            word for each in (*self._llvm_options, *llvm_options) for word in ("-mllvm", each)
        ]
        for file, path in enumerate(self._paths):
            output = self.output(f"{name}.{file}.o")
            yield [CLANG, *self._flags, *options, *flags, "-c", path, "-o", output]

    def compile(self, name, *flags, llvm_options=()):
        """Returns the objects, and what the compiler printed."""
        commands = list(self._commands(name, flags, llvm_options))
        printed = "".join(self.workspace.run(*command).stderr for command in commands)
        return [command[-1] for command in commands], printed

    def outline(self, cxxremap):
        """Returns the outline of a build with -fprofile-generate."""
        commands = self._commands("outlined", ["-fprofile-generate"])
        entries = [
            {"directory": str(self.workspace.root), "file": path, "arguments": command}
            for path, command in zip(self._paths, commands, strict=True)
        ]
        database = self.workspace.write_lines(self.output("commands.json"), [json.dumps(entries)])
        self.workspace.run(cxxremap, "outline", database, "-o", self.output("outline"))
        return self.output("outline")

    def unoptimised_ir(self, *flags):
        as_text = ["-gline-tables-only", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
        outputs, _ = self.compile("ir", *as_text, *flags)
        return "".join(self.workspace.read(output).decode() for output in outputs)

    def link(self, name, objects, *flags, llvm_options=()):
        """Returns the executable, and what the linker printed."""
        options = [f"-Wl,-mllvm,{each}" for each in (*self._llvm_options, *llvm_options)]
        command = [CLANG, *self._flags, "-fuse-ld=lld", "-Wl,--threads=1", *options, *flags]
        result = self.workspace.run(*command, *objects, "-o", self.output(name))
        return self.output(name), result.stderr

    def build(self, name, *flags):
        objects, _ = self.compile(name, *flags)
        return self.link(name, objects, *flags)[0]
