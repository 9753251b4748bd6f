"""More of `fixtures/cases/disguises.txt`: what a case cannot say."""

import msgspec
import pytest

from footfall.engine import Campaign, Refusal
from footfall.projections.recap import Recap
from support import Table

COURT = ("session One", "start Court rules=tokens", "add pc Vex", "add npc Duke hp=12", "give Duke Signet")
SCARS = ("hurt Duke 9", "mark Duke limping", "secret mark Duke cursed", "track Duke gold=90", "Duke init roll=4")
ALLEY = ("Beggar roll 1d6 dice=3", "Vex sneak past Beggar roll=9", "round")


def all_that_players_get(campaign):
    recaps = [campaign.recap(Recap(format=form, whole=True)) for form in ("md", "html", "json", "csv")]
    found = [[step.json() for step in campaign.find(word, players=True)] for word in ("Duke", "Beggar", "Signet")]
    log = [step.json() for step in campaign.log(players=True)]
    return recaps, msgspec.json.encode([campaign.status(players=True), log, found])


@pytest.mark.parametrize("parting", ["start Alley rules=tokens", "remove Duke"])
@pytest.mark.parametrize(
    ("as_duke", "as_stranger"),
    [
        (["add npc Duke again known_as=Beggar"], ["add npc Beggar"]),
        (["secret add npc Duke again known_as=Beggar", "reveal Duke"], ["secret add npc Beggar", "reveal Beggar"]),
        (["secret add npc Duke again", "reveal Duke known_as=Beggar"], ["secret add npc Beggar", "reveal Beggar"]),
    ],
)
def test_players_cannot_tell_one_who_returns_in_disguise_from_a_stranger(tmp_path, parting, as_duke, as_stranger):
    shown = []
    for number, arrival in enumerate((as_duke, as_stranger)):
        table = Table(tmp_path / f"{number}.footfall")
        with table.given(*COURT, *SCARS, parting, *arrival, *ALLEY).campaign as campaign:
            shown.append(all_that_players_get(campaign))

    assert shown[0] == shown[1]


@pytest.mark.parametrize("meeting", ["Vex open", "reveal Beggar known_as=Beggar"])
@pytest.mark.parametrize(
    "as_duke", [["remove Duke", "add npc Duke again known_as=Beggar at=9,2"], ["set Duke known_as=Beggar at=9,2"]]
)
def test_one_who_takes_a_disguise_in_the_fog_is_still_last_seen_as_he_was(tmp_path, as_duke, meeting):
    manor = ("start Manor rules=none", "map 12x5", "wall 6,0 6,5", "door 6,2 6,3", "add pc Vex at=5,2")
    glimpse = ("add npc Duke at=3,3", "begin", "place Duke 9,4")
    shown = []
    for number, arrival in enumerate((as_duke, ["remove Duke", "add npc Other known_as=Beggar at=9,2"])):
        table = Table(tmp_path / f"{number}.footfall")
        with table.given(*manor, *glimpse, *arrival, meeting).campaign as campaign:
            assert campaign.status(players=True).last_seen["Duke"] == (3, 3)
            shown.append(all_that_players_get(campaign))

    assert shown[0] == shown[1]


@pytest.mark.parametrize(("line", "name"), [("reveal Duke", "Duke"), ("hurt Duke 1", "Beggar")])
def test_old_wounds_show_with_a_new_one_or_once_he_is_unmasked(table, line, name):
    table.given(*COURT, *SCARS, "start Alley rules=none", "add npc Duke again known_as=Beggar", line)

    assert table.campaign.status(players=True).pieces[name].wounds == "badly hurt"


@pytest.mark.parametrize(("edit", "published"), [("add npc Duke", True), ("known_as=", True), ("add npc Earl", False)])
def test_an_amend_says_when_it_drops_a_disguise(table, edit, published):
    table.given("start Inn rules=none", "add npc Duke known_as=Stranger")

    (edited,) = table.campaign.amend(f"2 {edit}").outcomes

    assert edited.made_public == published


def test_two_copies_that_both_show_a_piece_do_not_unmask_it(table, tmp_path):
    table.given("start Inn rules=none", "secret add npc Spy known_as=Drunk")
    table.campaign.backup(tmp_path / "laptop.footfall")
    with Campaign.open(tmp_path / "laptop.footfall") as laptop:
        laptop.do("reveal Spy")
    table.when("reveal Spy")

    with pytest.raises(Refusal, match="Players already see Drunk"):
        table.campaign.merge(tmp_path / "laptop.footfall")
