"""`footfall amend`."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ...engine import Campaign, Refusal, Script, join_arguments, lines_of
from ...engine.history import Edit, Stopped, command_for, edits_between, edits_from_options, not_on_branch
from ..journals import opened
from ..options import DryRun, JournalOption, Json, journal_to_repeat
from ..output import progress_bar, show_branch, show_json, show_lines
from ..terminal.render.amend import amendment_lines

_ABOVE_THE_LINES = "# Change, add or delete lines, then save and close. Later lines keep their dice.\n"


def amend(
    entry: Annotated[int, typer.Argument(metavar="N", description="The entry to correct.")],
    line: Annotated[
        list[str] | None, typer.Argument(description="Its new line, or keys alone such as `roll=3`.")
    ] = None,
    drop: Annotated[bool, typer.Option("--drop", description="Take the entry out.")] = False,
    before: Annotated[list[str] | None, typer.Option(metavar="LINE", description="Insert a line before it.")] = None,
    then: Annotated[list[str] | None, typer.Option(metavar="LINE", description="Insert a line after it.")] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EDIT", description='A further edit: "N LINE", "drop N", "before N LINE" or "after N LINE".'
        ),
    ] = None,
    edit: Annotated[bool, typer.Option("--edit", description="Open the lines from N on in your editor.")] = False,
    dry_run: DryRun = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Correct the past on this branch, and decide every later line again with its recorded dice."""
    given = {"--drop": [""] if drop else None, "--before": before, "--then": then, "--also": also}
    editing = [(option, text) for option, texts in given.items() for text in texts or ()]
    edits = edits_from_options(entry, join_arguments(line) if line else None, editing)
    if line and line[0].startswith("--"):
        raise typer.BadParameter(f"There is no option {line[0]}.")
    if bool(edits) == edit or (line and drop):
        raise typer.BadParameter("Give a LINE or --drop, with any of --before, --then and --also; or --edit alone.")
    options = journal_to_repeat(journal)
    with opened(journal) as campaign:
        edits = edits or _from_editor(campaign, entry)
        try:
            with progress_bar("Amending") as progress:
                amendment = campaign.amend(edits, dry_run=dry_run, progress=progress)
        except Stopped as stopped:
            stopped.hint += options
            raise
        except Refusal as refusal:
            if edit and edits:
                refusal.hint += f"\nYour edits, to correct and run:\n  {command_for(edits, dry_run=dry_run)}{options}"
            raise
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(amendment)
    else:
        show_lines(amendment_lines(amendment))


def _from_editor(campaign: Campaign, entry: int) -> list[Edit]:
    """Open the lines from `entry` on in the GM's editor, and return the edits that were made there."""
    old = [(step.entry or 0, step.line or "") for step in campaign.log(since=entry)]
    if not old or old[0][0] != entry:
        raise not_on_branch(entry)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    if editor in ("vi", "notepad") and not os.isatty(0):
        raise Refusal("`--edit` needs a terminal.", "Give the edits on the command line, or set $EDITOR.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # on Windows, the editor may still hold the file
        path = Path(folder, "amend.txt")
        path.write_text(_ABOVE_THE_LINES + "".join(f"{line}\n" for _, line in old), encoding="utf-8")
        try:
            subprocess.run([*_editor_command(editor), path], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise Refusal(
                f"The editor “{editor}” failed.", "Set $EDITOR to one that waits until you close it."
            ) from error
        new = [line.text for line in lines_of(Script(Script.read(path).text))]
    return list(edits_between(old, new))


def _editor_command(editor: str) -> list[str]:
    """Split $EDITOR into a program and its options, as a shell would. A path to a program is never split."""
    words = shlex.shlex(editor, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""  # a backslash separates folders
    program, *options = [editor] if shutil.which(editor) else words
    # Look the program up here, because Windows itself finds only .exe files, and `code` is code.cmd.
    return [shutil.which(program) or program, *options]
