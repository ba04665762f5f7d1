"""Order files, for lld's --symbol-ordering-file."""

import json
import re

from judge import FUNCTIONS, Judge, NewBuild, Record, Use


def _is_promoted(symbol):
    """ThinLTO gives a local function that another module needs a suffix with a hash."""
    return "." in re.sub(r"\.__uniq\.\d+", "", symbol)


class OrderJudge(Judge):
    def _symbols(self, binary):
        """The program's functions in the order of their addresses: pairs of an id and a symbol."""
        listing = self.workspace.run("llvm-nm-19", "--numeric-sort", binary).stdout
        addresses, symbols = zip(*re.findall(r"^(\w+) [TtW] (\S+)$", listing, re.MULTILINE))
        symbolize = ["llvm-symbolizer-19", f"--obj={binary}", "--output-style=JSON"]
        places = json.loads(self.workspace.run(*symbolize, *(f"0x{a}" for a in addresses)).stdout)
        lines = [place["Symbol"][-1]["StartLine"] for place in places]  # 0 in the C library.
        return [(line, symbol) for line, symbol in zip(lines, symbols) if line]

    def profile_old(self, sources):
        by_symbol = {}
        # A promoted function may keep its plain symbol too. The one with the suffix sorts last.
        symbols = dict(sorted(self._symbols(sources.build("debug", "-g"))))
        for function, symbol in symbols.items():
            by_symbol.setdefault(symbol, Record(FUNCTIONS, function, 1, symbol))
        self.records = list(by_symbol.values())
        # An order file has no counts, so the mark is a comment above the symbol.
        lines = (f"# {record.mark}\n{record.name}" for record in self.records)
        self.profile = self.workspace.write_lines("out/old.order", lines)

    def build_new(self, sources):
        self._new = sources
        builds = {build.kind: build for build in self.ordinary_builds(sources)}
        self._objects = builds["objects"].files
        linked = self._symbols(builds["debug"].files[0])

        symbols = dict(linked)
        for record in self.records:
            is_gone = record.function not in symbols
            if is_gone or _is_promoted(record.name) or _is_promoted(symbols[record.function]):
                self.unforeseeable.add(record.function)
        if self.mode.thin_lto:  # Only the link decides which symbols there are.
            del builds["objects"], builds["bitcode"]
        names = self.workspace.write_lines("out/list", (symbol for _, symbol in linked))
        return [*builds.values(), NewBuild("list", [names], shows_files=False)]

    def uses(self, profile):
        flag = f"-Wl,--symbol-ordering-file={profile}"
        laid_out = self._symbols(self._new.link("ordered", self._objects, flag)[0])
        uses, mark, listed = set(), 0, []
        for line in self.workspace.read(profile).decode().splitlines():
            if line.startswith("#"):
                mark = int(line[1:])
            elif placed := [function for function, symbol in laid_out if symbol == line]:
                uses.update(Use((FUNCTIONS, mark), function) for function in placed)
                listed.append(line)
        order = [symbol for _, symbol in laid_out if symbol in listed]
        assert [*dict.fromkeys(order)] == [*dict.fromkeys(listed)], "lld kept to another order"
        return uses
