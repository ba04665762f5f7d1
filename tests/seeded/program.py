"""A small program in C and C++, as a list of functions, and a generator of random ones."""

import enum
from dataclasses import dataclass, replace

NAMESPACES = ["", "", "shop", "shop", "shop::till", "depot"]
# None is in the C library.
WORDS = """add bake boil brew carve chop clip draw drain fill fold grind hang knead lift load melt
mix pack parse peel pour press rinse roll scan seal sift slice soak sort stack stir sweep trim
weigh whisk wrap""".split()  # noqa: SIM905


class Kind(enum.Enum):
    PLAIN = enum.auto()
    INLINE = enum.auto()  # Defined in every C++ file, as if by a header.
    TEMPLATE = enum.auto()
    VIRTUAL = enum.auto()  # The name is that of its class.
    ENTRY = enum.auto()  # Calls the functions of its file. That of the first file is `main`.


class Linkage(enum.Enum):
    EXTERNAL = enum.auto()
    STATIC = enum.auto()
    ANONYMOUS = enum.auto()


@dataclass
class Function:
    id: int  # Survives every edit. It is the function's line number, and decides its count.
    name: str
    file: int
    kind: Kind = Kind.PLAIN
    linkage: Linkage = Linkage.EXTERNAL
    namespace: str = ""
    type_namespace: str = ""  # Of the class in its parameters or template arguments, if any.
    inlinable: bool = False
    branches: int = 0
    callee: int = 0  # The function that it calls indirectly, if any.
    calls_virtually: bool = False
    named_after: int = 0  # The local function of another file whose name it shares, if any.

    @property
    def is_local(self):
        return self.linkage != Linkage.EXTERNAL

    @property
    def name_id(self):
        """The same for like-named functions."""
        return self.named_after or self.id

    @property
    def qualified_name(self):
        """As a rule spells it."""
        anonymous = "(anonymous namespace)" if self.linkage == Linkage.ANONYMOUS else ""
        return "::".join(part for part in (self.namespace, anonymous, self.name) if part)


@dataclass
class Program:
    files: list[str]
    functions: dict[int, Function]
    unused_words: list[str]
    inlines: bool  # Whether any function may be inlinable.
    last_id: int = 0

    def is_cxx(self, file):
        return self.files[file].endswith(".cc")

    def entry(self, file):
        return next(f for f in self.functions.values() if f.file == file and f.kind == Kind.ENTRY)

    def like_named(self, function):
        """The function itself, and all others of its name."""
        return [f for f in self.functions.values() if f.name_id == function.name_id]

    def add(self, function):
        self.last_id += 1
        self.functions[self.last_id] = replace(function, id=self.last_id)
        return self.functions[self.last_id]


def add_random_function(rng, program, file):
    function = program.add(Function(0, program.unused_words.pop(), file))
    function.inlinable = program.inlines and rng.random() < 0.3
    # Most bodies are alike, so that no control-flow hash hides a wrong match.
    function.branches = rng.choice([0, 0, 0, 1])
    function.linkage = rng.choice([Linkage.EXTERNAL, Linkage.STATIC])
    if program.is_cxx(file):
        function.kind = rng.choice([Kind.PLAIN] * 3 + [Kind.INLINE, Kind.TEMPLATE, Kind.VIRTUAL])
        function.linkage = rng.choice(linkages_of(function.kind))
        function.namespace = rng.choice(NAMESPACES)
        if function.kind == Kind.TEMPLATE or (function.kind == Kind.PLAIN and rng.random() < 0.3):
            function.type_namespace = rng.choice([name for name in NAMESPACES if name])
    return function


def linkages_of(kind):
    """Those that a C++ function of that kind can have."""
    if kind == Kind.INLINE:
        return [Linkage.EXTERNAL]
    if kind == Kind.VIRTUAL:
        return [Linkage.EXTERNAL, Linkage.ANONYMOUS]
    return list(Linkage)


def add_like_named(rng, program, original):
    """Copies a local function into another file of its language. None if no file is left."""
    taken = [f.file for f in program.like_named(original)]
    files = [
        file
        for file in range(len(program.files))
        if file not in taken and program.is_cxx(file) == program.is_cxx(original.file)
    ]
    if not original.is_local or not files:
        return None
    copy = replace(original, file=rng.choice(files), callee=0, named_after=original.name_id)
    return program.add(copy)


def _add_indirect_calls(rng, program):
    functions = list(program.functions.values())
    callers = [f for f in functions if len(program.like_named(f)) == 1]
    for caller in rng.sample(callers, 3):
        callees = [
            f
            for f in functions
            if f.kind != Kind.ENTRY
            and (f.kind != Kind.PLAIN or not f.type_namespace)
            and (f.kind != Kind.VIRTUAL or program.is_cxx(caller.file))
            and f is not caller
        ]
        if callees:
            callee = rng.choice(callees)
            caller.callee, caller.calls_virtually = callee.id, callee.kind == Kind.VIRTUAL


def generate_program(rng, inlines, may_repeat_base_name):
    stems = ["src/main", "src/util", rng.choice(["lib/table", "lib/io/table", "table"])]
    if may_repeat_base_name and rng.random() < 0.3:
        stems[2] = "lib/util"
    extensions = rng.choice([[".cc"], [".cc"], [".c"], [".c", ".cc"]])
    files = [stem + rng.choice(extensions) for stem in stems[: rng.choice([2, 3, 3])]]

    program = Program(files, {}, rng.sample(WORDS, len(WORDS)), inlines)
    for file in range(len(files)):
        name = program.unused_words.pop() if file else "main"
        # ThinLTO promotes the local functions of an entry that it inlines into `main`.
        inlinable = inlines and file > 0 and rng.random() < 0.6
        program.add(Function(0, name, file, Kind.ENTRY, inlinable=inlinable))
        for _ in range(rng.randint(2, 4)):
            add_random_function(rng, program, file)
    for function in list(program.functions.values()):
        if rng.random() < 0.25:
            add_like_named(rng, program, function)
    _add_indirect_calls(rng, program)
    return program
