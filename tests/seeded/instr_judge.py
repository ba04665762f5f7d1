"""Instrumentation profiles: IR, front-end and context-sensitive. The programs really run."""

import ir
from judge import FUNCTIONS, Judge, NewBuild, Record, Use
from source import function_of, mark_of

PROFDATA = "llvm-profdata-19"


def _parse_record(lines, program):
    """Yields the function of one record of a text profile, and then its targets."""
    name, _hash, size = next(lines), next(lines), int(next(lines))
    counters = [int(next(lines)) for _ in range(size)]
    mark = mark_of(counters)
    yield Record(FUNCTIONS, mark, sum(counters), name)
    callee = program.functions[function_of(mark)].callee
    for _kind in range(int(next(lines, 0))):
        column = ir.TARGET_COLUMNS[int(next(lines))]
        for _site in range(int(next(lines))):
            for _target in range(int(next(lines))):
                target, count = next(lines).rsplit(":", 1)
                assert int(count) == mark, f"{name} called {target} {count} times"
                yield Record(column, mark, mark, target, callee)


class InstrJudge(Judge):
    def _merge(self, inputs, output, *flags):
        return self.workspace.run(
            PROFDATA, "merge", "--keep-vtable-symbols", *flags, *inputs, "-o", output
        ).stdout

    def _run(self, binary, *arguments):
        self.workspace.run("env", f"LLVM_PROFILE_FILE={binary}.profraw", binary, *arguments)
        return f"{binary}.profraw"

    def _train(self, sources):
        """Returns the instrumented binaries, their raw profiles, and the records of those."""
        is_front_end = self.mode.profile == "front-end"
        flag = "-fprofile-instr-generate" if is_front_end else "-fprofile-generate"
        binaries = [sources.build("instrumented", flag)]
        raw = [self._run(binaries[0])]
        if self.mode.profile == "context-sensitive":
            first = sources.output("first.profdata")
            self._merge(raw, first)
            binaries.append(sources.build("cs", f"-fprofile-use={first}", "-fcs-profile-generate"))
            raw.append(self._run(binaries[1], "second"))

        records = []
        for paragraph in self._merge(raw, "-", "--text").strip().split("\n\n"):
            lines = (line for line in paragraph.splitlines() if not line.startswith(("#", ":")))
            records += _parse_record(lines, sources.program)
        return binaries, raw, records

    def profile_old(self, sources):
        _, raw, self.records = self._train(sources)
        self._indexed = sources.output("profdata")
        self._merge(raw, self._indexed)
        self.profile = raw[0] if self.mode.encoding == "raw" else self._indexed

    def build_new(self, sources):
        self._new = sources
        binaries, raw, fresh = self._train(sources)
        # A target is found if it has the name that the new program's own profile gives it.
        self._function_by_hash = {ir.name_hash(r.name): r.named_function for r in fresh}
        names = self.workspace.write_lines("out/list", sorted({r.name for r in fresh}))
        builds = [
            NewBuild("instrumented", binaries[:1]),
            NewBuild("fresh-profile", raw),
            NewBuild("list", [names]),
            *self.ordinary_builds(sources),
        ]
        if len(binaries) > 1:
            builds.append(NewBuild("both-instrumented", binaries))
        return builds

    def _annotations(self, profile):
        """Yields each function of the new program with what the profile has added to it."""
        flags = [f"-fprofile-use={profile}", "-gline-tables-only", "-emit-llvm"]
        if self.mode.profile == "front-end":
            yield from ir.definitions(self._new.unoptimised_ir(flags[0]))
            return
        options = ["-print-before=pgo-instr-use", "-print-after=pgo-instr-use"]
        objects, printed = self._new.compile("use", *flags, llvm_options=options)
        if self.mode.profile == "context-sensitive" and self.mode.thin_lto:
            printed += self._new.link("use", objects, flags[0], llvm_options=options)[1]
        # The context-sensitive pass meets the first pass's weights, as the optimiser left them.
        for dumps in printed.split("IR Dump Before")[1:]:
            before, after = (ir.definitions(dump) for dump in dumps.split("IR Dump After"))
            for old, new in zip(before, after, strict=True):
                new.branch_weights -= old.branch_weights
                yield new

    def uses(self, profile):
        uses = set()
        for definition in self._annotations(self._indexed if profile == self.profile else profile):
            if mark := mark_of(definition.branch_weights):
                uses.add(Use((FUNCTIONS, mark), definition.id))
            for column, target, count in definition.targets:
                if target in self._function_by_hash:
                    uses.add(Use((column, count), self._function_by_hash[target]))
        return uses
