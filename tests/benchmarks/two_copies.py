"""Two copies of a journal as a hypothesis state machine: they go their own ways, and merge in either direction."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from footfall.engine import Campaign
from footfall.engine.history.amend.stops import Stopped

SIDES = st.sampled_from([0, 1])
NAMES = st.sampled_from(["a", "b"])
PLACES = st.integers(0, 30)
KINDS = st.sampled_from(["gain", "lose", "lose", "add", "give", "start"])


def branches_of(campaign):
    """A line that was forced is still that line."""
    return {
        name: [step.line.removeprefix("force ") for step in campaign.log(branch=name)] for name in campaign.branches()
    }


def all_lines(branches):
    return {line for lines in branches.values() for line in lines}


def check_board(campaign, branch, lines):
    """The board is what the lines say, so none was played on the wrong piece or the wrong value."""
    status = campaign.status(branch=branch)
    words = [line.split() for line in lines]
    assert len(set(lines)) == len(lines), "a line is there twice"
    assert status.meters["count"].value == sum(int(w[1][5:].replace("=", "")) for w in words if w[0] == "set")
    assert {name: piece.items for name, piece in status.pieces.items()} == {
        added[2]: [w[2] for w in words if w[:2] == ["give", added[2]]] for added in words if added[0] == "add"
    }


class TwoCopies(RuleBasedStateMachine):
    merges = dict.fromkeys(["nothing new", "taken as played", "played after ours", "as a what-if", "stopped"], 0)

    def __init__(self):
        super().__init__()
        self.folder, self.serial = TemporaryDirectory(), count()
        self.copies, self.had = [], [set(), set()]
        self.old_ids = patch("footfall.engine.play.writer.uid_from", lambda _: "")

    @initialize(as_in_format_1=st.booleans())
    def part(self, as_in_format_1):
        """Without uids, both copies give their pieces the same ids."""
        if as_in_format_1:
            self.old_ids.start()
        with Campaign.create(Path(self.folder.name, "desktop.footfall")) as first:
            first.run('track count=0\nadd pc Vex\nset count+=1 because="shared"')
        paths = (first.path, shutil.copy(first.path, first.path.with_name("laptop.footfall")))
        self.copies = [Campaign.open(path) for path in paths]
        self.note(0), self.note(1)

    def teardown(self):
        self.old_ids.stop()
        audits = [campaign.audit() for campaign in self.copies]
        for campaign in self.copies:
            campaign.close()
        self.folder.cleanup()
        assert all(audit.damage is None and audit.rules_agree.ok for audit in audits)

    def note(self, side):
        branches = branches_of(self.copies[side])
        self.had[side] |= all_lines(branches)
        return branches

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

    @rule(side=SIDES, kinds=st.lists(KINDS, min_size=1, max_size=3), place=PLACES)
    def play(self, side, kinds, place):
        for kind in kinds:
            self.copies[side].do(self.line(side, kind, place))
        self.note(side)

    @rule(side=SIDES)
    def undo(self, side):
        if len(list(self.copies[side].log())) > 1:
            self.copies[side].undo()
            self.note(side)

    @rule(side=SIDES, place=PLACES, how=st.sampled_from(["", "drop", "after"]))
    def amend(self, side, place, how):
        steps = list(self.copies[side].log())[1:]
        if steps:
            line = "" if how == "drop" else f"note {next(self.serial)}"
            with suppress(Stopped):
                self.copies[side].amend(f"{how} {steps[place % len(steps)].entry} {line}")
            self.note(side)

    @rule(side=SIDES, name=NAMES, promote=st.booleans())
    def what_if(self, side, name, promote):
        campaign = self.copies[side]
        if campaign.current_branch != "main":
            campaign.promote(campaign.current_branch) if promote else campaign.switch("main")
        elif name in campaign.branches():
            campaign.switch(name)
        else:
            campaign.branch(name)

    @rule(side=SIDES, take_it_back=st.booleans())
    def merge(self, side, take_it_back):
        ours, theirs = self.copies[side], self.copies[1 - side]
        before, offered, unread = branches_of(ours), branches_of(theirs), theirs.path.read_bytes()

        merge, dropped = self.merged(ours, theirs)

        after = branches_of(ours)
        TwoCopies.merges[merge.how] += 1
        assert theirs.path.read_bytes() == unread
        # A line leaves only because the GM took it out: there, here at some time, or to get past a stop.
        assert all_lines(before) - all_lines(after) <= self.had[1 - side] - set(offered["main"])
        self.had[side] |= dropped
        assert all_lines(offered) - all_lines(after) <= self.had[side]
        assert {name: after[name][: len(lines)] for name, lines in before.items() if name != "main"} == {
            name: lines for name, lines in before.items() if name != "main"
        }
        match merge.how:
            case "taken as played":
                assert after["main"] == offered["main"]
            case "played after ours":
                assert after["main"][: len(before["main"])] == before["main"]
            case "as a what-if":
                assert (after["main"], after[merge.what_if]) == (before["main"], offered["main"])
            case "nothing new":
                assert after["main"] == before["main"]
        for name, lines in after.items():
            check_board(ours, name, lines)
        assert (ours.merge(theirs.path).how, branches_of(ours)) == ("nothing new", after)
        self.note(side)
        if take_it_back and merge.how in ("taken as played", "played after ours"):
            assert ours.undo()[0].merge and branches_of(ours)["main"] == before["main"]

    @rule(side=SIDES, ours=KINDS, theirs=st.lists(KINDS, min_size=1, max_size=3), place=PLACES)
    def play_on_both_and_merge(self, side, ours, theirs, place):
        for campaign in self.copies:
            campaign.switch("main")
        self.play(side, [ours], place)
        self.play(1 - side, theirs, place)
        self.merge(side, take_it_back=False)

    @rule(side=SIDES)
    def settle_for_theirs(self, side):
        """As a GM does who wants the copies to agree again."""
        self.merge(side, take_it_back=False)
        if what_if := self.copies[side].merge(self.copies[1 - side].path).what_if:
            self.copies[side].promote(what_if)

    def merged(self, ours, theirs):
        """With the edits that get past any stop, and the lines that those drop."""
        edits = []
        while True:
            try:
                merge = ours.merge(theirs.path, edits=edits)
            except Stopped as stop:
                assert stop.edits != edits
                edits = stop.edits
                TwoCopies.merges["stopped"] += 1
            else:
                return merge, {
                    change.line.removeprefix("force ") for change in merge.outcomes if change.why == "dropped"
                }
