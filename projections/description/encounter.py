"""What a board says of the encounter as a whole: its heading, where NPCs were last seen, and who knows of whom."""

from typing import NamedTuple, Self

from ..board import NO_RULES
from ..board.ladder import Ladder
from ..board.rooms import room_at
from ..board.status import EncounterStatus, Status
from ..formatting import duration, words
from ..text.sentences import ENDED
from .pieces import SECRET, place_facts

_UNAWARE = "·"


def encounter_title(encounter: EncounterStatus) -> str:
    return f"{encounter.name} {SECRET}" if encounter.secret else encounter.name


def encounter_facts(encounter: EncounterStatus) -> list[str]:
    """What follows the title in a heading: the rules, the round, the phase, the time that has passed and the ending."""
    facts = [] if encounter.rules == NO_RULES else [encounter.rules]
    facts.append(f"round {encounter.round}")
    if not encounter.plain_phase:
        facts.append(encounter.phase)
    if encounter.minutes:
        facts.append(duration(encounter.minutes))
    if encounter.outcome:
        facts.append(ENDED if encounter.outcome == ENDED else f"{ENDED}: {encounter.outcome}")
    return facts


def last_seen_places(status: Status) -> dict[str, str]:
    """Where players last saw each NPC that they have lost sight of, such as `in the Hall at 3,4`."""
    return {
        name: " ".join(fact.words for fact in place_facts(at, room_at(status.map, at)))
        for name, at in status.last_seen.items()
    }


class KnownByGrid(NamedTuple):
    """Who is hidden from whom, under rules that give a PC a state towards each NPC."""

    ladder: Ladder
    rows: dict[str, dict[str, str]]
    """Each PC's state towards each NPC, by their names."""
    npcs: list[str]
    """The columns, in the board's order."""

    @classmethod
    def of(cls, status: Status) -> Self | None:
        """Returns None while no NPC knows anything of any PC."""
        ladder = Ladder(status.encounter.ladder if status.encounter else ())
        rows = {name: piece.known_by for name, piece in status.pieces.items() if piece.known_by}
        if not any(ladder.rank(state) for states in rows.values() for state in states.values()):
            return None
        return cls(ladder, rows, [name for name in status.pieces if any(name in states for states in rows.values())])

    def without_the_unaware(self) -> Self:
        """The same grid with columns only for the NPCs who know something of some PC."""
        aware = {npc for states in self.rows.values() for npc, state in states.items() if self.ladder.rank(state)}
        return self._replace(npcs=[npc for npc in self.npcs if npc in aware])

    def state(self, pc: str, npc: str) -> str:
        return self.rows.get(pc, {}).get(npc, "")

    def mark(self, state: str) -> str:
        """The character for a state in a cell: its initial, or its rank if two states have the same initial."""
        if not (rank := self.ladder.rank(state)):
            return _UNAWARE
        initials = [each[0].upper() for each in self.ladder[1:]]
        return state[0].upper() if len(set(initials)) == len(initials) else str(rank)

    def key(self) -> dict[str, str]:
        """For each state but the best hidden, what follows its mark to spell it: `idden` after `H`, or `:hidden`."""
        spelt = {state: words(state) for state in reversed(self.ladder[1:])}
        return {state: word[1:] if word[0].upper() == self.mark(state) else f":{word}" for state, word in spelt.items()}
