"""The quick forms of the trials in `benchmarks/faults.py`."""

import shutil

import pytest
from benchmarks import faults

from footfall.engine import Campaign

pytestmark = pytest.mark.slow


def test_a_killed_writer_loses_and_doubles_nothing(tmp_path):
    seen = faults.kills(tmp_path, 16, seed=1)

    assert seen["kills"] == 16
    assert seen["acknowledged"] > 0
    assert seen["inside a transaction"] > 0


def test_eight_writers_each_land_once_on_the_state_that_they_follow(tmp_path):
    assert faults.writers(tmp_path, processes=8, lines=5)["lines"] == 40


def test_a_copy_taken_between_commits_is_whole(table, tmp_path):
    for count in range(1, 6):
        table.when(f"note {count}")

        with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "copy.footfall")) as copy:
            assert faults.lines_in(copy) == [f"note {number}" for number in range(1, count + 1)]
            assert copy.audit(table.campaign.audit().head_hash).damage is None


@pytest.fixture(scope="module")
def damaging(tmp_path_factory):
    return faults.Damaging(tmp_path_factory.mktemp("damage"))


def test_after_a_flipped_byte_each_command_is_right_or_says_why_not(damaging):
    seen = damaging.flips(30, seed=1)

    assert seen["audited as damaged"] > 0
    assert seen["recovered whole"] > 0


def test_so_it_is_in_a_file_that_is_cut_short(damaging):
    before = damaging.seen["audited as damaged"]

    assert damaging.cuts(6, seed=1)["audited as damaged"] == before + 6


@pytest.mark.parametrize("missing", [1, 900, 4623])
def test_and_in_one_that_ends_inside_its_last_page(damaging, missing):
    before = damaging.seen["audited as damaged"]

    damaging.check(damaging.sound[:-missing], f"{missing} bytes short")

    assert damaging.seen["audited as damaged"] == before + 1
