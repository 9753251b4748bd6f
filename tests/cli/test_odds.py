import pytest

from footfall.cli.terminal.render.odds import summary_line
from footfall.engine import Refusal
from footfall.engine.odds import summarize


@pytest.fixture
def heist(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bold.txt").write_text("Vex sneak past g1\nVex dash past g1\n")
    (tmp_path / "careful.txt").write_text("g1 rest\nVex sneak past g1\n")
    return table.given("start Job rules=tokens", "add pc Vex stealth=4", "add npc Guard x2 perception=2 alertness=3")


@pytest.mark.parametrize("line", [["Vex sneak past g1"], ["Vex", "sneak", "past", "Guard 1"]])
def test_one_line_gives_one_object(heist, line):
    found = heist.json("odds", *line)
    assert (found["exact"], found["states"]) == (True, {"unseen": "61/128", "spotted": "67/128"})


def test_a_line_can_begin_with_a_name_in_two_words(heist):
    assert heist.json("odds", "Guard 1", "notice", "Vex")["pc"] == "Vex"


def test_several_lines_give_a_list_or_columns(heist):
    lines = ["round", "Vex sneak past g1", "Vex dash past g1 roll=0"]
    assert [found["line"] for found in heist.json("odds", *lines)] == lines
    row = next(row for row in heist.footfall("odds", *lines).splitlines() if "Vex spotted" in row)
    assert [word for word in row.split() if "%" in word] == ["0%", "52.3%", "100%"]


def test_the_bad_one_of_several_lines_is_blamed(heist):
    with pytest.raises(Refusal) as caught:
        heist.footfall("odds", "Vex dash", "Vex snek")
    assert (caught.value.line, caught.value.word) == ("Vex snek", "snek")


def test_the_chart(heist):
    assert heist.footfall("odds", "Vex sneak past g1").splitlines()[:3] == [
        "Vex sneak past g1",
        "  Vex  unseen   47.7%  █████████▌            61/128",
        "       spotted  52.3%  ██████████▌           67/128",
    ]


def test_sampled_odds_say_so(heist):
    assert "Sampled 10,000 times, to within ±1.0%" in heist.footfall("odds", "roll 1d6!")


@pytest.mark.parametrize(
    ("line", "summary"),
    [
        ("Vex sneak past g1", "Vex: unseen 47.7%, spotted 52.3%"),
        ("Vex search need=1", "Vex: unseen 100% · Vex finds it 87.5% · Vex finds nothing 12.5%"),
        ("roll 2d6", "2 to 12, 7.0 on average"),
    ],
)
def test_the_summary(heist, line, summary):
    assert summary_line(summarize(heist.campaign.odds(line))).plain == summary


def test_a_what_if_says_so(heist):
    heist.campaign.branch("maybe")
    assert "What-if" in heist.footfall("odds", "round")
    assert "What-if" in heist.footfall("simulate", "bold.txt", "--runs", 10)


def test_plans_are_compared(heist):
    shown = heist.footfall("simulate", "bold.txt", "careful.txt", "--runs", 1000, "--policy", "accept")
    assert "careful.txt is safer." in shown
    assert "The weak point of bold.txt is `Vex sneak past g1`" in shown
    assert "players take accept" in shown


def test_simulate_json_from_standard_input(heist):
    shown = heist.footfall("simulate", "-", "--runs", 50, "--json", input="Vex sneak past g1 roll=9")
    assert '"runs":50' in shown
    assert '"states":{"Vex":{"unseen":1.0}}' in shown


def test_a_run_is_kept_only_when_asked(heist):
    heist.footfall("simulate", "bold.txt", "--runs", 10)
    assert list(heist.campaign.branches()) == ["main"]
    heist.footfall("simulate", "bold.txt", "careful.txt", "--save", "calm", "--plan", 2, "--run", 7)
    assert heist.campaign.status(branch="calm").pieces["Guard 1"].state == "resting"
    assert heist.campaign.current_branch == "main"


@pytest.mark.parametrize("options", [["--run", 5], ["careful.txt", "--save", "x"], ["--policy", "pray"]])
def test_options_that_do_not_fit_are_refused(heist, options):
    with pytest.raises(Refusal, match=r"choose a run to keep|several plans|“pray” answers no choice"):
        heist.footfall("simulate", "bold.txt", *options)
