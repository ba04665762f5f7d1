"""The edits that a seed chooses from. Each changes a program in place."""

import copy
import random
from collections.abc import Callable
from dataclasses import dataclass

from program import Call, ErrorExit, Function, If, Program, Statement, random_loop, walk


@dataclass
class Site:
    """One statement of one function."""

    program: Program
    function: str
    block: list[Statement]
    position: int
    rng: random.Random

    @property
    def statement(self) -> Statement:
        return self.block[self.position]

    def add_function(self, function: Function) -> str:
        name = f"f{len(self.program.functions)}"
        self.program.functions[name] = function
        return name

    def insert(self, statement: Statement) -> list[Statement]:
        self.block.insert(self.position, statement)
        return [statement]


# Returns the statements that may now run more or less often, or None if it does not suit the site.
Edit = Callable[[Site], list[Statement] | None]


def reformat(site: Site) -> list[Statement]:
    site.program.is_dense = not site.program.is_dense
    return []


def extract(site: Site) -> list[Statement]:
    helper = Function([site.statement], inlinable=site.rng.random() < 0.5)
    if site.rng.random() < 0.5:
        helper.names = ("count", "how", "k")
    site.block[site.position] = Call(site.add_function(helper))
    return [site.statement]


def inline(site: Site) -> list[Statement] | None:
    call = site.statement
    if not isinstance(call, Call):
        return None
    body = copy.deepcopy(site.program.functions[call.callee].body)
    # clang would fold a condition that one around the call has decided, and a dead loop with it.
    if any(isinstance(each, If | ErrorExit) for each in body):
        return None
    site.block[site.position : site.position + 1] = body
    return body


def invert(site: Site) -> list[Statement] | None:
    """The program does what it did."""
    branch = site.statement
    if not isinstance(branch, If):
        return None
    branch.comparison = {"==": "!=", "!=": "==", "<": ">=", ">=": "<"}[branch.comparison]
    branch.then, branch.otherwise = branch.otherwise, branch.then
    return [branch]


def swap_arms(site: Site) -> list[Statement] | None:
    branch = site.statement
    if not isinstance(branch, If):
        return None
    branch.then, branch.otherwise = branch.otherwise, branch.then
    return [branch]


def change_condition(site: Site) -> list[Statement] | None:
    """The other arm now runs."""
    branch = site.statement
    if not isinstance(branch, If):
        return None
    branch.comparison, branch.value = (">=" if branch.holds() else "<"), site.rng.randint(50, 99)
    return [branch]


def guard(site: Site) -> list[Statement]:
    otherwise: list[Statement] = [random_loop(site.rng)] if site.rng.random() < 0.5 else []
    comparison, value = site.rng.choice(["<", ">="]), site.rng.randint(10, 40)
    site.block[site.position] = If(comparison, value, [site.statement], otherwise)
    return [site.statement]


def add_loop(site: Site) -> list[Statement]:
    return site.insert(random_loop(site.rng))


def add_error_exit(site: Site) -> list[Statement]:
    return site.insert(ErrorExit())


def _leaf(site: Site) -> str:
    """A new function, or an old one that nothing calls and that calls nothing."""
    functions = site.program.functions
    calls = {
        name: [e for e in walk(f.body) if isinstance(e, Call)] for name, f in functions.items()
    }
    called = {call.callee for each in calls.values() for call in each} | {site.function}
    unused = [name for name in functions if name not in called and not calls[name]]
    if unused and site.rng.random() < 0.5:
        return site.rng.choice(unused)
    return site.add_function(Function([random_loop(site.rng)]))


def add_call(site: Site) -> list[Statement]:
    return site.insert(Call(_leaf(site)))


def call_through_pointer(site: Site) -> list[Statement]:
    return site.insert(Call(_leaf(site), by_pointer=True))


EDITS: list[Edit] = [
    reformat,
    extract,
    inline,
    invert,
    swap_arms,
    change_condition,
    guard,
    add_loop,
    add_error_exit,
    add_call,
    call_through_pointer,
]


@dataclass
class Change:
    program: Program
    story: list[str]
    edited: set[str]  # The functions whose text has changed, by more than its layout.
    affected: list[Statement]


def change_of(old: Program, rng: random.Random) -> Change:
    """One to three edits."""
    change = Change(copy.deepcopy(old), [], set(), [])
    for _ in range(rng.choice([1, 1, 2, 3])):
        affected = None
        while affected is None:
            name = rng.choice(list(old.functions))
            body = change.program.functions[name].body
            arms = [arm for e in walk(body) if isinstance(e, If) for arm in (e.then, e.otherwise)]
            block = rng.choice([each for each in (body, *arms) if each])
            edit = rng.choice(EDITS)
            affected = edit(Site(change.program, name, block, rng.randrange(len(block)), rng))
        change.story.append(f"{edit.__name__} in {name}")
        change.affected += affected
        if edit is not reformat:
            change.edited.add(name)
    return change
