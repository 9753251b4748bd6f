from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.engine import LONGEST_LINE, Refusal, join_arguments
from footfall.engine.language import opening
from footfall.engine.language.scripts import Line
from footfall.engine.play.referee import lexicon_of, resolve
from support import Table, dice_rows, slow_except

DICE_TOTALS, DICE_REFUSALS = dice_rows()
VAULT = ('start "Vault" rules=tokens', "add pc Vex stealth=3", "add npc Guard x2", "add token Q1")


def command(table, line):
    return resolve(Line(line), table.campaign.board(), 1)


@pytest.mark.parametrize(
    "line",
    [
        "VEX SNEAK PAST G2 ROLL=3",
        "v sn g2 r=3",
        "Vex sneak roll=3 past Guard 2",
        "Vex  sneak\tpast “Guard 2” Vex.roll=3",
        'vex sneak past "guard 2" roll=+3',
        "Vex sneak past g2, roll = 3",
    ],
)
def test_every_way_of_typing_a_line_means_the_same(table, line):
    table.given(*VAULT)

    assert command(table, line) == command(table, 'Vex sneak past "Guard 2" roll=3')


@pytest.mark.parametrize(
    ("line", "word", "hint"),
    [
        ("Vex sneek past g1", "sneek", "sneak"),
        ("Vxe sneak", "Vxe", "Vex"),
        ("Vex sneak past Gaurd", "Gaurd", "Guard 1"),
        ("Vex sneak past g", "g", "Guard 1 or Guard 2"),
        ("Vex sneak past g3", "g3", "Guard"),
        ("Vex sneak past g1 rol=3", "rol", "roll"),
        ("Vex sneak concentrat", "concentrat", "concentrate"),
        ("Vex sneak past g1 3", "3", "roll=3"),
        ("Vex sneak past g1 g1", "g1", "twice"),
        ("Vex sneak past Q1", "Q1", "takes an NPC"),
        ("Vex sneak past g1 roll=2 dice=h,h,h", "dice=h,h,h", "twice"),
        ("Vex sneak past g1 dice=h,h,x", "x", "hit, crit, focus, blank"),
        ("Vex sneak past g1 roll=-1", "-1", "0 or more"),
        ("Vex s", "s", "sneak"),
        ("guard 3 observe", "guard 3", "Nobody here"),
        ("sneek past g1", "sneek", "sneak"),
        ("secert note hi", "secert", "secret"),
        ("add pc Lady Macbeth", "macbeth", "double quotes"),
        ("add npc Z # the boss", "#", "line of its own"),
        ("set Vex tokens", "tokens", "tokens=N"),
        ("sneak past g1", "sneak", "Vex sneak"),
        ("Vex round", "round", "no name before it"),
        ("add npc Spy secret", "secret", "start of the line"),
        ("give Vex Ring secret", "secret", "start of the line"),
        ('add npc "Spy', '"Spy', "closing quote"),
        ("add pc Orn size=enormous", "enormous", "colossal"),
        ("add pc Orn stelth=3", "stelth", "stealth"),
        ("start Next rules=token", "token", "tokens"),
    ],
)
def test_a_slip_is_refused_at_its_word_with_the_right_one(table, line, word, hint):
    refusal = table.given(*VAULT).refuses(line, hint)

    assert (refusal.word, refusal.line) == (word, line)


@pytest.mark.parametrize(
    ("setup", "line", "saying"),
    [
        (["add npc G10"], "G1 rest", "Did you mean G10"),
        (['add npc "Guard 12"'], '"Guard 1" rest', "Did you mean Guard 12"),
        (["add npc Dan", "add npc Daniel", "remove Dan"], "Dan rest", "Dan has left the board"),
        (['add npc "Guard 1"', 'add npc "Goblin 1"'], "g1 rest", "could be Guard 1 or Goblin 1"),
        (["add npc Ezra"], "e", "What does Ezra do"),
        ([], "en", "Did you mean end"),
        ([], "end turn", "would end the whole encounter"),
        (["add npc G1"], "end g1", "would end the whole encounter"),
        (["add npc Dan", "add npc Daniel", "rename Dan Bob"], "Dan rest", "is now called Bob"),
        (['add npc "Secret Agent"', "add npc Agent"], "Secret Agent observe", "could be Agent or Secret Agent"),
        (["add npc Bob", "add npc Alert"], "set Bob alert perception=2", "both a name and a stat"),
        (["add pc Vex"], "track Vex stealth=3", "use the word “stealth”"),
        ([], "start rules=tokens detection_ends", "is an option, and the name is missing"),
        ([], "add npc hostile", "is a quality, and the name is missing"),
        ([], "note the duke lied --secret", "players would see it"),
    ],
)
def test_a_near_miss_never_picks_a_piece_or_a_verb(table, setup, line, saying):
    table.given('start "Vault" rules=tokens', *setup).refuses(line, saying)


def test_a_piece_may_share_its_name_with_a_verb(table):
    table.given('start "Vault" rules=tokens', "add npc Wall", "map 5x5")

    table.when("Wall rest")
    table.when("wall 1,0 1,3")

    table.then("Wall.state=resting")
    assert table.campaign.status().map.walls == ((1, 0, 1, 3),)


def test_names_are_stored_composed_and_found_in_any_form(table):
    table.given('start "Vault" rules=tokens', "add pc Bo\u0308lefeld", "add pc O’Malley", "add pc Straße")

    table.given("BÖLEFELD dash", "o'malley dash", "STRASSE dash")

    table.then("Bölefeld.tokens=4 O’Malley.tokens=4 Straße.tokens=4")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Vex sneak past g1, g2", "Vex sneak g1 g2"),
        ("Vex sneak g1,g2", "Vex sneak g1 and g2"),
        ('Vex sneak g1 "Guard 1.roll=3"', "Vex sneak g1 g1.roll=3"),
        ("wait 10 minutes", "wait 10m"),
        ("give g1 Seal from Vex", "give g1 Seal from=Vex"),
        ("set Vex tokens -= 1", "set Vex tokens-=1"),
    ],
)
def test_lines_may_be_written_as_prose_would_be(table, typed, clean):
    table.given(*VAULT)

    assert command(table, typed) == command(table, clean)


def test_faces_may_have_a_space_after_each_comma(table):
    assert table.when("roll 3d6 dice=1, 2, 3 for=Luck").text == "The GM rolls 6 for Luck (3d6: 1, 2, 3)."


def roll_line(expression, faces):
    return f"roll {expression} dice={faces}" if faces else f"roll {expression}"


@pytest.mark.parametrize(("expression", "faces", "total"), DICE_TOTALS)
def test_each_dice_expression_plays_as_a_line(table, expression, faces, total):
    assert [event.total for event in table.when(roll_line(expression, faces)).events] == [total]


@pytest.mark.parametrize(("expression", "faces", "cause"), DICE_REFUSALS)
def test_each_bad_dice_expression_is_refused_as_a_line(table, expression, faces, cause):
    table.refuses(roll_line(expression, faces), cause)


def test_the_minus_sign_is_a_minus(table):
    table.given(*VAULT, "set Vex tokens−=2 agility=−1")

    table.then("Vex.tokens=3")
    assert table.campaign.status().pieces["Vex"].stats["agility"] == -1


def test_a_note_is_kept_as_typed(table):
    text = 'She said  "never — x=3, [b]'

    assert table.when(f"note {text}").text == text


def test_a_typed_roll_that_is_not_needed_is_reported(table):
    step = table.given(*VAULT).when("Vex sneak roll=3 g1.dice=h")

    assert "roll=3 for Vex was not needed" in step.text
    assert "dice=h for Guard 1 was not needed" in step.text


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        pytest.param("note " + "x" * LONGEST_LINE, "The limit is 10,000", id="too long"),
        ("note a\nnote b", "a line break"),
        ("note \udcff", "bytes that are not text"),
        ("", "has no verb"),
        ("secret", "has no verb"),
    ],
)
def test_what_is_no_line_is_refused(table, line, saying):
    table.refuses(line, saying)


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["start", "The Vault", "rules=tokens"], 'start "The Vault" rules=tokens'),
        (["set", "Vex", "hp-=3", "because=a long fall"], 'set Vex hp-=3 because="a long fall"'),
        (["Vex", "sneak", "Guard 1.roll=3"], 'Vex sneak "Guard 1".roll=3'),
        (["Lady Vex", "dash"], '"Lady Vex" dash'),
        (["secret", "note", "the duke", "lied"], "secret note the duke lied"),
        (["secret", "add npc Spy"], "secret add npc Spy"),
    ],
)
def test_shell_arguments_get_their_quotes_back(arguments, line):
    assert join_arguments(arguments) == line


@pytest.fixture(
    scope="module", params=slow_except(["tokens", "alert", "states", "opposed", "dnd", "pf2e", "none"], "none")
)
def busy_table(request, tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("fuzz") / "fuzz.footfall")
    table.given(f"start A rules={request.param}", "add pc Vex", "add npc G x2", "add token Q1", "secret note x")
    table.given("map 6x6", "door 3,0 3,1", "place Vex 0,0", "track Vex hp=3", "give Vex Key")
    yield table
    table.campaign.close()


NAMES = ("Vex", "g1", '"G 2"', "G", "Q1", "pc", "npc", "Key", "D1", "5", "1,1", "9,9", "10m", "x2", "1d6", "again")
VALUES = ("", "0", "-1", "3", "9" * 30, "yes", "none", "Vex", "g1", "h,c", "1,1", "٣", "²", "2d6", '"a b"', "3/2")
KEYS = ("dice", "roll", "g1.roll", "state", "hp", "hp.max", "to", "at", "like", "known_as", "states.dc", "x.y", ".")


@st.composite
def lines_with(draw, verb):
    keys = st.sampled_from([*KEYS, *verb.fields, "distance", "noticed_by", "round", "phase", "outcome"])
    keyed = st.builds("{}{}{}".format, keys, st.sampled_from(["=", "=", "+="]), st.sampled_from(VALUES))
    names = st.sampled_from(NAMES)
    wild = st.lists(names | keyed | keys | st.text(max_size=4), max_size=4)
    words = draw(st.lists(names, max_size=2) | wild)  # names alone are far more often a line that plays
    prefix = draw(st.sampled_from(["", "force ", "secret "]))
    subject = {"pc": "Vex ", "npc": "g1 "}.get(verb.by[0] if verb.by else "", "")
    return " ".join([prefix + subject + verb.name, *words])


def test_any_line_gives_a_result_or_a_refusal(busy_table):
    campaign, played, refused = busy_table.campaign, Counter(), Counter()
    verbs = [verb for by_word in lexicon_of(campaign.board()).verbs.values() for verb in by_word.values()]

    @settings(max_examples=30)
    @given(st.data())
    def check(data):
        for verb in verbs:
            try:
                assert campaign.run(data.draw(lines_with(verb)), dry_run=True).steps
                played[verb.name] += 1
            except Refusal as refusal:
                assert refusal.cause and refusal.hint
                refused[verb.name] += 1

    check()
    # Enough lines get past the parser for the rules to be tried too.
    assert played.total() >= 60 and len(played) >= 6, played
    assert len(refused) >= len(played), refused


def test_the_shortcut_for_a_name_and_a_verb_reads_a_line_as_the_long_way_does(table, monkeypatch):
    names = ("Vex", "Mark", "Round", "Party", "All", "Hide", "Done", "Sneak", "Vex Hide", "Dash Rendar", "Ro", "Éla")
    table.given("start Job rules=tokens", "add npc Guard x2", *(f'add pc "{name}"' for name in names))
    board = table.campaign.board()
    words = [*names, "guard", "dash", "roll", "sn", "away", '"Vex"', "Vex,", "Rendar"]
    ends = ("", "hide", "past g1", "Rendar sneak")
    lines = [" ".join(parts) for parts in product(("", "force"), words, words, ends)]

    def read(line):
        try:
            return resolve(Line(line), board, 1)
        except Refusal as refusal:
            return refusal.cause

    with_shortcut = list(map(read, lines))
    monkeypatch.setattr(opening, "_plain_subject", lambda *_: None)

    assert with_shortcut == list(map(read, lines))
