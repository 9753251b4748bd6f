"""do, run, undo and redo."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..engine import Campaign, Refusal, Script, Step
from ..engine.campaign import Run
from ..engine.history.undo import Undone
from ..engine.language.scripts import is_include
from ..engine.language.words import join_arguments
from ..journal.operations import MAIN
from ..journal.text import counted
from .commands import COMMANDS
from .completing import line_words
from .options import JournalOption, Json, opened
from .output import plain, show, show_branch, show_json, show_json_list, show_lines
from .telling import step_lines, story_lines

Count = Annotated[int, typer.Argument(ge=1, help="How many steps.")]


def do(
    line: Annotated[
        list[str], typer.Argument(metavar="LINE", help="As one argument or several.", autocompletion=line_words)
    ],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play one line of the table language, such as `Vex sneak past G1 roll=3`."""
    text = join_arguments(line)
    with opened(journal) as campaign:
        if is_include(text) and not json:
            _show_run(campaign, campaign.run(text), "Played")
            return
        step, branch = _do(campaign, text), campaign.current_branch
        if json:
            show_json(step.json() if branch == MAIN else {**step.json(), "what_if": branch})
        else:
            show_branch(branch)
            show_lines(step_lines(step))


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
            verb = "Nothing was written. Checked" if dry_run else "Played"
            _show_run(campaign, campaign.run(script, dry_run=dry_run), verb)


def undo(count: Count = 1, journal: JournalOption = None, json: Json = False) -> None:
    """Take back the last line, or a whole amend."""
    with opened(journal) as campaign:
        _show_undone(campaign, campaign.undo(count), "Took back", json)


def redo(count: Count = 1, journal: JournalOption = None, json: Json = False) -> None:
    """Restore what `undo` took back."""
    with opened(journal) as campaign:
        _show_undone(campaign, campaign.redo(count), "Restored", json)


def _do(campaign: Campaign, line: str) -> Step:
    try:
        return campaign.do(line)
    except Refusal as refusal:
        if refusal.word in COMMANDS and line.split()[0] == refusal.word:
            refusal.hint = f"It is a command of its own: `footfall {line}`."
        raise


def undone_line(step: Undone, verb: str) -> str:
    return f"{verb} the amend: {step.line}" if step.amend else f"{verb} #{step.entry}: {step.line}"


def _show_undone(campaign: Campaign, steps: list[Undone], verb: str, json: bool) -> None:
    show_branch(campaign.current_branch, errors=json)
    if json:
        show_json([step._asdict() for step in steps])
    else:
        show_lines(plain(undone_line(step, verb)) for step in steps)


def _show_run(campaign: Campaign, played: Run, verb: str) -> None:
    show_branch(campaign.current_branch)
    if earlier := len(played.entries) - len(played.steps):
        show(f"({counted(earlier, 'earlier line')} not shown)")
    show_lines(story_lines(played.steps))
    show(f"{verb} {counted(len(played.entries), 'line')}.")
