"""How a program is built, and what kind of profile it has."""

from dataclasses import dataclass, fields

# Seeds take these, and the spellings, in turn, so that any few seeds in a row have them all.
PROFILES = ["ir", "sample", "front-end", "order", "ir", "context-sensitive", "sample", "ir"]

# How a build may spell the path of a source file.
PATH_SPELLINGS = {
    "plain": lambda root, path: path,
    "dot": lambda root, path: f"./{path}",
    "double-slash": lambda root, path: path.replace("/", "//", 1),
    "dot-dot": lambda root, path: f"out/../{path}",
    "absolute": lambda root, path: f"{root}/{path}",
}


@dataclass
class Mode:
    profile: str
    encoding: str = ""
    paths: str = "plain"
    thin_lto: bool = False
    thin_lto_is_new: bool = False
    whole_program_vtables: bool = False
    prefix_map: bool = False
    base_name_prefix: bool = False
    old_unique_names: bool = False
    new_unique_names: bool = False
    vtables: bool = False
    gives_old_names: bool = False  # With --from.

    def __str__(self):
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return " ".join(
            name if value is True else f"{name}={value}" for name, value in values if value
        )

    @property
    def is_instrumented(self):
        return self.profile not in ("sample", "order")

    @property
    def tells_locals_apart(self):
        """Whether like-named local functions of two files have different names in the profile."""
        return self.is_instrumented or (self.old_unique_names and self.new_unique_names)

    @property
    def has_only_base_names(self):
        return self.profile == "front-end" or self.base_name_prefix

    def spell(self, root, path):
        return PATH_SPELLINGS[self.paths](root, path)

    def flags(self, root, is_new):
        """Those of every compile of the old or the new program."""
        flags = ["-O1", "-w", "-fno-exceptions", "-fno-rtti", "-ffunction-sections"]
        if self.thin_lto and (is_new or not self.thin_lto_is_new):
            flags.append("-flto=thin")
            if self.whole_program_vtables:
                flags += ["-fwhole-program-vtables", "-fvisibility=hidden"]
        if self.profile == "front-end":
            flags += ["-mllvm", "-enable-value-profiling"]
        if self.prefix_map:
            flags.append(f"-ffile-prefix-map={root}=/build")
        if self.new_unique_names if is_new else self.old_unique_names:
            flags.append("-funique-internal-linkage-names")
        return flags

    def llvm_options(self):
        """Those of every compile, and of every link that runs ThinLTO."""
        # These keep each function's counts in a record of its own.
        options = ["-disable-preinline", "-disable-icp", "-disable-sample-loader-inlining"]
        if self.profile == "sample":
            options.append("-no-discriminators")
        if self.base_name_prefix:
            options.append("-static-func-full-module-prefix=false")
        if self.vtables:
            options += ["-enable-vtable-value-profiling", "-enable-vtable-profile-use"]
        return options


def generate_mode(rng, seed):
    mode = Mode(PROFILES[seed % len(PROFILES)])
    mode.paths = list(PATH_SPELLINGS)[seed % len(PATH_SPELLINGS)]
    mode.prefix_map = rng.random() < (0.5 if mode.paths == "absolute" else 0.1)
    mode.thin_lto = rng.random() < (0.5 if mode.profile in ("context-sensitive", "order") else 0.2)
    mode.old_unique_names, mode.new_unique_names = rng.choice(
        [(False, False)] * 6 + [(True, True)] * 2 + [(False, True), (True, False)]
    )
    if mode.profile in ("ir", "front-end"):
        mode.encoding = rng.choice(["indexed", "indexed", "raw"])
    if mode.profile == "ir":
        mode.base_name_prefix = rng.random() < 0.2
        mode.vtables = rng.random() < 0.3
    if mode.profile == "order" and mode.thin_lto:
        mode.thin_lto_is_new = rng.random() < 0.4
        mode.whole_program_vtables = rng.random() < 0.4
    if mode.profile == "sample":
        mode.encoding = rng.choice(["text", "extbinary", "md5", "md5"])
        mode.gives_old_names = mode.encoding == "md5" and rng.random() < 0.5
    return mode
