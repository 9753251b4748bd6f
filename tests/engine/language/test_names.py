"""Names as people type and paste them."""

import sys
from unicodedata import combining, normalize

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from footfall.engine import Refusal
from footfall.engine.language.names import Names
from footfall.engine.language.scripts import Line, Script, lines_of
from footfall.engine.play.referee import resolve
from footfall.engine.session import TableSession
from footfall.journal.pieces import Piece
from footfall.projections.board import Board
from support import Table

LINE_ENDS = [chr(code) for code in range(0x3000) if len(f"a{chr(code)}b".splitlines()) == 2]
NO_WIDTH = "\xad\u200b\u200c\u200d\u200e\u2060\ufe0f\ufeff"

WORDS = ("Ila", "Ilanna", "Éloïse", "Eloise", "Rusk", "Rust", "Captain", "Old", "Guard", "Zoë", "Zoe", "Пётр")
NAMES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3, unique=True).map(" ".join)
CASTS = st.lists(NAMES, min_size=1, max_size=5, unique=True)


def names_of(cast):
    return Names(Board(pieces={name: Piece(name, name, "npc") for name in cast}))


def plain(text):
    return "".join(letter for letter in normalize("NFD", text.lower()) if not combining(letter))


@st.composite
def slips(draw):
    """A word with a letter changed, added or left out."""
    word = draw(st.sampled_from(WORDS))
    at = draw(st.integers(0, len(word) - 1))
    return word[:at] + draw(st.sampled_from(["", *"aekst"])) + word[at + draw(st.integers(0, 1)) :]


@given(CASTS, slips())
def test_a_piece_is_found_only_by_its_beginning_or_a_whole_word(cast, typed):
    try:
        found = names_of(cast).find(typed).name
    except Refusal as refusal:
        assert refusal.word == typed and refusal.hint
    else:
        assert plain(found).startswith(plain(typed)) or plain(typed) in plain(found).split()


@given(CASTS, st.data())
def test_a_word_that_one_name_has_finds_it_with_or_without_accents(cast, data):
    name = data.draw(st.sampled_from(cast))
    word = data.draw(st.sampled_from(name.split()))
    assume(not any(plain(word) in plain(other) for other in cast if other != name))

    assert names_of(cast).find(word).name == names_of(cast).find(normalize("NFC", plain(word))).name == name


@given(CASTS, st.sampled_from(WORDS), st.randoms())
def test_the_order_of_the_pieces_decides_no_name(cast, typed, rng):
    def meant(names):
        return {piece.name for piece in names_of(names).candidates(typed)}

    assert meant(cast) == meant(rng.sample(cast, len(cast)))


@pytest.fixture(scope="module")
def inn(tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("names") / "inn.footfall")
    table.given("start Inn rules=opposed", "map 9x9", "add pc Vex", 'add pc "Sister Ila"', "add npc Guard x2")
    with table.campaign:
        yield table.campaign.board()


LINES = (
    "secret Vex Sister Ila sneak past all Guard Vex.roll=-3 g1.dice=1,2 low_light Ila.to=1,1",
    "set party agility-=1 cold",
    "add npc Watch x2 wisdom=-1",
    "Vex roll 2d6-1 dice=3,4",
    "wait 10 minutes",
    "start The Old Mill rules=tokens detection_ends",
)


@given(st.sampled_from(LINES), st.lists(st.tuples(st.integers(0, 90), st.sampled_from(NO_WIDTH)), min_size=1))
def test_characters_of_no_width_change_no_line(inn, line, insertions):
    pasted = line
    for at, character in insertions:
        pasted = pasted[:at] + character + pasted[at:]

    assert resolve(Line(pasted), inn, 1) == resolve(Line(line), inn, 1)


@pytest.mark.parametrize("character", NO_WIDTH)
def test_characters_of_no_width_make_no_second_name(table, character):
    table.given("add pc Vex", "add pc Éloïse")

    table.refuses(f"add pc V{character}ex", "in use")
    table.refuses(f"add pc É{character}loïse{character}", "in use")
    table.refuses(f'add pc "{character}"', "name cannot be")


def test_a_joiner_that_shapes_a_name_is_kept(table):
    name = "علی\u200cرضا"

    table.given(f"add pc {name}", f"track {name.replace(name[3], '')} gold=1")

    table.then(f"{name}.gold=1")


def test_an_invisible_character_hides_no_comment_and_no_prefix(table):
    table.campaign.run("\u200b# a comment\n\u200b\n\ufeff\u200bsecret note The duke lied.\nnote Rain.")

    assert table.told_to_players() == "Rain."


def test_the_known_line_ends_are_all_that_python_has():
    text = "".join(map(chr, range(sys.maxunicode + 1)))

    assert len(text.splitlines()) == len(LINE_ENDS) + 1


@given(st.lists(st.sampled_from([*LINE_ENDS, "\r\n", " ", "note a", "# b"])).map("".join))
def test_a_script_has_the_lines_that_splitlines_finds(text):
    lines = [(line.strip(), number) for number, line in enumerate(text.splitlines(), 1)]

    assert [line[:2] for line in lines_of(Script(text))] == [line for line in lines if line[0][:1] not in ("", "#")]


@pytest.mark.parametrize("end", LINE_ENDS, ids=ascii)
def test_no_line_end_joins_a_secret_note_to_a_public_one(table, end):
    text = f"note Rain.{end}secret note The duke lied."
    table.campaign.run(text)

    for play in (
        table.campaign.do,
        table.campaign.odds,
        TableSession(table.campaign).enter,
        lambda line: table.footfall("do", line),
        lambda line: table.footfall("do", *line.split(" ")),
        lambda line: table.footfall("amend", 1, line),
        lambda line: table.footfall("amend", 1, "--then", line),
    ):
        with pytest.raises(Refusal, match="line break"):
            play(text)
    assert table.told_to_players() == "Rain."


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize(
    ("typed", "found"),
    [("eloise", "Éloïse"), ("ÉLOISE", "Éloïse"), ("копье", "копьё"), ("cafe", "café"), ("rúsk", "Captain Rusk")],
)
def test_find_ignores_accents(table, typed, found, players):
    table.given("add pc Éloïse", 'add pc "Captain Rusk"', "give Rusk копьё", "note At the café.")

    steps = table.campaign.find(typed, players=players)

    assert steps and all(found in step.text for step in steps)


def test_a_patch_keeps_a_title_apart_from_the_flags_after_it(table):
    table.given("start 10 Days Later rules=tokens detection_ends")

    with pytest.raises(Refusal, match="has no “detection_ends”"):
        table.footfall("amend", 1, "rules=none")
    table.footfall("amend", 1, "rules=tokens")

    assert [step.line for step in table.campaign.log()] == ["start 10 Days Later rules=tokens detection_ends"]


def test_a_title_is_kept_as_typed_at_the_table_screen(table):
    step = TableSession(table.campaign).enter("session The Last 10 Days")

    assert (step.line, step.session.title) == ("session The Last 10 Days", "The Last 10 Days")
