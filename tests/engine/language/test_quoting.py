"""Any text can be spelled as a word, and what is typed in a form is stored as typed or refused."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.engine import Refusal, in_quotes, join_arguments, quoted
from footfall.engine.language.words import split
from footfall.engine.session import TableSession, form_of, line_of

PARTS = [*"\"“”„‟'’\\=#,.+- é1aB", "x2", "secret", "days", "to"]
TEXTS = st.lists(st.sampled_from(PARTS), min_size=1, max_size=7).map("".join)


@settings(max_examples=300, derandomize=True)
@given(st.lists(TEXTS, min_size=1, max_size=3), st.sampled_from([quoted, in_quotes]))
def test_any_texts_come_back_from_a_line(texts, spell):
    line = " ".join(f"{spell(text)} key={spell(text)} {in_quotes(text)}.roll=3" for text in texts)

    words = [(word.key, word.text, word.unclosed) for word in split(line)]

    wanted = [word for text in texts for word in (("", text), ("key", text), (f"{text}.roll", "3"))]
    assert words == [(*word, False) for word in wanted]


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        (r'"10\" dagger" x2', ['10" dagger', "x2"]),
        (r"“the \“old\” key”", ["the “old” key"]),
        ('"the "old" key" "a""b"', ["the old key", "ab"]),
        (r'"\\host\new maps\a.txt"', [r"\\host\new maps\a.txt"]),
        (r'"a b\" x2', ["a b\\", "x2"]),
        (r'maps\"a b"', [r"maps\a b"]),
    ],
)
def test_a_backslash_counts_only_before_a_quote_mark_inside_quotes(line, texts):
    assert [word.text for word in split(line)] == texts


def test_a_shell_argument_can_hold_a_lone_quote_mark(table):
    table.given("start Yard rules=none", "add pc Vex", join_arguments(["give", "Vex", '10" dagger']))

    assert list(table.campaign.status().pieces["Vex"].items) == ['10" dagger']


FIELDS = {
    ('give "Vex"', "item"): lambda status: status.pieces["Vex"].items[0],
    ("add pc", "name"): lambda status: next(name for name in status.pieces if name != "Vex"),
    ('set "Vex"', "known as"): lambda status: status.pieces["Vex"].known_as,
    ("start", "name"): lambda status: status.encounter.name,
    ("room", "name"): lambda status: status.map.rooms[0].name,
    ("end", "outcome"): lambda status: status.encounter.outcome,
}


@pytest.mark.parametrize(("opening", "label"), FIELDS)
def test_a_field_is_stored_as_typed_or_refused(table, opening, label):
    session, stored = TableSession(table.given("start Yard rules=none", "map 3x3", "add pc Vex").campaign), []
    others = {"start": [("rules=", "none")], "room": [("+", "1,1")]}.get(opening, [])
    (key,) = (control.key for control in form_of(session.view.shorthand, opening).controls if control.label == label)

    @settings(max_examples=80, derandomize=True, deadline=None)
    @given(TEXTS.map(lambda text: " ".join(text.split())).filter(bool))  # names are stored with single spaces
    def check(text):
        try:
            session.enter(line_of(opening, [(key, text), *others]))
        except Refusal:
            return
        stored.append(FIELDS[opening, label](session.view.status))
        session.enter("undo")
        assert stored[-1] == text

    check()
    assert len(stored) > 40


@pytest.mark.parametrize("name", ['6" candle', "“doom”", "a=b", "heat+"])
def test_a_name_that_cannot_be_a_key_is_refused(name):
    with pytest.raises(Refusal, match="cannot be the name"):
        line_of("track", [("_", name), ("~=", "0")])
