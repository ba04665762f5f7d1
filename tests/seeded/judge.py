"""What the judges of all kinds of profile have in common."""

from dataclasses import dataclass, field

from source import function_of

FUNCTIONS = "functions"


@dataclass(frozen=True)
class Record:
    """Something with weight in the old profile: a function's counts, or the target of its call."""

    column: str  # Of a report.
    mark: int
    weight: int
    name: str
    callee: int = 0
    inlined_into: int = 0

    @property
    def key(self):
        return self.column, self.mark

    @property
    def function(self):
        return function_of(self.mark)

    @property
    def named_function(self):
        """The function whose name, or whose vtable's, this is."""
        return self.callee or self.function

    @property
    def functions(self):
        return {self.function, self.callee, self.inlined_into} - {0}

    def __str__(self):
        return f"{self.name} ({self.column}, line {self.function}, weight {self.weight})"


@dataclass(frozen=True)
class Use:
    """The compiler or linker took a record to be about this function of the new build."""

    key: tuple[str, int]
    function: int


@dataclass
class NewBuild:
    """One kind of --to."""

    kind: str
    files: list[str] = field(default_factory=list)
    shows_inlined: bool = True
    shows_files: bool = True
    old_outline: str = ""  # For --from. With it, changed and new functions are estimated.


class Judge:
    """Makes a profile of the old program, and asks clang or lld what a profile gives the new one.

    A subclass has three methods, which are called in this order:

      profile_old(sources)   Sets `profile`, its `records`, and any `arguments` for cxxremap.
      build_new(sources)     Returns the kinds of --to.
      uses(profile)          Returns a set of Use.
    """

    def __init__(self, workspace, mode):
        self.workspace = workspace
        self.mode = mode
        self.profile = None
        self.records = []
        self.arguments = []
        self.unforeseeable = set()  # Functions whose name depends on what the optimiser did.

    def ordinary_builds(self, sources):
        """The kinds of --to that need no instrumentation."""
        objects, _ = sources.compile("debug", "-g")
        debug, _ = sources.link("debug", objects)
        plain = sources.output("plain")
        self.workspace.run("llvm-objcopy-19", "--strip-debug", "--keep-file-symbols", debug, plain)
        bitcode, _ = sources.compile("bitcode", "-emit-llvm")
        # DWARF has the mapped path, and a profile the one that the compiler was given.
        has_true_paths = not (self.mode.prefix_map and self.mode.paths == "absolute")
        return [
            NewBuild("debug", [debug], shows_files=has_true_paths),
            NewBuild("no-dwarf", [plain], shows_inlined=False, shows_files=False),
            NewBuild("objects", objects, shows_files=has_true_paths),
            NewBuild("bitcode", bitcode, shows_inlined=False),
        ]
