"""Copies of a journal as hypothesis state machines: they go their own ways, and merge in turn or all at once."""

import shutil
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, permutations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import ClassVar
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from footfall.engine import Campaign
from footfall.engine.history.amend.stops import Stopped

SIDES = st.integers(0, 5)
"""Picks one of the copies, when taken modulo their number."""
NAMES = st.sampled_from(["a", "b"])
PLACES = st.integers(0, 30)
KINDS = st.sampled_from(["gain", "lose", "lose", "add", "give", "start"])
MOVES_MAIN = ("taken as played", "played after ours", "played before ours")


def branches_of(campaign):
    """The lines of each branch. A line that was forced counts as the same line."""
    return {
        name: [step.line.removeprefix("force ") for step in campaign.log(branch=name)] for name in campaign.branches()
    }


def main_of(campaign):
    """Everything about `main` that must be equal for two copies to agree."""
    status = campaign.status(branch="main")
    return [(step.line, step.text) for step in campaign.log(branch="main")], status.pieces, status.meters


def all_lines(branches):
    return {line for lines in branches.values() for line in lines}


def check_board(campaign, branch, lines):
    """Check that the board is what the lines say, so that none was played on the wrong piece or the wrong value."""
    status = campaign.status(branch=branch)
    words = [line.split() for line in lines]
    assert len(set(lines)) == len(lines), "a line is there twice"
    assert status.meters["count"].value == sum(int(w[1][5:].replace("=", "")) for w in words if w[0] == "set")
    assert {name: piece.items for name, piece in status.pieces.items()} == {
        added[2]: [w[2] for w in words if w[:2] == ["give", added[2]]] for added in words if added[0] == "add"
    }


class TwoCopies(RuleBasedStateMachine):
    names = ("desktop", "laptop")
    merges: ClassVar = Counter()

    def __init__(self):
        super().__init__()
        self.folder, self.serial, uids = TemporaryDirectory(), count(), Random(0)
        self.copies, self.had = [], [set() for _ in self.names]
        self.taken_out = set()
        """The lines that some GM has undone, amended, set aside, discarded or dropped to get past a stop."""
        self.has_uids = True
        # Crossed copies choose an order by time and then by uid, so both are fixed to make a run repeatable.
        self.fixed = patch.multiple(
            "footfall.engine.play.writer",
            uid_from=lambda _: uids.randbytes(4).hex() * self.has_uids,
            now=lambda: "2026-03-01T20:00:00+00:00",
        )
        self.fixed.start()

    @initialize(as_in_format_1=st.booleans())
    def part(self, as_in_format_1):
        """Make the copies. As in format 1, with no uids, they give their pieces the same ids."""
        self.has_uids = not as_in_format_1
        with Campaign.create(Path(self.folder.name, "first.footfall")) as first:
            first.run('track count=0\nadd pc Vex\nset count+=1 because="shared"')
        for side, name in enumerate(self.names):
            self.copies.append(Campaign.open(shutil.copy(first.path, first.path.with_name(f"{name}.footfall"))))
            self.note(side)

    def teardown(self):
        self.fixed.stop()
        audits = [campaign.audit() for campaign in self.copies]
        for campaign in self.copies:
            campaign.close()
        self.folder.cleanup()
        assert all(audit.damage is None and audit.rules_agree.ok for audit in audits)

    def note(self, side):
        self.had[side] |= all_lines(branches_of(self.copies[side]))

    @contextmanager
    def by_the_gm(self, side):
        """Yield a copy to change, and record the lines that then leave any of its branches."""
        before = branches_of(campaign := self.copies[side])
        yield campaign
        after = branches_of(campaign)
        self.taken_out.update(*(set(lines) - set(after.get(name, ())) for name, lines in before.items()))
        self.note(side)

    def line(self, side, kind, place):
        number, status = next(self.serial), self.copies[side].status()
        pcs = list(status.pieces)
        if kind == "give" and pcs:
            return f"give {pcs[place % len(pcs)]} item{number}"
        change = (
            "-=1"
            if kind == "lose" and status.meters["count"].value > 0
            else f"+={1 - min(status.meters['count'].value, 0)}"
        )
        others = {"add": f"add pc P{number}x", "start": f"start E{number} rules=none"}
        return others.get(kind, f'set count{change} because="{number}"')

    def play_on(self, side, kinds, place):
        for kind in kinds:
            self.copies[side].do(self.line(side, kind, place))
        self.note(side)

    def pair(self, number):
        pairs = list(permutations(range(len(self.copies)), 2))
        return pairs[number % len(pairs)]

    @rule(side=SIDES, kinds=st.lists(KINDS, min_size=1, max_size=3), place=PLACES)
    def play(self, side, kinds, place):
        self.play_on(self.pair(side)[0], kinds, place)

    @rule(side=SIDES)
    def undo(self, side):
        with self.by_the_gm(self.pair(side)[0]) as campaign:
            if len(list(campaign.log())) > 1:
                campaign.undo()

    @rule(side=SIDES, place=PLACES, how=st.sampled_from(["", "drop", "after"]))
    def amend(self, side, place, how):
        with self.by_the_gm(self.pair(side)[0]) as campaign, suppress(Stopped):
            if steps := list(campaign.log())[1:]:
                line = "" if how == "drop" else f"note {next(self.serial)}"
                campaign.amend(f"{how} {steps[place % len(steps)].entry} {line}")

    @rule(side=SIDES, name=NAMES, ending=st.sampled_from(["promote", "discard", "switch"]))
    def what_if(self, side, name, ending):
        with self.by_the_gm(self.pair(side)[0]) as campaign:
            if campaign.current_branch != "main":
                getattr(campaign, ending)("main" if ending == "switch" else campaign.current_branch)
            elif name in campaign.branches():
                campaign.switch(name)
            else:
                campaign.branch(name)

    @rule(sides=SIDES, take_it_back=st.booleans())
    def merge(self, sides, take_it_back):
        side, other = self.pair(sides)
        before = branches_of(self.copies[side])["main"]
        if self.checked_merge(side, self.copies[other]).how in MOVES_MAIN and take_it_back:
            with self.by_the_gm(side) as campaign:
                assert campaign.undo()[0].merge and branches_of(campaign)["main"] == before

    @rule(sides=SIDES, ours=KINDS, theirs=st.lists(KINDS, min_size=1, max_size=3), place=PLACES, then=st.integers(0, 2))
    def play_on_both_and_merge(self, sides, ours, theirs, place, then):
        """Play on two copies. Then one merges the other, or they merge each other at the same time, once or twice."""
        side, other = self.pair(sides)
        for each, kinds in ((side, [ours]), (other, theirs)):
            self.copies[each].switch("main")
            self.play_on(each, kinds, place)
        if then == 2:
            self.merge_each_other(sides, at_once=True)
        else:
            self.merge_at_once([(side, other), (other, side)][: 1 + then])

    @rule(sides=SIDES)
    def settle_for_theirs(self, sides):
        """Choose the other copy's `main`, as a GM does who wants the copies to agree again."""
        side, other = self.pair(sides)
        if what_if := self.checked_merge(side, self.copies[other]).what_if:
            with self.by_the_gm(side) as campaign:
                campaign.promote(what_if)

    @rule(sides=SIDES, at_once=st.booleans())
    def merge_each_other(self, sides, at_once):
        """Two copies merge each other. In turn, they agree at once. At the same time, they agree by the second try."""
        side, other = self.pair(sides)
        both_ways = [(side, other), (other, side)]
        rounds = [both_ways, both_ways] if at_once else [both_ways[:1], both_ways[1:]]
        merges = [merge for pairs in rounds for merge in self.merge_at_once(pairs)]
        if not any(map(needs_the_gm, merges)):
            assert main_of(self.copies[side]) == main_of(self.copies[other])

    def merge_at_once(self, pairs):
        """Each copy merges the other of its pair, as that copy was before any of these merges."""
        with ExitStack() as stack:
            folder = stack.enter_context(TemporaryDirectory())
            sent = [stack.enter_context(Campaign.open(shutil.copy(self.copies[b].path, folder))) for _, b in pairs]
            return [self.checked_merge(side, theirs) for (side, _), theirs in zip(pairs, sent, strict=True)]

    def checked_merge(self, side, theirs):
        ours = self.copies[side]
        before, offered, unread = branches_of(ours), branches_of(theirs), theirs.path.read_bytes()

        merge = self.merged(ours, theirs)

        after = branches_of(ours)
        self.merges[merge.how] += 1
        assert theirs.path.read_bytes() == unread
        # A line leaves, or fails to come, only because a GM took it out, or discarded the branch that it is on.
        assert all_lines(before) - all_lines(after) <= self.taken_out - set(offered["main"])
        self.had[side] |= dropped_by(merge) | {line for name in merge.discarded for line in offered[name]}
        assert all_lines(offered) - all_lines(after) <= self.had[side]
        assert {name: after[name][: len(lines)] for name, lines in before.items() if name != "main"} == {
            name: lines for name, lines in before.items() if name != "main"
        }
        match merge.how:
            case "taken as played":
                assert after["main"] == offered["main"]
            case "played after ours":
                assert after["main"][: len(before["main"])] == before["main"]
            case "played before ours":
                assert after["main"][: len(offered["main"])] == offered["main"]
            case "as a what-if":
                assert (after["main"], after[merge.what_if]) == (before["main"], offered["main"])
            case _:
                assert after["main"] == before["main"]
        for name, lines in after.items():
            check_board(ours, name, lines)
        assert (ours.merge(theirs.path).how, branches_of(ours)) == ("nothing new", after)
        self.note(side)
        return merge

    def merged(self, ours, theirs):
        """Merge a copy, adding whichever edits get past any stop."""
        edits = []
        while True:
            try:
                merge = ours.merge(theirs.path, edits=edits)
            except Stopped as stop:
                assert stop.edits != edits
                edits = stop.edits
                self.merges["stopped"] += 1
            else:
                self.taken_out |= dropped_by(merge)
                return merge


class ThreeCopies(TwoCopies):
    names = ("desktop", "laptop", "tablet")
    merges: ClassVar = Counter()

    @rule(backwards=st.booleans())
    def merge_in_a_ring(self, backwards):
        """Each copy merges its neighbour at the same time. Repeated, this must reach one board, and not rotate three.

        That holds while no line has been taken out, since a removal reaches only copies that merge both ways.
        """
        ring = [(side, (side + 1 + backwards) % 3) for side in range(3)]
        merges = [merge for _ in range(6) for merge in self.merge_at_once(ring)]
        if not self.taken_out and not any(map(needs_the_gm, merges)):
            self.check_all_agree()

    @rule(hub=st.integers(0, 2))
    def merge_through_one(self, hub):
        """One copy merges the other two, and they merge it back. This is done twice."""
        others = [side for side in range(3) if side != hub]
        pairs = [(hub, other) for other in others] + [(other, hub) for other in others]
        merges = [self.checked_merge(side, self.copies[other]) for side, other in pairs * 2]
        if not any(map(needs_the_gm, merges)):
            self.check_all_agree()

    def check_all_agree(self):
        assert main_of(self.copies[0]) == main_of(self.copies[1]) == main_of(self.copies[2])


def dropped_by(merge):
    return {change.line.removeprefix("force ") for change in merge.outcomes if change.why == "dropped"}


def needs_the_gm(merge):
    """Whether the copies differ over a correction, so that the other's `main` is a what-if to choose or discard."""
    return bool(merge.because)
