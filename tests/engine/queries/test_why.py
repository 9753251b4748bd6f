import pytest

from footfall.engine import Refusal


@pytest.fixture
def heist(table):
    return table.given("start Job rules=tokens", "add pc Vex stealth=4", "add npc G1 perception=2 alertness=3")


def reason(table, line):
    (found,) = table.campaign.why(table.when(line).entry).reasons
    return found


def test_an_entry_gives_its_dice_its_comparison_and_its_rule(heist):
    found = reason(heist, "Vex sneak past G1 dice=hit,crit,blank,focus")
    details = [detail for point in found.points for detail in point.details]
    assert "Faces: hit, crit, blank, focus." in details
    assert "Before the dice fell, Vex had a 48% chance." in details
    assert found.rule.startswith("sneak: ")


@pytest.mark.parametrize(
    ("line", "chance", "text"),
    [
        ("Vex sneak past G1 roll=1", "67/128", "The chance of this result (Vex spotted) was 52.3%."),
        ("Vex sneak past G1 dice=c,c,c,c", "61/128", "The chance of this result (Vex unseen) was 47.7%."),
        ("Vex search need=1 roll=0", "1/8", "The chance of this result was 12.5%."),
        ("roll 2d6 dice=6,6", "1/36", "The chance of this result was 2.8%."),
        ("roll 2d6 roll=40", "0", "With the stats that Footfall has, no dice could have given this result."),
    ],
)
def test_the_chance_of_the_result_sets_typed_dice_aside(heist, line, chance, text):
    found = reason(heist, line)
    assert (found.chance, found.points[-1].text, found.points[-1].secret) == (chance, text, True)


def test_the_chance_is_from_the_board_before_the_line(heist):
    entry = heist.when("Vex sneak past G1 roll=4").entry
    heist.given("G1 observe", "set Vex stealth=1")
    assert heist.campaign.why(entry).reasons[0].chance == "61/128"


def test_a_sampled_chance_says_so(heist):
    assert "sampled, ±3%" in reason(heist, "roll 1d6! dice=3").points[-1].text


def test_a_line_without_dice_has_no_chance(heist):
    assert reason(heist, "G1 rest").chance is None


def test_a_piece_is_explained_by_the_entries_that_gave_it_its_values(heist):
    heist.given("Vex dash past G1 roll=4", "round", "Vex sneak past G1 roll=0", "Vex accept")
    explained = {found.line: found.explains for found in heist.campaign.why("vex").reasons}
    assert explained["Vex dash past G1 roll=4"] == ["tokens 4 of 5"]
    assert explained["Vex accept"] == ["state detected"]


@pytest.mark.parametrize(("subject", "cause"), [(99, "There is no entry 99"), ("Nobody", "Nobody here is called")])
def test_what_is_not_there_is_refused(heist, subject, cause):
    with pytest.raises(Refusal, match=cause):
        heist.campaign.why(subject)
