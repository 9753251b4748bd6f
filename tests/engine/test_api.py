"""What a program is handed is its own, and its mistakes are never taken for damage."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec import Struct

from footfall.engine import Campaign, Misuse, RollNeeded
from footfall.engine.simulation import Trial

HEIST = (
    "start Vault rules=tokens guards=professional",
    "map 8x6",
    "add pc Vex stealth=4 at=0,0",
    "add npc G1 perception=2 at=5,5",
    "track Vex hp=12/12",
    "give Vex Rope",
    "Vex sneak past G1 roll=9",
    "round",
)


def vandalise(value):
    """Empty every list and dictionary that can be reached, and overwrite every field that can be set."""
    if isinstance(value, Struct):
        for name in value.__struct_fields__:
            vandalise(getattr(value, name))
            if not value.__struct_config__.frozen:
                setattr(value, name, None)
    elif isinstance(value, dict | list | tuple | set):
        for item in list(value.values() if isinstance(value, dict) else value):
            vandalise(item)
        if not isinstance(value, tuple):
            value.clear()


def spelled(value):
    return re.sub(r" at 0x\w+", "", repr(value))


def asked_roll(campaign):
    with pytest.raises(RollNeeded) as caught:
        campaign.do("Vex sneak past G1", physical="all")
    return [caught.value.rolls, caught.value.dice.weights()]


CALLS = {
    "status": Campaign.status,
    "status for players": lambda campaign: campaign.status(players=True),
    "board": Campaign.board,
    "log": lambda campaign: list(campaign.log()),
    "log for players": lambda campaign: list(campaign.log(players=True)),
    "find": lambda campaign: campaign.find("Vex"),
    "why": lambda campaign: campaign.why(7),
    "a card": lambda campaign: campaign.why("G1"),
    "diff": lambda campaign: campaign.diff("main", "4"),
    "odds": lambda campaign: campaign.odds("Vex sneak past G1"),
    "simulate": lambda campaign: campaign.simulate(Trial(["Vex sneak past G1"], 20)),
    "a dry run": lambda campaign: campaign.run("start Roof rules=tokens", dry_run=True).steps[0].events,
    "a roll that is asked for": asked_roll,
}


@pytest.mark.parametrize("call", CALLS)
def test_changing_an_answer_changes_no_later_one(table, call):
    campaign = table.given(*HEIST).campaign
    answers = spelled([each(campaign) for each in CALLS.values()])

    vandalise(CALLS[call](campaign))

    assert spelled([each(campaign) for each in CALLS.values()]) == answers


def test_changing_a_step_changes_no_board(table):
    for line in HEIST:
        vandalise(table.when(line))

    assert table.when("Vex sneak past G1").events[2].dice == "4 red dice"
    assert table.campaign.audit().rules_agree.ok


@pytest.mark.parametrize("players", [False, True])
def test_changing_one_moment_of_a_replay_changes_no_later_one(table, players):
    campaign = table.given(*HEIST).campaign
    expected = list(map(spelled, campaign.replay(players=players)))

    for moment, untouched in zip(campaign.replay(players=players), expected, strict=True):
        assert spelled(moment) == untouched
        vandalise(moment)


USES = [Campaign.status, Campaign.audit, Campaign.undo, Campaign.recap, lambda campaign: campaign.do("note rain")]


@pytest.mark.parametrize("use", [*USES, Campaign.close])
def test_a_call_from_another_thread_says_so(table, use):
    campaign = table.given("note one").campaign

    with ThreadPoolExecutor() as threads, pytest.raises(Misuse, match="another thread"):
        threads.submit(use, campaign).result()

    assert campaign.do("note two").entry == 2


@pytest.mark.parametrize("use", USES)
def test_a_call_after_closing_says_so(table, use):
    table.given("note one").campaign.close()

    with pytest.raises(Misuse, match="has been closed"):
        use(table.campaign)


@pytest.mark.parametrize("read", [Campaign.log, Campaign.replay])
def test_reading_on_after_closing_says_so(table, read):
    unread = read(table.given("note one").campaign)
    table.campaign.close()

    with pytest.raises(Misuse, match="has been closed"):
        list(unread)


def test_a_change_from_within_another_says_so(table):
    campaign = table.given("note one").campaign

    with pytest.raises(Misuse, match="already under way"):
        campaign.reindex(progress=lambda *_: campaign.do("note two"))

    assert [step.line for step in campaign.log()] == ["note one"]
