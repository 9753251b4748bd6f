"""`feature` and `omit`."""

import shutil

import pytest

from footfall.engine import Campaign
from footfall.projections.recap import FORMATS, Recap
from support import FIXTURES

INN = ("start Inn rules=none", "add pc Vex hp=9", "note Rain.")
ROLL, ROLLED = "Vex roll d20 for=Insight roll=17", "Vex rolled 17 for Insight."


def recap(table, **asked):
    return table.campaign.recap(Recap(**asked))


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (ROLL, ROLLED),
        ("Vex sneak past Guard roll=9", "Vex sneaked past the Guard and went unnoticed."),
        ("Vex search roll=0", "Vex searched but found nothing."),
        ("Guard rest", "The Guard rested."),
        ("mark Guard drunk", "The Guard was drunk."),
        ("hurt Guard 1", "The Guard was hurt."),
        ("wait 2h", "The party let 2 hours pass."),
        ("round", "Suspicion rose to 1."),
        ("remove Guard", "The Guard left."),
    ],
)
def test_a_featured_line_is_told(table, line, told):
    table.given("start Vault rules=tokens", "add pc Vex", "add npc Guard hp=9")
    table.given(*(f"note Bell {n}." for n in range(5)), line)
    assert told not in recap(table)
    assert told in recap(table.given("feature"))
    assert told in recap(table, previously=True)


@pytest.mark.parametrize("line", ["note A crown.", 'give Vex "The crown"', "end stole the crown"])
def test_an_omitted_line_leaves_the_story_but_not_the_rounds(table, line):
    table.given(*INN, line, "omit")
    assert "crown" not in recap(table) + recap(table, brief=True)
    assert all("crown" in recap(table, format=form, full=True) for form in FORMATS)


def test_the_last_word_counts_even_weeks_later(table):
    table.given(*INN, ROLL, "feature", "omit")
    assert ROLLED not in recap(table)
    assert ROLLED in recap(table.given("session", "feature 4"), session=1)
    table.campaign.undo()
    assert ROLLED not in recap(table, session=1)


def test_an_omitted_wound_leaves_no_false_number(table):
    assert "left on 2 of 9 hp" in recap(table.given(*INN, "hurt Vex 3", "hurt Vex 4", "omit"))


@pytest.mark.parametrize("line", ["secret note Hush.", f"secret {ROLL}", "secret give Vex Hush", "secret hurt Vex 1"])
def test_a_secret_line_is_featured_for_the_gm_alone(table, line):
    def for_players():
        return [recap(table, format=form) for form in FORMATS], table.told_to_players()

    table.given(*INN, line)
    before = for_players()

    assert "only your own copy" in table.when("feature").text
    assert for_players() == before


def test_the_gms_copy_marks_a_featured_secret(table):
    assert f"**Secret:** {ROLLED}" in recap(table.given(*INN, f"secret {ROLL}", "feature"), gm=True)


def test_the_choice_follows_its_line_through_an_amend(table):
    table.given(*INN, ROLL, "feature", "note Cut me.", "omit 6")
    table.footfall("amend", 4, "roll=3")
    table.footfall("amend", table.entry("feature"), "--before", "note Keep me.")

    assert recap(table).endswith("> Rain.\n\nVex rolled 3 for Insight.\n\n> Keep me.\n")
    assert "rolled" not in recap(table.given("omit 4"))


def test_when_its_line_is_dropped_it_falls_on_no_other(table):
    table.given(*INN, "note Cut me.", "omit").footfall("amend", 4, "--drop")
    assert "> Rain." in recap(table)


def test_the_choice_follows_its_line_through_a_merge(table, tmp_path):
    table.given(*INN, "note Shared.")
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.run(f"omit\n{ROLL}\nnote Theirs.\nomit 7\nfeature 6")
    table.given("note One.", "note Two.", "note Three.").footfall("merge", tmp_path / "laptop.footfall")

    assert recap(table).endswith(f"> Rain.\n\n> One.\n\n> Two.\n\n> Three.\n\n{ROLLED}\n")


def test_it_works_on_an_old_journal(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "saltmarsh.footfall", tmp_path)) as old:
        old.on_notice = lambda notice: None
        old.run("feature 145\nomit 150")
        text = old.recap(Recap(session=1))
    assert "Sister Ila rolled 21 for Insight." in text
    assert "rope" not in text


def test_the_gm_is_told_that_a_title_cannot_be_omitted(table):
    assert "still heads the story" in table.given(*INN).when("omit 1").text
    assert "## Inn\n\n> Rain." in recap(table)


def test_a_slip_is_refused(table):
    table.refuses("feature", "no entry to feature yet")
    table.given(*INN, "note Undone.").campaign.undo()
    table.refuses("omit 99", "There is no entry 99")
    table.refuses("omit 4", "not on this branch")
    table.refuses("secret feature", "changes the players' recap too")


def test_older_verbs_and_names_keep_their_short_forms(table):
    table.given("start Farm rules=alert", "map 3x3", "door 1,0 1,1", "o D1", "f", "add pc Feature")
    table.then("phase=encounter")
    assert "Feature sneaks." in table.when("Feature sn").text
    assert not table.campaign.status().map.doors[0].closed
