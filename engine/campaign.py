"""The Python API. Modules that only some commands need are imported where they are used, to keep start-up short."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from ..journal.commits import watching_commits
from ..journal.entries import Lineage
from ..journal.errors import Refusal
from ..journal.events import Event
from ..journal.journal import Journal, Notify
from ..journal.operations import MAIN, Operation
from ..journal.progress import Progress, silent
from ..projections.board import Board, deep_copy
from ..projections.board.status import Status, status_of
from ..projections.history.disclosures import Disclosures
from ..projections.history.replay import board_at
from ..projections.history.timeline import Step, steps, walk
from ..projections.history.undo import Undone, undone
from ..projections.players.view import public_board
from .contract import space
from .language.names import Names
from .language.scripts import Line, Script, lines_and_faults, lines_meant_by, lines_of
from .language.words import entry_number
from .open_file import OpenFile, log_notice
from .play.append import Run, append
from .play.lookback import Lookback
from .play.referee import looking_at
from .play.table_dice import Physical
from .play.writer import Writer

if TYPE_CHECKING:
    from ..projections.history.branch_diff import Diff
    from ..projections.history.sessions import SessionSummary
    from ..projections.history.tree import Tree
    from ..projections.recap import Recap
    from .history.amend.apply import Amendment
    from .history.amend.edits import Edit
    from .history.audit import Audit
    from .history.merge.apply import Merge
    from .history.recover import Recovery
    from .history.what_ifs import Discarded, Promoted
    from .odds import Odds
    from .play.rehearsal import Rehearsal
    from .queries.audience import Audience
    from .queries.find import Findings
    from .queries.foresight import Foresight
    from .queries.past_rolls import PastRoll
    from .queries.secrets import Secret
    from .queries.sight import Sight
    from .queries.why import Explanation
    from .simulation import Simulation, Trial

File = str | PathLike[str]


class Campaign:
    """One journal. Each change is durable before its method returns, and a `FootfallError` changes nothing."""

    def __init__(self, path: File, seed: int | None = None) -> None:
        self.on_notice: Notify = log_notice
        """A callback that receives notices for the GM about the file, such as that it was upgraded or replaced."""
        self._file = OpenFile(Path(path), lambda notice: self.on_notice(notice))
        self._seed, self._rng = seed, Random(seed)
        # The latest board is cached by its entry's hash. A number would not do, since the file can be replaced.
        self._latest = ("", Board())

    @property
    def _journal(self) -> OpenFile:
        """The journal, after checking that its file has not been replaced.

        Every method reads or writes through this.
        """
        self._file.make_ready()
        return self._file

    # Files

    @classmethod
    def open(cls, path: File, *, seed: int | None = None) -> Self:
        """Open an existing journal. `seed` makes the generated dice repeatable."""
        return cls(path, seed)

    @classmethod
    def create(cls, path: File, *, seed: int | None = None) -> Self:
        with Journal.building(Path(path)) as journal:
            journal.operations.record("new", MAIN, 0)
        return cls.open(path, seed=seed)

    @classmethod
    def demo(cls, path: File, name: str = "evening") -> Self:
        """Play a bundled encounter into a new journal."""
        from ..journal.files import creating
        from .demos import demo_script

        script = demo_script(name)
        with creating(Path(path)) as draft, watching_commits(None):
            draft.unlink()  # only its name is needed
            with cls.create(draft) as campaign:
                campaign.run(script)
        return cls.open(path)

    @classmethod
    def import_(cls, export: File, path: File, *, progress: Progress = silent) -> Self:
        from ..journal.export import import_into
        from ..projections.history.indexing import reindex

        with Journal.building(Path(path)) as journal:
            import_into(journal, Path(export), lambda done, total: progress(done, 2 * total))
            reindex(journal, lambda done, total: progress(total + done, 2 * total))
        return cls.open(path)

    @staticmethod
    def recover(damaged: File, path: File, *, progress: Progress = silent) -> Recovery:
        """Copy all that is sound into a new journal. The damaged one is only read."""
        from .history.recover import recover

        return recover(Path(damaged), Path(path), progress)

    def export(self, path: File, *, progress: Progress = silent) -> int:
        """Write the whole tree as JSON Lines, and return the number of entries."""
        from ..journal.export import export

        return export(self._journal, Path(path), progress)

    def backup(self, path: File) -> None:
        """Copy the journal to a new file. A damaged one is refused, so that its copy never replaces a good backup."""
        from ..journal.integrity import check_chain

        check_chain(self._journal)
        self._journal.backup(Path(path))

    def reindex(self, *, progress: Progress = silent) -> None:
        from ..projections.history.indexing import reindex

        with self._journal.transaction():
            reindex(self._journal, progress)

    def audit(self, expect: str | None = None, *, progress: Progress = silent) -> Audit:
        from .history.audit import audit

        return audit(self._journal, expect, progress)

    @property
    def path(self) -> Path:
        return self._file.database.path

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Playing

    def do(
        self, line: str, *, physical: Physical = "none", rolls: Iterable[Event] = (), folder: Path | None = None
    ) -> Step:
        """Play one line. With `physical`, a roll that it lacks raises `RollNeeded`.

        An `include` makes an entry for each line of its script, and its step holds the events of them all.
        A file that the line names is looked for first in `folder`.
        """
        run = self._play(lines_meant_by(line, folder), None, False, physical, rolls)
        if not run.steps:
            raise Refusal("That script has no lines to play.", "Check that it is the right file.")
        last = run.steps[-1]
        return last._replace(beats=[b for step in run.steps for b in step.beats], line=line) if run.steps[1:] else last

    def run(self, script: str | Script, *, dry_run: bool = False, tell: int | None = 200) -> Run:
        """Play a script's text, one entry a line, all or nothing. `tell` limits the steps that are returned."""
        return self._play(lines_of(Script(script) if isinstance(script, str) else script), tell, dry_run)

    def rehearse(self, script: str | Script, *, tell: int | None = 200) -> Rehearsal:
        """Try a script out, and write nothing. Where a dry `run` stops at the first refusal, this lists them all."""
        from .play.rehearsal import rehearse

        journal, lines = self._journal, lines_and_faults(Script(script) if isinstance(script, str) else script)
        with journal.transaction(keep=False):
            now = journal.operations.current()
            writer = Writer(journal, journal.entries.get(now.head), self._board(now.head).copy(), self._rng)
            return rehearse(writer, lines, tell, lambda board, entry: self._status(board, now.branch, entry))

    @contextmanager
    def expecting(self, head_hash: str) -> Generator[None]:
        """Within this block, a change is refused unless the journal still has that `head_hash`."""
        journal = self._journal
        journal.expected = head_hash
        try:
            yield
        finally:
            journal.expected = None

    def _play(
        self,
        lines: list[Line],
        tell: int | None,
        dry_run: bool,
        physical: Physical = "none",
        rolls: Iterable[Event] = (),
    ) -> Run:
        journal = self._journal
        with journal.transaction(keep=not dry_run):
            now = journal.operations.current()
            writer = Writer(journal, journal.entries.get(now.head), self._board(now.head).copy(), self._rng)
            run = append(writer, now, lines, tell, physical, rolls)
        if not dry_run:
            self._latest = (writer.head.hash, writer.board)
        return run

    # Looking

    @property
    def current_branch(self) -> str:
        return self._journal.operations.current().branch

    @property
    def version(self) -> int:
        """A number that rises with every change, whichever process makes it. It is cheap to poll.

        A program that polls it is taken to be showing the journal. From then on the newest lines are held in memory, so
        that they can be saved if the file is overwritten.
        """
        journal = self._journal
        journal.hold_newest_rows()
        return journal.version

    @property
    def head_hash(self) -> str:
        """A hash of the journal's whole history. It changes with every change, even an undo or a switch."""
        return self._journal.operations.current().hash

    def board(self, *, at: int | None = None) -> Board:
        """The GM's board, by piece id, as the caller's own copy. `status` is the form for reading."""
        return deep_copy(self._board(self._head(at)))

    def status(self, *, at: int | None = None, players: bool = False, branch: str | None = None) -> Status:
        """The board now, or just after an entry. What players get follows `main` unless a branch is given."""
        position = self._position(branch, players)
        head = position.head if at is None else self._journal.entries.named(at).number
        if players and at is not None and at not in self._journal.entries.lineage(position.head):
            raise Refusal(f"Entry {at} is not on “{position.branch}”.", "Name its branch to show it to players.")
        return self._status(self._board(head), position.branch, None if players else head)

    def log(
        self, *, players: bool = False, branch: str | None = None, last: int | None = None, since: int = 0
    ) -> Iterator[Step]:
        """The steps of a branch, oldest first: all, the `last` few, or those from entry `since` on."""
        journal, head = self._file, self._position(branch, players).head
        if last is None:
            return journal.unless_replaced(_story(journal, journal.entries.lineage(head).between(since), players))
        # Players get no step for a secret, so their last few can lie further back.
        length = last
        while True:
            lineage = journal.entries.lineage(head, length)
            found = list(_story(journal, lineage.between(since), players))
            if len(found) >= last or len(lineage) < length:
                return iter(found[max(len(found) - last, 0) :])
            length *= 2

    def replay(
        self, *, since: int = 0, players: bool = False, branch: str | None = None
    ) -> Iterator[tuple[Step, Status]]:
        """Each step, with the board just after it."""
        journal, position = self._file, self._position(branch, players)
        lineage = journal.entries.lineage(position.head).between(since)
        disclosures = Disclosures(journal, lineage)
        for step, board in journal.unless_replaced(walk(journal, lineage, players=players)):
            yield disclosures.marked(step), self._status(board, position.branch, step.entry)

    def audience(self) -> Audience:
        """What players have, for a display that follows the game."""
        from .queries.audience import Audience

        return Audience(lambda: self._journal)

    def picture(self, hash: str) -> bytes | None:
        """The whole image file of a map's `picture`, or None if it is lost."""
        return self._journal.pictures.get(hash)

    def rolls(self, entry: int) -> list[PastRoll]:
        """The rolls of an entry, with the keys that `amend` takes for each."""
        from .queries.past_rolls import past_rolls

        return past_rolls(self._journal, entry)

    def why(self, subject: int | str) -> Explanation:
        """What lies behind an entry, or behind a piece's present state. For somebody from the past, their card."""
        from .queries.why import explain_entry, explain_piece

        lineage = self._lineage(None)
        if isinstance(subject, int):
            return explain_entry(self._journal, lineage, subject)
        return explain_piece(self._journal, lineage, self._board(lineage.head), subject)

    def find(
        self, text: str, *, players: bool = False, branch: str | None = None, last: int | None = None
    ) -> list[Step]:
        """The steps about a piece, an item or a word in a note, oldest first: all, or the `last` few."""
        from ..projections.history.find import find

        lineage = self._lineage(branch, players)

        def search(words: str) -> list[Step]:
            return list(islice(find(self._journal, lineage, words, players=players), last))[::-1]

        if found := search(text):
            return found
        # The text may be a shortened name, such as "g1".
        board = self._board(lineage.head)
        meant = Names(public_board(board) if players else board).candidates(text)
        return search(meant[0].name) if len(meant) == 1 else []

    def secrets(self) -> list[Secret]:
        """What players have not been told yet on this branch, each with a line for `do` that reveals it."""
        from .queries.secrets import UntoldSecrets

        lineage = self._lineage(None)
        return UntoldSecrets(self._file, lineage, self._board(lineage.head)).everything()

    def sessions(self, *, branch: str | None = None) -> list[SessionSummary]:
        from ..projections.history.sessions import session_summaries

        return session_summaries(self._journal, self._lineage(branch))

    def sight(self, a: str, b: str) -> Sight:
        """Whether A sees B. Each is a piece's name or a square, "x,y"."""
        from .queries.sight import sight

        head = self._head(None)
        return sight(looking_at(self._board(head), Lookback(self._journal, head)), a, b)

    def recap(self, request: Recap | None = None) -> str:
        """By default, the latest session in Markdown, safe for players."""
        return "".join(self.recap_pieces(request))

    def recap_pieces(self, request: Recap | None = None) -> Iterator[str]:
        """Yield the same text as `recap` a piece at a time, for a recap that is too long to hold in memory."""
        from ..projections.recap import Recap, render_chunks

        request = request or Recap()
        return render_chunks(self._journal, self._position(request.branch, not request.gm), request)

    def explain(self, typed: str) -> Explanation:
        """Call `why` with what a person typed: an entry, as "12" or "#12", or else a piece's name."""
        number = entry_number(typed)
        return self.why(typed if number is None else number)

    def search(
        self, text: str, *, players: bool = False, branch: str | None = None, everything: bool = False
    ) -> Findings:
        """Like `find`, for a person to read: the latest steps or `everything`, and who has such an item now."""
        from .queries.find import FOUND_SHOWN, findings

        most = None if everything else FOUND_SHOWN
        found = self.find(text, players=players, branch=branch, last=most and most + 1)
        return findings(text, found, most, self.status(players=players, branch=branch))

    # What if

    def odds(self, line: str, *, at: int | None = None, quick: bool = False) -> Odds:
        """The chance of each result of a line. Nothing is written. `quick` samples sooner, for a live preview."""
        from .odds import odds_of

        head = self._head(at)
        return odds_of(self._board(head), line, Lookback(self._journal, head), quick=quick)

    def foresee(self, line: str) -> Foresight:
        """The way that a line takes and who has sight of it, or its refusal. Nothing is written."""
        from .queries.foresight import foresee

        head = self._head(None)
        return foresee(self._board(head), line, Lookback(self._file, head))

    def simulate(
        self,
        trial: Trial,
        *,
        at: int | None = None,
        progress: Progress = silent,
        so_far: Callable[[Simulation], None] | None = None,
    ) -> Simulation:
        """Play plans many times over. Nothing is written. `so_far` gets the report several times a second."""
        from .simulation import simulate

        return simulate(self._journal, self._head(at), trial, progress, so_far)

    def save_run(self, trial: Trial, plan: int, run: int, name: str, *, at: int | None = None) -> Run:
        """Keep one run of a simulation as a what-if branch, without switching to it."""
        from .simulation import save_run

        entries = save_run(self._journal, self._head(at), trial, plan, run, name)
        return Run(entries, list(steps(self._journal, Lineage([entries]))))

    # History

    def undo(self, count: int = 1) -> list[Undone]:
        with (journal := self._journal).transaction():
            return [undone(journal, move) for move in journal.branches.undo(count)]

    def redo(self, count: int = 1) -> list[Undone]:
        with (journal := self._journal).transaction():
            return [undone(journal, move) for move in journal.branches.redo(count)]

    def branch(self, name: str | None = None, *, at: int | None = None) -> str:
        """Fork a what-if, from here or from just after any entry, and switch to it. Returns its name."""
        branches = self._journal.branches
        with self._journal.transaction():
            return branches.fork(branches.unused_name("what-if") if name is None else name, at).branch

    def branches(self) -> dict[str, int]:
        """Each branch's name and last entry."""
        journal = self._journal
        return {name: journal.branches.find(name).head for name in journal.operations.names()}

    def switch(self, name: str) -> str:
        with self._journal.transaction():
            return self._journal.branches.switch(name).branch

    def promote(self, name: str) -> str:
        """Make a what-if the new `main`, and switch to it. Returns the name that the old one is kept under."""
        return self.make_main(name).kept_as

    def make_main(self, name: str) -> Promoted:
        """Like `promote`, and also report how many lines are set aside. One `undo` restores them."""
        from .history.what_ifs import promote

        return promote(self._journal, name)

    def discard(self, name: str) -> Discarded:
        """Throw a what-if away, and go to `main` if it is the current branch. Its lines stay in the tree."""
        from .history.what_ifs import discard

        return discard(self._journal, name)

    def tree(self) -> Tree:
        from ..projections.history.tree import tree_of

        return tree_of(self._journal)

    def diff(self, left: str, right: str) -> Diff:
        """Where two branches parted, and both boards. An entry's number can stand for a branch."""
        from ..projections.history.branch_diff import diff

        numbers = {name: entry_number(name) for name in (left, right)}
        sides = [
            self.status(branch=name) if numbers[name] is None else self.status(at=numbers[name])
            for name in (left, right)
        ]
        return diff(self._journal, (left, right), *sides)

    def amend(
        self, edits: str | Sequence[Edit | str], *, dry_run: bool = False, progress: Progress = silent
    ) -> Amendment:
        """Correct the past on this branch. One `undo` takes it all back.

        An edit can be spelled "N LINE", "N key=value", "drop N", "before N LINE" or "after N LINE".
        """
        from .history.amend.apply import amend
        from .history.amend.edits import as_edits

        return amend(self._journal, as_edits(edits), self._seed, dry_run, progress)

    def merge(
        self, other: File, *, as_: str | None = None, edits: str | Sequence[Edit | str] = (), dry_run: bool = False
    ) -> Merge:
        """Bring in what another copy of this journal has, or with `as_` keep its `main` as a what-if of that name.

        `edits` are spelled as for `amend`, with the other copy's entry numbers. One `undo` restores `main`.
        """
        from .history.amend.edits import as_edits
        from .history.merge.apply import merge

        self._file.know_of(Path(other))
        return merge(self._journal, Path(other), as_, as_edits(edits), self._seed, dry_run)

    def _position(self, branch: str | None, players: bool) -> Operation:
        return self._journal.branches.find(MAIN if players and branch is None else branch)

    def _head(self, at: int | None) -> int:
        return self._journal.operations.current().head if at is None else self._journal.entries.named(at).number

    def _lineage(self, branch: str | None, players: bool = False) -> Lineage:
        return self._file.entries.lineage(self._position(branch, players).head)

    def _board(self, head: int) -> Board:
        if self._latest[0] != (key := self._file.entries.hash_before(head + 1)):
            self._latest = (key, board_at(self._file, head))
        return self._latest[1]

    def _status(self, board: Board, branch: str, entry: int | None) -> Status:
        """The status of a board. It is the players' status if `entry` is None."""
        if entry is None:
            return status_of(public_board(board), branch)
        scene = looking_at(board, Lookback(self._file, entry))
        status = status_of(board, branch, entry, lambda piece: scene.system.readout(scene, piece))
        return replace(status, map=space.map_with_locks(scene))


def _story(journal: Journal, lineage: Lineage, players: bool) -> Iterator[Step]:
    return map(Disclosures(journal, lineage).marked, steps(journal, lineage, players=players))
