"""amend."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.text import Text

from ..engine import Campaign, Refusal, Script
from ..engine.history.amend.apply import Amendment, not_on_branch
from ..engine.history.amend.edits import Edit, command_for, edits_between, for_shell
from ..engine.history.amend.outcomes import ChangedLine
from ..engine.history.amend.stops import Stopped
from ..engine.language.scripts import lines_of
from ..engine.language.words import join_arguments
from ..journal.text import counted
from .options import JournalOption, Json, opened
from .output import plain, show_branch, show_json, show_lines

_ABOVE_THE_LINES = "# Change, add or delete lines, then save and close. Later lines keep their dice.\n"
_WHY = {
    "choice gone": "dropped: that choice no longer arises",
    "rules changed": "changed by newer rules, not by the edit",
    "edit and rules": "changed by the edit and by newer rules",
}


def amend(
    context: typer.Context,
    entry: Annotated[int, typer.Argument(metavar="N", help="The entry to correct.")],
    line: Annotated[list[str] | None, typer.Argument(help="Its new line, or keys alone such as `roll=3`.")] = None,
    drop: Annotated[bool, typer.Option("--drop", help="Take the entry out.")] = False,
    before: Annotated[list[str] | None, typer.Option(metavar="LINE", help="Insert a line before it.")] = None,
    then: Annotated[list[str] | None, typer.Option(metavar="LINE", help="Insert a line after it.")] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="EDIT", help='A further edit: "N LINE", "drop N", "before N LINE" or "after N LINE".'),
    ] = None,
    edit: Annotated[bool, typer.Option("--edit", help="Open the lines from N on in your editor.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Correct the past on this branch, and decide every later line again with its recorded dice."""
    edits = [Edit(entry, "replace", join_arguments(line))] if line else []
    edits += [Edit(entry, "drop")] if drop else []
    edits += [Edit(entry, "before", text) for text in before or ()]
    edits += [Edit(entry, "after", text) for text in then or ()]
    edits += map(Edit.read, also or ())
    if line and line[0].startswith("--"):
        raise typer.BadParameter(f"There is no option {line[0]}.")
    if bool(edits) == edit or (line and drop):
        raise typer.BadParameter("Give a LINE or --drop, with any of --before, --then and --also; or --edit alone.")
    options = _options_to_repeat(journal or (context.parent and context.parent.params.get("journal")), dry_run)
    with opened(journal) as campaign:
        edits = edits or _from_editor(campaign, entry)
        try:
            amendment = campaign.amend(edits, dry_run=dry_run)
        except Stopped as stopped:
            stopped.hint += options
            raise
        except Refusal as refusal:
            if edit and edits:
                refusal.hint += f"\nYour edits, to correct and run:\n  {command_for(edits)}{options}"
            raise
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(amendment)
    else:
        show_lines(amendment_lines(amendment))


def amendment_lines(amendment: Amendment) -> Iterator[Text]:
    for outcome in amendment.outcomes:
        yield from _outcome_lines(outcome, amendment.dry_run)
    if amendment.board:
        yield Text("The board would change:" if amendment.dry_run else "The board changes:", "bold")
    for row in amendment.board:
        yield plain(f"  {f'{row.subject} {row.what}'.strip()}: {row.left or 'none'} → {row.right or 'none'}")
    if amendment.pending:
        yield plain(amendment.pending, "bold yellow")
    verdict = "Nothing was written: this was a dry run." if amendment.dry_run else "One `undo` takes it all back."
    yield Text(f"Went through {counted(amendment.lines_replayed, 'line')}. {verdict}")


def _outcome_lines(outcome: ChangedLine, dry_run: bool) -> Iterator[Text]:
    numbers = [outcome.old_entry, None if dry_run else outcome.entry]
    heading = Text(" → ".join(f"#{number}" for number in numbers if number) or "new", "bold blue")
    why = _WHY.get(outcome.why, outcome.why)
    if outcome.why == "rules changed" and outcome.entry is None:
        why = "dropped: under newer rules, that choice no longer arises"
    yield Text.assemble(heading, plain(f" {outcome.line}"), (f"  ({why})", "dim"))
    yield from (plain(f"  was: {text}", "red") for text in outcome.was if text not in outcome.rolls_unused)
    yield from (plain(f"  now: {text}", "green") for text in outcome.now if text not in outcome.rolls_needed)
    yield from (plain(f"  roll now needed, and generated: {text}", "yellow") for text in outcome.rolls_needed)
    yield from (plain(f"  roll now unused: {text}", "yellow") for text in outcome.rolls_unused)
    if outcome.made_public:
        yield Text("  That was secret, and players now see it.", "bold magenta")


def _options_to_repeat(journal: object, dry_run: bool) -> str:
    """What a suggested command needs in order to act as this one did."""
    return (" --dry-run" if dry_run else "") + (f" -j {for_shell(str(journal))}" if journal else "")


def _from_editor(campaign: Campaign, entry: int) -> list[Edit]:
    old = [(step.entry or 0, step.line or "") for step in campaign.log(since=entry)]
    if not old or old[0][0] != entry:
        raise not_on_branch(entry)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    if editor in ("vi", "notepad") and not os.isatty(0):
        raise Refusal("`--edit` needs a terminal.", "Give the edits on the command line, or set $EDITOR.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "amend.txt")
        path.write_text(_ABOVE_THE_LINES + "".join(f"{line}\n" for _, line in old), encoding="utf-8")
        try:
            subprocess.run([*shlex.split(editor, posix=os.name != "nt"), path], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise Refusal(
                f"The editor “{editor}” failed.", "Set $EDITOR to one that waits until you close it."
            ) from error
        new = [line.text for line in lines_of(Script(Script.read(path).text))]
    return list(edits_between(old, new))
