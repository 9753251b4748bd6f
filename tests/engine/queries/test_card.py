import shutil

import pytest

from footfall.engine import Campaign, Refusal
from support import FIXTURES


@pytest.fixture
def saga(table):
    return table.given(
        *("session Masks", "start Court rules=tokens", "add pc Vex", 'add npc "Duke Orsino" perception=4 hp=12'),
        *("give Duke Signet", "add npc Guard", "note The guard yawns.", "note Orsino toasts the king.", "end fled"),
        *("session Rags", "start Alley rules=tokens", 'add npc "Duke Orsino" again known_as=Beggar', "add npc Guard"),
        *("secret give Duke Poison", "note A beggar coughs.", "hurt Duke 12", "remove Duke"),
        *("start Road rules=none", "secret note Orsino is the king's son.", "note A beggar sings."),
    )


def test_a_card_says_who_somebody_is_where_they_were_met_and_what_is_still_secret(saga):
    today = saga.campaign.sessions()[0].date

    assert saga.footfall("why", "orsino").splitlines() == [
        "Duke Orsino: an NPC, not on the board.",
        "Stats (tokens): perception 4.",
        "Pools: hp 0 of 12.",
        "Holds: Signet, Poison.",
        "",
        "Met",
        f"  #4 “Court” (Session 1 “Masks”, {today}). Last: patrolling slowly. Outcome: fled.",
        f"  #12 “Alley” (Session 2 “Rags”, {today}), disguised as Beggar. Last: knocked out, down, left the scene.",
        "",
        "Story",
        "  #5 Duke Orsino gets “Signet”.",
        "  #8 Orsino toasts the king.",
        "  #14 Duke Orsino gets “Poison”. [secret]",
        "  #15 A beggar coughs.",
        "",
        "Secrets",
        '  Beggar is Duke Orsino, and has “Signet”. (“Alley”)  `reveal "Duke Orsino"`',
        '  Duke Orsino has “Poison”. (“Alley”)  `reveal Poison of="Duke Orsino"`',
        "  Orsino is the king's son.  `reveal 19`",
        "",
        '`add npc "Duke Orsino" again` brings them back.',
    ]


@pytest.mark.parametrize("typed", ["Duke Orsino", "duke", "BEGGAR"])
def test_any_name_of_theirs_finds_them(saga, typed):
    assert saga.json("why", typed)["card"]["name"] == "Duke Orsino"


def test_revealing_their_secrets_is_no_meeting(saga):
    saga.given(*(secret.line for secret in saga.campaign.why("duke").card.secrets))

    card = saga.campaign.why("duke").card

    assert ([meeting.encounter for meeting in card.meetings], card.secrets) == (["Court", "Alley"], [])


def test_of_namesakes_it_is_the_latest_without_the_notes_about_the_others(saga):
    card = saga.campaign.why("Guard").card

    assert ([meeting.encounter for meeting in card.meetings], card.namesakes, card.story) == (["Alley"], 1, [])


def test_a_full_name_from_the_past_wins_over_a_short_one_on_the_board(saga):
    saga.when("add npc Guardian")

    assert [saga.campaign.why(typed).subject for typed in ("Guard", "Guar")] == ["Guard", "Guardian"]


def test_somebody_who_is_back_has_their_past_too(saga):
    saga.given('add npc "Duke Orsino" again', "rename Duke King")

    card = saga.campaign.why("Duke Orsino").card

    assert (card.name, card.here, card.former_names, card.again) == ("King", True, ["Duke Orsino"], None)
    assert [meeting.encounter for meeting in card.meetings] == ["Court", "Alley", "Road"]


def test_a_pc_who_has_left_is_followed_to_where_they_did(saga):
    saga.given("remove Vex", "start Camp rules=none")

    (meeting,) = saga.campaign.why("Vex").card.meetings

    assert (meeting.encounter, meeting.fate) == ("Court", ["left in “Road”"])


def test_somebody_on_another_branch_was_never_met(saga):
    saga.when("add npc Ghost")
    saga.campaign.undo()

    with pytest.raises(Refusal, match="nobody was before"):
        saga.campaign.why("Ghost")


def test_a_slip_is_answered_with_a_name_from_the_past(saga):
    with pytest.raises(Refusal) as caught:
        saga.campaign.why("Duke Orsini")

    assert caught.value.hint == "Did you mean Duke Orsino?"


def test_a_journal_of_format_1_has_cards(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "saltmarsh.footfall", tmp_path)) as campaign:
        card = campaign.why("sable").card

    assert (card.items, card.meetings[0].encounter) == (["The Margrave's ledger"], "The Gilded Eel")
    assert [secret.entry for secret in card.secrets] == [50, 174]
