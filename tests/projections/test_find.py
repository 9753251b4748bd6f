import sqlite3

import pytest

from footfall.engine import Damage, Refusal
from support import FIXTURES, cases_in


@pytest.fixture
def campaign(table):
    for evening in sorted((FIXTURES / "campaign").glob("evening-*.txt")):
        table.play(evening)
    return table.campaign


def lines(steps):
    return [step.line for step in steps]


def test_three_evenings_leave_the_right_board(table, campaign):
    for checks in cases_in(FIXTURES / "campaign" / "result.txt").values():
        table.play_case(checks)


def test_sessions_list_their_encounters_with_one_that_spans_two(campaign):
    assert [(evening.number, evening.title, evening.encounters) for evening in campaign.sessions()] == [
        (1, "The Duke's Seal", ["The Gilded Eel", "The Customs House"]),
        (2, "Out by the Marsh", ["The Customs House", "The Marsh Camp"]),
        (3, "The Masque", ["The Duke's Masque", "The Garden Gate"]),
    ]


def test_play_before_the_first_session_line_is_a_session_of_its_own(table):
    table.given("start Prologue rules=none", "end", "session Second")

    assert [(e.number, e.title, e.encounters) for e in table.campaign.sessions()] == [
        (1, "", ["Prologue"]),
        (2, "Second", []),
    ]


@pytest.mark.parametrize("name", ["mira", "LADY MIRA", "veiled stranger"])
def test_a_piece_is_found_under_any_name_that_it_had(campaign, name):
    found = lines(campaign.find(name))

    assert {"add npc Mira again", 'give Mira "Duke\'s seal" from=Orn', 'rename Mira "Lady Mira"'} <= set(found)
    assert found[0] == 'add npc Mira known_as="A veiled stranger"'


def test_an_item_is_followed_from_hand_to_hand_with_its_sessions(campaign):
    found = [(step.session.number, step.line) for step in campaign.find("duke’s seal") if "note" not in step.line]

    assert found == [
        (1, 'session "The Duke\'s Seal"'),
        (1, "Vex take Q1"),
        (2, 'give Orn "Duke\'s seal" from=Vex'),
        (3, 'give Mira "Duke\'s seal" from=Orn'),
    ]


@pytest.mark.parametrize(
    ("note", "query", "found"),
    [
        ("Die Straße ist leer", "STRASSE", True),
        ("Герцог лжёт", "ГЕРЦОГ", True),
        ("公爵の印章を盗む", "印章", True),
        ("The admiral sails", "mira", False),
        ("G10 is asleep", "g1", False),
        ("Half: 50% now", "50%", True),
        ("Half now", "%", False),
        ("Half now", "h_lf", False),
        ("Half now", "' OR 1=1 --", False),
        ('He said "no*"', '"no*"', True),
    ],
)
def test_a_query_is_only_text_in_any_case_and_script(table, note, query, found):
    assert bool(table.given(f"note {note}").campaign.find(query)) == found


def test_players_find_only_what_they_know(table):
    table.given("start Inn rules=none", "add npc Mira", "start Ball rules=none", 'add npc Mira again known_as="A mask"')
    table.given(
        "give Mira Fan", "reveal Fan", "give Mira Key", "secret note Mira has the knife", "secret give Mira Knife"
    )

    def find(text):
        return [step.text for step in table.campaign.find(text, players=True)]

    assert (find("mira"), find("knife"), find("key")) == (["Mira enters the scene."], [], [])
    assert find("mask") == ["A mask enters the scene.", "A mask turns out to have “Fan”."]
    table.when("reveal Mira")
    assert "A mask turns out to have “Fan”." in find("mira")


def test_a_short_name_and_a_title_are_found(table):
    table.given('start "The Salt Mine" rules=none', "add npc Guard x2", "g1 done", 'secret session "Salt and Treason"')

    assert lines(table.campaign.find("g1")) == ["add npc Guard x2", "g1 done"]
    assert len(table.campaign.find("salt")) == 2
    assert len(table.campaign.find("salt", players=True)) == 1


def test_undone_lines_are_not_found(table):
    table.given("note The duke").campaign.undo()

    assert table.campaign.find("duke") == []


def test_an_empty_query_is_refused(table):
    with pytest.raises(Refusal, match="nothing to look for"):
        table.campaign.find("  ")


def test_a_damaged_index_is_named_as_the_cause(campaign):
    with sqlite3.connect(campaign.path) as connection:
        connection.execute("UPDATE marks SET entry = 'x' || entry WHERE kind = 'name'")
    connection.close()

    with pytest.raises(Damage, match="footfall reindex"):
        campaign.find("mira")


def test_the_index_is_built_again_from_the_events(campaign):
    before = campaign.find("mira")
    with sqlite3.connect(campaign.path) as connection:
        connection.execute("DELETE FROM marks")
    connection.close()
    assert campaign.find("mira") == []

    campaign.reindex()

    assert campaign.find("mira") == before
