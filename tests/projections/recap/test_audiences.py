"""What players are spared, and what the GM is told."""

import pytest

from footfall.engine import Campaign
from footfall.engine.demos import demo_names, demo_script
from footfall.projections.recap import FORMATS, Recap
from support import Table

BALL = ('start "Ball" rules=opposed', "add pc Vex", "add pc Orn", "add npc Owl")


def everything(campaign):
    requests = [Recap(form, whole=whole) for form in FORMATS for whole in (False, True)]
    return [
        campaign.recap(request) for request in (*requests, Recap(brief=True), Recap(previously=True), Recap(full=True))
    ]


def gm_recap(table, **asked):
    return table.campaign.recap(Recap(gm=True, **asked))


@pytest.mark.slow
@pytest.mark.parametrize("name", demo_names())
def test_a_secret_between_every_two_lines_changes_no_byte(table, tmp_path, name):
    script = demo_script(name)
    lines = [line for line in script.text.splitlines() if line and not line.startswith(("#", "reveal"))]
    secretive = Table(tmp_path / "secretive.footfall")
    secretive.campaign.run(script._replace(text="".join(f"secret note Hush.\n{line}\n" for line in lines)))
    table.campaign.run(script._replace(text="\n".join(lines)))
    with secretive.given("secret roll 1d6").campaign:
        assert everything(secretive.campaign) == everything(table.campaign)


def test_a_journal_of_secrets_reads_as_an_empty_one(table):
    empty = everything(table.campaign)
    assert everything(table.given("secret note Hush.", "secret add pc Mole").campaign) == empty


def test_players_follow_main_and_a_what_if_says_what_it_is(table):
    before = everything(table.given(*BALL).campaign)
    table.campaign.branch("bold")
    table.given("note A daydream.")
    assert everything(table.campaign) == before
    for form in ("md", "html"):
        text = table.campaign.recap(Recap(form, branch="bold"))
        assert "A daydream." in text
        assert "This is the what-if “bold”" in text


def test_a_secret_title_is_used_once_it_is_revealed(table):
    table.given('secret session "Betrayal"', *BALL)
    assert table.campaign.recap().startswith("# Session 1\n")
    assert table.given("reveal 1").campaign.recap().startswith("# Session 1: Betrayal\n")


def test_the_gm_sees_secrets_marked(table):
    text = gm_recap(table.given(*BALL, "secret add npc Spy", "secret note She knows."), full=True)
    assert "**The GM's copy: it holds secrets.**" in text
    assert "Spy enters the scene (secret).\n\n> **Secret:** She knows.\n" in text


def test_the_gm_is_told_the_chance_of_each_result_and_who_was_lucky(table):
    text = gm_recap(table.given(*BALL, "Vex sneak dice=6,6 Owl.dice=1,2", "Orn sneak dice=1,1 Owl.dice=1,2"), full=True)
    # 2d6 beats 2d6 in 575 ways out of 1,296.
    assert "(Stealth: 12; 12 beats Owl's Perception of 3, chance 44%)" in text
    assert "(Stealth: 2; 2 loses to Owl's Perception of 3, chance 56%)" in text
    assert text.index("- Vex is lucky") < text.index("- Orn is unlucky")
    assert "- Against the odds, in entry 5: Vex's Stealth of 12" in text


def test_the_gm_is_told_of_overrides(table):
    text = gm_recap(table.given(*BALL, 'set Vex agility=2 because="a potion"', "set Orn agility=1"))
    assert text.partition("## Overrides\n\n")[2].splitlines() == [
        "- Entry 5: The GM sets Vex agility=2. Because: a potion.",
        "- Entry 6: The GM sets Orn agility=1.",
    ]


def test_the_gm_is_told_of_amends_that_stand_in_their_own_session(table):
    table.given(*BALL, "Vex sneak roll=3 Owl.roll=5", "session", "note Later.")
    table.footfall("amend", 5, "roll=9")
    assert "where entry 5 read “Vex sneak roll=3 Owl.roll=5”" in gm_recap(table, session=1)
    assert "## Amends" not in gm_recap(table, session=2)
    table.campaign.undo()
    assert "## Amends" not in gm_recap(table, whole=True)


def test_the_gm_is_told_how_each_what_if_ended(table):
    table.given(*BALL).campaign.branch("bold")
    table.given("Vex sneak roll=3 Owl.roll=5", 'end "thrown out"').campaign.switch("main")
    assert (
        "- “bold” parts after entry 4 with “Vex sneak roll=3 Owl.roll=5”, and runs for 2 lines."
        " “Ball” ends: thrown out. Vex is caught. Orn is unnoticed.\n"
    ) in gm_recap(table)
    assert "bold" not in gm_recap(table.given("session"))


@pytest.mark.parametrize("name", demo_names())
def test_each_demo_has_its_secret_notes_in_the_gms_recap_alone(tmp_path, name):
    with Campaign.demo(tmp_path / "demo.footfall", name) as demo:
        demo.do("secret note The butler did it")
        for form in FORMATS:
            assert "The butler did it" in demo.recap(Recap(form, gm=True))
            assert "butler" not in demo.recap(Recap(form))
