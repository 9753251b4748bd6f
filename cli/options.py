"""The options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ..engine import Physical, for_shell
from ..journal.files import SUFFIX
from .journals import VARIABLE, named_first
from .shell_completion import branch_names

JournalOption = Annotated[
    Path | None,
    typer.Option(
        "--journal",
        "-j",
        metavar="FILE",
        readable=False,
        description=f"By default ${VARIABLE}, else the only *{SUFFIX} here.",
    ),
]
Json = Annotated[bool, typer.Option("--json", description="Answer in JSON.")]
Players = Annotated[bool, typer.Option("--players", description="Only what players know. It follows main.")]
Branch = Annotated[
    str | None, typer.Option("--branch", metavar="NAME", description="Read this branch.", autocompletion=branch_names)
]
BranchName = Annotated[str, typer.Argument(description="A branch.", autocompletion=branch_names)]
DryRun = Annotated[bool, typer.Option("--dry-run", description="Report, and change nothing.")]
_WHOSE_DICE = "Whose rolls are made with real dice, and so are asked for when a line lacks them."
Dice = Annotated[Physical, typer.Option(description=_WHOSE_DICE)]
RememberedDice = Annotated[Physical | None, typer.Option(description=f"{_WHOSE_DICE} By default, as last time.")]
At = Annotated[int | None, typer.Option("--at", metavar="N", description="Just after entry N.")]


def journal_to_repeat(journal: Path | None) -> str:
    """The option that a suggested command needs in order to act on the same journal as this one."""
    named = journal or named_first.get()
    return f" -j {for_shell(str(named))}" if named else ""


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"footfall {version('footfall')}")
        raise typer.Exit


def before_any_command(
    journal: JournalOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, description="Show the version.")
    ] = False,
) -> None:
    named_first.set(journal)
