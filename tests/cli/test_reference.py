import json

import pytest
from rich.console import Console
from typer.testing import CliRunner

from footfall.cli.app import build_app
from footfall.engine import Refusal
from footfall.engine.queries.reference import reference_names
from footfall.engine.rules.registry import system_named


@pytest.fixture
def rules(tmp_path, monkeypatch):
    """The command, in a folder with no journal."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(build_app(["rules"]), ["rules", *arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        assert list(tmp_path.iterdir()) == []
        return result.stdout

    return run


def test_alone_it_lists_every_system_with_its_verbs_stats_and_house_rules(rules):
    shown = rules()

    assert [name for name in reference_names() if f"\n{name}: " not in f"\n{shown}"] == []
    assert [word for word in ("pick_lock", "night_vision", "sensed_bonus", "session") if word not in shown] == []


@pytest.mark.parametrize("name", ["tokens", "alert", "states", "opposed", "dnd", "pf2e"])
def test_a_system_shows_all_that_it_declares(rules, name):
    system = system_named(name)
    sheets = system.sheets.values()
    declared = [
        *(part.name for part in (*system.verbs, *system.options, *system.meters)),
        *(part.name for sheet in sheets for part in (*sheet.stats, *sheet.pools, *sheet.conditions)),
        *(state for sheet in sheets for state in sheet.states),
    ]

    shown = rules(name.upper()).split()

    assert [word for word in declared if word not in shown] == []


@pytest.mark.parametrize("arguments", [(), *((name,) for name in reference_names()), ("sneak",)])
def test_it_fits_80_columns(rules, arguments, monkeypatch):
    monkeypatch.setattr("footfall.cli.terminal.render.reference.console", lambda: Console(width=80))

    assert max(map(len, rules(*arguments).splitlines())) <= 80


def test_one_verb_is_explained_under_each_system_that_has_it(rules):
    assert [verb["rules"] for verb in json.loads(rules("hide", "--json"))] == [
        "tokens",
        "alert",
        "states",
        "dnd",
        "pf2e",
    ]
    assert "Under rules=alert" not in rules("tokens", "hide")
    assert "At every table" in rules("tokens", "round")
    assert "NPC search" in rules("tokens", "pursue")


def test_json_gives_forms_and_defaults(rules):
    book = json.loads(rules("states", "--json"))

    assert [(rule["name"], rule["form"], rule["default"]) for rule in book["house_rules"]] == [
        ("sensed_bonus", "0 to 20", 2),
        ("cap", "written, plain", "written"),
        ("hearing", "0 to 5000", 60),
    ]
    assert book in json.loads(rules("--json"))


def test_a_journal_may_be_named_and_is_not_opened(rules):
    assert rules("opposed", "-j", "missing.footfall") == rules("opposed")


@pytest.mark.parametrize(
    ("arguments", "hint"), [(["tokns"], "tokens"), (["tokens", "snek"], "sneak"), (["alrt", "sneak"], "alert")]
)
def test_a_slip_is_refused_with_a_suggestion(rules, arguments, hint):
    with pytest.raises(Refusal) as caught:
        rules(*arguments)

    assert hint in caught.value.hint
