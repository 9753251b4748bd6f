"""Tests of `pf2e` for what its worked cases cannot show: its replies, every face of its die, and its secrecy."""

import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from players_view import for_players

from footfall.engine import Campaign, Refusal
from footfall.engine.simulation import Trial
from footfall.journal import events as ev
from footfall.projections.players import view
from support import Table

CRYPT = ("start Crypt rules=pf2e", "add pc Vex stealth=7 cover=standard", "add npc G1 perception=5 sight=yes")
CRYPT += ("add npc G2 perception=12 sight=yes",)


def test_the_reply_tells_the_gm_alone_whether_the_victim_was_off_guard(table):
    table.given(*CRYPT, "Vex hide dice=6")

    assert "G1 is off-guard" in table.when("Vex strike G1").text
    assert "G1 is not off-guard" in table.when("Vex strike G1").text
    assert "guard" not in table.told_to_players()


def test_players_are_never_asked_for_a_secret_check(table):
    table.given(*CRYPT)

    assert "Vex rolls" in table.campaign.do("Vex hide", physical="players").text


def test_every_face_against_every_dc_agrees_with_the_degrees_and_with_its_record(table):
    dcs = range(-12, 34)
    table.given("start Crypt rules=pf2e", "add pc Vex concealed")
    table.given(*(f"add npc N{place}x perception={dc - 10}" for place, dc in enumerate(dcs)))
    successes = dict.fromkeys(dcs, 0)

    for face in range(1, 21):
        events = table.given("set Vex state=hidden").when(f"Vex sneak dice={face}").events
        matches = [event for event in events if isinstance(event, ev.Compared)]
        for dc, match, state in zip(dcs, matches, table.campaign.status().pieces["Vex"].known_by.values(), strict=True):
            degree = (face > dc - 10) + (face >= dc) + (face >= dc + 10) + (face == 20) - (face == 1)
            assert state == ("undetected" if degree >= 2 else "hidden" if degree == 1 else "observed"), (face, dc)
            assert match.won == (degree >= 2), (face, dc)
            successes[dc] += match.won

    assert [match.chance for match in matches] == [successes[dc] / 20 for dc in dcs]


def test_odds_give_each_observers_chances(table):
    table.given(*CRYPT, "add npc G3 like=G1 sight=yes")

    odds = table.campaign.odds("Vex hide")

    assert odds.known_by["Vex"]["G1"] == {"hidden": Fraction(15, 20), "observed": Fraction(5, 20)}
    assert odds.states == odds.known_by["Vex"]["G2"] == {"hidden": Fraction(8, 20), "observed": Fraction(12, 20)}
    assert odds.results["Vex is hidden from each of G1 and G3"] == Fraction(3, 4)


def test_the_odds_of_eight_seeks_on_the_guards_turn_are_exact(table):
    table.given(*CRYPT[:2], "add npc Guard x8 perception=5 sight=yes", "set Vex state=hidden")

    odds = table.campaign.odds("guards")

    assert odds.exact
    assert odds.states["hidden"] == Fraction(13, 20) ** 8


@pytest.mark.parametrize(
    ("stealth", "face", "said"),
    [
        (-8, 20, ["20 makes the result one degree better"]),
        (14, 1, ["1 makes the result one degree worse"]),
        (0, 20, []),
    ],
)
def test_a_natural_20_or_1_is_told_once_where_it_makes_the_difference(table, stealth, face, said):
    table.given("start Crypt rules=pf2e", f"add pc Vex stealth={stealth} concealed")
    table.given("add npc G perception=4 sight=yes", "add npc H perception=5 sight=yes")

    assert re.findall(r"A natural (.*?)\.", table.when(f"Vex hide dice={face}").text) == said


def test_every_face_of_a_seek_agrees_with_the_degrees(table):
    stealths = range(-22, 24)
    table.given("start Crypt rules=pf2e", "add npc G")
    table.given(*(f"add pc P{place}x stealth={stealth}" for place, stealth in enumerate(stealths)))

    for face in range(1, 21):
        table.given("set party state=undetected", f"G seek dice={face}")
        for stealth, pc in zip(stealths, table.campaign.board().present("pc"), strict=True):
            degree = (face > stealth) + (face >= stealth + 10) + (face >= stealth + 20) + (face == 20) - (face == 1)
            assert pc.state == ("observed" if degree >= 3 else "hidden" if degree == 2 else "undetected")


def test_odds_name_a_row_of_like_guards_once(table):
    table.given(*CRYPT[:2], "add npc Guard x4 perception=5 sight=yes", "add npc Cook perception=5 sight=yes")

    assert "Vex is hidden from each of Guard 1 to 4 and Cook" in table.campaign.odds("Vex hide").results


def test_a_simulation_counts_what_each_observer_knows(table):
    table.given(*CRYPT)

    (plan,) = table.campaign.simulate(Trial(["Vex hide"], 2_000)).plans

    assert plan.known_by["Vex"]["G1"] == pytest.approx({"hidden": 0.75, "observed": 0.25}, abs=0.04)


def test_why_traces_each_observers_knowledge_to_its_line(table):
    table.given(*CRYPT, "Vex hide dice=6", "Vex sneak dice=6")

    reasons = {reason.line: reason.explains for reason in table.campaign.why("Vex").reasons}

    assert reasons["Vex sneak dice=6"] == ["undetected by G1"]
    assert reasons["add npc G2 perception=12 sight=yes"] == ["observed by G2"]


def test_an_amend_reports_a_change_that_only_one_observer_shows(table):
    table.given(*CRYPT, "Vex hide dice=6", "Vex sneak dice=6")

    report = " ".join(table.footfall("amend", table.entry("Vex sneak"), "dice=5").split())

    assert "Vex is undetected by G1" in report
    assert "to G1" in report


def test_a_merge_keeps_the_observers_that_each_copy_added_apart(table, tmp_path):
    table.given("start Crypt rules=pf2e", "add pc Vex concealed")
    table.footfall("backup", copy := tmp_path / "laptop.footfall")
    table.given("add npc Cook perception=12 sight=yes")
    with Campaign.open(copy) as laptop:
        laptop.run("add npc Rat sight=yes\nVex hide dice=12")

    table.footfall("merge", copy)

    table.then("Vex.known_by.Cook=observed Vex.known_by.Rat=hidden")


# Secrecy

PCS, NPCS = ("Vex", "Orn"), ("Abe", "Bea", "Cy")
SETTINGS = {
    "without a map": ("start Crypt rules=pf2e", *(f"add pc {pc} stealth=4 concealed" for pc in PCS)),
    **{
        f"on a map with fog={fog}": (
            *(f"start Crypt rules=pf2e fog={fog}", "map 9x4", "wall 6,0 6,3", "area shadow 0,0 3,3"),
            *(f"add pc {pc} stealth=4 at=0,{y}" for y, pc in enumerate(PCS)),
        )
        for fog in ("on", "off", 2)
    },
}
LINES = (
    *("{pc} hide", "{pc} sneak{to}", "party hide", "party sneak", "{npc} seek", "{npc} seek {pc}") * 2,
    *("guards", "guards", "round", "{pc} speak", "{pc} step", "{npc} point {pc}", "{pc} strike {npc}"),
)
TRIES = 5


def in_the_open(campaign, before):
    """The facts that players may know: who is observed, where everybody stands, and who has just spotted a PC."""
    status = campaign.status()
    spotted = [pc for pc in PCS if status.pieces[pc].state == "observed" != before.pieces[pc].state]
    is_dark = isinstance(campaign.board().encounter.fog, int)
    spotters = [(pc, npc) for pc, npc in product(spotted, NPCS) if status.pieces[pc].known_by.get(npc) == "observed"]
    return [(piece.state == "observed", piece.at) for piece in status.pieces.values()], spotters * is_dark


def play_alike(one, other, line):
    """Play the line on both campaigns with different dice, if rolls can be found that look the same to players."""
    before = one.status()
    try:
        one.do(line)
    except Refusal:
        return
    for _ in range(TRIES):
        try:
            other.do(line)
        except Refusal:
            break
        if in_the_open(other, before) == in_the_open(one, before):
            return
        other.undo()
    one.undo()


def check_secrets_keep(folder, setting):
    """Play the same lines at two tables with different dice, and check that players get the same bytes from both."""
    rng, differences = Random(setting), 0
    one, other = (Table(folder / f"{seed}.footfall", seed).given(*SETTINGS[setting]).campaign for seed in (1, 2))
    on_map = one.board().map is not None
    with one, other:
        for y, npc in enumerate(NPCS):
            play_alike(one, other, f"add npc {npc} perception={2 * y} {f'at={5 + y},{y}' if on_map else 'sight=yes'}")
        for _ in range(70):
            to = f" to={rng.randrange(3)},{rng.randrange(4)}" * on_map
            play_alike(one, other, rng.choice(LINES).format(pc=rng.choice(PCS), npc=rng.choice(NPCS), to=to))
            differences += [pc.state for pc in one.board().present("pc")] != [
                pc.state for pc in other.board().present("pc")
            ]
        play_alike(one, other, "end escaped")

        assert for_players(one, (*PCS, *NPCS, "hidden")) == for_players(other, (*PCS, *NPCS, "hidden"))
    if not differences:
        pytest.fail("The two tables never differed in a secret.")


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_secret_checks_change_no_byte_that_players_get(tmp_path, setting):
    check_secrets_keep(tmp_path, setting)


def test_that_fails_if_players_are_given_the_states(tmp_path, monkeypatch):
    monkeypatch.setattr(view, "public_state", lambda piece, state, labels: state)

    with pytest.raises(AssertionError):
        check_secrets_keep(tmp_path, "without a map")


def test_typed_dice_and_the_gms_word_on_a_state_change_no_byte_that_players_get(tmp_path):
    def got(face, state):
        table = Table(tmp_path / f"{face}.footfall").given(*CRYPT[:3], "add npc Rat", f"Vex hide dice={face}")
        table.given(f"Vex sneak roll={face}", f"G1 seek dice={21 - face}", f"set Vex known_by.G1={state}")
        table.given(f"set Vex state={state}", "force Rat point Vex", f"guards G1.dice=2 Rat.dice={21 - face}")
        with table.given("end escaped").campaign as campaign:
            return for_players(campaign, ("dice", "roll", "hidden", "undetected", "know"))

    assert got(19, "hidden") == got(12, "undetected")


def test_no_reveal_tells_a_secret_check(table):
    table.given(*CRYPT, "secret Vex hide dice=15", "secret Vex sneak dice=15")

    table.given(*(f"reveal {table.entry(line)}" for line in ("Vex hide", "Vex sneak")))

    assert "It comes out: Vex sneaks." in (told := table.told_to_players())
    assert [word for word in ("rolls", "hidden", "undetected") if word in told] == []
