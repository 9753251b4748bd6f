"""Walking the old line of play, and writing the amended one beside it.

3 ─ 4 ─ 5 ─ 6      the old entries stay in the tree
 ╲
  7 ─ 8 ─ 9        7 is 4 as edited; 8 and 9 are the commands of 5 and 6, decided again
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ....journal.commands import Command
from ....journal.entries import Entry, Lineage
from ....journal.errors import Refusal
from ....journal.events import ChoiceChanged, EncounterStarted, Event, Rolled
from ....journal.journal import Journal
from ....projections.board import Board
from ....projections.replay import board_at, fold_entry
from ....projections.timeline import tell
from ...language.scripts import Line, lines_meant_by
from ...play.referee import NoChoice, reaches_back, resolve
from ...play.table_dice import keyed
from ...play.writer import Writer
from ..audit import decided_today
from .edits import Edit
from .outcomes import ChangedLine, Telling, Why, changed_line, newly_thrown
from .patches import Patch, in_present_names, kept_secret
from .stops import Stop


class Rewrite:
    """One try at an amend, inside the caller's transaction. The same `seed` gives each line the same new dice."""

    def __init__(self, journal: Journal, edits: Sequence[Edit], seed: str) -> None:
        self._journal, self._seed, self._rng = journal, seed, Random()
        self._edits: defaultdict[int, list[Edit]] = defaultdict(list)
        for edit in edits:
            self._edits[edit.entry].append(edit)
        self._first = min(self._edits)
        dropped = (journal.entries.get(edit.entry) for edit in edits if edit.how == "drop")
        self._dropped = {entry.line: entry for entry in dropped}
        fork = journal.entries.get(journal.entries.get(self._first).parent)
        self.old_board = board_at(journal, fork.number)
        self.writer = Writer(journal, fork, self.old_board.copy(), self._rng)
        self.outcomes: list[ChangedLine] = []
        self._unedited: Board | None = None
        """Where today's rules would lead with no edit, once that is not where the old entries led."""
        self._settled = False
        """Whether a `start` has carried forward just what it did before, so that later events can stand."""
        self._choice_arose_at = 0

    def run(self, lineage: Lineage) -> Stop | None:
        for entry in self._journal.entries.read(lineage.between(self._first)):
            if stop := self._take(entry):
                return stop
        self.writer.flush()
        return None

    def _take(self, entry: Entry) -> Stop | None:
        command, old = entry.decode_command(), entry.decode_events()
        edits = self._edits.get(entry.number, ())
        change = next((edit for edit in edits if not edit.inserts), None)
        self._insert([edit for edit in edits if edit.how == "before"], entry)
        try:
            if change is None:
                self._decide_again(entry, command, old)
            elif change.how == "drop":
                self._leave_out("dropped", entry, command, old)
            else:
                self._replace(entry, command, old, change.line)
        except Refusal as refusal:
            by_newer_rules = change is None and self._without_the_edit(entry, command, old) is None
            return Stop(entry, refusal, self.writer.board, change, self._choice_arose_at, by_newer_rules)
        self._insert([edit for edit in edits if edit.how == "after"], entry)
        return None

    def _insert(self, edits: list[Edit], beside: Entry) -> None:
        for edit in edits:
            self._roll_afresh(edit)
            self._play_new(lines_meant_by(edit.line), beside)
            if self.writer.board.choices and edit.how == "after":
                self._choice_arose_at = beside.number

    def _play_new(self, lines: list[Line], beside: Entry) -> None:
        for line in lines:
            # Dropped in one place and inserted in another, a line has moved, with its pieces and its dice.
            moved = self._dropped.pop(line.text, None)
            old, command_id = (moved.decode_events(), moved.decode_command().id) if moved else ([], 0)
            before = self.writer.board.copy()
            new = self.writer.play(line, old, in_place_of=command_id, at=beside.at)
            outcome = changed_line(self.writer.head.line, "inserted", None, self._told(new, before))
            outcome.rolls_needed = outcome.rolls_needed if newly_thrown(old, new) else []
            self.outcomes.append(outcome)
            self._settled, self._choice_arose_at = False, 0

    def _leave_out(self, why: Why, entry: Entry, command: Command, old: list[Event]) -> None:
        if self._without_the_edit(entry, command, old) is None and why == "choice gone":
            why = "rules changed"
        self.outcomes.append(changed_line(entry.line, why, self._told_before(entry, old), None))
        self._settled = False

    def _replace(self, entry: Entry, command: Command, old: list[Event], typed: str) -> None:
        before = self.writer.board.copy()
        patch = Patch(typed, command, before)
        text = patch.applied_to(in_present_names(self._journal, entry, before)) if patch.is_patch else typed
        if command.secret:
            text = kept_secret(entry.line, text)
        line, *included = lines_meant_by(text) or [Line("")]
        recorded = [roll for roll in self._all_rolls(command, old) if roll.source != "typed" or not patch.frees_a_roll]
        self._roll_afresh(command.id)
        new = self.writer.play(line, recorded, in_place_of=command.id, at=entry.at)
        self._without_the_edit(entry, command, old)
        outcome = changed_line(self.writer.head.line, "edited", self._told_before(entry, old), self._told(new, before))
        outcome.made_public |= command.secret and not self.writer.head.decode_command().secret
        self.outcomes.append(outcome)
        self._settled = False
        self._note_choice(entry, new)
        self._play_new(included, entry)

    def _decide_again(self, entry: Entry, command: Command, old: list[Event]) -> None:
        writer, again = self.writer, command
        if command.rules and command.rules != writer.board.labels.rules:
            again = resolve(Line(entry.line), writer.board, command.id)
        try:
            new = old if self._settled and not reaches_back(command) else self._decided(again, old)
        except NoChoice:
            self._leave_out("choice gone", entry, command, old)
            return
        if new == old:
            if self._unedited:
                self._without_the_edit(entry, command, old)
            writer.write(entry.line, again, old, entry.at)
            fold_entry(self.old_board, entry, old)
        else:
            self._write_changed(entry, command, old, again, new)
        self._note_choice(entry, new)
        if entry.depth == 0 and (start := _start_in(old)):
            self._settled = _start_in(new) == start and writer.board == self.old_board
            self._unedited = None if self._settled else self._unedited

    def _write_changed(
        self, entry: Entry, command: Command, old: list[Event], again: Command, new: list[Event]
    ) -> None:
        unedited = self._without_the_edit(entry, command, old)
        why = "follows from the edit" if unedited == old else "rules changed" if unedited == new else "edit and rules"
        before = self.writer.board.copy()
        stored = self.writer.write(entry.line, again, new, entry.at)
        outcome = changed_line(entry.line, why, self._told_before(entry, old), self._told(stored, before))
        if outcome.was or outcome.now or outcome.made_public:
            self.outcomes.append(outcome)
        self._settled = False

    def _decided(self, command: Command, old: list[Event]) -> list[Event]:
        self._roll_afresh(command.id)
        new = self.writer.decide(command, old)
        if new == old or not newly_thrown(old, new):
            return new
        self._roll_afresh(command.id)
        return self.writer.decide(command, self._all_rolls(command, old))

    def _all_rolls(self, command: Command, old: list[Event]) -> list[Rolled]:
        """The line's rolls, with the dice that it had when first played and an earlier amend left unused."""
        rolls = keyed(old)
        for original in self._journal.entries.scan(command.id, command.id):
            for key, first in keyed(original.decode_events()).items():
                latest = rolls.setdefault(key, first)
                if latest.source == first.source == "generated" and latest.faces == first.faces[: len(latest.faces)]:
                    rolls[key] = first
        return list(rolls.values())

    def _without_the_edit(self, entry: Entry, command: Command, old: list[Event]) -> list[Event] | None:
        """What today's rules alone would make of an entry. Ask before `old_board` moves past it."""
        self._roll_afresh(command.id)
        events = decided_today(self._journal, entry, command, old, self._unedited or self.old_board, self._rng)
        if self._unedited or events != old:
            self._unedited = self._unedited or self.old_board.copy()
            fold_entry(self._unedited, entry, events or ())
        return events

    def _roll_afresh(self, line: object) -> None:
        self._rng.seed(f"{self._seed} {line}")

    def _told_before(self, entry: Entry, old: list[Event]) -> Telling:
        """Moves `old_board` past the entry."""
        return old, tell(entry, old, self.old_board)

    def _told(self, new: list[Event], before: Board) -> Telling:
        return new, tell(self.writer.head, new, before)

    def _note_choice(self, entry: Entry, events: list[Event]) -> None:
        if not self.writer.board.choices:
            self._choice_arose_at = 0
        elif ChoiceChanged in map(type, events):
            self._choice_arose_at = entry.number


def _start_in(events: list[Event]) -> EncounterStarted | None:
    return next((event for event in events if isinstance(event, EncounterStarted)), None)
