import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.engine import Campaign, Refusal
from support import FIXTURES, Table

INN = ("start Inn rules=tokens", "add pc Vex", "add pc Orn", "add npc Cook")
FOGGY = ("map 12x5", "wall 6,0 6,5", "place Vex 1,1", "place Cook 9,2", "begin")
AWAY = "start Road rules=none"


def listed(table):
    return [(secret.text, secret.line) for secret in table.campaign.secrets()]


def known_to_players(campaign):
    return [step.text for step in campaign.log(players=True) if step.text], campaign.status(players=True)


@pytest.mark.parametrize(
    ("lines", "text", "line", "heard"),
    [
        (["secret add npc Spy"], "Spy is here, unseen.", "reveal Spy", "Spy enters the scene."),
        (["secret add npc Spy", AWAY], "Spy was there, unseen.", "reveal Spy", "Spy was there, unseen."),
        (["secret add npc Spy", "remove Spy"], "Spy was there, unseen.", "reveal Spy", "Spy was there, unseen."),
        (["add npc Duke known_as=Monk"], "Monk is Duke.", "reveal Duke", "Monk is now known as Duke."),
        (["secret rename Cook Duke", AWAY], "Cook is Duke.", "reveal Duke", "Cook is now known as Duke."),
        (
            ["add npc Duke known_as=Monk", AWAY, "add npc Duke again known_as=Duke"],
            "Monk was Duke.",
            "reveal 5",
            "Monk was Duke.",
        ),
        (['secret give Vex "Old map" x2'], "Vex has “Old map” x2.", 'reveal "Old map" of=Vex', "have “Old map” x2."),
        (["secret give Vex Cook"], "Vex has “Cook”.", "reveal thing=Cook of=Vex", "Vex turns out to have “Cook”."),
        (["secret give Vex 7"], "Vex has “7”.", "reveal thing=7 of=Vex", "Vex turns out to have “7”."),
        (["secret give Cook Key", AWAY], "Cook has “Key”.", "reveal Key of=Cook", "Cook turns out to have “Key”."),
        (
            ["secret give Cook Key", AWAY, "add npc Cook"],
            "Cook has “Key”.",
            "reveal Key of=Cook met=4",
            "Cook turns out to have “Key”.",
        ),
        (["secret track Vex doom=2/6"], "Vex has 2 of 6 doom.", "reveal doom of=Vex", "Vex has 2 of 6 doom."),
        (["secret track plot=1/8", "tick plot"], "Plot stands at 2 of 8.", "reveal plot", "Plot stands at 2 of 8."),
        (["secret mark Vex cursed", AWAY], "Vex is cursed.", "reveal cursed of=Vex", "Vex is cursed."),
        (["secret mark Cook cursed", AWAY], "Cook is cursed.", "reveal cursed of=Cook", "Cook is cursed."),
        ([*FOGGY, "secret mark Cook cursed"], "Cook is cursed.", "reveal cursed of=Cook", "Cook is cursed."),
        ([*FOGGY, "secret give Cook Key"], "Cook has “Key”.", "reveal Key of=Cook", "Cook turns out to have “Key”."),
        (["secret note The duke lied.", AWAY], "The duke lied.", "reveal 5", "It comes out: The duke lied."),
        (["secret session Treason"], "Session 2 is “Treason”.", "reveal 5", "Session 2 begins: “Treason”."),
        (["secret start Trap rules=none", AWAY], "Encounter 2 is “Trap”.", "reveal 5", "“Trap” begins."),
        (["secret Vex roll 1d6 dice=4"], "Vex rolls 4 (1d6: 4).", "reveal 5", "It comes out: Vex rolls 4 (1d6: 4)."),
        (
            [*FOGGY, "secret door 6,2 6,3", "room Hall 1,1", "room Vault 9,2"],
            "D1 is a secret door from 6,2 to 6,3, by the Hall and the Vault.",
            "reveal door=D1",
            "comes to light.",
        ),
    ],
)
def test_a_secret_is_listed_until_its_line_tells_players(table, lines, text, line, heard):
    table.given(*INN, *lines)
    assert listed(table) == [(text, line)]

    table.when(line)

    assert table.told_to_players().endswith(heard)
    assert listed(table) == []


def test_a_secret_area_is_listed_until_it_is_on_the_players_map(table):
    table.given("start Inn rules=none fog=off", "map 6x6", "secret area cover 1,1 2,2")
    assert listed(table) == [("The squares from 1,1 to 2,2 are cover.", "reveal 3")]

    table.when("reveal 3")

    assert (len(table.campaign.status(players=True).map.areas), listed(table)) == (1, [])


def test_each_line_reveals_its_own_secret_and_no_other(table):
    table.given(*INN, "secret give Vex Ring", "secret give Orn Ring", "secret add npc Spy known_as=Drunk")
    table.given("secret give Spy Ring", AWAY, "secret add npc Spy", "secret mark Spy Orn cursed", "secret note Hush.")
    before = listed(table)
    assert len(before) == 9

    for text, line in before:
        table.when(line)
        gone = {text for text, _ in before} - {text for text, _ in listed(table)}
        assert gone == ({text, "Spy was there, unseen, disguised as Drunk."} if "known_as" in line else {text})
        table.campaign.undo()


def test_a_meters_line_leaves_other_secrets_of_its_name(table):
    table.given(*INN, "secret track doom=3", "secret track Vex doom=2", "secret mark Orn doom", "secret give Cook Doom")
    *others, meter = listed(table)
    assert meter == ("Doom stands at 3.", "reveal meter=doom")

    table.when("reveal meter=doom")

    assert (listed(table), len(others)) == (others, 3)


def test_the_line_for_an_old_disguise_leaves_the_rest_of_its_group(table):
    table.given(*INN, "add npc Spy x3 known_as=Monk", AWAY)
    table.given('add npc "Spy A" again known_as="Spy A"', 'add npc "Spy B" again known_as="Spy B"')
    first, *others = listed(table)
    assert (first, len(others)) == (("Monk 1 was Spy A.", 'reveal 5 of="Spy A"'), 2)

    table.when(first[1])

    assert table.told_to_players().endswith("It comes out: Monk 1 was Spy A.")
    assert listed(table) == others


@pytest.mark.parametrize(("how", "heard"), [("give", "turns out to have “hexed”."), ("mark", "is hexed.")])
def test_a_things_name_alone_tells_of_no_holder_who_was_never_met(table, how, heard):
    table.given(*INN, *FOGGY, "add npc Thug at=9,3", f"secret {how} Thug hexed", "reveal hexed")
    assert table.told_to_players().endswith(f"It comes out: Someone {heard}")

    table.campaign.undo()
    table.given(f"secret {how} Vex hexed", "reveal hexed")

    assert table.told_to_players().endswith(f"Vex {heard}")
    assert "Thug" not in str(known_to_players(table.campaign))


def test_players_can_find_what_they_were_told_of_somebody_out_of_sight(table):
    table.given(*INN, *FOGGY, "secret mark Vex Cook hexed", "reveal 10")

    found = [step.text for step in table.campaign.find("Cook is hexed", players=True)]

    assert found == ["Vex is hexed. It comes out: Cook is hexed."]


def test_what_a_secret_piece_holds_is_told_without_its_name(table):
    table.given(*INN, "secret add npc Spy", "secret give Spy Knife", "reveal Knife of=Spy")

    assert table.told_to_players().endswith("It comes out: Someone turns out to have “Knife”.")


def test_what_was_told_stays_told_through_an_amend_and_not_through_undo(table):
    table.given(*INN, "secret note One.", "secret note Two.", "reveal 5")

    table.campaign.amend("2 add pc Vex stealth=3")
    assert [text for text, _ in listed(table)] == ["Two."]

    table.campaign.undo(2)
    assert [text for text, _ in listed(table)] == ["One.", "Two."]


def test_undone_lines_and_other_branches_are_left_out(table):
    table.given(*INN, "secret add npc Ghost").campaign.undo()
    table.campaign.branch("what if")
    table.when("secret note Never.")
    table.campaign.switch("main")

    assert listed(table) == []
    assert table.footfall("secrets") == "Nothing is being kept from players.\n"


def test_an_open_line_is_not_listed_for_a_secret_piece_in_it(table):
    table.given(*INN, "secret add npc Spy", "Vex sneak past Spy roll=9", "give Spy Knife", "Spy observe")

    assert [line for _, line in listed(table)] == ["reveal Spy", "reveal 8"]


def test_the_command_groups_them_and_shows_only_the_latest_actions(table):
    table.given(*INN, "secret note Hush.", AWAY, "secret add npc Spy", *["Spy roll 1d6 dice=2"] * 12)

    lines = table.footfall("secrets").splitlines()

    assert lines[:4] == ["Unseen", "  Spy is here, unseen.  `reveal Spy`", "Notes", "  Hush. (“Inn”)  `reveal 5`"]
    assert (len(lines), lines[-1]) == (16, "  `footfall secrets --all` also shows 2 earlier ones.")
    assert len(table.footfall("secrets", "--all").splitlines()) == 17
    assert table.json("secrets")[1] == {
        "kind": "note",
        "text": "Hush.",
        "line": "reveal 5",
        "who": None,
        "entry": 5,
        "encounter": "Inn",
    }


def test_a_journal_of_format_1_lists_its_secrets(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "saltmarsh.footfall", tmp_path)) as campaign:
        lines = [secret.line for secret in campaign.secrets()]
        assert lines == ['reveal "Signet ring" of=Vex', "reveal 50", "reveal 174"]

        campaign.run("\n".join(lines))

        assert campaign.secrets() == []


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("reveal Key of=Vex", "Vex has no secret called “Key”"),
        ("reveal Key of=Nobody", "Nobody was called “Nobody”."),
        ("reveal who=Cook met=2", "Nobody was called “Cook” at entry 2"),
        ("reveal who=Cook met=99", "There is no entry 99"),
        ("reveal Key met=4", "`met=` goes with"),
        ("reveal meter=Key", "No secret meter is called “Key”"),
        ("reveal 5 of=Vex", "Entry 5 has no secret about Vex"),
        ("reveal who=Vex", "Players already see Vex"),
    ],
)
def test_a_line_that_names_no_secret_is_refused(table, line, saying):
    table.given(*INN, "secret give Cook Key").refuses(line, saying)


def test_a_line_keeps_to_its_owner_when_an_amend_renames_them(table):
    table.given(*INN, "secret give Cook Key", AWAY, "reveal Key of=Cook")

    table.campaign.amend("4 add npc Chef")

    assert table.told_to_players().endswith("Chef turns out to have “Key”.")


# Names that begin alike, are shared by people and things, or mean something else to `reveal`.
NAMES = st.sampled_from(["Spy", "Spymaster", "Cook", "Ring", "Map", '"Old Éloi"', "and", "Party", "#2"])
LINES = st.builds(
    str.format,
    st.sampled_from(
        [
            *("add npc {0}", "secret add npc {0}", "add npc {0} known_as={1}", "secret add npc {0} known_as={1}"),
            *("add npc {0} again", "add npc {0} again known_as={1}", "secret add npc {0} again", "remove {0}"),
            *("secret rename {0} {1}", "rename {0} {1}", "reveal {0}", "secret add token {0}", "secret add pc {0}"),
            *("give {0} {1}", "secret give {0} {1}", "secret give Vex {0}", "give {0} {1} from=Vex"),
            *("secret mark {0} hexed", "secret mark Vex {0}", "secret track Vex {0}=1", "secret track {0}=2"),
            *("secret note {0} lied.", "secret {0} roll 1d6", "secret session {0}", "secret start {0} rules=tokens"),
            *(AWAY, AWAY, "map 12x5\nwall 6,0 6,5\nsecret door 6,2 6,3\nplace Vex 1,1\nbegin", "place {0} 9,2"),
        ]
    ),
    NAMES,
    NAMES,
)


@settings(max_examples=12)
@given(lines=st.lists(LINES, min_size=15, max_size=40))
def test_every_line_that_is_listed_tells_players_something_until_nothing_is_left(tmp_path_factory, lines):
    with Table(tmp_path_factory.mktemp("secrets") / "a.footfall").given(*INN).campaign as campaign:
        for line in lines:
            with suppress(Refusal):
                campaign.run(line, tell=0)

        for secret in campaign.secrets():
            before = known_to_players(campaign)
            campaign.do(secret.line)
            assert known_to_players(campaign) != before, secret

        assert campaign.secrets() == []
        assert campaign.audit().rules_agree.ok
