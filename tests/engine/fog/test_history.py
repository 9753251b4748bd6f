"""Amend and merge work the fog out again, and never count it as an outcome. Odds and simulation skip it."""

import shutil

import pytest

from footfall.engine import Campaign
from footfall.engine.simulation import Trial

HOUSE = (
    *("start House rules=none", "map 9x3", "wall 3,0 3,3", "door 3,1 3,2"),
    *("add pc Vex at=2,1", "add npc Cook at=5,1", "begin"),
)


def agrees(campaign):
    report = campaign.audit()
    return report.replays.ok and report.rules_agree.ok


def test_an_amend_says_what_players_newly_see_and_reports_no_later_line(table):
    table.given(*HOUSE, "Cook move to=6,1", "note Rain.")

    amendment = table.campaign.amend(f"before {table.entry('Cook move')} open D1")

    assert [outcome.line for outcome in amendment.outcomes] == ["open D1"]
    assert amendment.outcomes[0].now == ["The door from 3,1 to 3,2 opens."]
    assert amendment.newly_seen == ["Cook", "18 squares of the map"]
    assert "Cook moves to 6,1." in table.told_to_players()
    assert agrees(table.campaign)


def test_an_amend_can_take_a_sighting_back(table):
    table.given(*HOUSE, "open D1", "Cook move to=6,1")

    amendment = table.campaign.amend(f"drop {table.entry('open D1')}")

    assert (len(amendment.outcomes), amendment.newly_seen) == (1, [])
    assert "Cook" not in table.told_to_players()


def test_a_reveal_that_has_nothing_left_to_show_does_not_stop_an_amend(table):
    table.given(*HOUSE, "reveal Cook")

    amendment = table.campaign.amend(f"before {table.entry('reveal')} open D1")

    assert len(amendment.outcomes) == 1
    assert agrees(table.campaign)


@pytest.mark.parametrize("line", ["reveal hexed", "reveal hexed of=Cook", "reveal 8"])
@pytest.mark.parametrize("edit", ["7 open D1", "1 fog=off"])
def test_an_amend_that_brings_its_holder_into_view_does_not_change_a_reveal(table, line, edit):
    table.given(*HOUSE, "secret mark Cook hexed", line)

    amendment = table.campaign.amend(f"after {edit}" if "open" in edit else edit)

    assert len(amendment.outcomes) == 1
    assert table.told_to_players().endswith("Cook is hexed.")
    assert agrees(table.campaign)


def test_an_amend_can_turn_fog_off_and_on(table):
    table.given(*HOUSE, "reveal Cook", "Cook move to=6,1")
    foggy = table.campaign.status(players=True)

    printed = table.footfall("amend", table.entry("start"), "fog=off")
    table.then("Cook.at=6,1", players=True)
    assert "Players now also see 18 squares of the map." in printed

    assert len(table.campaign.amend(f"{table.entry('start')} fog=on").outcomes) == 1
    assert table.campaign.status(players=True) == foggy


def test_dropping_begin_leaves_the_fog_down(table):
    table.given(*HOUSE, "place Cook 0,0")

    table.campaign.amend(f"drop {table.entry('begin')}")

    table.then("Cook=gone", players=True)


def test_a_merge_sees_their_lines_from_where_our_party_stands(table, tmp_path):
    table.given(*HOUSE)
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.do("add npc Maid at=4,1")
    table.given("Vex open")

    merge = table.campaign.merge(tmp_path / "laptop.footfall")

    assert (merge.outcomes, merge.newly_seen) == ([], ["Maid"])
    table.then("Maid.at=4,1", players=True)
    assert agrees(table.campaign)


def test_odds_and_simulation_are_the_same_without_fog(table, monkeypatch):
    table.given("start Hall rules=opposed", "map 9x3", "add pc Vex at=0,0", "add npc Guard at=8,2", "begin")
    line = "Vex sneak to=2,2"

    def chances():
        return table.campaign.odds(line), table.campaign.simulate(Trial([line], runs=50))

    monkeypatch.delattr("footfall.engine.fog.step.under_fog")
    foggy = chances()
    monkeypatch.undo()
    table.given("reveal map")

    assert chances() == foggy
