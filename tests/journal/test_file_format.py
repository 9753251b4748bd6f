"""`docs/dev/file-format.md` says what the code does."""

import re
import sqlite3
from contextlib import closing
from typing import get_args

from footfall.journal.commands import Command
from footfall.journal.events import BaseEvent, Event
from footfall.journal.operations import OperationKind
from support import ROOT

PAGE = (ROOT / "docs" / "dev" / "file-format.md").read_text(encoding="utf-8")


def table_under(heading):
    """For each row, the words in code type, cell by cell."""
    section = PAGE.split(f"# {heading}\n")[1].split("\n#")[0]
    return [
        [re.findall(r"`(\w+)`", cell) for cell in row.split("|")[1:]] for row in re.findall(r"(?m)^\| `.*", section)
    ]


def first_column(heading):
    return [name for row in table_under(heading) for name in row[0]]


def test_every_event_is_listed_with_its_fields():
    common = BaseEvent.__struct_fields__
    fields = {
        kind.__struct_config__.tag: [name for name in kind.__struct_fields__ if name not in common]
        for kind in get_args(Event)
    }

    assert {row[0][0]: row[1] for row in table_under("Events")} == fields


def test_every_column_is_listed(table):
    with closing(sqlite3.connect(table.campaign.path)) as connection:
        for name in ("entries", "operations"):
            assert first_column(name.title()) == [row[1] for row in connection.execute(f"PRAGMA table_info({name})")]


def test_every_part_of_a_command_and_kind_of_operation_is_listed():
    assert first_column("Commands") == list(Command.__struct_fields__)
    assert sorted(first_column("Kinds of operation")) == sorted(get_args(OperationKind))
