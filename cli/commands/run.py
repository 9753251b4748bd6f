"""`footfall run`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ...engine import Script
from ..journals import opened
from ..options import JournalOption, Json
from ..output import show_branch, show_json_list, show_lines
from ..render.story import run_lines


def run(
    file: Annotated[Path, typer.Argument(readable=False, help="The script, or - for standard input.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it, and write nothing.")] = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play a script of lines, one entry each, all or nothing."""
    with opened(journal) as campaign:
        script = Script.of_stream(sys.stdin.buffer, "Standard input") if str(file) == "-" else Script.read(file)
        if json:
            played = campaign.run(script, dry_run=dry_run, tell=None if dry_run else 0)
            show_branch(campaign.current_branch, errors=True)
            steps = played.steps if dry_run else campaign.log(since=played.entries.start)
            show_json_list(step.json() for step in steps if step.entry in played.entries)
        else:
            played = campaign.run(script, dry_run=dry_run)
            show_branch(campaign.current_branch)
            show_lines(run_lines(played, dry_run=dry_run))
