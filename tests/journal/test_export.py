import json
import re
import sqlite3
from contextlib import closing
from random import Random
from unittest.mock import patch

import pytest
from benchmarks.faults import played

from footfall.engine import Campaign, FileError


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    with Campaign.open(played(tmp_path_factory.mktemp("exchange") / "played.footfall", rounds=40)) as campaign:
        campaign.switch("greedy")
        with patch("footfall.engine.language.words._NOT_ONE_LINE", re.compile("\n")):  # as format 1 could hold it
            campaign.do("note Zoë said “wait”\u2028\x1b[0m \\ 🗝 \ufffd")
        campaign.export(campaign.path.with_suffix(".jsonl"))
    return campaign.path


@pytest.fixture
def exported(journal):
    return journal.with_suffix(".jsonl").read_bytes()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def imported(data, folder):
    (folder / "in.jsonl").write_bytes(data)
    Campaign.import_(folder / "in.jsonl", folder / "new.footfall").close()
    return folder / "new.footfall"


def refused(data, folder, saying=""):
    with pytest.raises(FileError) as caught:
        imported(data, folder)
    assert saying in caught.value.cause and caught.value.hint
    assert [file.name for file in folder.iterdir()] == ["in.jsonl"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\n\n").strip(),
        lambda data: "\n".join(json.dumps(json.loads(line)) for line in data.splitlines()).encode(),
    ],
    ids=["as written", "by Windows", "with blank lines", "by another JSON tool"],
)
def test_an_import_has_every_row_of_the_journal(journal, exported, tmp_path, saved):
    assert dump(imported(saved(exported), tmp_path)) == dump(journal)


def test_an_empty_journal_makes_the_trip(table, tmp_path):
    table.campaign.export(tmp_path / "out.jsonl")

    assert dump(imported((tmp_path / "out.jsonl").read_bytes(), tmp_path)) == dump(table.campaign.path)


@pytest.mark.parametrize(
    ("damage", "saying"),
    [
        (lambda data: b"", "not a Footfall export"),
        (lambda data: b'{"hello": 1}\n', "not a Footfall export"),
        (lambda data: b"[" * 100_000, "not a Footfall export"),
        (lambda data: data.replace(b'"command":{', b'"command":{"more":' + b"[" * 100_000), "damaged at line 2"),
        (lambda data: data.decode().encode("utf-16"), "not a Footfall export"),
        (lambda data: b'{"type":"footfall","format":99}\n', "newer format (99)"),
        (lambda data: data[:-30], "cut short"),
        (lambda data: data[: data.rindex(b"\n", 0, -1) + 1], "cut short"),
        (lambda data: data.replace(b"Vex Ring", b"Vex Rung"), "entry 5, on line 6, was altered"),
        (lambda data: data.replace(b"Vex Ring", b"Vex R\xffng"), "entry 5, on line 6, was altered"),
        (lambda data: data.replace(b'"greedy"', b'"modest"'), "does not follow"),
        (lambda data: data + data, "does not follow"),
    ],
)
def test_a_damaged_export_makes_no_journal(exported, tmp_path, damage, saying):
    refused(damage(exported), tmp_path, saying)


def test_no_line_can_go_missing_or_come_twice(exported, tmp_path):
    lines = exported.splitlines(keepends=True)
    for at in [0, 1, len(lines) - 1, *Random(1).sample(range(len(lines)), 5)]:
        refused(b"".join(lines[:at] + lines[at + 1 :]), tmp_path)
        refused(b"".join(lines[: at + 1] + lines[at:]), tmp_path)
