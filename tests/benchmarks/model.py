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
    """The lines before each step that can be undone. Below them, undo takes off one line at a time."""
    undone: list = field(default_factory=list)


def meter_after(lines):
    """None if the lines cannot be played: the meter would fall below 0."""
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
            self.branches[self.current] = Branch(lines, [*self.branch.earlier, self.branch.lines])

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
        branch = self.branch
        for _ in range(steps):
            if not (branch.lines or branch.earlier):
                assert refused(lambda: self.campaign.undo(steps), "to undo")
                return
            lines = branch.earlier[-1] if branch.earlier else branch.lines[:-1]
            branch = Branch(lines, branch.earlier[:-1], [*branch.undone, branch])
        self.campaign.undo(steps)
        self.branches[self.current] = branch

    @rule(steps=st.integers(1, 3))
    def redo(self, steps):
        possible = steps <= len(self.branch.undone)
        assert refused(lambda: self.campaign.redo(steps), "to redo") != possible
        if possible:
            self.branches[self.current] = self.branch.undone[-steps]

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
        self.branches[kept] = replace(self.branches["main"])
        self.branches["main"], self.current = self.branches.pop(name), "main"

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
