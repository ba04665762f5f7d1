"""A small C program as a tree of statements: how to make one up, to print it and to run it.

Every function takes a length `n` and a `mode`, and passes both on. The mode is always 1, so the
tree alone tells which loops run.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

MODE = 1
OPERATIONS = ("+=", "-=", "^=", "|=")


@dataclass(eq=False)
class Loop:
    """Goes over two arrays. clang vectorises it, unless it takes it for cold or short."""

    operation: str
    factor: int


@dataclass(eq=False)
class Call:
    callee: str
    by_pointer: bool = False


@dataclass(eq=False)
class ErrorExit:
    """Prints a message and returns, on a condition that never holds."""


@dataclass(eq=False)
class If:
    comparison: str  # Of the mode with `value`: "==", "!=", "<" or ">=".
    value: int
    then: list["Statement"]
    otherwise: list["Statement"]

    def holds(self) -> bool:
        outcomes = {"==": self.value == MODE, "<": self.value > MODE}
        outcomes |= {"!=": not outcomes["=="], ">=": not outcomes["<"]}
        return outcomes[self.comparison]


Statement = Loop | Call | ErrorExit | If


@dataclass
class Function:
    body: list[Statement]
    inlinable: bool = False
    names: tuple[str, str, str] = ("n", "mode", "i")  # Its parameters, and its loops' counter.


@dataclass
class Program:
    length: int
    rounds: int
    is_dense: bool  # Each function is on one line.
    functions: dict[str, Function] = field(default_factory=dict)  # main() calls "f0".


def walk(statements: list[Statement], only_taken: bool = False) -> Iterator[Statement]:
    """In the order of the source."""
    for statement in statements:
        yield statement
        if isinstance(statement, If):
            for arm in (statement.then, statement.otherwise):
                if not only_taken or (arm is statement.then) == statement.holds():
                    yield from walk(arm, only_taken)


def reachable(program: Program, start: list[Statement], only_taken: bool = False) -> set[str]:
    """The functions that these statements lead to."""
    names: set[str] = set()
    pending = [start]
    while pending:
        for each in walk(pending.pop(), only_taken):
            if isinstance(each, Call) and each.callee not in names:
                names.add(each.callee)
                pending.append(program.functions[each.callee].body)
    return names


def loops_that_run(program: Program) -> list[Loop]:
    names = reachable(program, [Call("f0")], only_taken=True)
    statements = (each for name in names for each in walk(program.functions[name].body, True))
    return [each for each in statements if isinstance(each, Loop)]


def random_loop(rng: random.Random) -> Loop:
    return Loop(rng.choice(OPERATIONS), rng.randrange(3, 1000, 2))


def generate(rng: random.Random) -> Program:
    """A function calls only those after it. The last one has no caller."""
    program = Program(rng.choice([2000, 100000]), rng.choice([1, 20]), rng.random() < 0.3)
    names = [f"f{i}" for i in range(rng.randint(4, 7))]

    def statements(callees: list[str], values: list[int], least: int) -> list[Statement]:
        made: list[Statement] = []
        for _ in range(rng.randint(least, 2)):
            kind = rng.random()
            if kind < 0.4 and len(values) > 3:
                # Nested conditions differ, so that clang can fold none of them away.
                value, *rest = rng.sample(values, len(values))
                arms = statements(callees, rest, 1), statements(callees, rest, 0)
                made.append(If(rng.choice(["==", "!="]), value, *arms))
            elif kind < 0.7 and callees:
                made.append(Call(rng.choice(callees)))
            else:
                made.append(random_loop(rng))
        return made

    for position, name in enumerate(names):
        body = [*statements(names[position + 1 : -1], [1, 2, 3, 4, 5], 1), random_loop(rng)]
        program.functions[name] = Function(body)
    program.functions["f0"].body.append(Call("f1"))
    return program


def _lines(statements: list[Statement], names: tuple[str, str, str]) -> Iterator[str]:
    n, mode, i = names
    for each in statements:
        if isinstance(each, Loop):
            yield f"for (int {i} = 0; {i} < {n}; {i}++)"
            yield f"  B[{i}] {each.operation} A[{i}] * {each.factor};"
        elif isinstance(each, Call):
            yield f"{'to_' if each.by_pointer else ''}{each.callee}({n}, {mode});"
        elif isinstance(each, ErrorExit):
            yield from (f"if ({n} == -7) {{", '  puts("bad length");', "  return;", "}")
        else:
            yield f"if ({mode} {each.comparison} {each.value}) {{"
            yield from (f"  {line}" for line in _lines(each.then, names))
            yield "} else {"
            yield from (f"  {line}" for line in _lines(each.otherwise, names))
            yield "}"


def source_of(program: Program) -> str:
    """The loops come in the order of the functions and of walk(), and then those of main()."""
    everything = [each for function in program.functions.values() for each in walk(function.body)]
    pointed_at = {each.callee for each in everything if isinstance(each, Call) and each.by_pointer}
    lines = ["int puts(const char *);", "unsigned A[100000], B[100000];"]
    for name, function in program.functions.items():
        kind = "static" if function.inlinable else "__attribute__((noinline))"
        lines.append(f"{kind} void {name}(int, int);")
    lines += [f"void (*volatile to_{name})(int, int) = {name};" for name in sorted(pointed_at)]
    for name, function in program.functions.items():
        head = f"void {name}(int {function.names[0]}, int {function.names[1]}) {{"
        text = [head, *(f"  {line}" for line in _lines(function.body, function.names)), "}"]
        lines += [" ".join(map(str.strip, text))] if program.is_dense else text
    lines += [
        "int main(int argc, char **argv) {",
        f"  for (int round = 0; round < {program.rounds} * argc; round++)",
        f"    f0({program.length} - argc, argc);",
        "}",
    ]
    return "".join(f"{line}\n" for line in lines)
