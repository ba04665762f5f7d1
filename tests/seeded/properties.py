"""What must hold of a conversion and its reports. Each property yields its violations, as text."""

import report
from source import SECOND_RUN


class Truth:
    """What is known of a profile and a change without asking cxxremap."""

    def __init__(self, mode, old, change, judge):
        self.mode = mode
        self.records = {record.key: record for record in judge.records}
        assert len(self.records) == len(judge.records), "two records have one mark"
        self.new_bodies = change.new_bodies if mode.is_instrumented else set()
        self._new_callers = change.new_callers
        self.unstated = change.unstated | judge.unforeseeable

        both = [*old.functions.values(), *change.program.functions.values()]
        self._name_ids = {f.id: f.name_id for f in both}
        self.inlinable = {f.id for f in both if f.inlinable}
        local = {f.id for f in both if f.is_local}
        shared_names = {f.name_id for f in both if f.named_after}
        like_named = {f.id for f in both if f.name_id in shared_names}
        self.known_by_file = local if mode.is_instrumented else like_named

        if mode.old_unique_names != mode.new_unique_names:
            self.unstated |= local
        elif mode.new_unique_names and mode.prefix_map and mode.paths == "absolute":
            # The suffix is a hash of the mapped path, which no rule spells.
            self.unstated |= local & change.in_moved_files

        self._relinked = {
            f.id
            for f in change.program.functions.values()
            if f.id in old.functions
            and (f.file, f.linkage) != (old.functions[f.id].file, old.functions[f.id].linkage)
        }
        self._like_named = like_named
        self._added = set(change.program.functions) - set(old.functions)

    def is_right(self, use):
        owner = self.records[use.key].named_function
        if self.mode.tells_locals_apart:
            return use.function == owner
        return self._name_ids[use.function] == self._name_ids[owner]

    def found(self, uses):
        return {self.records[use.key] for use in uses if self.is_right(use)}

    def with_new_body(self):
        return {
            r
            for r in self.records.values()
            if r.function in self.new_bodies or (r.inlined_into and r.function in self._new_callers)
        }

    def beyond_the_rules(self):
        return {r for r in self.records.values() if r.functions & self.unstated}

    def without_estimates(self, uses):
        """The counts of a changed or new function are estimates, and so name no record."""
        return {
            use
            for use in uses
            if use.key in self.records
            and not {use.function, self.records[use.key].function} & (self.new_bodies | self._added)
        }

    def unknown_without_to(self):
        """The records that may be found although the rules alone cannot promise it."""
        if self.mode.encoding == "md5" and not self.mode.gives_old_names:
            return set(self.records.values())  # No rule can be applied to a bare hash.
        return self.beyond_the_rules()

    def misnamed_after_thin_lto(self, build):
        """A stated limit: only a context-sensitive build shows what ThinLTO calls a function."""
        if not (self.mode.profile == "context-sensitive" and self.mode.thin_lto):
            return set()
        records = self.records.values()
        if build.kind == "list":  # It has both names, and does not say which pass has which.
            return {r for r in records if r.functions & self._relinked}
        if build.kind in ("both-instrumented", "fresh-profile"):
            return set()
        return {r for r in records if r.mark > SECOND_RUN and r.functions & self._new_callers}

    def hidden_in(self, build):
        """The records of which this kind of --to cannot say that they fit."""
        hidden = set()
        if build.old_outline:  # What only the outlines pair is reported as estimated.
            hidden |= self.unstated
        if not build.shows_inlined:
            hidden |= self.inlinable
        if not build.shows_files:
            hidden |= self.known_by_file
        if self.mode.encoding == "md5" and self.mode.old_unique_names:
            # A stated limit: llvm-profdata 19 drops the flag that says that the names are unique.
            hidden |= self._like_named
        return {r for r in self.records.values() if r.functions & hidden}


def _weight(records, column):
    return sum(record.weight for record in records if record.column == column)


def _listed(records):
    return "".join(f"\n    {record}" for record in sorted(records, key=lambda r: r.key))


def report_is_true(truth, command, text, found, may_claim, may_omit):
    """The weight that is called usable is that of `found`, but for the records that are excused."""
    records = set(truth.records.values())
    for column, claimed in report.usable_weights(text).items():
        total, actual = _weight(records, column), _weight(found, column)
        said = f"{command} calls {claimed} of the {column}' weight usable, and {actual} is found"
        if report.total_weights(text)[column] != total:
            yield f"wrong total: {command} does not give the {column} a weight of {total}"
        elif claimed > _weight(found | may_claim, column):
            missing = [r for r in records - found - may_claim if r.column == column]
            yield f"over-claim: {said}. Not found:{_listed(missing)}"
        elif claimed < _weight(found - may_omit, column):
            yield f"under-claim: {said}"


def does_no_harm(found_before, found):
    if lost := found_before - found:
        yield f"harm: found in the old profile, but not in the converted one:{_listed(lost)}"


def gives_none_anothers_counts(truth, uses):
    for use in sorted(uses, key=lambda use: (use.key, use.function)):
        if not truth.is_right(use):
            yield f"wrong match: the function on line {use.function} gets {truth.records[use.key]}"


def recovers(truth, build, found, found_without_to):
    """Keeps a conversion that does nothing, and says so, from passing."""
    records = set(truth.records.values())
    stated = records - truth.beyond_the_rules() - truth.with_new_body()
    if lost := stated - truth.hidden_in(build) - found:
        yield f"not recovered: the rules and --to tell the new name of:{_listed(lost)}"
    elif lost := (stated & found_without_to) - found:
        yield f"worse than without --to: only that recovers:{_listed(lost)}"
