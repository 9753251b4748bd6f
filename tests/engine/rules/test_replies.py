"""The rules' replies tell the outcomes that no value on the board shows, and give away no secret."""

import pytest

from footfall.engine import Campaign
from footfall.engine.demos import demo_names
from footfall.journal.events import Remarked, Rolled
from support import Table


@pytest.mark.parametrize(
    ("rules", "line", "said"),
    [
        ("tokens", "Vex search roll=2", "Vex finds it."),
        ("tokens", "Vex search need=4 roll=3", "Vex finds nothing."),
        ("tokens", "Vex search need=8 roll=7", "Vex has not found it yet."),
        ("tokens", "Vex other pool=2 need=3 dice=c,h", "Vex succeeds."),
        ("tokens", "Vex other pool=2 dice=h,f", "Vex fails."),
        ("tokens", "Vex hide concealment=shadow roll=1", "Vex is in shadow."),
        ("tokens", "Vex noise roll=5", "The noise carries to medium range."),
        ("tokens", "Vex noise roll=0", "The noise carries nowhere."),
        ("tokens", "Vex sneak past G1 roll=0", "Spend 2 tokens, escape or accept?"),
        ("alert", "Vex sneak past G1 roll=7", "Vex scores Mixed. G1 is bothered (Alert 1)."),
        ("states", "Vex move cover=total", "Vex is in total cover."),
        ("opposed", "Vex sneak roll=9 G1.roll=2", "Vex goes unnoticed."),
        ("opposed", "G1 sneak roll=9 Vex.roll=2", "G1 goes unnoticed."),
        ("opposed", "G1 sneak roll=2 Vex.roll=9", "Vex has noticed G1."),
        ("alert", "guards Vex.spend=1", "Vex has no part in a check on this line"),
    ],
)
def test_the_reply_gives_the_outcome(table, rules, line, said):
    table.given(f"start Job rules={rules}", "add pc Vex", "add npc G1")

    assert said in table.when(line).text


def test_observing_tells_the_gm_of_a_secret_guard_within_the_hits(table):
    table.given("start Job rules=tokens", "add pc Vex", "secret add npc Lurker sight=yes distance=3")

    assert "Lurker" not in table.when("Vex observe roll=2").text
    assert "enough to spot Lurker" in table.when("Vex observe roll=3").text


# Each script is played with and without its secret lines.
HARMLESS_SECRETS = {
    "a guard who fails to spot": (
        "start Job rules=tokens; add pc Vex; secret add npc Lurker sight=yes; Vex sneak concentrate roll=9"
    ),
    "a guard in earshot": "start Job rules=tokens; add pc Vex; secret add npc Lurker range=melee; Vex noise roll=2",
    "a guard whom an observer could spot": (
        "start Job rules=tokens; add pc Vex; secret add npc Lurker sight=yes distance=1; Vex observe roll=2"
    ),
    "a secret check that rolls the stealth total": (
        "start Job rules=tokens; add pc Vex; add npc G1; secret G1 notice Vex roll=0 Vex.roll=3; "
        "G1 notice Vex roll=0 Vex.roll=3"
    ),
    "a watcher who loses by 20": (
        "start Job rules=states; add pc Vex cover=total; secret add npc Lurker sight=yes; Vex hide roll=50"
    ),
    "an NPC who gains Alert": "start Job rules=alert; add pc Vex; secret add npc Lurker sight=yes; Vex sneak roll=1",
    "the only NPC within 16u": (
        "start Job rules=alert; add pc Vex; add npc G1 distance=20; secret add npc Lurker; Vex stealth hiding roll=10"
    ),
    "the nearest listener": (
        "start Job rules=states; add pc Vex; add npc G1; secret add npc Spy distance=5; Vex hide roll=50; Vex whisper"
    ),
    "an NPC who sneaks past": "start Job rules=opposed; add pc Vex; secret add npc Spy; secret Spy sneak roll=50",
    "a lasting condition": (
        "start Job rules=alert; add pc Vex; add npc G1 sight=yes; secret set Vex covered; guards Vex.roll=10"
    ),
    "a secret NPC where a patrol stops": (
        "start Job rules=none; map 9x1; add npc G1; route G1 0,0 8,0; secret add npc Spy at=6,0; guards"
    ),
    "the only observer of a PC who was caught": (
        "start Job rules=opposed; add pc Vex state=caught; secret add npc Lurker; Vex sneak roll=50"
    ),
}


@pytest.mark.parametrize("secret", HARMLESS_SECRETS)
def test_a_secret_with_no_public_consequence_changes_nothing_for_players(table, tmp_path, secret):
    lines = HARMLESS_SECRETS[secret].split("; ")
    plain = Table(tmp_path / "plain.footfall")
    with plain.campaign:
        expected = plain.given(*(line for line in lines if not line.startswith("secret"))).told_to_players()

    assert table.given(*lines).told_to_players() == expected


@pytest.mark.parametrize(
    ("secret", "line"), [("token Lurker face=noise1", "Vex touch Lurker"), ("npc Lurker", "Vex attack Lurker ko")]
)
def test_players_are_not_told_of_a_noise_from_a_secret_piece(table, secret, line):
    table.given("start Job rules=tokens", "add pc Vex", f"secret add {secret}")

    assert "noise" in table.when(f"{line} noise.roll=2").text
    assert "noise" not in table.told_to_players()


def test_a_disguised_treasure_is_taken_under_the_name_that_players_know(table):
    table.given("start Job rules=tokens", "add pc Vex", 'add token "Cursed idol" known_as=Chest face=treasure')

    table.given("Vex touch Cursed", "Vex take Cursed").then("Vex.items=Chest")

    assert "idol" not in table.told_to_players()


@pytest.mark.parametrize("name", demo_names())
def test_a_demo_types_every_roll_and_wastes_none(name, tmp_path):
    with Campaign.demo(tmp_path / "demo.footfall", name) as campaign:
        events = [beat.event for step in campaign.log() for beat in step.beats]

    assert {event.source for event in events if isinstance(event, Rolled)} == {"typed"}
    assert [event.text for event in events if isinstance(event, Remarked) and "not used" in event.text] == []
