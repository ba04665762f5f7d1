"""One seed: a mode, a program and a change. Its cases, one for each kind of --to, share builds."""

import random
from dataclasses import dataclass

import properties
import report
from edits import generate_change
from instr_judge import InstrJudge
from judge import NewBuild
from mode import generate_mode
from order_judge import OrderJudge
from program import generate_program
from sample_judge import SampleJudge
from workspace import CommandFailed, Sources, Workspace

JUDGES = {"sample": SampleJudge, "order": OrderJudge}


@dataclass
class Case:
    name: str
    violations: list[str]


class Scenario:
    def __init__(self, seed, folder, cxxremap):
        self.seed = seed
        self._cxxremap = cxxremap
        self._workspace = Workspace(folder)
        self._uses_by_content = {}

        rng = random.Random(seed)
        self._mode = mode = generate_mode(rng, seed)
        self._old = generate_program(
            rng,
            # A context-sensitive record has the counts of all that is inlined into its function.
            inlines=mode.profile != "context-sensitive",
            may_repeat_base_name=not mode.has_only_base_names,
        )
        self._change = generate_change(rng, self._old, lambda path: mode.spell(folder, path))
        self._judge = JUDGES.get(mode.profile, InstrJudge)(self._workspace, mode)

    def __str__(self):
        return "\n".join([f"{self._mode}; {' '.join(self._old.files)}", *self._change.story])

    def _uses(self, profile):
        """Most conversions give the same bytes, and the compiler is asked once."""
        content = self._workspace.read(profile)
        if content not in self._uses_by_content:
            self._uses_by_content[content] = self._judge.uses(profile)
        return self._uses_by_content[content]

    def _ask(self, command, to, *more):
        arguments = [self._judge.profile, "-r", "rules", *self._judge.arguments]
        arguments += [word for file in to for word in ("--to", file)]
        return self._workspace.run(self._cxxremap, command, *arguments, *more)

    def _convert(self, kind, to, *more):
        """Returns the summary, the records that are then found, and any violations."""
        summary = self._ask("convert", to, *more, "-o", f"out/to-{kind}").stderr
        uses = self._uses(f"out/to-{kind}")
        if "--from" in more:
            uses = self._truth.without_estimates(uses)
        found = self._truth.found(uses)
        if self._mode.encoding == "md5" and not (to or self._mode.gives_old_names):
            uses = uses - self._uses(self._judge.profile)  # No rule can move a bare hash.
        violations = [
            *properties.gives_none_anothers_counts(self._truth, uses),
            *properties.does_no_harm(self._found_before, found),
        ]
        return summary, found, violations

    def _without_to(self):
        truth = self._truth
        summary, self._found_without_to, violations = self._convert("none", [])
        # The rules are all that it has. It may leave alone what they do not settle.
        yield from violations
        yield from properties.report_is_true(
            truth,
            "convert",
            summary,
            self._found_without_to,
            may_claim=truth.beyond_the_rules() | truth.with_new_body(),
            may_omit=truth.unknown_without_to(),
        )

    def _with_to(self, build):
        truth = self._truth
        more = ["--from", build.old_outline] if build.old_outline else []
        summary, found, violations = self._convert(build.kind, build.files, *more)
        yield from violations
        yield from properties.recovers(truth, build, found, self._found_without_to)

        check = self._ask("check", build.files, *more).stdout
        may_claim = set()
        if report.compares_only_names(check):
            may_claim = truth.with_new_body() | truth.misnamed_after_thin_lto(build)
        may_omit = truth.hidden_in(build)
        yield from properties.report_is_true(truth, "check", check, found, may_claim, may_omit)
        if report.usable_weights(summary) != report.usable_weights(check):
            yield f"two reports: convert's figures are not check's:\n{summary}\n{check}"

    def _case(self, kind, violations):
        name = f"seed {self.seed}, {self._mode.profile}, to {kind}"
        try:
            return Case(name, list(violations))
        except CommandFailed as failure:
            return Case(name, [f"command failed: {failure}"])

    def run(self):
        workspace, mode, judge = self._workspace, self._mode, self._judge
        old = Sources(workspace, mode, self._old, is_new=False)
        judge.profile_old(old)
        old_outline = old.outline(self._cxxremap) if mode.profile == "ir" else ""
        new = Sources(workspace, mode, self._change.program, is_new=True)
        builds = judge.build_new(new)
        if old_outline:
            outline = new.outline(self._cxxremap)
            builds.append(NewBuild("outline", [outline], old_outline=old_outline))
        workspace.write_lines("rules", self._change.rules)

        self._truth = properties.Truth(mode, self._old, self._change, judge)
        self._found_before = self._truth.found(self._uses(judge.profile))
        assert self._found_before, "the judge finds nothing, although `main` is never edited"
        self._found_without_to = set()
        cases = [self._case("none", self._without_to())]
        return cases + [self._case(build.kind, self._with_to(build)) for build in builds]
