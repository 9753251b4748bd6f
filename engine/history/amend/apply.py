"""Correcting the past: apply edits as one, and decide every later line again with its recorded dice."""

from collections.abc import Sequence

from msgspec import Struct

from ....journal.entries import Lineage
from ....journal.errors import Refusal
from ....journal.journal import Journal
from ....journal.progress import Progress
from ....projections.board.diff import Row
from ....projections.history.replay import board_at
from .edits import Edit, command_for
from .outcomes import ChangedLine, board_changes, pending_on
from .rewrite import Rewrite
from .stops import Stuck, stopped

_FARTHEST_LOOK = 20_000
_MOST_REMEDIES = 20


class Amendment(Struct):
    edits: str
    outcomes: list[ChangedLine]
    board: list[Row]
    """Each value that is different at the end: before on the left, and now on the right."""
    newly_seen: list[str]
    """The pieces, rooms, squares and doors that players did not have before."""
    newly_told: list[str]
    """The sentences that players now get about things that were kept from them."""
    lines_replayed: int
    head: int
    pending: str | None
    dry_run: bool


def amend(journal: Journal, edits: Sequence[Edit], seed: int | None, dry_run: bool, progress: Progress) -> Amendment:
    """Apply the edits, and play every later line again.

    Without a seed, new dice are seeded from the head hash, so a dry run shows the very dice that the amend will get.
    Progress is counted in lines, and begins again for each remedy that is tried after a stop.
    """

    def tried(more: Sequence[Edit]) -> Amendment:
        return _attempt(journal, more, seed, True, progress)

    try:
        return _attempt(journal, edits, seed, dry_run, progress)
    except Stuck as stuck:
        raise stopped(stuck.stop, edits, tried, lambda more: command_for(more, dry_run=dry_run)) from None


def _attempt(journal: Journal, edits: Sequence[Edit], seed: int | None, dry_run: bool, progress: Progress) -> Amendment:
    with journal.transaction(keep=not dry_run):
        now = journal.operations.current()
        lineage = journal.entries.lineage(now.head)
        _check(journal, lineage, edits)
        again = lineage.between(min(edit.entry for edit in edits))
        fork = journal.entries.get(again.first).parent
        rewrite = Rewrite(journal, fork, edits, now.hash if seed is None else str(seed))
        if stop := rewrite.run(again, progress):
            raise Stuck(stop)
        head, detail = rewrite.writer.head.number, "; ".join(map(str, edits))
        journal.operations.record("amend", now.branch, head, prior=now.number, detail=detail)
        # This is read inside the transaction, so that nothing can fail once the amend is committed.
        board = board_changes(board_at(journal, now.head), rewrite.writer.board)
    return Amendment(
        edits=detail,
        outcomes=rewrite.changes,
        board=board,
        newly_seen=rewrite.newly_seen.things,
        newly_told=rewrite.newly_seen.sentences,
        lines_replayed=len(again),
        head=head,
        pending=pending_on(rewrite.writer.board),
        dry_run=dry_run,
    )


def _check(journal: Journal, lineage: Lineage, edits: Sequence[Edit]) -> None:
    if not edits:
        raise Refusal("There is nothing to amend.", "Change, drop or insert a line.")
    for edit in edits:
        entry = journal.entries.named(edit.entry)
        if entry.number not in lineage:
            raise not_on_branch(
                entry.number, journal.entries.number_of(entry.decode_command().id, lineage, _FARTHEST_LOOK)
            )


def not_on_branch(number: int, same: int | None = None) -> Refusal:
    hint = f"Here, that line is entry {same}." if same else "`footfall log` shows the ones that are."
    return Refusal(f"Entry {number} is not on this branch.", hint)
