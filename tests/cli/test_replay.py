import pytest
import typer

from footfall.cli.commands import replay


@pytest.fixture
def step_through(table, monkeypatch, capsys):
    """The entry shown before each key, with "!" where the replay says that it is the last."""

    def press(*keys):
        monkeypatch.setattr(typer, "getchar", iter(keys).__next__)
        replay._step_through(table.campaign.replay())
        screens = capsys.readouterr().out.split("q quits.")[:-1]
        return [screen.split("#")[1][0] + ("!" if "last line" in screen else "") for screen in screens]

    return press


def test_replay_stops_at_both_ends(table, step_through):
    table.given("note One", "note Two")

    assert step_through("b", " ", " ", " ", "\x1b[D", " ", "q") == ["1", "1", "2", "2!", "2!", "1", "2"]


def test_replay_of_an_empty_journal_waits_for_no_key(step_through):
    assert step_through() == []
