"""What `find` found, by evening and encounter."""

from collections.abc import Iterator
from itertools import groupby

from rich.text import Text

from ....engine import Step
from ....engine.queries import Findings
from ....journal.pieces import Session
from ....projections.board.stacks import stack_text
from ....projections.description import SECRET
from ...output import plain
from .sessions import session_name
from .story import story_lines


def findings_lines(found: Findings) -> Iterator[Text]:
    if not found.steps:
        yield plain(f"Nothing mentions “{found.text}”.")
        return
    if found.has_earlier:
        yield Text(f"The latest {len(found.steps)}. `--all` shows the earlier ones too.")
    for heading, steps in groupby(found.steps, _whereabouts):
        yield plain(heading, "bold")
        yield from story_lines(steps)
    for held in found.holdings:
        stack = stack_text(f"“{held.item}”", held.count)
        yield plain(f"{held.piece} has {stack} now.{f' {SECRET}' if held.secret else ''}", "bold cyan")


def _whereabouts(step: Step) -> str:
    session = step.session or Session(1)
    parts = (session_name(session.number, session.title), step.at and step.at[:10], step.encounter)
    return " · ".join(filter(None, parts))
