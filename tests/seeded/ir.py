"""Reads what clang attached to each function, from the LLVM IR that it prints."""

import hashlib
import re
from dataclasses import dataclass

# The kinds of value profile, by LLVM's numbers, as the columns of a report call them.
TARGET_COLUMNS = {0: "call targets", 2: "vtable targets"}


@dataclass
class Definition:
    id: int
    symbol: str
    entry_count: int
    branch_weights: set[int]
    targets: list[tuple[str, int, int]]  # The column, the hash of the name, and the count.


def name_hash(name):
    return int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little", signed=True)


def _definition(head, body, metadata):
    line = re.search(r"\bline: (\d+)", metadata[re.search(r"!dbg !(\d+)", head)[1]])[1]
    definition = Definition(int(line), re.search(r'@"?([^"(]+)', head)[1], 0, set(), [])
    for reference in re.findall(r"!prof !(\d+)", head + body):
        node = metadata[reference]
        numbers = [int(number) for number in re.findall(r"\bi(?:32|64) (-?\d+)", node)]
        if '"function_entry_count"' in node:
            definition.entry_count = numbers[0]
        elif '"branch_weights"' in node:
            definition.branch_weights.update(numbers)
        elif '"VP"' in node:
            kind, _total, *pairs = numbers
            for target, count in zip(pairs[::2], pairs[1::2], strict=True):
                definition.targets.append((TARGET_COLUMNS[kind], target, count))
    return definition


def definitions(printed):
    """Those of all the modules in the text, which were compiled with line tables."""
    modules = printed.split("; ModuleID = ")[1:]
    assert modules, f"clang printed no IR:\n{printed}"
    for module in modules:
        metadata = dict(re.findall(r"^!(\d+) = (.*)", module, re.MULTILINE))
        for head, body in re.findall(r"^(define [^\n]*)(.*?)^}", module, re.MULTILINE | re.DOTALL):
            yield _definition(head, body, metadata)
