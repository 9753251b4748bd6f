"""Copying all that is sound from a damaged journal into a new one."""

from contextlib import closing, suppress
from pathlib import Path
from random import Random

from msgspec import Struct

from ...journal.database import Database, NotAJournal, newer_format
from ...journal.entries import ROOT, Entry
from ...journal.errors import Damage
from ...journal.events import Event, MapLaid, Noted, SessionBegan
from ...journal.files import reporting
from ...journal.integrity import check_pages
from ...journal.journal import Journal
from ...journal.pictures import hash_of
from ...journal.progress import Progress
from ...journal.recovery.format_number import is_all_known, renumber, stated_format
from ...journal.recovery.salvage import Salvage, copy_operations
from ...journal.recovery.working_copy import Leftover, working_copy
from ...journal.schema import FORMAT
from ...projections.board import Board
from ...projections.history.timeline import tell
from ..play.writer import Writer

MOST_LINES = 20


class LeftOut(Struct):
    """A run of entries that could not be recovered, and why."""

    first: int
    last: int
    why: str
    lines: list[str]
    """The first few of its lines whose text is sound, so that the GM can type them again."""


class Recovery(Struct):
    kept: int
    left: list[LeftOut]
    operations_lost: int
    end_in_doubt: bool
    """True if the damage may have removed the newest rows without a trace."""
    leftovers: list[Leftover]
    wrong_format: int | None
    """The format number that the file gave, if that was damaged."""
    pictures_lost: int = 0


def recover(path: Path, into: Path, progress: Progress) -> Recovery:
    """Copy what is sound in `path` to the new journal `into`.

    Entries keep their numbers. An entry whose parent is lost follows its nearest ancestor, if it fits that board.
    """
    with reporting(path, "read"), working_copy(path) as (copy, leftovers):
        stated = stated_format(copy)
        wrong_format = None if stated is None or renumber(copy) in (stated, None) else stated
        with copy.open("rb") as file:
            salvage = Salvage(file)
            if stated and stated > FORMAT and not is_all_known(copy, salvage):
                raise newer_format(path, stated, "It holds what this one does not know, and would lose.")
            if not salvage:
                raise _nothing_in(path)
            with Journal.building(into) as fresh:
                rescue = _Rescue(fresh)
                for entry, sound in salvage.entries():
                    rescue.take(entry, sound)
                    progress(entry.number, salvage.last_entry)
                rescue.writer.flush()
                operations_lost, newest_known = copy_operations(salvage, fresh, rescue.survivor)
                rescue.miss_up_to(newest_known)
                for picture in salvage.pictures():
                    if hash_of(picture) in rescue.pictures:
                        fresh.pictures.add(picture)
                pictures_lost = len(rescue.pictures - fresh.pictures.hashes())
        log_in_doubt = any(leftover.fate in ("read in part", "not its own") for leftover in leftovers)
        end_in_doubt = log_in_doubt or salvage.has_strays or not _has_sound_pages(copy)
    return Recovery(rescue.kept, rescue.left, operations_lost, end_in_doubt, leftovers, wrong_format, pictures_lost)


def _has_sound_pages(copy: Path) -> bool:
    with suppress(Damage, NotAJournal), closing(Journal(Database.open(copy, "immutable=1"))) as journal:
        check_pages(journal)
        return True
    return False


def _nothing_in(path: Path) -> NotAJournal | Damage:
    try:
        with suppress(Damage):
            Database.open(path, "immutable=1").close()
    except NotAJournal as fault:
        return NotAJournal(fault.cause, "Nothing of a journal is in it. Check the path, or go back to a backup.")
    return Damage(f"Nothing in {path} can be read.", "Go back to a backup or an export.")


class _Rescue:
    """Takes the salvaged entries in order, writes each that can be kept, and records those that cannot."""

    def __init__(self, fresh: Journal) -> None:
        self.writer = Writer(fresh, ROOT, Board(), Random())
        self.kept = 0
        self.left: list[LeftOut] = []
        self.pictures: set[str] = set()
        """The hashes of the pictures that the recovered maps use."""
        self._stand_ins: dict[int, int] = {}
        """For each lost entry, its nearest ancestor that was kept."""
        self._seen = 0

    def take(self, entry: Entry, sound: bool) -> None:
        self.miss_up_to(entry.number - 1)
        parent = self.survivor(entry.parent if entry.parent < entry.number else entry.number - 1)
        if not sound:
            self._lose(parent, "not as it was written")
            return
        self.writer.resume(parent, entry.number)
        events = entry.decode_events()
        if why := self._misfit(entry, events):
            self._lose(parent, why, entry.line)
        else:
            self.writer.copy(entry)
            self.pictures.update(e.map.picture.hash for e in events if isinstance(e, MapLaid) and e.map.picture)
            self._seen, self.kept = entry.number, self.kept + 1

    def miss_up_to(self, last: int) -> None:
        """Record each entry up to `last` that has not been seen as lost."""
        while self._seen < last:
            self._lose(self.survivor(self._seen), "missing or unreadable")

    def survivor(self, number: int) -> int:
        """The entry itself if it was kept, or else its nearest ancestor that was."""
        number = min(number, self._seen)
        return self._stand_ins.get(number, number)

    def _misfit(self, entry: Entry, events: list[Event]) -> str:
        """Why a sound entry cannot be kept, if it cannot."""
        if not self.left or all(isinstance(event, Noted | SessionBegan) for event in events):
            return ""
        # Before any encounter, `start` is entry 1, which need not begin one. So losing entry 1 matters only to a line
        # of a rule system.
        if entry.start in self._stand_ins and (entry.start > 1 or entry.decode_command().rules):
            return "the start of its encounter is lost"
        try:
            tell(entry, events, self.writer.board.copy())
        except (Damage, LookupError):
            return "it depends on a lost entry"
        return ""

    def _lose(self, stand_in: int, why: str, line: str = "") -> None:
        """Give up the next entry."""
        self._seen = number = self._seen + 1
        self._stand_ins[number] = stand_in
        if not self.left or (self.left[-1].last, self.left[-1].why) != (number - 1, why):
            self.left.append(LeftOut(number, number, why, []))
        run = self.left[-1]
        run.last = number
        if line and len(run.lines) < MOST_LINES:
            run.lines.append(line)
