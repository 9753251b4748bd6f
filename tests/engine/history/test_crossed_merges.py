"""Copies that merged each other at the same time come to one board."""

import shutil
from contextlib import ExitStack
from itertools import count

import pytest
from benchmarks.faults import lines_in
from benchmarks.two_copies import main_of

from footfall.cli.terminal.render.merge import merge_lines
from footfall.engine import Campaign
from footfall.engine.history.amend.stops import Stopped

INN = ["start Inn rules=none", "add pc Vex hp=12", "track Vex gold=5"]


@pytest.fixture(autouse=True)
def each_line_is_later_than_the_last(monkeypatch):
    years = count(2026)
    monkeypatch.setattr("footfall.engine.play.writer.now", lambda: f"{next(years)}-03-01T20:00:00+00:00")


@pytest.fixture
def copies(table, tmp_path):
    """Three that have not been played on since they parted."""
    first = table.given(*INN).campaign
    with ExitStack() as stack:
        paths = (shutil.copy(first.path, tmp_path / f"{name}.footfall") for name in ("desktop", "laptop", "tablet"))
        yield [stack.enter_context(Campaign.open(path)) for path in paths]


@pytest.fixture
def crossed(copies):
    desktop, laptop, _ = copies
    desktop.do("hurt Vex 12"), laptop.do("heal Vex 5")
    cross(desktop, laptop)
    assert (hit_points(desktop), hit_points(laptop)) == (5, 0)
    return desktop, laptop


def cross(one, other):
    """Each merges the other as it was before either merge, with the edits that get past a stop."""
    sent = [shutil.copy(copy.path, copy.path.with_suffix(".sent")) for copy in (other, one)]
    return [merged(copy, path) for copy, path in zip((one, other), sent, strict=True)]


def merged(copy, path):
    try:
        return copy.merge(path)
    except Stopped as stop:
        return copy.merge(path, edits=stop.edits)


def hit_points(campaign):
    return campaign.status().pieces["Vex"].pools["hp"].value


def since_parting(campaign):
    return lines_in(campaign)[len(INN) :]


def agree(one, other):
    merges = (one.merge(other.path), other.merge(one.path))
    return main_of(one) == main_of(other) and [merge.how for merge in merges] == ["nothing new"] * 2


def printed(merge):
    return [line.plain for line in merge_lines(merge)]


def test_the_order_of_play_is_taken_and_the_merge_says_what_changed(crossed):
    desktop, laptop = crossed

    merge = laptop.merge(desktop.path)

    assert (merge.how, merge.crossed, since_parting(laptop)) == ("taken as played", True, ["hurt Vex 12", "heal Vex 5"])
    assert "  Vex hp: 0/12 → 5/12" in printed(merge) and "heal Vex 5" in [change.line for change in merge.outcomes]
    assert agree(desktop, laptop)
    assert laptop.undo()[0].merge and hit_points(laptop) == 0


def test_the_copy_whose_order_stands_says_what_will_change_in_the_other(crossed):
    desktop, laptop = crossed
    desktop.branch("aside")

    merge = desktop.merge(laptop.path)

    assert (merge.how, merge.board, desktop.current_branch) == ("ours kept", [], "aside")
    assert {"The board there will change:", "  Vex hp: 0/12 → 5/12"} <= set(printed(merge))
    assert laptop.merge(desktop.path).board == merge.board_there and agree(desktop, laptop)


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("played_on", [(), (0,), (1,), (0, 1)])
def test_the_next_merges_bring_one_board_however_they_are_made(crossed, at_once, first, played_on):
    for side in played_on:
        crossed[side].do(f"set Vex gold+={side + 1}")
    one, other = crossed[first], crossed[1 - first]

    merges = cross(one, other) if at_once else [one.merge(other.path), other.merge(one.path)]

    assert agree(one, other) and len(since_parting(one)) == 2 + len(played_on)
    assert any(row.what == "hp" for merge in merges for row in merge.board)
    assert all(copy.audit().damage is None and copy.audit().rules_agree.ok for copy in crossed)


def test_once_they_agree_a_merge_is_plain_again(crossed):
    desktop, laptop = crossed
    cross(desktop, laptop)
    desktop.do("note a"), laptop.do("note b")

    merge = laptop.merge(desktop.path)

    assert (merge.how, merge.crossed, since_parting(laptop)[2:]) == ("played after ours", False, ["note b", "note a"])


def test_a_line_of_ours_that_does_not_hold_in_their_order_stops_the_merge_and_is_named_as_ours(crossed):
    desktop, laptop = crossed
    desktop.do("add npc Orn")
    entry = laptop.do("add npc Orn").entry

    with pytest.raises(Stopped, match=rf"laptop\.footfall: Entry {entry} \(add npc Orn\)") as caught:
        laptop.merge(desktop.path)

    assert laptop.merge(desktop.path, edits=caught.value.edits).how == "played before ours"
    assert list(laptop.status().pieces) == ["Vex", "Orn", "Orn 2"]


@pytest.mark.parametrize("line", ["set Vex gold-=5", "remove Vex"], ids=["forced", "dropped"])
@pytest.mark.parametrize("played_on", [False, True])
def test_they_agree_where_each_had_to_edit_the_others_line(copies, line, played_on):
    desktop, laptop, _ = copies
    desktop.do(line), laptop.do(line)
    cross(desktop, laptop)
    if played_on:
        desktop.do("note a"), laptop.do("note b")

    cross(desktop, laptop)

    assert agree(desktop, laptop)


def test_a_line_that_the_gm_moved_stays_where_it_was_put(copies):
    desktop, laptop, _ = copies
    desktop.do("note a"), laptop.do("note b")
    desktop.merge(laptop.path), laptop.merge(desktop.path)
    a, b = (step.entry for step in desktop.log(last=2))
    desktop.amend([f"drop {a}", f"after {b} note a"]), laptop.do("note c")

    cross(desktop, laptop)

    assert agree(desktop, laptop) and since_parting(laptop) == ["note b", "note a", "note c"]


def test_copies_that_never_met_agree_on_lines_that_a_third_carried(copies):
    desktop, laptop, tablet = copies
    desktop.do("hurt Vex 12"), laptop.do("heal Vex 5")
    tablet.merge(desktop.path), desktop.merge(laptop.path), laptop.merge(tablet.path)
    assert hit_points(desktop) != hit_points(laptop)

    cross(desktop, laptop)

    assert agree(desktop, laptop)
