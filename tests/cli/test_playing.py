import pytest

VAULT = ("start Vault rules=tokens", "add pc Vex stealth=4 size=small", "add npc G1 perception=2 alertness=3")


def lines(text):
    return [line.rstrip() for line in text.splitlines()]


def test_do_says_what_happened_and_why(table):
    assert lines(table.given(*VAULT).footfall("do", "Vex sneak past G1 dice=h,h,b,f")) == [
        "#4 Vex sneak past G1 dice=h,h,b,f",
        "  Vex sneaks past G1.",
        "  Vex rolls 2 Hits for Sneaking (hit, hit, blank, focus).",
        "  Vex's Sneaking of 2 loses against G1's Passive Alertness of 2. Guards win ties. [GM]",
        "  Vex is spotted.",
        "  Vex: Spend 1 token, escape or accept?",
    ]


def test_the_board_reads_without_colour(table):
    table.given(*VAULT, "Vex dash", "round", "G1 observe", "secret add npc Spy")

    assert [" ".join(line.split()) for line in lines(table.footfall("status"))] == [
        "Vault · tokens · round 2 · entry 7",
        "Suspicion █░░░░░░░ 1/8 Heat 0",
        "",
        "Party",
        "Vex ▸▸ unseen tokens ●●●●●○ 5/6 · die 3 (dash)",
        "NPCs",
        "G1 ▸· observing Passive 4",
        "Spy ▸▸ slow [secret] · Passive 1",
    ]


def test_status_in_json_has_the_promised_shape(table):
    status = table.given(*VAULT, "Vex dash").json("status")

    assert (status["branch"], status["entry"], status["pending"]) == ("main", 4, None)
    assert status["encounter"].items() >= {"name": "Vault", "rules": "tokens", "round": 1, "outcome": None}.items()
    assert status["meters"]["suspicion"].items() >= {"value": 0, "max": 8}.items()
    assert status["meters"]["heat"]["max"] is None
    vex = status["pieces"]["Vex"]
    assert vex.items() >= {"kind": "pc", "state": "unseen", "conditions": [], "noticed_by": [], "at": None}.items()
    assert vex["pools"]["tokens"].items() >= {"value": 5, "max": 6}.items()


def test_the_log_is_a_list_of_what_do_answered(table):
    answer = table.given(*VAULT).json("do", "Vex", "roll", "1d20", "-1", "dice=18")

    assert (answer["entry"], answer["line"]) == (4, "Vex roll 1d20 -1 dice=18")
    assert [(event["type"], event["total"], event["source"]) for event in answer["events"]] == [("rolled", 17, "typed")]
    assert table.json("log")[-1] == answer


def test_players_get_no_entry_and_no_line(table):
    table.given(*VAULT, "Vex dash")

    for shown in (
        table.json("status", "--players"),
        *table.json("log", "--players"),
        *table.json("find", "Vex", "--players"),
    ):
        assert not shown.keys() & {"entry", "line", "date"}


def test_status_at_an_entry_is_the_board_just_after_it(table):
    table.given(*VAULT, "Vex dash", "Vex other")

    assert [table.json("status", "--at", at)["pieces"]["Vex"]["pools"]["tokens"]["value"] for at in (3, 4, 5)] == [
        6,
        5,
        3,
    ]
    assert [step["status"]["entry"] for step in table.json("replay", "--from", 3)] == [3, 4, 5]


def test_undo_and_redo_say_which_line(table):
    table.given(*VAULT, "Vex dash", "round")

    assert lines(table.footfall("undo", 2)) == ["Took back #5: round", "Took back #4: Vex dash"]
    assert lines(table.footfall("redo")) == ["Restored #4: Vex dash"]


@pytest.mark.parametrize("command", ["do round", "status", "log", "undo", "why Vex", "find Vex", "sessions", "tree"])
def test_off_main_every_reply_says_that_it_is_a_what_if(table, command):
    table.given(*VAULT).campaign.branch("greedy")

    assert "What-if “greedy”" in table.footfall(*command.split())
