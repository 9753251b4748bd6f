"""History as a hypothesis state machine, beside a naive model that copies whole lists of lines."""

import re
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import fight_model
from footfall.engine import Campaign, Refusal

NAMES = st.sampled_from(["main", "a", "b", "old-main"])
PLACES = st.integers(0, 30)
LINES = st.sampled_from(["+=1", "+=3", "-=1", "=0", "start"]) | fight_model.LINES
"""A change to the meter, a new encounter, or a line of a fight."""
OPENING = ["track count=0", *fight_model.OPENING]


@dataclass
class Branch:
    lines: list
    earlier: list = field(default_factory=list)
    """The steps that can be undone. Once they are used up, undo takes off one line at a time."""
    undone: list = field(default_factory=list)
    """The steps that can be redone."""


@dataclass
class Step:
    lines: list
    """The lines that the branch has once the step is undone, or redone."""
    promotion: tuple = ()
    """The what-if's name, the what-if, and the name under which the old `main` was kept."""


def meter_after(lines):
    """The meter's value after these lines, or None if they cannot be played because it would fall below 0."""
    value = 0
    for line in lines:
        if line.startswith("set"):
            change = line.split()[1].removeprefix("count")
            value = 0 if change == "=0" else value + int(change.replace("=", ""))
            if value < 0:
                return None
    return value


def refused(action, cause):
    """Whether the action is refused. A refusal whose cause does not match the pattern is a failure."""
    try:
        action()
    except Refusal as refusal:
        assert re.search(cause, refusal.cause), refusal
        return True
    return False


class History(RuleBasedStateMachine):
    steps_taken = 0

    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.campaign = Campaign.create(Path(self.folder.name, "model.footfall"))
        for line in OPENING:
            self.campaign.do(line)
        self.branches, self.current = {"main": Branch(OPENING)}, "main"
        self.lines_at = {}
        self.serial = count()

    def teardown(self):
        audit = self.campaign.audit()
        self.campaign.close()
        self.folder.cleanup()
        assert audit.damage is None and audit.rules_agree.ok

    @property
    def branch(self):
        return self.branches[self.current]

    def line(self, change):
        if change == "start":
            return f"start E{next(self.serial)} rules=none"
        return change if change[0].isalpha() else f'set count{change} because="{next(self.serial)}"'

    def attempt(self, lines, action):
        playable = meter_after(lines) is not None and fight_model.fight_after(lines) is not None
        assert refused(action, f"cannot have count at -|{fight_model.REFUSALS}") != playable
        if playable:
            self.branches[self.current] = Branch(lines, [*self.branch.earlier, Step(self.branch.lines)])

    @precondition(lambda self: len(self.branch.lines) >= len(OPENING))
    @rule(change=LINES)
    def do(self, change):
        line = self.line(change)
        self.attempt([*self.branch.lines, line], lambda: self.campaign.do(line))

    @precondition(lambda self: len(self.branch.lines) > len(OPENING))
    @rule(place=PLACES, how=st.sampled_from(["", "drop", "before", "after"]), change=LINES)
    def amend(self, place, how, change):
        lines, line = list(self.branch.lines), self.line(change)
        at = len(OPENING) + place % (len(lines) - len(OPENING))
        if not how and lines[at] == line:
            return
        entry = list(self.campaign.log())[at].entry
        lines[at : at + 1] = {"": [line], "drop": [], "before": [line, lines[at]], "after": [lines[at], line]}[how]
        self.attempt(lines, lambda: self.campaign.amend(f"{how} {entry} {'' if how == 'drop' else line}"))

    @rule(steps=st.integers(1, 3))
    def undo(self, steps):
        before = dict(self.branches)
        for _ in range(steps):
            branch = self.branch
            if not (branch.lines or branch.earlier):
                assert refused(lambda: self.campaign.undo(steps), "to undo")
                self.branches = before
                return
            step = branch.earlier[-1] if branch.earlier else Step(branch.lines[:-1])
            if step.promotion and self.current == "main":
                name, what_if, kept = step.promotion
                self.retire_if_unmoved(kept, step.lines)
                self.branches[self.unused(name)] = what_if
            undone = [*branch.undone, replace(step, lines=branch.lines)]
            self.branches[self.current] = Branch(step.lines, branch.earlier[:-1], undone)
        self.campaign.undo(steps)

    @rule(steps=st.integers(1, 3))
    def redo(self, steps):
        possible = steps <= len(self.branch.undone)
        assert refused(lambda: self.campaign.redo(steps), "to redo") != possible
        for _ in range(steps * possible):
            branch = self.branch
            *undone, step = branch.undone
            if step.promotion and self.current == "main":
                name, _, kept = step.promotion
                self.branches[self.unused(kept)] = branch
                self.retire_if_unmoved(name, step.lines)
            earlier = [*branch.earlier, replace(step, lines=branch.lines)]
            self.branches[self.current] = Branch(step.lines, earlier, undone)

    def unused(self, stem):
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if name not in self.branches)

    def retire_if_unmoved(self, name, lines):
        if name in self.branches and self.branches[name].lines == lines:
            del self.branches[name]

    @rule(name=NAMES, place=st.none() | PLACES)
    def fork(self, name, place):
        at = None if place is None else sorted(self.lines_at)[place % len(self.lines_at)]
        assert refused(lambda: self.campaign.branch(name, at=at), "already a branch") == (name in self.branches)
        if name not in self.branches:
            self.branches[name], self.current = Branch(self.lines_at[at] if at else self.branch.lines), name

    @rule(name=NAMES)
    def switch(self, name):
        assert refused(lambda: self.campaign.switch(name), "no branch") != (name in self.branches)
        self.current = name if name in self.branches else self.current

    @rule(name=NAMES)
    def promote(self, name):
        if name == "main" or name not in self.branches:
            assert refused(lambda: self.campaign.promote(name), "no branch|already the main line")
            return
        kept = self.campaign.promote(name)
        assert kept not in self.branches
        main, what_if = self.branches["main"], self.branches.pop(name)
        earlier = [*main.earlier, Step(main.lines, (name, what_if, kept))]
        self.branches |= {kept: main, "main": Branch(what_if.lines, earlier, what_if.undone)}
        self.current = "main"

    @rule(name=NAMES)
    def discard(self, name):
        possible = name != "main" and name in self.branches
        assert refused(lambda: self.campaign.discard(name), "no branch|cannot be discarded") != possible
        if possible:
            del self.branches[name]
            self.current = "main" if name == self.current else self.current

    @rule()
    def restart(self):
        self.campaign.close()
        self.campaign = Campaign.open(self.campaign.path)

    @invariant()
    def agrees_with_the_model(self):
        History.steps_taken += 1
        assert (self.campaign.current_branch, self.campaign.branches().keys()) == (self.current, self.branches.keys())
        for name, branch in self.branches.items():
            steps = list(self.campaign.log(branch=name))
            assert [step.line for step in steps] == branch.lines
            for depth, step in enumerate(steps, 1):
                assert self.lines_at.setdefault(step.entry, branch.lines[:depth]) == branch.lines[:depth]
        if self.branch.lines:
            assert self.campaign.status().meters["count"].value == meter_after(self.branch.lines)
        if len(self.branch.lines) >= len(OPENING):
            fight_model.check_agrees(self.campaign.status(), fight_model.fight_after(self.branch.lines))
