import pytest

from footfall.engine import FileError, Refusal, Script
from footfall.engine.language import scripts

CLEAN = 'start "The Vault" rules=tokens\nadd pc Vex\nnote Café\nVex dash\n'


def written(tmp_path, name, text):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n\n  # a comment\n\t"),
        CLEAN.replace('"The Vault"', "“The Vault”"),
        CLEAN.replace("é", "e\u0301").replace("add pc", "add\xa0pc"),
        CLEAN.rstrip(),
    ],
)
def test_a_script_plays_the_same_however_it_was_saved(table, tmp_path, saved):
    clean = [step.text for step in table.campaign.run(CLEAN, dry_run=True).steps]

    table.play(written(tmp_path, "script.txt", saved))

    assert [step.text for step in table.campaign.log()] == clean


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    with pytest.raises(FileError, match="not UTF-8"):
        Script.read(written(tmp_path, "script.txt", CLEAN.encode(encoding)))


def test_a_script_that_fails_names_its_line_and_leaves_no_entry(table):
    with pytest.raises(Refusal, match="no verb “sneek”") as caught:
        table.campaign.run(CLEAN + "\nVex sneek\n")

    assert (caught.value.place, caught.value.line) == ("Line 6", "Vex sneek")
    assert table.campaign.tree().limbs == []


def test_a_dry_run_tells_the_story_and_writes_nothing(table):
    before = table.campaign.path.read_bytes()

    run = table.campaign.run(CLEAN, dry_run=True)

    assert run.steps[-1].text == "Vex dashes. Vex is down to 4 tokens."
    assert table.campaign.path.read_bytes() == before
    assert table.campaign.status().pieces == {}


def test_an_include_is_found_beside_its_script_and_makes_an_entry_a_line(table, tmp_path):
    written(tmp_path, "prep/the party.txt", "add pc Vex\nadd pc Orn")
    outer = written(tmp_path, "prep/evening.txt", 'INCLUDE "the party.txt"\nnote Ready')

    step = table.when(f"include {outer}")

    assert step.text == "Vex joins the party. Orn joins the party. Ready"
    assert [step.line for step in table.campaign.log()] == ["add pc Vex", "add pc Orn", "note Ready"]


def test_a_secret_include_makes_each_line_secret(table, tmp_path):
    table.given("start Vault rules=tokens")
    before = table.told_to_players()

    table.when(f"secret include {written(tmp_path, 'ambush.txt', 'add npc Spy' + chr(10) + 'note A trap')}")

    assert table.told_to_players() == before


def test_a_script_that_includes_itself_is_refused(table, tmp_path):
    written(tmp_path, "b.txt", "note b\ninclude ./a.txt")

    refusal = table.refuses(f"include {written(tmp_path, 'a.txt', 'include b.txt')}", "includes itself")

    assert refusal.place.endswith("b.txt, line 2")


def test_a_missing_script_is_refused(table, tmp_path):
    table.refuses(f"include {tmp_path / 'nowhere.txt'}", "nowhere.txt")


def test_includes_that_double_at_each_level_are_refused_before_any_play(table, tmp_path):
    for level in range(18):
        written(tmp_path, f"{level}.txt", f"include {level + 1}.txt\n" * 2)
    written(tmp_path, "18.txt", "note deep")

    table.refuses(f"include {tmp_path / '0.txt'}", "too many includes")


def test_a_script_past_the_limits_is_refused(table, tmp_path, monkeypatch):
    monkeypatch.setattr(scripts, "MOST_LINES", 3)
    monkeypatch.setattr(scripts, "LARGEST_SCRIPT", len(CLEAN.encode()))

    table.refuses(f"include {written(tmp_path, 'long.txt', CLEAN)}", "more than 3 lines")
    table.refuses(f"include {written(tmp_path, 'large.txt', CLEAN + '#')}", "larger than")
