"""Random changes to a program, with the rules that a user would write for them."""

import copy
import posixpath
from dataclasses import replace

from program import (
    NAMESPACES,
    Kind,
    Linkage,
    add_like_named,
    add_random_function,
    linkages_of,
)


class NothingToEdit(Exception):
    """The program has nothing that an edit applies to."""


class Change:
    """The new program, and what became of the old one's functions. Each is edited at most once."""

    def __init__(self, rng, old, spell_path):
        self.program = copy.deepcopy(old)
        self.story = []
        self.rules = []
        self.new_bodies = set()
        self.new_callers = set()  # Their old caller's body has changed: it no longer calls them.
        self.unstated = set()  # Functions that are gone, or whose new name no rule gives.
        self.in_moved_files = set()
        self._rng = rng
        self._spell_path = spell_path
        self._edited_names = {1}  # main

    def _choose(self, candidates):
        if not candidates:
            raise NothingToEdit
        return self._rng.choice(candidates)

    def _pick(self, condition=lambda function: True, entries=False):
        """A function that is not edited yet."""
        function = self._choose(
            [
                f
                for f in self.program.functions.values()
                if f.name_id not in self._edited_names
                and (entries or f.kind != Kind.ENTRY)
                and condition(f)
            ]
        )
        self._edited_names.add(function.name_id)
        return function

    def _is_alone(self, function):
        return len(self.program.like_named(function)) == 1

    def _state(self, rule, functions, may_forget=True):
        """Writes the rule or, now and then, forgets to."""
        if may_forget and self._rng.random() < 0.15:
            self.story.append(f"no rule says: {rule}")
            self.unstated.update(f.id for f in functions)
        else:
            self.story.append(rule)
            self.rules.append(rule)

    def _rename(self, function, may_forget=True, **attributes):
        """A rule covers all like-named functions, so they change together."""
        old_name = function.qualified_name
        functions = self.program.like_named(function)
        for each in functions:
            vars(each).update(attributes)
        self._state(f'rename "{old_name}" "{function.qualified_name}"', functions, may_forget)

    def _note(self, function, what):
        self.story.append(f"{function.qualified_name} (line {function.id}) {what}")

    def rename_function(self):
        self._rename(self._pick(entries=True), name=self.program.unused_words.pop())

    def move_to_namespace(self):
        function = self._pick(lambda f: self.program.is_cxx(f.file))
        others = [name for name in NAMESPACES if name != function.namespace]
        self._rename(function, namespace=self._rng.choice(others))

    def swap_names(self):
        first = self._pick()
        second = self._pick(
            lambda f: (f.namespace, f.linkage) == (first.namespace, first.linkage),
        )
        first_name, second_name = first.name, second.name
        self._rename(first, may_forget=False, name=second_name)
        self._rename(second, may_forget=False, name=first_name)

    def reuse_name(self):
        function = self._pick(self._is_alone)
        successor = self.program.add(replace(function, callee=0))
        self._edited_names.add(successor.name_id)
        self._rename(function, may_forget=False, name=self.program.unused_words.pop())
        self._note(successor, "is new")

    def gain_or_lose_static(self):
        function = self._pick(lambda f: f.kind == Kind.PLAIN and f.linkage != Linkage.ANONYMOUS)
        function.linkage = Linkage.EXTERNAL if function.is_local else Linkage.STATIC
        self.unstated.add(function.id)
        self._note(function, f"becomes {function.linkage.name.lower()}")

    def move_and_change_linkage(self):
        function = self._pick(
            lambda f: self.program.is_cxx(f.file) and f.kind != Kind.INLINE and self._is_alone(f)
        )
        linkage = self._rng.choice([x for x in linkages_of(function.kind) if x != function.linkage])
        namespaces = [name for name in NAMESPACES if name != function.namespace]
        if Linkage.ANONYMOUS in (linkage, function.linkage):
            namespaces += [function.namespace] * len(namespaces)
        self._rename(function, linkage=linkage, namespace=self._rng.choice(namespaces))
        self.unstated.add(function.id)
        self._note(function, f"becomes {linkage.name.lower()}")

    def move_to_file(self):
        function = self._pick(lambda f: f.kind != Kind.INLINE and self._is_alone(f))
        files, here = self.program.files, function.file
        function.file = self._choose(
            [
                file
                for file in range(len(files))
                if self.program.is_cxx(file) == self.program.is_cxx(here)
                and posixpath.basename(files[file]) != posixpath.basename(files[here])
            ]
        )
        self.unstated.add(function.id)
        self.new_callers.add(function.id)
        self._note(function, f"moves to {files[function.file]}")

    def change_body(self):
        function = self._pick(entries=True)
        function.branches += 1
        self.new_bodies.add(function.id)
        self._note(function, "has a new body")
        if self._rng.random() < 0.3:
            self._rename(function, name=self.program.unused_words.pop())

    def remove_function(self):
        function = self._pick()
        del self.program.functions[function.id]
        self.unstated.add(function.id)
        self._note(function, "is removed")

    def add_function(self):
        original = self._pick()
        function = add_like_named(self._rng, self.program, original) or add_random_function(
            self._rng, self.program, original.file
        )
        self._edited_names.add(function.name_id)
        self._note(function, "is new")

    def move_files(self):
        path = self._rng.choice(self.program.files)
        folder, base_name = posixpath.split(path)
        moves = [(path, f"moved/{base_name}"), (path, posixpath.join(folder, f"new_{base_name}"))]
        if folder:
            moves += [(f"{folder}/", "moved/"), (f"{folder}/", f"{folder}/core/")]
        old, new = self._rng.choice(moves)
        moved = [i for i, file in enumerate(self.program.files) if file.startswith(old)]
        for file in moved:
            self.program.files[file] = new + self.program.files[file].removeprefix(old)
        functions = [f for f in self.program.functions.values() if f.file in moved]
        self.in_moved_files.update(f.id for f in functions)
        # Without DWARF a binary has only base names, so nothing could notice any other move.
        rule = f"path {self._spell_path(old)} {self._spell_path(new)}"
        self._state(rule, functions, may_forget="new_" in new)

    def rename_namespace(self):
        """Overlaps the rules before it, which still spell the old namespace."""
        old, new = self._rng.choice(
            [("shop", "store"), ("shop", "mall::shop"), ("shop::till", "till"), ("depot", "yard")]
        )
        affected = []
        for function in self.program.functions.values():
            for attribute in ("namespace", "type_namespace"):
                namespace = getattr(function, attribute)
                if f"{namespace}::".startswith(f"{old}::"):
                    setattr(function, attribute, new + namespace.removeprefix(old))
                    affected.append(function)
        if affected:
            self._state(f"rename {old} {new}", affected)


_FUNCTION_EDITS = [
    Change.rename_function,
    Change.rename_function,
    Change.move_to_namespace,
    Change.swap_names,
    Change.reuse_name,
    Change.gain_or_lose_static,
    Change.move_and_change_linkage,
    Change.move_to_file,
    Change.change_body,
    Change.change_body,
    Change.remove_function,
    Change.add_function,
]


def generate_change(rng, old, spell_path):
    change = Change(rng, old, spell_path)
    if rng.random() < 0.1:
        return change
    for edit in rng.choices(_FUNCTION_EDITS, k=rng.randint(0, 4)):
        try:
            edit(change)
        except NothingToEdit:
            continue
    if rng.random() < 0.35:
        change.move_files()
    if rng.random() < 0.4:
        change.rename_namespace()
    return change
