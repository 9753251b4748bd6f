from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from footfall.engine import Refusal
from footfall.engine.session import Shorthand, candidates, hint


def at(table, rules="tokens", *more, actor="Vex"):
    table.given(f'start "Vault" rules={rules}', "add pc Vex", "add pc Orn", "add npc Guard x2", "add npc Cook", *more)
    return Shorthand(table.campaign.board(), actor)


@pytest.mark.parametrize(
    ("rules", "short", "whole"),
    [
        ("tokens", "v sn g2 3", "Vex sneak past Guard 2 roll=3"),
        ("tokens", "sn guard 2 guard 1 2", "Vex sneak past Guard 2 Guard 1 roll=2"),
        ("tokens", "hi sh d=hhb", "Vex hide concealment=shadow dice=hhb"),
        ("tokens", "hi c=c m=1", "Vex hide concealment=cover motivation=1"),
        ("tokens", "SECRET force da g1.r=2 noise.d=hb", 'secret force Vex dash "Guard 1".roll=2 noise.dice=hb'),
        ("tokens", "g1 p f", "Guard 1 patrol fast"),
        ("tokens", "at g1 k", "Vex attack Guard 1 ko"),
        ("tokens", "o sn", "Orn sneak"),
        ("tokens", "done", "Vex done"),
        ("tokens", "roun", "round"),
        ("tokens", "roll 1d20 + 3", "roll 1d20 + 3"),
        ("tokens", 'note  v  says "sn 3', 'note v  says "sn 3'),
        ("tokens", "set v tokens-=1", "set Vex tokens-=1"),
        ("tokens", "give v v", "give v v"),
        ("alert", "sn q 3,9", "Vex sneak quiet dice=3,9"),
        ("alert", "h g1 -1", "Vex hide from Guard 1 roll=-1"),
        ("states", "mo h op", "Vex move half open"),
        ("opposed", "sn g1 g1.bl lo 9", "Vex sneak past Guard 1 g1.blinded low_light roll=9"),
    ],
)
def test_a_short_line_is_made_whole(table, rules, short, whole):
    shorthand = at(table, rules)
    assert shorthand.whole(short) == whole
    assert Shorthand(shorthand.board).whole(whole) == whole


@pytest.mark.parametrize(
    ("short", "saying"),
    [
        ("s g1", "could be sneak, search"),
        ("e", "could be enter or escape"),
        ("d", "door"),
        ("wi", "window"),
        ("o 3", "Orn"),
        ("or sneek", "no verb “sneek”"),
        ("vx sneak", "no name on the board"),
        ("sn g", "Guard 1 or Guard 2"),
        ("sn co", "Cook"),
        ("sn g3", "Nobody here is called"),
        ("sn 3 4", "given twice"),
        ("sn rol=3", "has no “rol”"),
        ("hi c", "concealment=cover or concentrate"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(table, short, saying):
    with pytest.raises(Refusal) as caught:
        at(table).whole(short)
    assert saying in str(caught.value)
    assert caught.value.line == short


def test_a_wrong_number_in_a_name_is_not_taken_for_a_roll(table):
    shorthand = at(table, "tokens", "add npc Warden x1")
    assert shorthand.whole("sn w1 2") == "Vex sneak past Warden 1 roll=2"
    with pytest.raises(Refusal, match="sneak does not take “2”"):
        shorthand.whole("sn warden 2")


def test_with_no_last_actor_a_name_is_needed(table):
    with pytest.raises(Refusal, match="needs a name"):
        at(table, actor=None).whole("sneak")


def test_on_a_map_two_numbers_are_a_square(table):
    assert at(table, "opposed", "map 9x9").whole("sn 4,6") == "Vex sneak to=4,6"


@pytest.mark.parametrize("name", ["Door", "Ba' Raknul", "Sneak", "One two three four five six", "ゴブリン"])
def test_any_name_can_be_implied(table, name):
    whole = at(table, "tokens", f'add pc "{name}"', actor=name).whole("da")
    assert table.when(whole).events[0].piece == name


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("V", ["Vex"]),
        ("gu", ['"Guard 1"', '"Guard 2"', "guards"]),
        ("sn", ["sneak"]),
        ("Cook pa", ["patrol"]),
        ("secret o dis", ["distract", "disengage"]),
        ("sn g2", ['"Guard 2"']),
        ("sn g1 gu", ['"Guard 2"']),
        ("hide conc", ["concealment=", "concentrate"]),
        ("hide concealment=", ["none", "cover", "shadow"]),
        ("dash g1.d", ["dice="]),
        ("Guard 1 patrol f", ["fast"]),
        ("add n", ["npc"]),
        ("add npc Mira perc", ["perception="]),
        ("set Vex size=sm", ["small"]),
        ("set Vex tok", ["tokens="]),
        ("set susp", ["suspicion="]),
        ("start Job rules=al", ["alert"]),
        ("start Job rules=tokens guards=m", ["military"]),
        ("note V", []),
    ],
)
def test_candidates_come_from_the_declarations(table, line, words):
    assert candidates(at(table), line).words == words


def test_a_value_replaces_only_what_follows_its_key(table):
    assert candidates(at(table), "hide concealment=sh").start == len("hide concealment=")


def test_the_hint_follows_the_line(table):
    shorthand = at(table)
    assert hint(shorthand, "Vex dis") == "distract  disengage"
    assert hint(shorthand, "Vex distract ").startswith("NPC [motivation=N]")
    assert hint(shorthand, "Vex hide concealment=").startswith("concealment=none|cover|shadow  ")


_PARTS = ["v", "g1", "guard", "1", "sn", "hi", "set", "add", "pc", "start", "note", "roll", "secret", "co", "rules="]
_PARTS += [" "] * 12 + ['"', "=", ".", ",", "+", "d", "x", "\u0301", "\ufeff", "ß"]


def test_any_line_gives_a_result_or_a_refusal(table):
    shorthand = at(table)

    @settings(max_examples=400, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(_PARTS), max_size=12).map("".join))
    def check(line):
        assert 0 <= candidates(shorthand, line).start <= len(line)
        assert "\n" not in hint(shorthand, line)
        with suppress(Refusal):
            assert shorthand.whole(line).strip()

    check()
