"""Correcting the past: apply edits as one, and decide every later line again with its recorded dice."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from ....journal.entries import Entry, Lineage
from ....journal.errors import Refusal
from ....journal.journal import Journal
from ....projections.board import Board
from ....projections.diff import Row, compare, renames
from ....projections.replay import board_at
from ....projections.status import status_of
from .edits import Edit, command_for
from .outcomes import ChangedLine
from .rewrite import Rewrite
from .stops import Stop, remedy_for, with_remedy

_FARTHEST_LOOK = 20_000
_MOST_REMEDIES = 20


class Amendment(Struct):
    edits: str
    outcomes: list[ChangedLine]
    board: list[Row]
    """Each value that is different at the end: before on the left, and now on the right."""
    lines_replayed: int
    head: int
    pending: str | None
    dry_run: bool


class Stopped(Refusal):
    """A later line no longer holds. `edits` get past it, and the hint ends with the command that makes them."""

    def __init__(self, cause: str, advice: list[str], edits: list[Edit]) -> None:
        super().__init__(cause, "\n".join([*advice, "To get past it:", f"  {command_for(edits)}"]))
        self.edits = edits


class _Stuck(Exception):
    """Carries a stop out of the transaction, which is then rolled back."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


def amend(journal: Journal, edits: Sequence[Edit], seed: int | None, dry_run: bool) -> Amendment:
    """Without a seed, new dice come from the head hash, so a dry run shows the very dice that the amend will get."""
    try:
        return _attempt(journal, edits, seed, dry_run)
    except _Stuck as stuck:
        raise _stopped(journal, edits, seed, stuck.stop) from None


def _attempt(journal: Journal, edits: Sequence[Edit], seed: int | None, dry_run: bool) -> Amendment:
    with journal.transaction(keep=not dry_run):
        now = journal.operations.current()
        lineage = journal.entries.lineage(now.head)
        _check(journal, lineage, edits)
        again = lineage.between(min(edit.entry for edit in edits))
        fork = journal.entries.get(again.first).parent
        rewrite = Rewrite(journal, fork, edits, now.hash if seed is None else str(seed))
        if stop := rewrite.run(again):
            raise _Stuck(stop)
        head, detail = rewrite.writer.head.number, "; ".join(map(str, edits))
        journal.operations.record("amend", now.branch, head, prior=now.number, detail=detail)
    pending = status_of(rewrite.writer.board, now.branch).pending
    return Amendment(
        edits=detail,
        outcomes=rewrite.changes,
        board=_differences(board_at(journal, now.head), rewrite.writer.board),
        lines_replayed=len(again),
        head=head,
        pending=pending and f"{pending.piece}: {pending.prompt}",
        dry_run=dry_run,
    )


def _differences(before: Board, after: Board) -> list[Row]:
    """A piece that came or went takes one row."""
    rows = [row for row in compare(status_of(before, ""), status_of(after, ""), renames(before, after)) if row.differs]
    one_sided = {row.subject for row in rows if row.what == "state" and None in (row.left, row.right)}
    return [row for row in rows if row.what == "state" or row.subject not in one_sided]


def _check(journal: Journal, lineage: Lineage, edits: Sequence[Edit]) -> None:
    if not edits:
        raise Refusal("There is nothing to amend.", "Change, drop or insert a line.")
    for edit in edits:
        entry = journal.entries.named(edit.entry)
        if entry.number not in lineage:
            raise not_on_branch(entry.number, _same_line(journal, lineage, entry))
    for number, changes in Counter(edit.entry for edit in edits if not edit.inserts).items():
        if changes > 1:
            raise Refusal(f"Two edits change entry {number}.", "Give one for each entry.")


def not_on_branch(number: int, same: int | None = None) -> Refusal:
    hint = f"Here, that line is entry {same}." if same else "`footfall log` shows the ones that are."
    return Refusal(f"Entry {number} is not on this branch.", hint)


def _same_line(journal: Journal, lineage: Lineage, entry: Entry) -> int | None:
    """An amend gives lines new numbers, but keeps the ids of their commands."""
    wanted = entry.decode_command().id
    candidates = islice(journal.entries.read(lineage.between(wanted)), _FARTHEST_LOOK)
    return next((other.number for other in candidates if other.decode_command().id == wanted), None)


def _stopped(journal: Journal, asked: Sequence[Edit], seed: int | None, first: Stop) -> Refusal:
    """Each remedy is tried, so that the command gets past the later stops as well as the first."""
    edits, advice, stop = list(asked), list[str](), first
    while len(advice) < _MOST_REMEDIES and (remedy := remedy_for(stop, edit_is_the_gms=stop.edit in asked)):
        edits = with_remedy(edits, remedy.edit)
        advice.append(remedy.advice if stop is first else f"Then: {_cause(stop)} {remedy.advice}")
        try:
            _attempt(journal, edits, seed, dry_run=True)
        except _Stuck as stuck:
            stop = stuck.stop
        except Refusal:  # an inserted line is at fault, and will say so in its turn
            break
        else:
            break
    return Stopped(f"{_cause(first)} Nothing was changed.", advice, edits) if advice else first.refusal


def _cause(stop: Stop) -> str:
    reason = " under today's rules, whatever the edit" if stop.by_newer_rules else ""
    return f"Entry {stop.entry.number} ({stop.entry.line}) no longer holds{reason}: {stop.refusal.cause}"
