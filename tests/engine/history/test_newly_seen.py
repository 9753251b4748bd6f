"""An amend or a merge reports all that players newly get, whatever the cause."""

import shutil

import pytest

from footfall.engine import Campaign

HOUSE = ("start House rules=none", "map 9x3", "wall 3,0 3,3", "door 3,1 3,2", "add pc Vex at=2,1", "begin")
UNSEEN = ("add npc Assassin hp=9", "mark Assassin poisoned")
TOLD = ["Assassin enters the scene.", "Assassin is poisoned."]


def test_a_merge_reports_unseen_lines_that_land_where_there_is_no_map(table, tmp_path):
    table.given(*HOUSE)
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.run("\n".join(UNSEEN))
    table.given("start Road rules=none")

    printed = table.footfall("merge", tmp_path / "laptop.footfall", "--dry-run")
    merge = table.campaign.merge(tmp_path / "laptop.footfall")

    assert (merge.newly_seen, merge.newly_told) == (["Assassin"], TOLD)
    assert "Players would also see Assassin." in printed and "  Assassin is poisoned." in printed


def test_a_merge_reports_our_unseen_lines_that_the_other_copy_has_published(table, tmp_path):
    table.given(*HOUSE)
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.do("start Road rules=none")
        laptop.merge(table.given(*UNSEEN).campaign.path)

    merge = table.campaign.merge(tmp_path / "laptop.footfall")

    assert (merge.how, merge.newly_seen, merge.newly_told) == ("taken as played", ["Assassin"], TOLD)


def test_a_crossed_merge_reports_our_unseen_lines_that_the_other_order_publishes(table, tmp_path):
    table.given(*HOUSE)
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.do("start Road rules=none")
        before_merging = shutil.copy(laptop.path, tmp_path / "earlier.footfall")
        laptop.merge(table.given(*UNSEEN).campaign.path)
        laptop.run("note Dusk.")
    assert table.campaign.merge(before_merging).newly_told == []

    merge = table.campaign.merge(tmp_path / "laptop.footfall")

    assert (merge.crossed, merge.newly_seen, merge.newly_told) == (True, ["Assassin"], TOLD)


def test_what_the_other_copy_played_in_the_open_is_no_news(table, tmp_path):
    table.given("start Inn rules=none")
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.do("add npc Cook")
        laptop.merge(table.given("add pc Vex", "secret note Hush.").campaign.path)

    merge = table.campaign.merge(tmp_path / "laptop.footfall")

    assert (merge.how, merge.newly_seen, merge.newly_told) == ("taken as played", [], [])


def test_an_amend_reports_unseen_lines_that_it_leaves_without_a_map(table):
    table.given(*HOUSE, *UNSEEN)

    amendment = table.campaign.amend(f"after {table.entry('begin')} start Road rules=none")

    assert (amendment.newly_seen, amendment.newly_told) == (["Assassin"], TOLD)


def test_what_a_known_npc_did_out_of_sight_is_reported_too(table):
    table.given(*HOUSE, "add npc Cook at=0,0", "place Cook 8,0", "mark Cook drunk")

    amendment = table.campaign.amend(f"drop {table.entry('place')}")

    assert (amendment.newly_seen, amendment.newly_told) == ([], ["Cook is drunk."])


@pytest.mark.parametrize(
    ("hidden", "opened", "name"),
    [
        ("secret add npc Spy", "add npc Spy", "Spy"),
        ("add npc Spy known_as=Drunk", "known_as=", "Spy"),
        ("secret add pc Spy", "add pc Spy", "Spy"),
    ],
)
def test_a_secret_that_an_edit_lets_out_is_reported_without_any_map(table, hidden, opened, name):
    table.given("start Inn rules=none", hidden, "mark Spy prone")

    assert table.campaign.amend(f"2 {opened}").newly_seen == [name]


def test_a_secret_door_that_an_edit_lets_out_is_reported(table):
    table.given(*HOUSE, "secret close D1")

    assert table.campaign.amend(f"drop {table.entry('secret')}").newly_seen == []  # they had seen it before
    table.given("secret door 3,0 3,1")
    assert table.campaign.amend(f"{table.entry('secret')} door 3,0 3,1").newly_seen == ["1 door"]


def test_an_outcome_that_only_changes_is_no_news(table):
    table.given("start Vault rules=tokens", "add pc Vex", "add npc Guard perception=2", "Vex sneak past Guard roll=3")
    table.given("give Guard Key", "secret note Hush.", "round")

    amendment = table.campaign.amend("4 roll=4")

    assert (amendment.newly_seen, amendment.newly_told) == ([], [])


def test_guards_who_only_get_other_numbers_are_no_news(table):
    table.given("start Gate rules=none", "add npc Guard x2", "mark g2 prone")

    assert table.campaign.amend("before 2 add npc Guard x1").newly_seen == ["Guard 1"]


def test_an_edit_that_changes_only_the_fog_reports_what_is_then_told(table):
    table.given(*HOUSE, "add npc Cook at=8,0", "mark Cook drunk")

    amendment = table.campaign.amend(f"before {table.entry('mark')} reveal map")

    assert amendment.newly_told == ["The whole map comes into view.", "Cook is drunk."]
