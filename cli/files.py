"""The commands that make or copy a journal."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..engine import Campaign, FileError
from ..engine.history.amend.edits import for_shell
from ..journal.files import SUFFIX
from ..journal.text import counted
from .options import JournalOption, Json, journal_path, named_journal, opened
from .output import console, progress_bar, show, show_json

if TYPE_CHECKING:
    from ..engine.history.recover import Recovery

NewFile = Annotated[Path, typer.Argument(readable=False, help="The file to make. It must not exist.")]


def new(
    file: Annotated[Path | None, typer.Argument(readable=False, help=f"Such as `campaign{SUFFIX}`.")] = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Make an empty journal."""
    path = file or named_journal(journal)
    if path is None:
        raise typer.BadParameter(f"Name the file, such as campaign{SUFFIX}.")
    Campaign.create(path).close()
    option = "" if _is_found_unasked(path) else f" -j {for_shell(str(path))}"
    _report(json, {"journal": str(path)}, f"Made {path}. `footfall play{option}` opens the table screen.")


def demo(
    name: Annotated[str, typer.Argument(help="tokens, alert, states, opposed or map.")] = "tokens",
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play a bundled heist into a new journal, and show its board and recap."""
    from .board import board
    from .recaps import show_markdown

    names = (Path(f"demo{f'-{number}' if number > 1 else ''}{SUFFIX}") for number in count(1))
    path = named_journal(journal) or next(path for path in names if not path.exists())
    with Campaign.demo(path, name) as campaign:
        if json:
            show_json({"journal": str(path), "status": campaign.status(), "recap": campaign.recap()})
            return
        show_markdown(campaign.recap())
        show("", board(campaign.status(), console().width), "")
    show(f"It is all in {path}. Try `footfall -j {path} log`, or `play`, `undo` or `why Vex` in place of `log`.")


def export(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.jsonl", readable=False, help="Where to.")],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Write the whole tree as JSON Lines. It holds every secret."""
    with opened(journal) as campaign, progress_bar("Exporting") as progress:
        entries = campaign.export(output, progress=progress)
    _report(
        json, {"file": str(output), "entries": entries}, f"Wrote {counted(entries, 'entry', 'entries')} to {output}."
    )


def import_(
    file: Annotated[Path, typer.Argument(readable=False, help="An export.")],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Make a new journal from an export: the one named by -j, or else one named after the export."""
    path = named_journal(journal) or Path(file.stem + SUFFIX)
    with progress_bar("Importing") as progress, Campaign.import_(file, path, progress=progress) as campaign:
        branch = campaign.current_branch
    _report(json, {"journal": str(path), "branch": branch}, f"Made {path}, on the branch “{branch}”.{_crowding(path)}")


def backup(file: NewFile, journal: JournalOption = None, json: Json = False) -> None:
    """Copy the journal. It is safe during play."""
    with opened(journal) as campaign:
        campaign.backup(file)
    _report(json, {"file": str(file)}, f"Copied the journal to {file}.{_crowding(file)}")


def recover(
    file: Annotated[Path | None, typer.Argument(readable=False, help="The new journal, or the damaged one.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", readable=False, help="The new journal.")
    ] = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Copy all that is sound from a damaged journal into a new one, and say what was left."""
    # A journal that exists cannot be the one to make, so `recover OLD.footfall` can only mean the damaged one.
    if file and (output or (file.suffix == SUFFIX and os.path.lexists(file) and not named_journal(journal))):
        damaged, path = file, output
    else:
        damaged, path = journal_path(journal), file or output
    path = path or damaged.with_name(f"{damaged.stem}-recovered{SUFFIX}")
    with progress_bar("Recovering") as progress:
        recovery = Campaign.recover(damaged, path, progress=progress)
    if json:
        show_json(recovery)
    else:
        kept = counted(recovery.kept, "entry", "entries")
        show(f"Copied {kept} to {path}. {damaged} is as it was.{_crowding(path)}", *_losses(recovery))


def _losses(recovery: "Recovery") -> Iterator[str]:
    for left in recovery.left:
        which = f"entry {left.first}" if left.first == left.last else f"entries {left.first} to {left.last}"
        yield f"Left {which}: {left.why}."
        yield from (f"  #{number} {line}" for number, line in enumerate(left.lines, left.first))
    if lost := recovery.operations_lost:
        yield f"Left at least {counted(lost, 'move')} of a branch, so where a branch stands may be a guess."
        yield "Check `footfall tree` before you show players anything."
    if recovery.end_in_doubt:
        yield "The damage is such that the very last lines may be lost without a trace. Check the log."
    if recovery.left:
        yield "Later entries stand as they were played. Check the board, and `set` what a lost line had changed."
    elif not (recovery.operations_lost or recovery.end_in_doubt):
        yield "Nothing was left."


def reindex(journal: JournalOption = None, json: Json = False) -> None:
    """Build the search index and the snapshots again from the events."""
    with opened(journal) as campaign, progress_bar("Indexing") as progress:
        campaign.reindex(progress=progress)
    _report(json, {"journal": str(campaign.path)}, "Built the index again.")


def _is_found_unasked(path: Path) -> bool:
    with suppress(FileError):
        return journal_path(None).resolve() == path.resolve()
    return False


def _crowding(made: Path) -> str:
    """A second journal in the folder would stop the very next command, so the GM hears of it now."""
    beside = made.suffix == SUFFIX and made.parent.resolve() == Path.cwd()
    if not beside or named_journal(None) or _is_found_unasked(made):
        return ""
    return " This folder now holds several journals: move one out, or choose with -j FILE."


def _report(json: bool, data: object, sentence: str) -> None:
    if json:
        show_json(data)
    else:
        show(sentence)
