"""A session's reports, for the table screen and the browser alike."""

from collections.abc import Iterable, Iterator, Mapping

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from ....engine import Status
from ....engine.history import Amendment, Merge
from ....engine.odds import Odds
from ....engine.queries import Explanation, Findings
from ....engine.session import Overview, Report, Secrets, Verbs
from ....projections.history.branch_diff import Diff
from ....projections.history.tree import Tree
from ...output import plain
from .amend import amendment_lines
from .board import AllPieces
from .diff import diff_parts
from .find import findings_lines
from .merge import merge_lines
from .odds import odds_lines
from .reference import verbs_in_full
from .secrets import secrets_lines
from .tree import tree_lines
from .why import explanation_lines


def report_parts(reply: Report, keys: Mapping[str, str]) -> Iterable[RenderableType]:
    """Draw a report. `keys` are the front end's own keyboard shortcuts, which the help overview lists."""
    match reply:
        case Amendment():
            return amendment_lines(reply)
        case Diff():
            return diff_parts(reply)
        case Explanation():
            return explanation_lines(reply)
        case Findings():
            return findings_lines(reply)
        case Merge():
            return merge_lines(reply)
        case Odds():
            return odds_lines(reply)
        case Overview():
            return _overview_parts(reply, keys)
        case Secrets():
            return secrets_lines(reply.untold, everything=reply.everything)
        case Status():
            return [AllPieces(reply)]
        case Tree():
            return tree_lines(reply)
        case Verbs():
            return verbs_in_full(reply.verbs)


def _overview_parts(overview: Overview, keys: Mapping[str, str]) -> Iterator[RenderableType]:
    for title, rows in {"Keys": keys, **overview.sections}.items():
        table = Table(Column(width=19, style="cyan"), Column(ratio=1), box=None, show_header=False, expand=True)
        for name, text in rows.items():
            table.add_row(plain(name), plain(text))
        yield from (Text(title, "bold"), table)
