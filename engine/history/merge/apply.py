"""The steps of a merge: copy the other journal's entries, compare the two `main` branches, and move ours."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from ....journal.commits import watching_commits
from ....journal.database import Rollback
from ....journal.entries import Lineage
from ....journal.errors import Damage, Refusal
from ....journal.journal import Journal
from ....journal.merges import MergeRecord, origin_of
from ....journal.operations import MAIN, Operation
from ....journal.pieces import Piece, lasting
from ....journal.replaced_file import FollowedJournal
from ....journal.shell import for_shell
from ....journal.tail import Tail, is_fragment
from ....projections.board import Board
from ....projections.board.diff import Row
from ....projections.history.replay import board_at
from ....projections.history.timeline import steps
from ..amend.edits import Edit
from ..amend.newly_seen import NewlySeen
from ..amend.outcomes import ChangedLine, Telling, board_changes, changed_line, pending_on, renumbered_doors
from ..amend.rewrite import Rewrite
from ..amend.stops import Stopped, Stuck, stopped
from ..what_ifs import revival_command
from .arrivals import Arrivals
from .compare import Comparison, How, compare, last_shared_operation
from .graft import Graft

WHAT_IF = "other-copy"


class NotACopy(Refusal):
    """The other journal is another campaign's."""


class _StuckOnOurs(Stuck):
    """A stop at one of this copy's lines, which was being played again after the other copy's."""


class Merge(Struct, kw_only=True):
    other: str
    how: How
    """What became of the other copy's `main`."""
    crossed: bool = False
    """Whether the copies had the same lines in different orders, or with different outcomes."""
    because: str = ""
    """Why the other copy's `main` became a what-if, unless the GM asked for that."""
    what_if: str | None = None
    lines: list[str] = []
    """The other copy's lines that ours lacked, in the words that they have here."""
    taken_back: list[str] = []
    """Our lines that the other copy had undone, amended or left out, if its `main` was taken."""
    outcomes: list[ChangedLine] = []
    """The lines that came out differently. `old_entry` is the other copy's number if they were played after ours."""
    board: list[Row] = []
    board_there: list[Row] = []
    """If our `main` was kept, what will change in the other copy when it merges this one."""
    branches: dict[str, str] = {}
    """The other copy's what-ifs that had something new, each with its name here."""
    discarded: dict[str, str] = {}
    """The other copy's what-ifs that have new lines but were discarded here, each with the command that revives it."""
    head: int
    newly_seen: list[str] = []
    """The pieces, rooms, squares and doors that are new to players because lines were played in another place."""
    newly_told: list[str] = []
    """The sentences that players now get about things that either copy kept from them."""
    pending: str | None = None
    dry_run: bool


def merge(
    journal: Journal, other: Path, what_if: str | None, edits: Sequence[Edit], seed: int | None, dry_run: bool
) -> Merge:
    """Merge the journal at `other` into this one.

    `edits` get past a line that stops the merge. They use the entry numbers of the copy whose lines are played again.
    """
    with _opened(other, journal) as theirs:

        def attempt(edits: Sequence[Edit], dry_run: bool) -> Merge:
            return _Attempt(journal, theirs, edits, seed).run(what_if, dry_run)

        try:
            return attempt(edits, dry_run)
        except Stuck as stuck:
            command_for = partial(_command_for, other, dry_run=dry_run)
            refusal = stopped(stuck.stop, edits, partial(attempt, dry_run=True), command_for)
            at_fault = journal.database.path if isinstance(stuck, _StuckOnOurs) else other
    if isinstance(refusal, Stopped):
        refusal.cause = f"In {at_fault}: {refusal.cause}"
        refusal.hint = f"With `--as NAME`, its lines come as a what-if instead. {refusal.hint}"
    raise refusal


@contextmanager
def _opened(other: Path, ours: Journal) -> Generator[Journal]:
    """Open the other copy. If it is a fragment (see `journal/tail.py`), first complete it from our journal."""
    with ExitStack() as stack:
        theirs = stack.enter_context(closing(FollowedJournal(other, ours.notify)))
        if is_fragment(theirs):
            tail, whole = Tail(theirs, whole=True), Path(stack.enter_context(TemporaryDirectory()), other.name)
            tail.add(tail.newer_rows(theirs))
            if not tail.goes_on_from(ours):
                cause = f"{other} lacks its beginning, and {ours.database.path} does not have all of that."
                raise Damage(
                    cause, f"`footfall recover -j {for_shell(str(other))}` saves the encounters that it holds whole."
                )
            with watching_commits(None):
                tail.save(whole, ours)
            theirs = stack.enter_context(closing(Journal.open(whole)))
            theirs.database.path = other
        if len({copy.entries.first_hash() for copy in (ours, theirs)} - {""}) > 1:
            hint = "Two copies share their first entry. To take a party into another campaign, `run` a script."
            raise NotACopy(f"{other} is not a copy of {ours.database.path}.", hint)
        yield theirs


def _command_for(other: Path, edits: Sequence[Edit], *, dry_run: bool) -> str:
    also = (f"--also {for_shell(str(edit))}" for edit in edits)
    return " ".join(["footfall merge", for_shell(str(other)), *also]) + " --dry-run" * dry_run


def _changes_worth_telling(before: Board, after: Board) -> list[Row]:
    """The differences between two boards. If their encounters differ, only what the campaign carries is compared."""
    if (before.encounter and before.encounter.number) != (after.encounter and after.encounter.number):
        before, after = _what_lasts(before), _what_lasts(after)
    return board_changes(before, after)


def _what_lasts(board: Board) -> Board:
    party = (pc for pc in board.pieces.values() if pc.kind == "pc")
    pieces = {pc.id: Piece(pc.id, pc.name, pc.kind, pools=lasting(pc.pools), items=pc.items) for pc in party}
    return Board(board.session, board.encounter, lasting(board.meters), pieces)


def _changed_outcomes(journal: Journal, before: int, after: int) -> Iterator[ChangedLine]:
    """Yield the lines that lead to both heads but have different outcomes."""
    old, new = map(journal.entries.lineage, (before, after))
    since = old.fork(new) + 1
    was = dict(_tellings(journal, old.between(since)))
    for line, now in _tellings(journal, new.between(since)):
        if line in was:
            change = changed_line(now[1].line or "", "follows from the edit", was[line], now)
            if change.was or change.now:
                yield change


def _tellings(journal: Journal, lineage: Lineage) -> Iterator[tuple[int, Telling]]:
    """Yield the id of each line's command, with the line's events and its step."""
    for entry, step in zip(journal.entries.read(lineage), steps(journal, lineage), strict=True):
        yield entry.decode_command().id, (entry.decode_events(), step)


class _Attempt:
    """One try at a merge, with one set of edits, in a transaction of its own."""

    def __init__(self, ours: Journal, theirs: Journal, edits: Sequence[Edit], seed: int | None) -> None:
        self._ours, self._theirs, self._edits, self._seed = ours, theirs, edits, seed

    def run(self, what_if: str | None, dry_run: bool) -> Merge:
        ours, theirs = self._ours, self._theirs
        report = Merge(other=str(theirs.database.path), how="nothing new", head=0, dry_run=dry_run)
        # Read the other copy's branches first, so that every head lies among the entries that are then copied.
        their_branches = [theirs.branches.find(name) for name in theirs.operations.names()]
        their_last = theirs.operations.current()
        with ours.transaction(keep=not dry_run):
            now, parting = ours.operations.current(), last_shared_operation(ours, theirs)
            graft = Graft(ours, theirs, their_last.written)
            their_main, *their_others = (each._replace(head=graft.ours(each.head) or 0) for each in their_branches)
            record = MergeRecord(theirs.database.path.name, their_last.number, their_last.hash, their_main.head)
            found, arrivals = compare(ours, theirs, graft, their_main.head), Arrivals(ours, record, parting)
            if what_if is not None and found.how != "nothing new":
                found = Comparison("as a what-if", found.new)
            if self._edits and found.how not in ("played after ours", "played before ours"):
                raise Refusal("`--also` edits lines that are played after ours, and none is.", "Leave it out.")
            for branch in their_others:
                if branch.number > parting and not self._came_from_us(branch):
                    self._bring_branch(branch, arrivals, report)
            self._bring_main(found, record, graft, arrivals, what_if, report)
            self._finish(now, main_moved=report.how not in ("nothing new", "as a what-if", "ours kept"))
        return report

    def _came_from_us(self, branch: Operation) -> bool:
        return branch.kind == "arrive" and MergeRecord.of(branch).is_of(self._ours)

    def _bring_branch(self, branch: Operation, arrivals: Arrivals, report: Merge) -> None:
        placed = arrivals.place(branch.branch, branch.head, origin_of(self._theirs, branch))
        if placed.is_new and placed.is_discarded:
            report.discarded[branch.branch] = revival_command(self._ours, placed.name, branch.head)
        elif placed.is_new:
            report.branches[branch.branch] = placed.name

    def _bring_main(
        self, found: Comparison, record: MergeRecord, graft: Graft, arrivals: Arrivals, name: str | None, report: Merge
    ) -> None:
        main = self._ours.branches.find(MAIN)
        report.how, report.head, report.lines = found.how, main.head, self._lines(found.new)
        report.crossed = found.crossed
        if found.how == "as a what-if":
            placed = arrivals.place(WHAT_IF, record.head) if name is None else arrivals.place_as(name, record.head)
            report.what_if, report.because = None if placed.is_discarded else placed.name, found.because
            if not placed.is_new:
                report.how, report.lines = "nothing new", []
        elif found.how == "ours kept":
            # `main` stays, but the record of this merge tells the other copy that its own order has been looked at.
            self._ours.operations.record("merge", MAIN, main.head, prior=main.number, detail=str(record))
            report.board_there = _changes_worth_telling(*(board_at(self._ours, at) for at in (record.head, main.head)))
        elif found.how != "nothing new":
            if found.how == "taken as played":
                report.head, report.taken_back = record.head, self._lost(main.head, record.head)
            else:
                rewrite = self._play_again(main, found, record.head, graft)
                report.head, report.outcomes = rewrite.writer.head.number, rewrite.changes
                report.newly_seen, report.newly_told = rewrite.newly_seen.things, rewrite.newly_seen.sentences
                report.lines = rewrite.lines_now(found.new)
            if found.how != "played after ours":  # the other copy may have played our lines where they tell more
                seen = NewlySeen.between(self._ours, main.head, report.head)
                report.newly_seen = seen.things or report.newly_seen
                report.newly_told = seen.sentences
            if found.how == "played before ours":
                report.taken_back = self._lost(main.head, record.head, besides=found.our_new)
            if found.crossed and found.how != "played after ours":
                report.outcomes[:0] = _changed_outcomes(self._ours, main.head, record.head)
            self._ours.operations.record("merge", MAIN, report.head, prior=main.number, detail=str(record))
            board = board_at(self._ours, report.head)
            report.board = renumbered_doors(board_at(self._ours, record.head), board, "the other copy's door numbers")
            report.board += _changes_worth_telling(board_at(self._ours, main.head), board)
            report.pending = pending_on(board)

    def _play_again(self, main: Operation, found: Comparison, their_head: int, graft: Graft) -> Rewrite:
        seed = main.hash if self._seed is None else str(self._seed)
        if found.how == "played after ours":
            return self._play_theirs(found.new, main.head, graft, seed)
        return self._play_ours(found.our_new, their_head, seed)

    def _play_ours(self, new: Lineage, below: int, seed: str) -> Rewrite:
        for edit in self._edits:
            if edit.entry not in new:
                hint = "The other copy's lines come first, so `--also` takes the numbers of this copy's new lines."
                raise Refusal(f"Entry {edit.entry} is not one of the lines to play again.", hint)
        rewrite = Rewrite(self._ours, below, self._edits, seed)
        if stop := rewrite.run(new):
            raise _StuckOnOurs(stop)
        return rewrite

    def _play_theirs(self, new: Lineage, below: int, graft: Graft, seed: str) -> Rewrite:
        their_number = graft.theirs()
        edits = [Edit(graft.ours(e.entry) or 0, e.how, graft.our_line(e.line)) for e in self._edits]
        as_typed = dict(zip(edits, self._edits, strict=True))
        for edit, typed in as_typed.items():
            if edit.entry not in new:
                hint = "`--also` takes the numbers that its new lines have in the other copy."
                raise Refusal(f"Entry {typed.entry} is not one of the lines to merge.", hint)
        rewrite = Rewrite(self._ours, below, edits, seed)
        if stop := rewrite.run(new):
            entry = stop.entry._replace(number=their_number.get(stop.entry.number, stop.entry.number))
            arose_at = their_number.get(stop.choice_arose_at, stop.choice_arose_at)
            raise Stuck(stop._replace(entry=entry, edit=stop.edit and as_typed[stop.edit], choice_arose_at=arose_at))
        for change in rewrite.changes:
            change.old_entry = their_number.get(change.old_entry or 0, change.old_entry)
        return rewrite

    def _finish(self, before: Operation, *, main_moved: bool) -> None:
        """Roll back if nothing changed, and otherwise choose the current branch.

        The GM ends on `main` if that moved, so that `undo` takes the merge back, and otherwise where they were.
        """
        if self._ours.operations.current().number == before.number:
            raise Rollback
        if not main_moved:
            self._ours.branches.switch(before.branch)

    def _lines(self, lineage: Lineage) -> list[str]:
        return [entry.line for entry in self._ours.entries.read(lineage)]

    def _lost(self, before: int, after: int, besides: Lineage | None = None) -> list[str]:
        """The lines that lead to the head `before`, but are not on the way to `after` or in `besides`."""
        old, new = map(self._ours.entries.lineage, (before, after))
        since = old.fork(new) + 1
        staying = self._as_typed(new.between(since)) + (self._as_typed(besides) if besides else Counter[str]())
        return list((self._as_typed(old.between(since)) - staying).elements())

    def _as_typed(self, lineage: Lineage) -> Counter[str]:
        return Counter(entry.identity()[1] for entry in self._ours.entries.read(lineage))
