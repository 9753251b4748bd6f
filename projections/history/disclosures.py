"""Which secret entries `reveal N` has since told to players."""

from collections.abc import Iterable, Iterator

from ...journal.entries import Lineage
from ...journal.journal import Journal
from ...journal.pieces import PieceId
from .indexing import search_index
from .timeline import Beat, Step


class Disclosures:
    """The disclosures of one branch, read lazily from the newest back to the entry that is asked about.

    An entry is identified by its command's id, since an amend gives the entry a new number.
    """

    def __init__(self, journal: Journal, lineage: Lineage) -> None:
        self._journal, self._unread = journal, _newest_first(journal, lineage)
        self._read_back_to = lineage.head + 1
        self._told: set[tuple[int, PieceId | None]] = set()
        """The id of each disclosed command, with the piece that `of=` limited the disclosure to, if any."""

    def is_told(self, number: int, about: Iterable[PieceId] = ()) -> bool:
        """Whether players were told the whole entry, or the part of it that concerns one of the pieces in `about`."""
        command = self._command_of(number)
        while self._read_back_to > command:
            self._read_back_to = next(self._unread, 0)
            self._read(self._read_back_to)
        return any((command, piece) in self._told for piece in (None, *about))

    def marked(self, step: Step) -> Step:
        """The GM's step, with its secret beats marked as revealed if the whole entry has been told."""
        if not (step.entry and any(map(_can_be_revealed, step.beats)) and self.is_told(step.entry)):
            return step
        return step._replace(beats=[beat._replace(revealed=_can_be_revealed(beat)) for beat in step.beats])

    def _read(self, number: int) -> None:
        for reveal in self._journal.entries.scan(number, number):
            command = reveal.decode_command()
            if told := int(command.values.get("entry", 0)):
                self._told.add((self._command_of(told), command.source or None))

    def _command_of(self, number: int) -> int:
        return next((entry.decode_command().id for entry in self._journal.entries.scan(number, number)), 0)


def _can_be_revealed(beat: Beat) -> bool:
    return beat.secret and beat.event.visibility != "gm"


def _newest_first(journal: Journal, lineage: Lineage) -> Iterator[int]:
    """Yield the branch's `reveal N` entries. This is lazy, so that a story with no secret never opens the index."""
    yield from (number for number, _ in search_index(journal).newest_first("disclosure") if number in lineage)
