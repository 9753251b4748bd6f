"""A trial of a sync client that replaces the journal again and again while it is being played."""

import os
import shutil
from collections import Counter
from itertools import count
from random import Random

from footfall.engine import Campaign, FileError


def _in_place(campaign, data):
    campaign.path.write_bytes(data)


def _half_at_first(campaign, data):
    campaign.path.write_bytes(data[: len(data) // 2 + 1])
    _is_refused(campaign)
    campaign.path.write_bytes(data)


def _by_rename(campaign, data):
    campaign.path.with_suffix(".part").write_bytes(data)
    campaign.path.with_suffix(".part").replace(campaign.path)


def _deleted_at_first(campaign, data):
    campaign.path.unlink()
    _is_refused(campaign)
    campaign.path.write_bytes(data)


def _is_refused(campaign):
    try:
        campaign.do("note refused")
    except FileError:
        return
    raise AssertionError("a line was acknowledged into a file that was not there")


WAYS = {"in place": _in_place, "half at first": _half_at_first}
if os.name != "nt":  # Windows lets nobody move or delete an open file
    WAYS |= {"by rename": _by_rename, "deleted at first": _deleted_at_first}
ROUNDS_PER_JOURNAL = 10


def replacements(folder, times, seed):
    """Both computers play, one's file takes the place of the other's, and the GM runs each merge that is printed."""
    rng, serial, seen = Random(seed), count(), Counter()

    def play(campaign, acknowledged):
        for _ in range(rng.randint(0, 3)):
            number = next(serial)
            line = rng.choice((f'set count+=1 because="{number}"', f"add pc P{number}x", f"note {number} {'x' * 900}"))
            campaign.do(line)
            acknowledged.append(line)

    for trial in range(0, times, ROUNDS_PER_JOURNAL):
        (home := folder / f"synced-{trial}").mkdir()
        with Campaign.create(home / "campaign.footfall") as campaign:
            campaign.on_notice = (notices := []).append
            acknowledged = [campaign.do("track count=0").line]
            for _ in range(min(ROUNDS_PER_JOURNAL, times - trial)):
                with Campaign.open(shutil.copy(campaign.path, folder / "laptop.footfall")) as laptop:
                    play(laptop, acknowledged)
                play(campaign, acknowledged)
                way = rng.choice(list(WAYS))
                WAYS[way](campaign, laptop.path.read_bytes())
                campaign.status()
                play(campaign, acknowledged)
                for kept in home.glob("*.unmerged*"):
                    if any(kept.name in notice for notice in notices):
                        seen["merges"] += campaign.merge(kept).how != "nothing new"
                    kept.unlink()
                notices.clear()
                assert sorted(step.line for step in campaign.log()) == sorted(acknowledged), way
                assert campaign.status().meters["count"].value == sum(line.startswith("set") for line in acknowledged)
                seen["replacements"] += 1
            assert campaign.audit().damage is None
            seen["lines"] += len(acknowledged)
    return seen
