"""The story's grammar, which must also serve rule systems that we have never seen."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall.projections.recap import english
from footfall.projections.recap.passages import Passage, plain, typed
from footfall.projections.recap.story.endings import as_ending, as_headline


@pytest.mark.parametrize(
    ("now", "then", "going"),
    [
        ("creeps", "crept", "creeping"),
        ("slips away", "slipped away", "slipping away"),
        ("patrols slowly", "patrolled slowly", "patrolling slowly"),
        ("opens a door", "opened a door", "opening a door"),
        ("tries a key in", "tried a key in", "trying a key in"),
        ("bribes", "bribed", "bribing"),
        ("uses Stealth", "used Stealth", "using Stealth"),
        ("flees", "fled", "fleeing"),
        ("ties up", "tied up", "tying up"),
        ("dashes", "dashed", "dashing"),
        ("is lost in the dark", "was lost in the dark", "being lost in the dark"),
    ],
)
def test_a_phrase_in_other_tenses(now, then, going):
    assert (english.past(now), english.participle(now)) == (then, going)


@pytest.mark.parametrize(
    ("now", "then"),
    [
        ("looks and listens", "looked and listened"),
        ("quietly opens the gate and runs", "quietly opened the gate and ran"),
        ("finds shadows and crates to hide in", "found shadows and crates to hide in"),
        ("does not get away", "did not get away"),
        ("will search", "would search"),
    ],
)
def test_only_verbs_change(now, then):
    assert english.past(now) == then


@pytest.mark.parametrize(
    ("now", "then"),
    [
        ("The party slips away from the fight", "The party slipped away from the fight"),
        ("The guards take their turn", "The guards took their turn"),
        ("The old bridge is down, and water pours in", "The old bridge was down, and water poured in"),
        ("Darkness falls", "Darkness fell"),
        ("Silence", "Silence"),
    ],
)
def test_a_whole_sentence_in_the_past(now, then):
    assert english.past_sentence(now) == then


@pytest.mark.parametrize(
    ("name", "one", "three"),
    [
        ("Arrow", "an Arrow", "three Arrows"),
        ("A golden pear", "a golden pear", "three golden pears"),
        ("Potion of healing", "a Potion of healing", "three Potions of healing"),
        ("Eye of Vecna", "the Eye of Vecna", "three Eyes of Vecna"),
        ("knife", "a knife", "three knives"),
        ("Silver coins", "the Silver coins", "three Silver coins"),
        ("Holy water", "the Holy water", "Holy water x3"),
        ("Rusk's key", "Rusk's key", "three Rusk's keys"),
        ("копьё", "копьё", "копьё x3"),
    ],
)
def test_things_are_named_and_counted(name, one, three):
    assert (english.indefinite(name), english.several_of(name, 3)) == (one, three)


@given(st.lists(st.sampled_from(["the", "is", "escaped", "Tobin", "and", "s", " ", ",", "!", "ß", "ly"]), min_size=1))
def test_any_words_can_be_told(words):
    text = " ".join(words)
    for change in (english.past, english.past_sentence, english.participle, english.trying, english.indefinite):
        assert len(change(text).split(" ")) >= len(text.split(" "))
    assert text.strip().casefold() in plain(as_headline(text, "Inn")).casefold()
    assert plain(as_ending(text)).endswith((".", "!"))


def test_a_paragraph_knows_where_typed_text_lies():
    passage = Passage.of(f"{typed('حارس 2')} got {typed('a rope')}.")
    assert list(passage.spans()) == [("حارس 2", True), (" got ", False), ("a rope", True), (".", False)]
