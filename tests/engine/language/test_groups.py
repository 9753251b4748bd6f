"""Groups and several actors, where they meet dice, secrets, odds and history. See also `fixtures/cases/groups.txt`."""

import shutil
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from footfall.engine import Campaign, Refusal
from footfall.engine.language.scripts import Line
from footfall.engine.play.referee import decide, lexicon_of, resolve
from footfall.engine.play.table_dice import TableDice
from footfall.engine.session import TableSession
from footfall.engine.simulation import Trial
from footfall.journal.events import Rolled
from footfall.projections.board.folds import FOLDS
from support import Table

SYSTEMS = ("tokens", "alert", "states", "opposed", "dnd", "pf2e", "none")
CAST = ("add pc Vex at=0,0", "add pc Orn at=0,2", "add npc Guard x2", "place g1 4,0", "place g2 5,3", "route g1 7,7")
MARKET = ("start Market rules=opposed", "add pc Vex", "add pc Orn", "add npc Watch")


@pytest.fixture(scope="module", params=SYSTEMS)
def yard(request, tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("groups") / "yard.footfall")
    with table.given(f"start Yard rules={request.param}", "map 8x8", *CAST).campaign:
        yield table.campaign.board()


def played(board, lines, seed):
    """The events of some lines with one stream of dice, or None if a line is refused."""
    board, rng, events = board.copy(), Random(seed), []
    for line in lines:
        try:
            command = resolve(Line(line), board, 99)
            new = decide(board, command, TableDice(command, rng), None)
        except Refusal:
            return None
        for event in new:
            FOLDS.get(type(event), lambda *_: None)(board, event)
        events += new
    return events


def as_if_alone(event):
    return replace(event, during=None) if isinstance(event, Rolled) else event


def test_several_actors_play_as_their_own_lines_would(yard):
    sides = {
        "pc": ("party", ["Vex", "Orn"], ["", "g1", "npcs"]),
        "npc": ("all Guard", ["g1", "g2"], ["", "Vex", "party"]),
    }
    compared = 0
    for kind, (group, members, targets) in sides.items():
        for verb in lexicon_of(yard).verbs[kind]:
            for seed, target in enumerate(targets * 2):
                apart = played(yard, [f"{name} {verb} {target}" for name in members], seed)
                if apart is not None:
                    together = played(yard, [f"{group} {verb} {target}"], seed)
                    assert list(map(as_if_alone, together)) == apart, (group, verb, target)
                    compared += 1

    assert compared >= 14


WORDS = ("party", "npcs", "all", "Guard", "guards", "Vex", "Orn,", "v,o", ",", "and", "g1", '"all Guard"', '""', "2")
OTHER_WORDS = ("done", "sneak", "set", "roll", "1d6", "roll=3", "Vex.roll=3", "Orn.to=1,1", "v.x", "past", "secret")


@given(st.lists(st.sampled_from(WORDS), max_size=4), st.lists(st.sampled_from(WORDS + OTHER_WORDS), max_size=4))
def test_any_list_of_names_gives_a_sound_command_or_a_refusal(yard, names, rest):
    try:
        command = resolve(Line(" ".join([*names, *rest])), yard, 99)
    except Refusal as refusal:
        assert refusal.cause and refusal.hint
    else:
        assert command.actor == next(iter(command.actors), command.actor)
        assert len(set(command.targets)) == len(command.targets)
        for group in command.groups:
            assert set(group.members) <= set(command.actors if group.acts else command.targets)


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        ("tokens", "party sneak past g1"),
        ("alert", "party sneak past g1"),
        ("states", "party hide from g1 cover=total"),
        ("opposed", "party sneak past g1"),
        ("none", "party roll 1d20"),
    ],
)
def test_real_dice_are_asked_for_by_name_and_make_one_entry(table, rules, line):
    table.given(f"start Yard rules={rules}", "add pc Vex", 'add pc "Sister Ila"', "add npc Guard x2")
    session = TableSession(table.campaign)
    session.enter("dice players")

    asked = [session.enter(line), session.enter("=2")]
    step = session.enter("=1")

    assert [each.needed.roll_key for each in asked] == ["Vex.roll=", '"Sister Ila".roll=']
    called = [(event.piece, event.called) for event in step.events if getattr(event, "source", "") == "typed"]
    assert called == [("Vex", 2), ("Sister Ila", 1)]
    assert (step.entry, table.campaign.audit().rules_agree.ok) == (5, True)


@pytest.mark.parametrize("actors", ["party", "Shade Vex Orn", "Vex Shade Orn"])
def test_players_cannot_tell_that_a_secret_piece_acted_among_the_others(table, tmp_path, actors):
    rolls = "Vex.roll=20 Orn.roll=20"
    with Table(tmp_path / "other.footfall").given(*MARKET, f"party sneak {rolls}").campaign as without:
        table.given(*MARKET, "secret add pc Shade", f"{actors} sneak {rolls} Shade.roll=0")

        assert [s.json() for s in table.campaign.log(players=True)] == [s.json() for s in without.log(players=True)]
    table.then("Shade.state=caught")


def test_odds_and_simulation_give_each_actor_the_chance_of_their_own_line(table):
    table.given(*MARKET, "set Orn agility=3")
    alone = {name: table.campaign.odds(f"{name} sneak").states for name in ("Vex", "Orn")}

    together = table.campaign.odds("party sneak")
    (plan,) = table.campaign.simulate(Trial(["party sneak"], runs=2_000)).plans

    assert {together.pc: together.states, **together.others} == alone
    neither = Fraction(alone["Vex"]["unnoticed"] * alone["Orn"]["unnoticed"])
    assert plan.all_through.share == pytest.approx(neither, abs=0.04)


def test_a_patch_of_one_roll_keeps_the_dice_of_the_others(table):
    vex, watch, _, watch_again = rolls_of_last_line(table.given(*MARKET, "party sneak"))

    table.footfall("amend", 5, "Orn.roll=30")

    assert rolls_of_last_line(table) == [vex, watch, ("Orn", None, ()), watch_again]


def rolls_of_last_line(table):
    events = list(table.campaign.log())[-1].events
    return [(event.piece, event.during, event.faces) for event in events if hasattr(event, "faces")]


@pytest.mark.parametrize("edit", [("2", "--before", "add pc Ila"), ("4", "--then", "Vex away"), ("5", "Orn sneak")])
def test_a_change_of_actors_leaves_an_observers_dice_with_the_same_actor(table, edit):
    table.given(*MARKET[:3], "add npc Watch perception=9d6", "party sneak")
    *_, orn, (_, _, against_orn) = rolls_of_last_line(table)

    table.footfall("amend", *edit)

    rolls = rolls_of_last_line(table)
    assert rolls[rolls.index(orn) + 1][2] == against_orn


def test_a_group_that_an_amend_empties_stops_it(table):
    table.given(*MARKET, "track npcs gold=1")

    with pytest.raises(Refusal, match=r"\(track npcs gold=1\) no longer holds: There is no NPC"):
        table.footfall("amend", 4, "--drop")


def test_a_merged_line_means_the_party_as_it_is_after_our_lines(table, tmp_path):
    table.given(*MARKET)
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.do("party sneak Vex.roll=0 Orn.roll=0")
    table.given("Vex away", "add pc Ila agility=20")

    table.footfall("merge", tmp_path / "laptop.footfall")

    table.then("Vex.state=unnoticed Orn.state=caught")
    assert "Ila sneaks" in table.told_to_players()
    assert table.campaign.audit().rules_agree.ok
