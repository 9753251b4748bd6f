"""Files are written whole and flushed, and never over a journal."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from footfall.engine import Campaign, FileError
from footfall.journal.files import creating, replacing

needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")
windows_only = pytest.mark.skipif(os.name != "nt", reason="only Windows refuses it")


@pytest.mark.parametrize("command", ["export", "backup"])
@pytest.mark.parametrize("link", [pytest.param(os.symlink, marks=needs_symlinks), os.link, None])
def test_not_by_its_name_nor_through_a_link(table, tmp_path, command, link):
    target = journal = table.given("note one").campaign.path
    before = journal.read_bytes()
    if link:
        link(journal, target := tmp_path / "innocent.jsonl")

    with pytest.raises(FileError):
        getattr(table.campaign, command)(target)

    assert journal.read_bytes() == target.read_bytes() == before


@needs_symlinks
def test_not_over_a_journal_whose_header_is_damaged(table, tmp_path):
    (damaged := tmp_path / "damaged.footfall").write_bytes(b"ruined")
    (link := tmp_path / "out.jsonl").symlink_to(damaged)

    with pytest.raises(FileError, match="is a journal"):
        table.campaign.export(link)

    assert damaged.read_bytes() == b"ruined"


@needs_symlinks
def test_a_backup_does_not_follow_a_link_to_nowhere(table, tmp_path):
    (link := tmp_path / "copy.footfall").symlink_to(tmp_path / "nowhere")

    with pytest.raises(FileError, match="already exists"):
        table.campaign.backup(link)


@needs_symlinks
def test_an_export_replaces_the_file_that_a_link_leads_to(table, tmp_path):
    (real := tmp_path / "real.jsonl").write_text("old")
    (link := tmp_path / "link.jsonl").symlink_to(real)

    table.campaign.export(link)

    assert link.is_symlink() and real.read_text().startswith('{"type":"footfall"')


@pytest.mark.parametrize("command", ["export", "backup"])
def test_not_under_the_name_that_sqlite_would_delete(table, command):
    with pytest.raises(FileError, match="for its own use"):
        getattr(table.campaign, command)(f"{table.campaign.path}-journal")


def test_no_journal_is_made_beside_another_ones_unfinished_write(tmp_path):
    (tmp_path / "new.footfall-journal").write_bytes(b"pages")

    with pytest.raises(FileError, match="left from an earlier journal"):
        Campaign.create(tmp_path / "new.footfall")


@windows_only
def test_a_file_that_is_open_elsewhere_is_kept_and_the_hint_says_to_close_it(table, tmp_path):
    (sheet := tmp_path / "rolls.csv").write_text("old")

    with sheet.open(), pytest.raises(FileError) as caught:
        table.given("note one").footfall("recap", "-o", sheet)

    assert "open in another program" in caught.value.hint
    assert (sheet.read_text(), sorted(tmp_path.iterdir())) == ("old", [sheet, table.campaign.path])


@windows_only
@pytest.mark.parametrize("command", ["export", "backup"])
@pytest.mark.parametrize("name", ["who?", "Session 3: Vault"])
def test_a_name_that_windows_forbids_is_explained(table, tmp_path, command, name):
    with pytest.raises(FileError) as caught:
        getattr(table.campaign, command)(tmp_path / name)

    assert ("a name cannot hold" in caught.value.hint, list(tmp_path.iterdir())) == (True, [table.campaign.path])


def test_a_backup_has_the_same_head_hash(table, tmp_path):
    table.given("note one").campaign.backup(tmp_path / "copy.footfall")

    with Campaign.open(tmp_path / "copy.footfall") as copy:
        assert copy.audit() == table.campaign.audit()


@pytest.fixture(params=["with links", "without links"])
def any_disk(request, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "without links":
        monkeypatch.setattr(Path, "hardlink_to", refuse)


@pytest.mark.parametrize("writing", [creating, replacing])
def test_the_bytes_are_flushed_before_the_name_and_the_folder_after(tmp_path, monkeypatch, any_disk, writing):
    path, flushed = tmp_path / "out", []
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append((os.fstat(file).st_ino, path.exists())))

    with writing(path) as draft:
        draft.write_text("whole")

    assert flushed == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
    assert list(tmp_path.iterdir()) == [path]


def test_a_name_that_is_taken_meanwhile_is_not_written_over(tmp_path, any_disk):
    with pytest.raises(FileError, match="already exists"), creating(tmp_path / "out"):
        (tmp_path / "out").write_text("theirs")

    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


DIES_AT_A_STEP = """
import itertools, os, pathlib, sys
from footfall.journal.files import creating
steps = itertools.count()
with creating(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("whole")
    sys.addaudithook(lambda *_: next(steps) == int(sys.argv[2]) and os._exit(1))
"""


def test_whenever_it_dies_the_name_holds_the_whole_file_or_none(tmp_path):
    paths = [tmp_path / str(step) for step in range(5)]

    for step, path in enumerate(paths):
        subprocess.run([sys.executable, "-c", DIES_AT_A_STEP, path, str(step)], check=False)

    assert {path.read_text() if path.exists() else None for path in paths} == {None, "whole"}
