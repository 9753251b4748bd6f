"""Playing old lines again below another entry, with any edits. Amend and merge both do this.

3 ─ 4 ─ 5 ─ 6      the old entries stay in the tree
 ╲
  7 ─ 8 ─ 9        7 is 4 as edited; 8 and 9 are the commands of 5 and 6, decided again

Only what the rules decide is compared. What the party saw of a line is no outcome, and is worked out again.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from ....journal.commands import Command
from ....journal.entries import Entry, Lineage
from ....journal.errors import Refusal
from ....journal.events import ChoiceChanged, Event, Rolled
from ....journal.journal import Journal
from ....journal.old_map_events import same_outcome
from ....journal.progress import Progress, silent
from ....projections.board import Board
from ....projections.history.replay import board_at
from ....projections.history.timeline import tell
from ...fog import looks_alike, without_fog
from ...language.groups import regrouped
from ...language.scripts import Line, lines_meant_by
from ...play.lookback import Lookback
from ...play.referee import NoChoice, decide, looks_back
from ...play.table_dice import TableDice, keyed
from ...play.writer import Writer
from ...table.secrets.entries import AlreadyTold
from .concealment import kept_hidden, unmasks
from .edits import Edit
from .named_in_keys import with_same_pieces
from .newly_seen import NewlySeen
from .older_rules import Decision, decided_alike, still_fit
from .outcomes import ChangedLine, Telling, Why, changed_line, newly_thrown
from .patches import Patch
from .respelling import Respeller, names_an_entry
from .same_doors import SameDoors
from .stops import Stop


class Rewrite:
    """One attempt to play lines again, inside the caller's transaction. The same `seed` gives the same new dice."""

    def __init__(self, journal: Journal, below: int, edits: Sequence[Edit], seed: str) -> None:
        self._journal, self._seed, self._rng = journal, seed, Random()
        for number, changes in Counter(edit.entry for edit in edits if not edit.inserts).items():
            if changes > 1:
                raise Refusal(f"Two edits change entry {number}.", "Give one for each entry.")
        self._edits: defaultdict[int, list[Edit]] = defaultdict(list)
        for edit in edits:
            self._edits[edit.entry].append(edit)
        dropped = (journal.entries.get(edit.entry) for edit in edits if edit.how == "drop")
        self._dropped = {entry.line: entry for entry in dropped}
        self.writer = Writer(journal, journal.entries.get(below), board_at(journal, below), self._rng)
        self.changes: list[ChangedLine] = []
        self._old_head, self._old_board = below, self.writer.board.copy()
        """The board on which the current line was first played."""
        self._same_board = False
        """Whether the new board is known to equal the old, so that stored events stand without asking the rules."""
        self._choice_arose_at = 0
        self._doors, self._respeller = SameDoors(), Respeller(self.writer)
        self.newly_seen = NewlySeen(self.writer.board)

    def run(self, lineage: Lineage, progress: Progress = silent) -> Stop | None:
        total = len(lineage)
        for done, entry in enumerate(self._journal.entries.read(lineage), 1):
            if entry.parent != self._old_head:
                self._old_board, self._same_board = board_at(self._journal, entry.parent), False
            if stop := self._take(entry):
                return stop
            self._old_head = entry.number
            self.newly_seen.compare_lines(self.writer.board)
            progress(done, total)
        self.writer.flush()
        self.newly_seen.finish(self._old_board, self.writer.board)
        return None

    def lines_now(self, lineage: Lineage) -> list[str]:
        """After `run`, the old entries' lines, in words that name the right doors and pieces on the new board."""
        return [self._respeller.line_now(entry) for entry in self._journal.entries.read(lineage)]

    def _take(self, entry: Entry) -> Stop | None:
        """Play one old entry again, with any edits to it, and move the old board past it."""
        command, old = entry.decode_command(), entry.decode_events()
        edits = self._edits.get(entry.number, ())
        change = next((edit for edit in edits if not edit.inserts), None)
        self._insert([edit for edit in edits if edit.how == "before"], entry)
        self._doors.pair(self._old_board, self.writer.board)
        try:
            if change is None:
                self._play_again(entry, command, old)
            elif change.how == "drop":
                self._leave_out("dropped", entry, old)
            else:
                self._replace(entry, command, old, change.line)
        except Refusal as refusal:
            by_newer_rules = change is None and isinstance(self._without_the_edit(entry, command, old), Refusal)
            with suppress(Refusal):  # a remedy may reuse the line's words
                entry, _ = self._respeller.reworded(entry, self._for_new_board(command), self._old_board)
            return Stop(entry, refusal, self.writer.board, change, self._choice_arose_at, by_newer_rules)
        self._doors.notice(old)
        self._insert([edit for edit in edits if edit.how == "after"], entry)
        return None

    # Edits

    def _insert(self, edits: list[Edit], beside: Entry) -> None:
        given = Counter[Edit]()
        for edit in edits:
            self._doors.pair(self._old_board, self.writer.board)
            given[edit] += 1
            self._roll_afresh((edit, given[edit]))  # the count keeps two equal lines from rolling the same dice
            self._play_new(lines_meant_by(edit.line), beside)
            if self.writer.board.choices and edit.how == "after":
                self._choice_arose_at = beside.number

    def _play_new(self, lines: list[Line], beside: Entry) -> None:
        for line in lines:
            # Dropped in one place and inserted in another, a line has moved, with its pieces and its dice.
            moved = self._dropped.pop(line.text, None)
            old = moved.decode_events() if moved else []
            before = self.writer.board.copy()
            new = self.writer.play(line, old, in_place_of=moved and moved.decode_command(), at=beside.at)
            self._respeller.wrote(self.writer.head.decode_command().id)
            change = changed_line(self.writer.head.line, "inserted", None, self._told(new, before))
            change.rolls_needed = change.rolls_needed if newly_thrown(old, new) else []
            self.changes.append(change)
            self._same_board, self._choice_arose_at = False, 0

    def _leave_out(self, why: Why, entry: Entry, old: list[Event]) -> None:
        self.changes.append(changed_line(entry.line, why, self._told_before(entry, old), None))
        self._same_board = False

    def _replace(self, entry: Entry, command: Command, old: list[Event], typed: str) -> None:
        before = self.writer.board.copy()
        patch = Patch(typed, command, before)
        try:
            text = patch.applied_to(self._present_words(entry, command)) if patch.is_patch else typed
        except Refusal:
            if not patch.only_forces:
                raise
            return self._force(entry, command, old, patch.applied_to(entry.line))
        line, *included = lines_meant_by(kept_hidden(entry, text, typed, before)) or [Line("")]
        recorded = [roll for roll in self._all_rolls(command, old) if roll.source != "typed" or not patch.frees_a_roll]
        self._roll_afresh(command.id)
        new = self.writer.play(line, recorded, in_place_of=command, at=entry.at)
        self._respeller.wrote(command.id)
        change = changed_line(self.writer.head.line, "edited", self._told_before(entry, old), self._told(new, before))
        change.made_public |= command.secret and not self.writer.head.decode_command().secret
        change.made_public |= unmasks(old, new)
        self._doors.pair_edited(old, new)
        self.changes.append(change)
        self._same_board = False
        self._note_choice(entry, new)
        return self._play_new(included, entry)

    def _present_words(self, entry: Entry, command: Command) -> str:
        """The entry's line, in words that mean on the new board what they meant on the old."""
        now = self._for_new_board(command)
        # A patch finds an open key by its spelling, so it could miss one such as `known_by.g1` that has changed.
        if now.changes == command.changes and (line := self._respeller.words_for(now, entry.line)):
            return line
        raise Refusal(f"The words of entry {entry.number} no longer mean what they did.", "Give the whole line.")

    def _force(self, entry: Entry, command: Command, old: list[Event], line: str) -> None:
        """Force the stored command, when no words can mean it on the new board."""
        forced = replace(self._for_new_board(command), force=True, typed="")
        self._roll_afresh(command.id)
        self._write_changed("edited", entry._replace(line=line), old, forced, self.writer.decide(forced, old))

    # The lines in between

    def _play_again(self, entry: Entry, command: Command, old: list[Event]) -> None:
        writer, board = self.writer, self.writer.board
        self._same_board = self._same_board or _is_same(board, self._old_board)
        if self._same_board and not (looks_back(command, board) or names_an_entry(command)):
            return self._keep(entry, command, old)
        if command.rules and command.rules != board.labels.rules:
            again = replace(writer.resolve(Line(entry.line), command), typed=command.typed)
        else:
            entry, again = self._respeller.reworded(entry, self._for_new_board(command), self._old_board)
        new = self._decided(again, old, board, Lookback(self._journal, writer.head.number, writer.flush))
        played = without_fog(old)
        if new == played:
            return self._keep(entry, again, old)
        without = self._without_the_edit(entry, command, old)
        alike = decided_alike(without, new, self._old_board, board)
        if alike and without != played and still_fit(played, self._old_board, board):
            return self._keep(entry, again, old)
        if isinstance(new, NoChoice):
            return self._leave_out("rules changed" if isinstance(without, Refusal) else "choice gone", entry, old)
        if isinstance(new, AlreadyTold):
            return self._leave_out("already told", entry, old)
        if isinstance(new, Refusal):
            raise new
        same_rules = not isinstance(without, Refusal) and same_outcome(without, played)
        why = "follows from the edit" if same_rules else "rules changed" if alike else "edit and rules"
        return self._write_changed(why, entry, old, again, new)

    def _for_new_board(self, command: Command) -> Command:
        """The command, changed so that it means the same pieces, doors and entry on the new board as on the old."""
        old, new = self._old_board, self.writer.board
        command = with_same_pieces(regrouped(command, new), old, new)
        return self._respeller.renumbered(self._doors.followed(command, old, new))

    def _keep(self, entry: Entry, command: Command, old: list[Event]) -> None:
        writer = self.writer
        before, board = self._old_board, writer.board
        # Without fog there is next to nothing to work out again, so comparing the boards would cost more than it saves.
        same_view = board.fog == before.fog if self._same_board else board.fog and looks_alike(board, before)
        new = old if same_view else writer.with_fog(command, without_fog(old))
        self.newly_seen.old_line(before, entry, old)
        # The same events can tell players something new only on another board, and only if the old board hid some.
        if new != old or (not (self._same_board and same_view) and self.newly_seen.old_board_hid_something()):
            self.newly_seen.new_line(board.copy(), entry, new)
        writer.write(entry.line, command, new, entry.at)
        self._respeller.wrote(command.id)
        self._note_choice(entry, old)

    def _write_changed(self, why: Why, entry: Entry, old: list[Event], command: Command, new: list[Event]) -> None:
        before = self.writer.board.copy()
        stored = self.writer.write(entry.line, command, self.writer.with_fog(command, new), entry.at)
        self._respeller.wrote(command.id)
        change = changed_line(entry.line, why, self._told_before(entry, old), self._told(stored, before))
        if change.was or change.now or change.made_public:
            self.changes.append(change)
        self._same_board = False
        self._note_choice(entry, new)

    def _without_the_edit(self, entry: Entry, command: Command, old: list[Event]) -> Decision:
        return self._decided(command, old, self._old_board, Lookback(self._journal, entry.parent))

    def _decided(self, command: Command, old: list[Event], board: Board, past: Lookback) -> Decision:
        def with_rolls(recorded: Sequence[Event]) -> list[Event]:
            self._roll_afresh(command.id)
            return decide(board, command, TableDice(command, self._rng, recorded), past)

        try:
            new = with_rolls(old)
            return new if not newly_thrown(old, new) else with_rolls(self._all_rolls(command, old))
        except Refusal as refusal:
            return refusal

    # Dice and the report

    def _all_rolls(self, command: Command, old: list[Event]) -> list[Rolled]:
        """The line's rolls, with the dice that it had when first played and an earlier amend left unused."""
        rolls = keyed(old)
        for original in self._journal.entries.scan(command.id, command.id):
            for key, first in keyed(original.decode_events()).items():
                latest = rolls.setdefault(key, first)
                if latest.source == first.source == "generated" and latest.faces == first.faces[: len(latest.faces)]:
                    rolls[key] = first
        return list(rolls.values())

    def _roll_afresh(self, line: object) -> None:
        self._rng.seed(f"{self._seed} {line}")

    def _told_before(self, entry: Entry, old: list[Event]) -> Telling:
        """An entry's events and story as first played. Telling it moves the old board past the entry."""
        self.newly_seen.old_line(self._old_board.copy(), entry, old)
        return old, tell(entry, old, self._old_board)

    def _told(self, new: list[Event], before: Board) -> Telling:
        self.newly_seen.new_line(before.copy(), self.writer.head, new)
        self._doors.notice(new)
        return new, tell(self.writer.head, new, before)

    def _note_choice(self, entry: Entry, events: list[Event]) -> None:
        if not self.writer.board.choices:
            self._choice_arose_at = 0
        elif ChoiceChanged in map(type, events):
            self._choice_arose_at = entry.number


def _is_same(board: Board, other: Board) -> bool:
    """Whether the rules cannot tell two boards apart. They never read the fog, but they do take pieces in order."""
    return replace(board, fog=other.fog) == other and list(board.pieces) == list(other.pieces)
