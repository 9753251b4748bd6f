import pytest

from support import FIXTURES, cases_in

CASES = {
    f"{path.stem}: {title}": lines
    for path in sorted((FIXTURES / "cases").glob("*.txt"))
    for title, lines in cases_in(path).items()
}


@pytest.mark.parametrize("title", CASES)
def test_worked_case(table, title):
    table.play_case(CASES[title])

    report = table.campaign.audit()
    assert (report.intact.ok, report.replays.ok, report.rules_agree.ok) == (True, True, True)


@pytest.mark.parametrize(
    ("line", "failure"),
    [
        ("! Vex away", "Say which refusal"),
        ("! Vex away =>  ", "Say which refusal"),
        (">! redo", "Say which refusal"),
        ("! nonsense => already away", "is no name on the board"),
        (">! switch nowhere => nothing to redo", "nowhere"),
        ("! Vex away => brings them back", "already away"),  # these words are in the hint
    ],
)
def test_a_case_fails_unless_it_names_the_cause_of_its_refusal(table, line, failure):
    table.play_case(["add pc Vex", "Vex away", "! Vex away => already away", ">! redo => nothing to redo"])

    with pytest.raises(AssertionError, match=failure):
        table.play_case([line])
