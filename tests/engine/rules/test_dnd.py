"""Tests of `dnd` for what its worked cases cannot show: its replies, its real dice and its odds."""

from fractions import Fraction

import pytest

from footfall.engine.play.table_dice import RollNeeded


def hidden(table, edition=2024):
    return table.given(
        f"start Keep rules=dnd edition={edition}", "add pc Vex cover=total", "add npc G", "Vex hide dice=19"
    )


@pytest.mark.parametrize(("edition", "meaning"), [(2024, "disadvantage on `init`"), (2014, "loses their first turn")])
def test_the_reply_says_what_surprise_means_in_this_edition(table, edition, meaning):
    assert meaning in hidden(table, edition).when("fight").text


@pytest.mark.parametrize(
    ("usual", "ahead", "caught_out"),
    [
        ("+2", "2d20kh1+2", "2d20kl1+2"),
        ("d20-1", "2d20kh1-1", "2d20kl1-1"),
        ("2d20kh1", "2d20kh1", "1d20"),
        ("2d20kl1+1d4", "1d20+1d4", "2d20kl1+1d4"),
        ("3d6", "3d6", "3d6"),
    ],
)
def test_initiative_gains_its_edge_on_top_of_the_pieces_own_dice(table, usual, ahead, caught_out):
    hidden(table).given(f"set Vex G initiative={usual}", "fight")

    assert [table.when(f"{name} init").events[0].dice for name in ("Vex", "G")] == [ahead, caught_out]


def test_a_player_with_real_dice_is_asked_for_both_of_them(table):
    hidden(table)

    with pytest.raises(RollNeeded, match="Vex, Stealth, 2d20kh1"):
        table.campaign.do("Vex hide advantage", physical="players")


def test_a_search_with_nobody_left_to_find_says_so(table):
    assert "G has already found Vex." in hidden(table).given("Vex shout").when("G search").text


def test_the_odds_of_a_group_check(table):
    table.given("start Keep rules=dnd", "add pc Vex stealth=4", "add pc Orn", "add npc G")

    odds = table.campaign.odds("party hide group")

    assert odds.exact
    assert odds.states["hidden"] == odds.others["Orn"]["hidden"] == 1 - Fraction(10, 20) * Fraction(14, 20)


def test_the_story_tells_of_the_hiding_and_the_surprise(table):
    table.given("start Keep rules=dnd", "add pc Vex", "add npc Cook", "add npc Guard", "Vex hide dice=19", "fight")
    table.given("party init", "npcs init")

    assert "Vex hid." in (recap := table.campaign.recap())
    assert "The Cook and the Guard were surprised. It came to a fight." in recap


def behind_a_wall(table, edition, *before):
    pcs = ("add pc Vex at=0,0", "add pc Orn at=0,1")
    table.given(f"start Keep rules=dnd edition={edition}", "map 6x3", "wall 3,0 3,3", *pcs, "add npc Sentry at=5,1")
    return table.given(*before)


@pytest.mark.parametrize("edition", [2024, 2014])
@pytest.mark.parametrize("before", [(), ("begin", "set Orn noticed_by=Sentry", "Vex move to=1,0")])
def test_one_who_fails_in_a_group_that_succeeds_shows_players_no_npc(table, edition, before):
    behind_a_wall(table, edition, *before)

    table.when("party hide group Vex.dice=19 Orn.dice=2")

    assert "Sentry" not in table.campaign.status(players=True).pieces
    assert "Sentry" not in list(table.campaign.log(players=True))[-1].text


@pytest.mark.parametrize("edition", [2024, 2014])
def test_the_npc_who_finds_a_group_that_fails_stays_unseen(table, edition):
    behind_a_wall(table, edition)

    table.when("party hide group Vex.dice=3 Orn.dice=2")

    table.then("Vex.noticed_by=Sentry")
    table.then("Sentry=gone", players=True)
