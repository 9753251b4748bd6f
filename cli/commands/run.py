"""`footfall run`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ...engine import Campaign, Refusal, Script
from ...journal.text import counted
from ..journals import opened
from ..options import JournalOption, Json
from ..output import console, show, show_branch, show_json_list, show_lines, show_unwrapped
from ..terminal.render.story import run_lines


def run(
    file: Annotated[Path, typer.Argument(readable=False, description="The script, or - for standard input.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", description="List its faults, draw its map, write nothing.")
    ] = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play a script of lines, one entry each, all or nothing."""
    with opened(journal) as campaign:
        script = Script.of_stream(sys.stdin.buffer, "Standard input") if str(file) == "-" else Script.read(file)
        if dry_run:
            _rehearse(campaign, script, json)
        elif json:
            entries = campaign.run(script, tell=0).entries
            show_branch(campaign.current_branch, errors=True)
            show_json_list(step.json() for step in campaign.log(since=entries.start) if step.entry in entries)
        else:
            played = campaign.run(script)
            show_branch(campaign.current_branch)
            show_lines(run_lines(played))


def _rehearse(campaign: Campaign, script: Script, json: bool) -> None:
    """Report a dry run. Refusals come last, where the GM is looking, and on standard error like other errors."""
    from ..terminal.render.errors import error_lines
    from ..terminal.render.map.draw import draw_map

    played, refusals, maps = campaign.rehearse(script, tell=None) if json else campaign.rehearse(script)
    show_branch(campaign.current_branch, errors=json)
    if json and not refusals:
        show_json_list(step.json() for step in played.steps)
    elif not json:
        *story, total = run_lines(played, dry_run=True)
        show_lines(story)
        for status in maps:
            title = [status.encounter.name] if status.encounter and maps[1:] else []
            show("", *title, draw_map(status, console().width), "")
        show_lines([] if refusals else [total])
    if refusals:
        sys.stdout.flush()
        show_unwrapped(line for refusal in refusals for line in error_lines(refusal))
        cause = f"{len(refusals)} of {counted(len(refusals) + len(played.entries), 'line')} would be refused."
        later = " Each was left out, so a later refusal can follow from an earlier one." if refusals[1:] else ""
        raise Refusal(cause, f"Nothing was written.{later}")
