"""`footfall recap`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ...engine import Refusal, for_shell
from ...journal.files import replacing
from ...journal.text import counted, listed
from ...projections.recap import FORMATS, Format, Recap
from ..journals import opened
from ..options import Branch, JournalOption, Json
from ..output import plain, show, show_branch, show_json, show_lines, show_markdown

_EXTENSIONS: dict[str, Format] = {**{f".{name}": name for name in FORMATS}, ".markdown": "md", ".htm": "html"}


def recap(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", readable=False, description="A .md, .html, .json or .csv file."),
    ] = None,
    gm: Annotated[bool, typer.Option("--gm", description="Add secrets, odds, overrides, amends and what-ifs.")] = False,
    session: Annotated[
        int | None, typer.Option(metavar="K", description="This session. By default, the latest.")
    ] = None,
    encounter: Annotated[int | None, typer.Option(metavar="K", description="Only this encounter.")] = None,
    whole: Annotated[bool, typer.Option("--all", description="The whole campaign.")] = False,
    full: Annotated[bool, typer.Option("--full", description="Every round, in place of the story.")] = False,
    brief: Annotated[bool, typer.Option("--brief", description="Short enough for one Discord message.")] = False,
    previously: Annotated[
        bool, typer.Option("--previously", description="To read out as the next evening opens.")
    ] = False,
    branch: Branch = None,
    templates: Annotated[
        Path | None, typer.Option(metavar="DIR", readable=False, description="A folder whose templates override ours.")
    ] = None,
    copy_templates: Annotated[
        Path | None, typer.Option(metavar="DIR", readable=False, description="Only copy our templates into a folder.")
    ] = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Tell the story of the evening. It is safe for players unless --gm."""
    if copy_templates:
        _copy_templates(copy_templates, json)
        return
    form = _format_of(output) if output else "json" if json else "md"
    request = Recap(form, gm, branch, session, encounter, whole, brief, previously, templates, full)
    with opened(journal) as campaign:
        told = campaign.status(players=not gm, branch=branch).branch
        pieces = campaign.recap_pieces(request)
        if branch is None and told != campaign.current_branch:
            aside = f"You are on the what-if “{campaign.current_branch}”. This recap follows {told}."
            show_lines([plain(aside, "bold magenta")], errors=True)
        if output:
            _write(output, pieces)
        elif json:
            sys.stdout.writelines(pieces)
        else:
            show_markdown("".join(pieces))
        if output and json:
            show_json({"file": str(output), "format": form, "gm": gm, "branch": told})
        elif output:
            show(f"Wrote {output}. {'It holds secrets: keep it from players.' if gm else 'It is safe for players.'}")
        show_branch(told, errors=True)


def _format_of(path: Path) -> Format:
    if path.suffix.lower() not in _EXTENSIONS:
        endings = listed((f".{name}" for name in FORMATS), "or")
        raise Refusal(f"The name {path} does not say which format to write.", f"End it in {endings}.")
    return _EXTENSIONS[path.suffix.lower()]


def _write(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(pieces)


def _copy_templates(folder: Path, json: bool) -> None:
    from ...projections.recap.templating import copy_templates

    copies = copy_templates(folder)
    if json:
        show_json({"files": list(map(str, copies))})
    else:
        option = f"--templates {for_shell(str(folder))}"
        show(f"Copied {counted(len(copies), 'template')} to {folder}. Use them with `{option}`.")
