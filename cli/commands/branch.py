"""`footfall branch`, `footfall switch`, `footfall promote` and `footfall discard`."""

from typing import Annotated

import typer

from ...engine import MAIN
from ..journals import opened
from ..options import At, BranchName, JournalOption, Json
from ..output import plain, show, show_branch, show_json, show_lines


def branch(
    name: Annotated[str | None, typer.Argument(description="The new what-if. Without one, list the branches.")] = None,
    at: At = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Fork a what-if and switch to it."""
    with opened(journal) as campaign:
        if name is None and at is None:
            heads, current = campaign.branches(), campaign.current_branch
            if json:
                show_json([{"name": each, "entry": head, "current": each == current} for each, head in heads.items()])
                return
            show_branch(current)
            show_lines(plain(f"{'*' if each == current else ' '} {each}  #{head}") for each, head in heads.items())
            return
        made = campaign.branch(name, at=at)
        _show_position(made, campaign.status().entry or 0, "Forked after", json)


def switch(name: BranchName, journal: JournalOption = None, json: Json = False) -> None:
    """Go to another branch."""
    with opened(journal) as campaign:
        current = campaign.switch(name)
        _show_position(current, campaign.status().entry or 0, f"On {current}, at", json)


def promote(name: BranchName, journal: JournalOption = None, json: Json = False) -> None:
    """Make a what-if the new main, and keep the old one under another name."""
    with opened(journal) as campaign:
        promoted = campaign.make_main(name)
    if json:
        show_json({"branch": MAIN, "kept_as": promoted.kept_as, "set_aside": promoted.set_aside})
    else:
        show(promoted.text)


def discard(name: BranchName, journal: JournalOption = None, json: Json = False) -> None:
    """Throw a what-if away. Its lines stay in the tree."""
    with opened(journal) as campaign:
        discarded = campaign.discard(name)
    show_branch(discarded.branch, errors=json)
    if json:
        show_json(discarded)
    else:
        show(discarded.text)


def _show_position(name: str, entry: int, words: str, json: bool) -> None:
    if json:
        show_json({"branch": name, "entry": entry})
    else:
        show_branch(name)
        show(f"{words} entry {entry}.")
