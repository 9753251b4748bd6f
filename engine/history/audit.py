"""The audit, which checks that the bytes are intact, the events replay, and today's rules give the same events."""

from collections import deque
from random import Random

from msgspec import Struct

from ...journal.commands import Command
from ...journal.entries import Entry, Lineage
from ...journal.errors import Damage, Refusal
from ...journal.events import Event, Overruled, Rolled
from ...journal.integrity import check_pages, check_pictures, checked_entries, checked_operations
from ...journal.journal import Journal
from ...journal.old_map_events import same_outcome
from ...journal.operations import Operation
from ...journal.progress import Progress, silent
from ...journal.text import counted
from ...projections.board import Board
from ...projections.history.indexing import index_rows, reindex
from ...projections.history.replay import fold_entry, has_snapshot, snapshot_of, visit
from ..fog import with_fog
from ..play.lookback import Lookback
from ..play.referee import decide, system_of
from ..play.table_dice import TableDice

MOST_LISTED = 1_000
SHORTEST_HASH = 8


class Verdict(Struct):
    ok: bool | None = None
    """None if earlier damage prevented this check."""
    problem: str = ""
    hint: str = ""


class Override(Struct):
    entry: int
    line: str
    how: str
    what: str
    because: str


class Amend(Struct):
    branch: str
    at: str
    edits: str
    undone: bool = False


class Audit(Struct):
    """The result of an audit. The verdicts cover every branch, and the overrides and rolls only the current one."""

    intact: Verdict
    replays: Verdict
    rules_agree: Verdict
    expected: Verdict | None = None
    head_hash: str = ""
    entries: int = 0
    disagreements: list[int] = []
    overrides: list[Override] = []
    """The latest overrides, up to `MOST_LISTED`. `override_count` counts them all."""
    override_count: int = 0
    amends: list[Amend] = []
    typed_rolls: int = 0
    generated_rolls: int = 0

    @property
    def damage(self) -> Verdict | None:
        """The first verdict that found damage, if any.

        Rules that have changed since a line was played are not damage.
        """
        return next((v for v in (self.intact, self.replays, self.expected) if v and v.ok is False), None)


def audit(journal: Journal, expect: str | None, progress: Progress) -> Audit:
    wanted = None if expect is None else expect.strip().lower()
    if wanted is not None and (len(wanted) < SHORTEST_HASH or wanted.strip("0123456789abcdef")):
        raise Refusal(
            f"“{expect}” is not a head hash.",
            f"Give the one that `audit` printed, or its first {SHORTEST_HASH} digits.",
        )
    report = Audit(Verdict(True), Verdict(), Verdict())
    try:
        last_entry = _check_bytes(journal, report, wanted)
        _Replay(journal, report, last_entry).run(progress)
    except Damage as damage:
        report.intact = Verdict(False, damage.cause, damage.hint)
    return report


def mend_caches(journal: Journal) -> None:
    """Rebuild the caches if they do not match the events, as when a crash loses only their part of the last write."""
    if audit(journal, None, silent).replays.ok is False:
        with journal.transaction():
            reindex(journal, silent)


def _check_bytes(journal: Journal, report: Audit, wanted: str | None) -> int:
    """Check every stored byte, and return the last entry checked. Lines played meanwhile wait for the next audit."""
    last_operation, report.head_hash = journal.operations.newest()
    last_entry, _ = journal.entries.newest()
    report.entries = sum(1 for _ in checked_entries(journal, last_entry))
    amends: dict[int, Amend] = {}
    found = False
    for operation in checked_operations(journal, last_operation):
        found |= bool(wanted and operation.hash.startswith(wanted))
        _note_amend(journal, operation, amends)
    report.amends = list(amends.values())
    journal.operations.current()  # it checks that no entry has lost its operation
    check_pages(journal)
    check_pictures(journal)
    if wanted:
        problem = "That hash is nowhere in this journal's history: its end was cut off, or it was rewritten."
        report.expected = Verdict(True) if found else Verdict(False, problem, "Compare it with a backup.")
    return last_entry


def _note_amend(journal: Journal, operation: Operation, amends: dict[int, Amend]) -> None:
    if operation.kind == "amend":
        amends[operation.number] = Amend(operation.branch, operation.at, operation.detail)
    elif operation.kind == "redo" and operation.undo in amends:
        amends[operation.undo].undone = False
    elif operation.kind == "undo" and operation.detail and operation.redo:
        taken_back = journal.operations.get(operation.redo).undo
        if taken_back in amends:
            amends[taken_back].undone = True


class _Replay:
    """One pass over every entry, which fills in the report's verdicts on the replay and the rules."""

    def __init__(self, journal: Journal, report: Audit, last: int) -> None:
        self._journal, self._report, self._last = journal, report, last
        self._branch: Lineage = journal.entries.lineage(journal.operations.current().head)
        self._rng = Random(0)
        self._overrides: deque[Override] = deque(maxlen=MOST_LISTED)
        self._disagreements = 0
        self._snapshots_match = True
        self._index_sum = 0
        """The sum of the hashes of the rows that the index should have, so it can be compared without holding them."""

    def run(self, progress: Progress) -> None:
        report = self._report
        try:
            for entry, board in visit(self._journal, self._journal.entries.scan(1, self._last)):
                self._check(entry, board)
                progress(entry.number, self._last)
        except Damage as damage:
            report.replays = Verdict(False, damage.cause, damage.hint)
            return
        report.replays, report.rules_agree = self._index_verdict(), self._rules_verdict()
        report.overrides = list(self._overrides)

    def _check(self, entry: Entry, board: Board) -> None:
        command, events = entry.decode_command(), entry.decode_events()
        if not self._rules_agree(entry, command, events, board):
            self._disagreements += 1
            if self._disagreements <= MOST_LISTED:
                self._report.disagreements.append(entry.number)
        fold_entry(board, entry, events)
        self._index_sum += sum(map(hash, index_rows(entry.number, command.id, events, board)))
        if has_snapshot(entry, board):
            self._snapshots_match &= not self._journal.snapshots.contradicts(entry.number, snapshot_of(board))
        if entry.number in self._branch:
            self._tally(entry, command, events)

    def _rules_agree(self, entry: Entry, command: Command, events: list[Event], before: Board) -> bool:
        dice, past = TableDice(command, self._rng, events), Lookback(self._journal, entry.parent)
        try:
            today = with_fog(before, command, decide(before, command, dice, past), system_of(before))
        except Refusal:
            return False
        return same_outcome(today, events)

    def _tally(self, entry: Entry, command: Command, events: list[Event]) -> None:
        report = self._report
        sources = [event.source for event in events if isinstance(event, Rolled)]
        report.typed_rolls += sources.count("typed")
        report.generated_rolls += sources.count("generated")
        rulings = [event for event in events if isinstance(event, Overruled)]
        if command.force and not rulings:
            rulings = [Overruled("force", "Nothing needed overruling.")]
        report.override_count += len(rulings)
        self._overrides += [Override(entry.number, entry.line, r.how, r.what, r.because) for r in rulings]

    def _index_verdict(self) -> Verdict:
        index = self._journal.index
        stored = sum(hash(row) for row in index.rows() if not self._is_later(row[2]))
        if self._snapshots_match and (stored == self._index_sum or not index.is_current()):
            return Verdict(True)
        return Verdict(False, "The index does not match the events.", "`footfall reindex` builds it again.")

    def _is_later(self, entry: object) -> bool:
        """Whether an index row was written during the audit. In a damaged row, `entry` may not be a number."""
        return isinstance(entry, int) and entry > self._last

    def _rules_verdict(self) -> Verdict:
        if not self._disagreements:
            return Verdict(True)
        count, first = counted(self._disagreements, "entry", "entries"), self._report.disagreements[0]
        problem = f"Today's rules would decide {count} otherwise, beginning with entry {first}."
        return Verdict(False, problem, "This is no damage: they stand as they were played.")
