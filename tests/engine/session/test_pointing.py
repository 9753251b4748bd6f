"""Forms, offers and drops: the lines that a pointer makes."""

import pytest

from footfall.engine import Refusal
from footfall.engine.rules.registry import BUILT_IN, system_named
from footfall.engine.session import (
    TableSession,
    door_offers,
    dropped,
    form_of,
    line_of,
    piece_offers,
    table_offers,
    way_past,
)
from full_table import full_table

YARD = (
    *("start Yard rules=tokens", "map 20x6", "wall 10,0 10,6", "door 10,2 10,3", "add pc Vex hp=9 at=0,0"),
    *("add npc Guard at=15,2", "add token Q1 at=3,5"),
)


def key_of(session, name):
    return session.view.shorthand.names.find(name).id


def offers_for(session, name):
    return {offer.label: offer for offer in piece_offers(session, key_of(session, name))}


def test_a_piece_is_offered_what_the_rules_allow_now(table):
    session = TableSession(table.given(*YARD, "begin").campaign)
    fresh = offers_for(session, "Vex")
    session.enter("Vex sneak to=1,0")
    session.enter("Vex sneak to=2,0")

    spent = offers_for(session, "Vex")

    assert (fresh["sneak"].refusal, fresh["sneak"].is_whole, fresh["observe"].is_whole) == ("", False, True)
    assert "Action" in spent["sneak"].refusal
    assert "not next to Q1" in fresh["take"].refusal
    assert {"away", "hurt", "place"} <= fresh.keys()
    assert fresh.keys().isdisjoint({"back", "spend", "reveal", "route", "patrol"})
    assert {"reveal", "route", "patrol"} <= offers_for(session, "Guard").keys()


@pytest.mark.slow
@pytest.mark.parametrize("rules", BUILT_IN)
def test_every_whole_offer_plays_and_every_other_has_a_form(table, rules):
    session = TableSession(table.given(*full_table(rules), "begin").campaign)
    keys = [*(key_of(session, name) for name in ("Vex", "Guard 1", "Assassin", "Q1")), "party", "npcs", "gone"]
    version = table.campaign.version

    offers = [offer for key in keys for offer in piece_offers(session, key)]

    assert table.campaign.version == version
    assert len(offers) > 60
    for offer in [*offers, *door_offers(session, 1)]:
        if offer.is_whole and not offer.refusal:
            assert session.enter(offer.opening).entry
            session.enter("undo")
        else:
            assert form_of(session.view.shorthand, offer.opening).controls


def test_the_table_is_offered_the_lines_of_play_that_need_no_name(table):
    session = TableSession(table.campaign)

    def offered(*lines):
        for line in lines:
            session.enter(line)
        return [offer.opening for offer in table_offers(session)]

    assert offered() == []
    assert offered("start Yard rules=alert") == ["guards", "fight", "safe", "round"]
    assert offered("add pc Vex", "Vex init") == ["guards", "fight", "safe", "next", "round"]
    assert offered("end") == []


def test_a_door_offers_what_fits_it_and_who_is_at_it(table):
    session = TableSession(table.given(*YARD, "secret door 10,4 10,5 locked", "place Vex 9,2").campaign)

    assert [offer.opening for offer in door_offers(session, 1)] == ["open D1", "lock D1", '"Vex" open D1']
    assert [offer.opening for offer in door_offers(session, 2)] == ["unlock D2", "reveal door=D2"]
    assert door_offers(session, 3) == []


@pytest.mark.parametrize("name", ["Party", "Undo", "Next", "D1", "a=b", "all Guard", "Mark"])
def test_a_click_means_the_piece_whatever_it_is_called(table, name):
    session = TableSession(table.given(*YARD, "begin", f'add pc "{name}" hp=9 at=1,1').campaign)

    session.enter(line_of(offers_for(session, name)["hurt"].opening, [("*", "2")]))
    session.enter(dropped(session, key_of(session, name), (2, 2)))

    pieces = table.campaign.status().pieces
    assert [(pieces[who].pools["hp"].value, pieces[who].at) for who in (name, "Vex")] == [(7, (2, 2)), (9, (0, 0))]


def test_a_form_takes_its_controls_from_what_is_filled_in(table):
    shorthand = TableSession(table.campaign).view.shorthand

    def labels(filled):
        return {control.label for control in form_of(shorthand, "start", filled).controls}

    assert "suspicion" not in " ".join(labels([]))
    assert labels([("*", "Keep"), ("rules=", "tokens")]) > labels([])


def test_a_filled_form_is_one_line_with_peoples_text_in_quotes():
    filled = [("@", "Guard 1"), ("*", 'the "old" key'), ("x=", " 2 "), ("from=", ""), ("+", "a=1 b=2"), ("^", "secret")]

    assert line_of("give", filled) == r'secret give "Guard 1" "the \"old\" key" x=2 a=1 b=2'


@pytest.mark.parametrize(
    ("lines", "name", "at", "line"),
    [
        ((), "Vex", (9, 5), 'place "Vex" 9,5'),
        (("begin",), "Vex", (2, 0), '"Vex" sneak to=2,0'),
        (("begin",), "Vex", (6, 0), '"Vex" dash to=6,0'),
        (("begin",), "Vex", (9, 5), '"Vex" sneak to=9,5'),
        (("begin",), "Vex", (15, 2), '"Vex" sneak to="Guard"'),
        (("begin",), "Guard", (16, 2), '"Guard" patrol to=16,2'),
        (("begin",), "Q1", (1, 1), 'place "Q1" 1,1'),
        (("begin", "add pc Orn"), "Orn", (1, 1), 'place "Orn" 1,1'),
    ],
)
def test_a_drop_is_the_first_move_that_gets_there(table, lines, name, at, line):
    session = TableSession(table.given(*YARD, *lines).campaign)

    assert dropped(session, key_of(session, name), at) == line


def test_force_is_offered_only_where_it_is_enough_and_shows_no_secret(table):
    session = TableSession(table.given(*YARD, "begin").campaign)

    def offered(line):
        with pytest.raises(Refusal) as caught:
            session.enter(line)
        return (offer := way_past(session, line, caught.value)) and offer.opening

    assert [offered("v sn 9,5"), offered("Vex sneak to=99,5")] == ["force Vex sneak to=9,5", None]
    assert offered("note secret: the duke did it") == "secret note secret: the duke did it"


def test_foresight_has_the_way_and_who_sees_which_steps(table):
    table.given(*YARD, "add npc Sleeper at=12,2 down", "place Vex 8,2", "begin")
    version = table.campaign.version

    seen = table.campaign.foresee("Vex sneak to=11,2")

    assert (seen.ways, seen.watchers) == ([((8, 2), (9, 2), (10, 2), (11, 2))], ["Guard"])
    assert seen.watched == [(9, 2), (10, 2), (11, 2)]  # from where the door is opened
    assert (table.campaign.foresee("Vex sneak to=7,2").watchers, table.campaign.version) == ([], version)


def test_each_past_roll_has_the_keys_that_amend_it(table):
    table.given("start Yard rules=tokens", "add pc Vex", "add pc Orn", 'add npc "Old Tom" sight=yes')
    for line in ("Vex Orn sneak past Tom", "force Vex attack Tom ko", "force party init"):
        entry = table.when(line).entry
        for place, roll in enumerate(table.campaign.rolls(entry)):
            assert table.campaign.amend(f"{entry} {roll.dice_key}{roll.faces}", dry_run=True).board == []
            head = table.campaign.amend(f"{entry} {roll.roll_key}{roll.total + 1}").head
            assert table.campaign.rolls(head)[place].total == roll.total + 1
            table.campaign.undo()
        assert table.campaign.rolls(entry)


def test_a_line_is_refused_if_the_journal_has_moved_since_it_was_seen(table):
    session = TableSession(table.given(*YARD).campaign)
    seen = session.view.head_hash
    session.enter("round", seen=seen)
    session.enter("undo")

    with pytest.raises(Refusal, match="has changed since you looked"):
        session.enter("round", seen=seen)

    assert session.enter("round", seen=session.view.head_hash).entry


@pytest.mark.parametrize(
    ("opening", "values", "line"),
    [
        ("track", ["Ritual of doom", "0", "6"], "track Ritual_of_doom=0/6"),
        ('track "Vex"', ["gold", "5", ""], 'track "Vex" gold=5'),
        ("map", ["9", "7"], "map 9x7"),
        ("wait", ["10 minutes"], "wait 10 minutes"),
    ],
)
def test_a_form_needs_no_syntax(table, opening, values, line):
    session = TableSession(table.given(*YARD).campaign)
    keys = [control.key for control in form_of(session.view.shorthand, opening).controls]

    assert line_of(opening, list(zip(keys, values, strict=False))) == line
    assert session.enter(line).entry


def test_a_line_with_no_name_can_be_about_another_piece_than_the_actor(table):
    session = TableSession(table.given(*YARD, "Vex sneak").campaign)
    lines = ("ini 9", "secret rest", "sneak", "Vex sneak", "round", "undo", "roll 1d6", "nonsense")

    about = [session.view.shorthand.about(key_of(session, "Guard"), line) for line in lines]

    assert about == ['"Guard" ini 9', 'secret "Guard" rest', '"Guard" sneak', *lines[3:]]


@pytest.mark.parametrize("at", [(16, 2), (19, 2), (0, 5)])
@pytest.mark.parametrize(("stance", "move"), [("slow", "patrol"), ("fast", "patrol fast"), ("searching", "search")])
def test_a_dropped_guard_keeps_its_stance_however_far_it_is(table, stance, move, at):
    session = TableSession(table.given(*YARD, "begin", f"set Guard state={stance}").campaign)

    assert dropped(session, key_of(session, "Guard"), at) == f'"Guard" {move} to={at[0]},{at[1]}'


@pytest.mark.parametrize("rules", BUILT_IN)
def test_in_every_system_a_drop_leaves_an_npc_who_is_on_the_move_in_its_state(table, rules):
    session = TableSession(table.given(f"start Yard rules={rules}", "map 9x9", "add npc Guard at=1,1").campaign)
    session.enter("begin")
    standing_still = {"resting", "observing", "distracted", "ko"}

    for state in set(system_named(rules).sheet("npc").states) - standing_still or [""]:
        session.enter(f"set Guard at=1,1 state={state}" if state else "round")
        session.enter("force " + dropped(session, key_of(session, "Guard"), (2, 1)))

        guard = session.view.status.pieces["Guard"]
        assert (guard.at, guard.state or "") == ((2, 1), state)
