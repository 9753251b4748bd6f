"""The dice of real play. A roll is the one typed on the line, or else the one recorded before, or else a new throw."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Literal

from msgspec.structs import replace

from ...journal.commands import Command, roll_slot
from ...journal.errors import Refusal
from ...journal.events import Event, Rolled
from ..contract.scores import Score, Throw, percentile
from ..dice import Thrown, read_faces, rethrow, throw
from ..language.words import quoted

Physical = Literal["none", "players", "all"]
"""Whose rolls are made with real dice, and so are asked for and never generated."""

RollKey = tuple[str | None, str, str | None, int]
"""Identifies a roll within a line: who rolled, for what, during which actor's part, and which such roll it was.

Its position among the line's rolls would not do, since an amend can add or remove other rolls.
"""


class RollNeeded(Refusal):
    """The line needs a roll of real dice.

    Add the answer to the line after `dice_key` or `roll_key`, and play it again with the `rolls` that were made so far.
    """

    def __init__(self, prompt: str, wanted: Throw, dice_key: str, roll_key: str, rolls: list[Rolled]) -> None:
        super().__init__(f"A roll is needed: {prompt}.", f"Add {dice_key} or {roll_key} to the line.")
        self.prompt, self.dice_key, self.roll_key, self.rolls = prompt, dice_key, roll_key, rolls
        self.wanted, self.dice = wanted, wanted.dice


class WrongFaces(Refusal):
    """Typed faces do not fit the dice.

    If they fitted before an amend, `as_called` is a word such as `roll=12` that gives the same result.
    """

    as_called = ""


def prompt_for(wanted: Throw) -> str:
    who = wanted.piece.name if wanted.piece else "The GM"
    return ", ".join(filter(None, (who, wanted.purpose, wanted.dice.text)))


def keyed(events: Iterable[Event], actor: str | None = None) -> dict[RollKey, Rolled]:
    """The rolls among some events, by their keys.

    A roll with no `during` counts as made during the part of `actor`, so that a line keeps its dice when an amend adds
    or removes other actors.
    """
    rolls: dict[RollKey, Rolled] = {}
    for event in events:
        if isinstance(event, Rolled):
            rolls[_next_key(rolls, event.piece, event.purpose, event.during or actor)] = event
    return rolls


def _next_key(rolls: dict[RollKey, Rolled], piece: str | None, purpose: str, during: str | None) -> RollKey:
    occurrence = 1
    while (piece, purpose, during, occurrence) in rolls:
        occurrence += 1
    return piece, purpose, during, occurrence


class TableDice:
    """The `DiceSource` for one line that is really played."""

    def __init__(
        self, command: Command, rng: Random, recorded: Iterable[Event] = (), physical: Physical = "none"
    ) -> None:
        self._command, self._rng, self._physical = command, rng, physical
        self._recorded = keyed(recorded, command.actor) if recorded else {}
        self._made: dict[RollKey, Rolled] = {}
        self._slots: list[str] = []
        self.unused = dict(command.dice)
        """The typed rolls that no rule has asked for yet, by slot."""

    def roll(self, throw: Throw) -> tuple[Score, Rolled]:
        piece = throw.piece and throw.piece.id
        key = _next_key(self._made, piece, throw.purpose, throw.during or self._command.actor)
        self._slots.append(throw.slot)
        occurrence = self._slots.count(throw.slot)
        given = self.unused.pop(roll_slot(throw.slot, occurrence), None)
        old = self._recorded.get(key)
        if given is None and old and old.source == "typed":
            given = ",".join(map(str, old.faces)) if old.called is None else old.called
        thrown = self._generate(throw, old) if given is None else self._typed(throw, given, old, occurrence)
        total = thrown.total + throw.bonus
        self._made[key] = rolled = Rolled(
            piece=piece,
            purpose=throw.purpose,
            dice=throw.dice.text,
            total=total,
            source="generated" if given is None else "typed",
            faces=thrown.faces,
            called=given if isinstance(given, int) else None,
            modifiers=throw.modifiers,
            unit=throw.unit,
            others=throw.against,
            luck=percentile(throw.dice, thrown.total),
            during=throw.during,
        )
        return Score(throw.piece, throw.purpose, total, dice=throw.dice, bonus=throw.bonus), rolled

    def best(self, scores: Sequence[Score]) -> Score:
        return replace(max(scores, key=Score.total))

    def keys_of(self, latest: Throw) -> tuple[str, str]:
        """The keys with which the latest roll is typed on the line: one for its faces, and one for its total."""
        occurrence = self._slots.count(latest.slot)
        return self._key("dice", latest, occurrence), self._key("roll", latest, occurrence)

    def _generate(self, wanted: Throw, old: Rolled | None) -> Thrown:
        if old:
            return rethrow(wanted.dice, old.faces, self._rng)
        piece = wanted.piece
        players = self._physical == "players" and piece and piece.kind == "pc" and not wanted.by_gm
        if (players or self._physical == "all") and wanted.dice.size:
            raise RollNeeded(prompt_for(wanted), wanted, *self.keys_of(wanted), list(self._made.values()))
        return throw(wanted.dice, self._rng)

    def _typed(self, wanted: Throw, given: str | int, old: Rolled | None, occurrence: int) -> Thrown:
        if isinstance(given, int):
            if wanted.unit and given < 0:
                raise Refusal(f"A roll cannot give {given} {wanted.unit}s.", "Give 0 or more.", word=str(given))
            return Thrown((), given - wanted.own)
        try:
            return read_faces(wanted.dice, given)
        except Refusal as refusal:
            whose = ", ".join(filter(None, (wanted.piece and wanted.piece.name, wanted.purpose)))
            wrong = WrongFaces(f"{whose}: {refusal.cause}" if whose else refusal.cause, refusal.hint, word=refusal.word)
            if old:
                faces = old.total - sum(modifier.value for modifier in old.modifiers if not modifier.dice)
                wrong.as_called = f"{self._key('roll', wanted, occurrence)}{faces + wanted.own}"
            raise wrong from None

    def _key(self, kind: str, wanted: Throw, occurrence: int) -> str:
        """The key for typing this roll on the line, such as `dice=` or `Guard.roll2=`."""
        key = f"{kind}=" if occurrence == 1 else f"{kind}{occurrence}="
        if wanted.slot == (self._command.actor or "") and len(self._command.actors) < 2:
            return key
        if wanted.piece and wanted.slot == wanted.piece.id:
            return f"{quoted(wanted.piece.name)}.{key}"
        return f"{wanted.slot}.{key}"
