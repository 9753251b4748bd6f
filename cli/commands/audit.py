"""`footfall audit`."""

from typing import Annotated

import typer

from ...engine import Damage
from ..journals import opened
from ..options import JournalOption, Json
from ..output import progress_bar, show_branch, show_json, show_lines
from ..terminal.render.audit import audit_lines


def audit(
    expect: Annotated[
        str | None, typer.Option(metavar="HASH", description="A head hash that you noted earlier.")
    ] = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Check that the bytes are intact, that the events replay, and that today's rules agree with them."""
    with opened(journal) as campaign:
        with progress_bar("Auditing") as progress:
            report = campaign.audit(expect, progress=progress)
        if report.intact.ok:
            show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(report)
    else:
        show_lines(audit_lines(report))
    if report.damage:
        raise Damage(report.damage.problem, report.damage.hint)
