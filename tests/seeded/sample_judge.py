"""Sample profiles. They are written from clang's names for the functions, as no profiler runs."""

import ir
from judge import FUNCTIONS, Judge, NewBuild, Record, Use
from program import Kind
from source import count_of, mark_of

CALL_TARGETS = ir.TARGET_COLUMNS[0]


def _symbols(sources):
    """Of each function, by its id."""
    return {each.id: each.symbol for each in ir.definitions(sources.unoptimised_ir())}


def _records(program, symbols):
    """Like-named functions share a record, unless their symbols differ."""
    callees = {f.callee for f in program.functions.values()}
    by_symbol, targets = {}, []
    for f in program.functions.values():
        is_inlined = (
            f.inlinable
            and f.kind not in (Kind.ENTRY, Kind.INLINE)
            and f.id not in callees
            and len(program.like_named(f)) == 1
        )
        outer = program.entry(f.file).id if is_inlined else 0
        record = Record(FUNCTIONS, f.id, count_of(f.id), symbols[f.id], inlined_into=outer)
        by_symbol.setdefault(record.name, record)
        if f.callee in symbols:
            targets.append(Record(CALL_TARGETS, f.id, f.id, symbols[f.callee], f.callee, outer))
    return [*by_symbol.values(), *targets]


def _text(records):
    """Each function is on one line, so all its samples have the offset 0."""
    targets = {r.mark: f" {r.name}:{r.weight}" for r in records if r.column == CALL_TARGETS}
    functions = [r for r in records if r.column == FUNCTIONS]
    for outer in (r for r in functions if not r.inlined_into):
        inlined = [r for r in functions if r.inlined_into == outer.function]
        yield f"{outer.name}:{sum(r.weight for r in [outer, *inlined])}:{outer.weight}"
        yield f" 0: {outer.weight}{targets.get(outer.mark, '')}"
        for record in inlined:
            yield f" 0: {record.name}:{record.weight}"
            yield f"  0: {record.weight}{targets.get(record.mark, '')}"


class SampleJudge(Judge):
    def profile_old(self, sources):
        symbols = _symbols(sources)
        self.records = _records(sources.program, symbols)
        self.profile = self.workspace.write_lines("out/old.samples", _text(self.records))
        if self.mode.encoding != "text":
            flags = ["--use-md5"] if self.mode.encoding == "md5" else []
            merge = ["llvm-profdata-19", "merge", "--sample", "--extbinary", *flags, self.profile]
            self.profile = "out/old.extbinary"
            self.workspace.run(*merge, "-o", self.profile)
        if self.mode.gives_old_names:
            names = self.workspace.write_lines("out/old.list", sorted(set(symbols.values())))
            self.arguments = ["--from", names]

    def build_new(self, sources):
        self._new = sources
        self._symbols = _symbols(sources)
        fresh = _text(_records(sources.program, self._symbols))
        names = sorted(set(self._symbols.values()))
        write = self.workspace.write_lines
        return [
            NewBuild("instrumented", [sources.build("instrumented", "-fprofile-generate")]),
            NewBuild("fresh-profile", [write("out/new.samples", fresh)], shows_files=False),
            NewBuild("list", [write("out/list", names)], shows_files=False),
            *self.ordinary_builds(sources),
        ]

    def uses(self, profile):
        flags = [f"-fprofile-sample-use={profile}", "-gline-tables-only", "-emit-llvm"]
        _, printed = self._new.compile("use", *flags, llvm_options=["-print-after=sample-profile"])
        definitions = list(ir.definitions(printed))
        uses = {Use((FUNCTIONS, mark_of([d.entry_count])), d.id) for d in definitions}
        uses = {use for use in uses if use.key[1] > 0}

        # Some profiles make clang look a function up without its ".__uniq.N".
        names = [(symbol, function) for function, symbol in self._symbols.items()]
        names += [(self._symbols[u.function].split(".__uniq.")[0], u.function) for u in uses]
        for definition in definitions:
            for column, target, count in definition.targets:
                uses.update(Use((column, count), f) for n, f in names if ir.name_hash(n) == target)
        return uses
