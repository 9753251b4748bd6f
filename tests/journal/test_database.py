"""Each thing that can be wrong with a file has its own message, and nothing more is harmed."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from footfall.engine import Campaign, Damage, FileError
from footfall.journal import database
from footfall.journal.schema import FORMAT


@pytest.fixture
def path(table):
    table.given("note one", "note two")
    return table.campaign.path


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def write_to(path):
    with Campaign.open(path) as campaign:
        campaign.do("note three")


def refused_unharmed(path, saying, error=FileError):
    before = path.read_bytes()
    with pytest.raises(error, match=saying) as caught:
        write_to(path)
    assert caught.value.hint
    assert path.read_bytes() == before


def test_a_missing_file_is_not_created(tmp_path):
    with pytest.raises(FileError, match="There is no journal"):
        write_to(tmp_path / "typo.footfall")

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("content", "saying"), [(b"", "is empty"), (b"Dear diary" * 50, "is not a Footfall journal")])
def test_a_file_that_is_no_database(tmp_path, content, saying):
    (path := tmp_path / "other.footfall").write_bytes(content)

    refused_unharmed(path, saying)


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_someone_elses_database(tmp_path, mode):
    sql(path := tmp_path / "theirs.footfall", f"PRAGMA journal_mode={mode}; CREATE TABLE entries (x)")

    refused_unharmed(path, "another program's database")


def test_a_newer_format(path):
    sql(path, f"PRAGMA user_version={FORMAT + 1}")

    refused_unharmed(path, rf"newer format \({FORMAT + 1}\)")


@pytest.mark.parametrize("number", [0, 1, FORMAT + 1, 258, -2])
def test_a_wrong_format_number_points_to_recover(path, number):
    sql(path, f"PRAGMA user_version={number}")

    refused_unharmed(path, "format.*footfall recover")


def test_a_write_checks_the_format_again(table, path):
    sql(path, f"PRAGMA user_version={FORMAT + 1}")
    before = path.read_bytes()

    with pytest.raises(FileError, match="newer format"):
        table.when("note three")

    assert path.read_bytes() == before


@pytest.mark.parametrize("share", [0.5, 0.99])
def test_a_truncated_file(path, share):
    os.truncate(path, int(path.stat().st_size * share))

    refused_unharmed(path, "cut short", Damage)


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_file(path, monkeypatch, lock):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(path)) as other:
        other.execute(f"BEGIN {lock}")

        with pytest.raises(FileError, match="locked by another program"):
            write_to(path)

    write_to(path)


def test_a_full_disk(table):
    table.given("note one")
    pages = table.campaign._journal.database
    pages.rows("PRAGMA max_page_count=1")
    before = table.campaign.path.read_bytes()

    with pytest.raises(FileError, match="the disk is full"):
        table.when("note " + "long " * 1900)

    assert table.campaign.path.read_bytes() == before
    pages.rows("PRAGMA max_page_count=1000")
    assert table.when("note two").entry == 2


def in_a_hindered_process(path, hindrance, action):
    """What a child prints of the error. It loads all that it needs before it is hindered."""
    program = (
        "import os, sys; from footfall.engine import Campaign, FileError\n"
        "campaign = Campaign.open(sys.argv[1]); campaign.run('note x', dry_run=True); campaign.close()\n"
        f"import footfall.journal.export; {hindrance}\n"
        f"try: Campaign.open(sys.argv[1]).{action}\n"
        "except FileError as error: print(error)"
    )
    return subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
@pytest.mark.parametrize(
    ("action", "limit", "saying"),
    [
        ("do('note ' + 'long ' * 1900)", "os.path.getsize(sys.argv[1])", "disk may be full"),
        ("backup(sys.argv[1] + '.copy')", 100, "test.footfall.copy met a disk error"),
        ("export(sys.argv[1] + '.jsonl')", 100, "Cannot write"),
    ],
)
def test_a_write_that_the_system_cuts_off(path, action, limit, saying):
    before = path.read_bytes()
    hindrance = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit},) * 2)"

    assert saying in in_a_hindered_process(path, hindrance, action)

    assert [file.name for file in path.parent.iterdir()] == [path.name]
    assert path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="needs file modes")
@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_file_or_folder_can_be_read_but_not_played(path, file_mode, folder_mode):
    with TemporaryDirectory() as folder:
        (copy := Path(folder, path.name)).write_bytes(path.read_bytes())
        as_nobody = (
            f"os.chmod(sys.argv[1], {file_mode}); os.chmod({folder!r}, {folder_mode}); os.getuid() or os.setuid(65534);"
            "print(Campaign.open(sys.argv[1]).status().entry)"
        )

        printed = in_a_hindered_process(copy, as_nobody, "do('note three')")

        assert printed.startswith("2\n") and "is read-only" in printed
        assert copy.read_bytes() == path.read_bytes()


@pytest.mark.parametrize("table_name", ["entries", "operations"])
@pytest.mark.parametrize(
    "statement", ["UPDATE {0} SET at = ''", "DELETE FROM {0}", "INSERT OR REPLACE INTO {0} SELECT * FROM {0} LIMIT 1"]
)
def test_the_triggers_refuse_to_change_a_row(path, table_name, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(path, statement.format(table_name))


def test_a_journal_that_another_tool_left_in_wal_mode_is_put_back(table, path):
    table.campaign.close()
    sql(path, "PRAGMA journal_mode=WAL")

    with Campaign.open(path) as campaign:
        campaign.do("note three")

        assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_an_older_operation_never_passes_for_the_present(table):
    table.when("note one")
    table.when("note two")
    sql(table.campaign.path, "DROP TRIGGER operations_no_delete; DELETE FROM operations WHERE number = 3")

    refused_unharmed(table.campaign.path, "entry 2 has lost its operation", Damage)
