import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from footfall.engine.dice import SymbolDie, parse_dice, read_faces, rethrow, symbol_pool, throw
from footfall.journal.errors import Refusal

QUICK = settings(derandomize=True, max_examples=250, deadline=None, database=None)


def joined(*parts):
    return st.tuples(*parts).map("".join)


def one_of(words):
    """A strategy that picks one of the words, which are separated by `|` and may be empty."""
    return st.sampled_from(words.split("|"))


PIECES = one_of(
    "d|D|dF|d6|2d20|0|1|6|99999999999|%|+|-|−|*|/|(|)|{|}|[|]|[[|]]|,| |#|!|x|e|r|ro|rr|kh|kl|dh|dl|cs|cf|f|"
    "<|>|>=|=|min|max|floor|²|٣|İ"
)
POOLS = joined(
    one_of("|0|1|2|5"),
    one_of("d4|d6|d20|dF"),
    one_of("||ro1|rr<2|ro=-1"),
    one_of("|||!|!!|xo|x1|x>3"),
    one_of("||min2|ma3"),
    one_of("||kh|kl2|kh3kl1"),
    one_of("|||cs>2|>=3f1|=1|cs4"),
)
EXPRESSIONS = st.recursive(
    POOLS | one_of("0|1|2|7"),
    lambda inner: (
        joined(inner, one_of("+|-|*|/|+-|*-"), inner)
        | inner.map("({})".format)
        | inner.map("floor({})".format)
        | st.builds("{{{},{}}}kl1".format, inner, inner)
    ),
    max_leaves=4,
)


def test_any_text_is_rolled_or_refused_in_sentences():
    seen = Counter()

    @QUICK
    @given(st.text() | st.lists(PIECES, max_size=10).map("".join) | joined(EXPRESSIONS, PIECES, PIECES) | EXPRESSIONS)
    def check(text):
        try:
            dice = parse_dice(text)
            dice.weights()
            throw(dice, Random(1))
            seen["rolled"] += 1
        except Refusal as refusal:
            assert refusal.cause.endswith(".")
            assert refusal.hint.endswith(".")
            assert refusal.word in text or refusal.word in "*/"
            seen["refused"] += 1

    check()
    assert min(seen["rolled"], seen["refused"]) >= 25, seen


@pytest.mark.parametrize(
    ("dice", "faces"),
    [
        (symbol_pool(SymbolDie("red", ("hit", "crit", "focus", "blank")), 2, (("hit", 1),)), "h|c|Focus|blanks"),
        (parse_dice("2dF"), "+|-|−|0|-1"),
        (parse_dice("1d6!+d%"), "1|2|5|6|00"),
    ],
    ids=["symbols", "fate", "numbers"],
)
def test_any_typed_faces_are_read_or_refused(dice, faces):
    seen = Counter()

    @QUICK
    @given(st.text() | st.text("hcfbs01269+-−, ²") | joined(one_of(faces), one_of(",| |, |"), one_of(faces)))
    def check(typed):
        try:
            assert len(read_faces(dice, typed).faces) >= dice.size
            seen["read"] += 1
        except Refusal as refusal:
            assert re.search(r"is not a face of|takes (at least )?\d+ faces", refusal.cause)
            seen["refused"] += 1

    check()
    assert min(seen["read"], seen["refused"]) >= 10, seen


@QUICK
@given(EXPRESSIONS, st.integers(0, 1000))
def test_every_way_to_a_total_agrees(expression, seed):
    try:
        dice = parse_dice(expression)
        thrown = throw(dice, Random(seed))
    except Refusal as refusal:
        # In `d4!>=3f1` the target goes to the explosion, which leaves the `f` with no count.
        assert re.search("divides by zero|two ways|has no face for|would never stop|'f' is out of place", refusal.cause)
        reject()  # Hypothesis fails the test if it must reject too many
    untouched = Random(0)

    assert read_faces(dice, ",".join(map(str, thrown.faces))) == thrown
    assert rethrow(dice, thrown.faces, untouched) == thrown
    assert untouched.getstate() == Random(0).getstate()
    assert throw(parse_dice(dice.text), Random(seed)) == thrown
    assert dice.weights() is None or thrown.total in dice.weights()
