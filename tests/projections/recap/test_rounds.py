"""What the Markdown recap says with every round, and what any recap covers."""

import pytest

from footfall.engine import Campaign, Refusal
from footfall.engine.demos import demo_names
from footfall.projections.recap import FORMATS, Recap
from footfall.projections.recap.english import plural
from footfall.projections.recap.sentences import names

HEIST = ('start "Vault" rules=tokens', "add pc Vex", "add pc Orn", "add npc Guard x5 perception=3 alertness=3")


def recap(table, **asked):
    return table.campaign.recap(Recap(full=not asked.keys() & {"brief", "previously"}, **asked))


def headings(text):
    return [line for line in text.splitlines() if line.startswith("#")]


def test_it_opens_with_the_outcome_and_closes_with_where_things_stand(table):
    table.given('session "The Job"', *HEIST, "Vex sneak past g1 roll=0", "Vex accept", 'give Orn "Gem"', "round")
    table.given('end "fled"')
    text = recap(table)
    assert "\n\n“Vault” ends after 2 rounds: fled.\n\nThe party comes away with “Gem” (Orn).\n" in text
    assert headings(text)[1:] == ["## Turning points", "## Vault", "## The party", "## Where things stand"]
    assert "- **Vex** rolls once (0 Hits for Sneaking), is spotted once and is detected once.\n" in text
    assert text.endswith("- Orn ends up unseen and carries “Gem”.\n")


def test_an_action_takes_in_its_roll_its_cost_and_its_result(table):
    table.given(*HEIST, "Vex dash past g1 roll=3", "Vex spend")
    assert (
        "**Round 1.** Vex dashes past Guard 1 (Sneaking: 3 Hits; 4 tokens left) but is spotted,"
        " then spends tokens to stay hidden (3 tokens left) and is unseen again."
    ) in recap(table)


def test_set_up_and_routine_lines_are_folded(table):
    table.given(*HEIST, "g1 rest", "g2 patrol fast", "g3 rest", "Vex done", "Orn sneak", "Orn sneak")
    text = recap(table)
    assert "Vex and Orn join the party. Guard 1 to Guard 5 enter the scene.\n" in text
    assert "**Round 1.** Guard 1 and Guard 3 rest. Guard 2 patrols fast. Orn sneaks, twice.\n" in text


def test_quiet_rounds_are_told_as_one(table):
    table.given(*HEIST, "round", "round", "round", "Vex sneak", "round")
    assert (
        "**Rounds 1 to 3.** Suspicion rises to 3.\n\n**Round 4.** Vex sneaks. As the round ends, Suspicion rises to 4."
    ) in recap(table)


def test_notes_stand_where_they_were_written(table):
    table.given(*HEIST, "Vex sneak", "note A bell rings.", "Orn sneak")
    assert "Vex sneaks.\n\n> A bell rings.\n\nOrn sneaks.\n" in recap(table)


def test_rounds_tell_rooms_and_a_secret_door_but_no_squares(table):
    table.given('start "Vault" rules=none', "map 6x2", "wall 3,0 3,2", "secret door 3,0 3,1", "room Crypt 4,0")
    table.given("add pc Vex at=2,0", "add npc Ghoul at=5,1", "Vex open", "Vex move to=4,0")
    assert (
        "Vex opens a door. A secret door is found. Ghoul comes into view in the Crypt. Vex moves and reaches the Crypt."
    ) in recap(table)


def test_an_old_journals_counters_are_not_left_standing(table):
    table.given("add pc Orn", "track Orn gold=5 init=17 poisoned=3", "set Orn poisoned=0", *["give Orn Potion"] * 3)
    assert recap(table).endswith("- Orn has 5 gold and carries “Potion” x3.\n")


def test_a_roll_with_no_purpose_is_known_by_its_dice(table):
    table.given("add pc Vex", "Vex roll 1d20+3 dice=9")
    assert "rolls 12 on 1d20+3." in recap(table)


def test_the_closest_call_is_the_dearest_recovery(table):
    table.given(*HEIST, "Vex sneak past g1 roll=3", "Vex spend", "Orn sneak past g2 roll=1", "Orn spend")
    assert "- **Closest call, round 1.** Orn sneaks past Guard 2" in recap(table)


def test_the_players_closest_call_does_not_follow_the_margins_but_the_gms_does(table):
    table.given('start "Ball" rules=opposed', "add pc Vex", "add pc Orn", "add npc Owl")
    table.given("Vex sneak roll=11 Owl.roll=10", "Orn sneak roll=7 Owl.roll=2")
    assert "**Closest call, round 1.** Orn" in recap(table)
    assert "**Closest call, round 1.** Vex" in recap(table, gm=True)


def test_a_result_that_was_certain_is_no_close_call(table):
    table.given('start "Camp" rules=states', "add pc Vex", "add npc Cook")
    table.given("Vex hide roll=21", "Cook perceive Vex dice=20")
    assert "chance 100%" in recap(table, gm=True)
    assert "Closest call" not in recap(table, gm=True)


def test_a_meter_that_fills_is_a_turning_point_in_the_round_that_filled_it(table):
    table.given('start "Vault" rules=tokens meter=6 suspicion=4', "add pc Vex", "round", "round")
    assert "- **Suspicion at its limit, round 2.** Suspicion rises to 6." in recap(table)


def test_a_renamed_pc_has_one_evening(table):
    table.given(*HEIST, "Vex sneak past g1 roll=9", "rename Vex Wren", "Wren sneak past g1 roll=8")
    text = recap(table)
    assert "- **Wren** rolls twice (at best 9 Hits for Sneaking) and is never found out." in text
    assert "**Vex**" not in text


def test_an_open_encounter_and_its_choice_are_left_standing(table):
    table.given(*HEIST, "Vex sneak past g1 roll=3")
    text = recap(table)
    assert "“Vault” is still under way, in round 1." in text
    assert "- Guard 1 to Guard 5 are patrolling slowly.\n- Vex has a choice to make." in text


@pytest.fixture
def campaign(table):
    table.given('session "One"', *HEIST, "note First.", 'give Vex "Gem"', "round")
    return table.given('session "Two"', "note Second.", "Vex sneak", 'start "Inn" rules=none', "note Third.")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("asked", "notes"),
    [
        ({}, ["Second.", "Third."]),
        ({"session": 1}, ["First."]),
        ({"encounter": 1}, ["First.", "Second."]),
        ({"encounter": 2}, ["Third."]),
        ({"whole": True}, ["First.", "Second.", "Third."]),
    ],
)
def test_a_recap_covers_what_is_asked(campaign, form, asked, notes):
    text = recap(campaign, format=form, **asked)
    assert [note for note in ("First.", "Second.", "Third.") if note in text] == notes


def test_an_encounter_runs_on_across_sessions(campaign):
    assert "“Vault” is still under way, in round 2." in recap(campaign, session=1)
    assert "“Vault” ends after 2 rounds." in recap(campaign, encounter=1)
    assert "Vault" not in recap(campaign, encounter=2)
    assert headings(recap(campaign, whole=True))[1:6] == [
        *("## Session 1: One", "### Vault", "## Session 2: Two", "### Vault, continued", "### Inn")
    ]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"session": 3}, "There is no session 3"),
        ({"session": 0}, "There is no session 0"),
        ({"encounter": 3}, "There is no encounter 3"),
        ({"session": 1, "whole": True}, "covers one session, one encounter or the whole"),
    ],
)
def test_what_was_never_played_is_refused(campaign, asked, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        recap(campaign, **asked)
    assert caught.value.hint


def test_an_empty_session_says_so(table):
    assert recap(table) == "# Session 1\n\nNothing has been played yet.\n"
    table.given("add pc Vex", 'give Vex "Gem"', 'start "Inn" rules=none', "end", 'session "Two"')
    assert recap(table).startswith("# Session 2: Two\n\nNothing has been played yet.\n\n## Where things stand\n")


def test_previously_has_no_numbers_and_looks_past_a_session_just_begun(table):
    table.given('session "One"', *HEIST, "note Rain falls", "Vex sneak past g1 roll=0", "Vex accept")
    text = recap(table, previously=True)
    assert "> Rain falls\n\nVex tried to sneak past Guard 1, but was detected." in text
    assert recap(table.given('session "Two"'), previously=True) == text


@pytest.mark.parametrize("previously", [False, True])
@pytest.mark.parametrize("note", ["A short one.", "🕯" * 900, "*" * 900, "word " * 150])
def test_brief_fits_one_discord_message(table, note, previously):
    table.given(*(f"add pc {'𝔙' * 30}{n}x" for n in range(12)), 'start "Vault" rules=tokens', *[f"note {note}"] * 40)
    text = recap(table, brief=True, previously=previously)
    assert "“Vault” is still under way" in text
    assert len(text.encode("utf-16-le")) // 2 <= 2000


def test_brief_keeps_a_long_note_whole_when_it_fits(table):
    note = "word " * 150 + "end."
    assert note in recap(table.given(f"note {note}"), brief=True)


@pytest.mark.parametrize("name", demo_names())
def test_each_demo_has_all_its_public_notes_in_each_format(tmp_path, name):
    with Campaign.demo(tmp_path / "demo.footfall", name) as demo:
        notes = [step.text for step in demo.log() if step.line.startswith("note ")]
        texts = [demo.recap(Recap(form)) for form in FORMATS]
    plain_runs = [run for note in notes for run in note.replace('"', "'").split("'")]
    assert notes
    assert [run for run in plain_runs for text in texts if run not in text] == []


@pytest.mark.parametrize(
    ("one", "several"),
    [
        ("is searching", "are searching"),
        ("will search", "will search"),
        ("searches for Silas", "search for Silas"),
        ("tries a key", "try a key"),
        ("looks and listens", "look and listen"),
        ("goes unnoticed", "go unnoticed"),
        ("closes a door", "close a door"),
    ],
)
def test_verbs_agree_with_several_subjects(one, several):
    assert plural(one) == several


def test_only_an_unbroken_run_of_names_is_shortened():
    assert names(["G4", "Cook", "G2", "G3", "G1", "G6"]) == "G1 to G4, G6 and Cook"
