"""One line of play as sentences in the present tense, for the rounds, the turning points and the page's replay.

The log has a sentence for each event. Here the clauses of one action are joined, with its roll and cost in brackets:

    Orn dashes past Watchman 2 (Sneaking: 3 Hits; 3 tokens left) but is spotted.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.pieces import Labels
from ...journal.text import counted
from ..board import Board
from ..board.ladder import Ladder
from ..formatting import amount, spelled, words
from ..history.timeline import Beat
from ..text.clause import Clause
from ..text.map import any_door_clause, door_change, reaching_clause
from ..text.sentences import ENDED, THE_GM, pool_units
from .sentences import Predicate, Sentence, merged, names

_NOT_NARRATED = {
    # A heading, a quotation, the map or the GM's own sections tell these, if anything does.
    *(ev.SessionBegan, ev.EncounterStarted, ev.RoundBegan, ev.Noted, ev.Disclosed, ev.Overruled, ev.Remarked),
    *(ev.ChoiceChanged, ev.BearingSet, ev.MapLaid, ev.WallsBuilt, ev.AreaMarked, ev.RouteSet),
    *(ev.RouteShown, ev.Featured, ev.FogFell, ev.PlayBegan, ev.RoomNamed, ev.MapCut),
}
_DETAILS = {ev.Rolled, ev.PoolChanged, ev.StatSet, ev.NoticeChanged, ev.Compared}
"""The events that are added to the clause of the piece concerned, where there is one."""
_END_OF_TURN = "done"
"""The verb with which a piece ends its turn, under any rules."""


class NarrationContext(NamedTuple):
    """What is needed to narrate a step: the rule system's words, and who the PCs are."""

    labels: Labels
    ladder: Ladder
    pcs: frozenset[str]

    @classmethod
    def of(cls, board: Board) -> "NarrationContext":
        pcs = frozenset(piece.name for piece in board.pieces.values() if piece.kind == "pc")
        return cls(board.labels, Ladder.of(board.labels), pcs)

    def worsens(self, change: ev.StateChanged) -> bool:
        """Whether the change leaves a PC less well hidden."""
        return change.piece in self.pcs and self.ladder.worsens(change.before, change.after)


def narrate(
    beats: Iterable[Beat], context: NarrationContext, *, numbers: bool = True, causes: bool = True
) -> list[Sentence]:
    """The sentences for some beats. Without `numbers` they are fit to read aloud, with no rolls, costs or causes."""
    narrators = (_Narrator(action, context, numbers, causes and numbers) for action in by_action(beats))
    return [told for narrator in narrators for told in narrator.sentences]


def by_action(beats: Iterable[Beat]) -> Iterator[list[Beat]]:
    """The beats to narrate, grouped by action. One line can hold many actions, as the NPCs' turn does."""
    action: list[Beat] = []
    for beat in beats:
        if beat.clause and type(beat.event) not in _NOT_NARRATED and not _stays_in_its_room(beat.event):
            if action and type(beat.event) is ev.Acted:
                yield action
                action = []
            action.append(beat)
    if action:
        yield action


def _stays_in_its_room(event: ev.Event) -> bool:
    """Whether this is a move that reaches no new room. Such a move is not narrated, since the map shows it."""
    return type(event) is ev.Moved and (event.before is None or event.room_after in ("", event.room_before))


def _mark(beat: Beat) -> str:
    return "secret" if beat.secret else "unseen" if beat.unseen else ""


class _Narrator:
    """Tells one action: its main events in order, then each roll and cost in brackets beside the piece concerned."""

    def __init__(self, beats: list[Beat], context: NarrationContext, numbers: bool, causes: bool) -> None:
        self.sentences: list[Sentence] = []
        self._context, self._causes = context, causes
        self._first_predicates: dict[str, Predicate] = {}
        """The first thing said of each piece, which is where its rolls and costs go."""
        self._named_numbers: set[tuple[str | None, str]] = set()
        """Each piece and name of a roll or stat that is in brackets already."""
        self._setbacks: dict[str, Predicate] = {}
        """For each PC who became less well hidden, the predicate that says so."""
        self._acted = type(beats[0].event) is ev.Acted
        self._rolled = any(type(beat.event) is ev.Rolled for beat in beats)
        self._known = {(e.piece, e.state) for beat in beats if type(e := beat.event) is ev.KnownChanged}
        details: list[Beat] = []
        # Sightings go last, since one in the middle would split a piece's sentence in two.
        for beat in sorted(beats, key=lambda beat: type(beat.event) is ev.Sighted):
            if type(beat.event) in _DETAILS:
                details.append(beat)
            elif beat.clause:
                self._main_event(beat.event, beat.clause, _mark(beat))
        if details:
            self._notices(details)
            if numbers or not self.sentences:
                self._numbers(details, {beat.event.piece for beat in beats if isinstance(beat.event, ev.Joined)})
        if self.sentences:
            self.sentences[0].opens = True
            self.sentences[0].results = merged(self.sentences[0].results)

    def _main_event(self, event: ev.Event, clause: Clause, mark: str) -> None:
        match event:
            case ev.Acted(verb=verb):
                if verb != _END_OF_TURN:
                    self._say(clause, mark, others=names(list(clause.others)))
            case ev.Resolved(str(piece)) if piece in self._context.pcs and self._follows_npc():
                deed = self.sentences[0]
                predicate = self._first_predicates[piece] = Predicate(clause.predicate())
                deed.results.append(Sentence([piece], [predicate], "" if deed.mark else mark))
            case ev.StateChanged(piece, _, after) if (piece, after) in self._known:
                pass  # the PC's state towards each NPC has been told, and that says as much
            case ev.StateChanged(piece) if piece in self._context.pcs:
                self._pc_state(event, self._say(clause, mark))
            case ev.Moved():
                self._say(reaching_clause(event), mark)
            case ev.MeterMoved():
                self._say(clause, mark)
                self.sentences[-1].routine = False
            case ev.Joined():
                self._say(clause, mark)
                self.sentences[-1].routine = True
            case ev.LockFound(door=door):
                self._say(Clause(clause.who, f"finds a {door.kind} locked"), mark)
            case ev.DoorChanged():
                self._door(event)
            case ev.EncounterEnded(str(outcome)) if outcome != ENDED:
                self._say(replace(clause, cause=""))
            case _:
                self._say(clause, mark)

    def _follows_npc(self) -> bool:
        """Whether all that has been said so far is one NPC's deed."""
        return self._acted and len(self.sentences) == 1 and self.sentences[0].routine

    def _pc_state(self, change: ev.StateChanged, predicate: Predicate) -> None:
        """Join a setback to the PC's failed deed with "but", and add "again" where the PC recovers from one."""
        ladder = self._context.ladder
        if self._context.worsens(change):
            thwarted = self._rolled and len(self.sentences[-1].predicates) == 2
            predicate.joiner, self._setbacks[change.piece] = "but" if thwarted else "and", predicate
        elif ladder.is_best(change.after) and not ladder.is_found(change.before):
            predicate.phrase += " again"

    def _door(self, event: ev.DoorChanged) -> None:
        """Tell what happens to a door, unless the door is new, which the map shows, or a piece's deed has told it."""
        door, change = event.after, door_change(event)
        if change == "found":
            self._say(any_door_clause(door, change))
        elif change != "put in" and not self._acted:
            self._say(any_door_clause(door, change), "secret" * door.secret)

    def _notices(self, details: list[Beat]) -> None:
        """Tell who noticed whom. If that set a PC back, it is added to the setback: "is spotted by Cook"."""
        noticers: dict[str, list[str]] = {}
        for beat in details:
            match beat.event:
                case ev.NoticeChanged(piece, other, True) if piece in self._setbacks and not beat.secret:
                    noticers.setdefault(piece, []).append(other)
                case ev.NoticeChanged(_, _, noticed) if beat.clause:
                    self._say(replace(beat.clause, phrase="notices") if noticed else beat.clause, _mark(beat))
                case _:
                    pass
        for piece, others in noticers.items():
            self._setbacks[piece].phrase += f" by {names(others)}"

    def _numbers(self, details: list[Beat], arrivals: set[str]) -> None:
        """Add the rolls, stats, pools and comparisons. What `arrivals` come with is only set-up, and is left out."""
        compared = [beat.event for beat in details if isinstance(beat.event, ev.Compared)]
        # An NPC's roll is not told by itself if a comparison will give it.
        opposing = {side for m in compared for side in ((m.piece, m.label), (m.other, m.other_label))}
        pools: dict[tuple[str, str], tuple[int, Beat]] = {}
        for beat in details:
            match beat.event:
                case ev.Rolled(piece, purpose) if piece in self._context.pcs or (piece, purpose) not in opposing:
                    self._roll(beat.event, "secret" * (beat.event.visibility == "secret"))
                case ev.PoolChanged(piece, pool, before) if piece not in arrivals:
                    pools[piece, pool] = (pools.get((piece, pool), (before,))[0], beat)
                case ev.StatSet(piece, _, stat, _, after) if piece not in arrivals and not beat.secret:
                    if piece in self._first_predicates:
                        self._named_numbers.add((piece, words(stat)))
                    self._aside(beat, piece, f"{words(stat)}: {spelled(after)}")
                case _:
                    pass
        for (piece, pool), (before, beat) in pools.items():
            if isinstance(beat.event, ev.PoolChanged) and (after := beat.event.after) != before:
                count = counted(after, *pool_units(pool, self._context.labels))
                self._aside(beat, piece, f"{count} left" if after < before else f"now {count}")
        for alike in _grouped_comparisons(compared):
            self._comparison(alike[0], comparison_text(alike))

    def _comparison(self, match: ev.Compared, text: str) -> None:
        if predicate := self._first_predicates.get(match.piece or ""):
            is_named = (match.piece, match.label) in self._named_numbers
            predicate.asides.append(text if is_named else f"{match.label} of {text}")
        elif predicate := self._first_predicates.get(match.other or ""):
            predicate.asides.append(f"{match.piece}'s {match.label} of {text}")
        else:
            self._say(Clause((), f"{match.piece}'s {match.label} of {text}"))

    def _roll(self, roll: ev.Rolled, mark: str) -> None:
        if roll.purpose and roll.piece in self._first_predicates and self._acted:
            self._named_numbers.add((roll.piece, roll.purpose))
            self._first_predicates[roll.piece].asides.append(f"{roll.purpose}: {amount(roll.total, roll.unit)}")
        else:
            self._say(roll_clause(roll), mark)

    def _aside(self, beat: Beat, piece: str, text: str) -> None:
        """Put `text` in brackets beside the piece. If nothing has been said of the piece, tell the beat in full."""
        if piece in self._first_predicates:
            self._first_predicates[piece].asides.append(f"{text}, a secret" if beat.secret else text)
        elif beat.clause:
            self._say(beat.clause, _mark(beat))

    def _say(self, clause: Clause, mark: str = "", *, others: str = "") -> Predicate:
        """Add a clause to the last sentence if that has the same subject, and otherwise begin a new sentence."""
        asides = [clause.cause] if clause.cause and self._causes else []
        predicate, subjects = Predicate(clause.predicate(others, squares=False), asides), list(clause.who)
        last = self.sentences[-1] if self.sentences else None
        if subjects and last and (last.subjects, last.mark, last.results) == (subjects, mark, []):
            last.predicates.append(predicate)
        else:
            routine = bool(subjects) and self._context.pcs.isdisjoint(subjects)
            self.sentences.append(Sentence(subjects, [predicate], mark, routine))
        for subject in subjects:
            self._first_predicates.setdefault(subject, predicate)
        return predicate


# Rolls and comparisons. Only the GM's steps hold comparisons.


def roll_clause(roll: ev.Rolled, mark: Callable[[str], str] = str) -> Clause:
    """A roll as a recap tells it, without its faces. `mark` is applied to the words that the GM may have typed."""
    return Clause((roll.piece or THE_GM,), f"rolls {roll_text(roll, mark)}")


def roll_text(roll: ev.Rolled, mark: Callable[[str], str] = str) -> str:
    """A roll's total and purpose, as in "3 Hits for Sneaking". A roll with no purpose gives its dice: "7 on 2d6"."""
    total = amount(roll.total, roll.unit)
    return (
        f"{total} for {mark(roll.purpose)}" if roll.purpose else f"{total} on {mark(roll.dice)}" if roll.dice else total
    )


def likelihood(match: ev.Compared) -> float | None:
    """How likely the result was, whichever way it went."""
    return match.chance if match.won or match.chance is None else 1 - match.chance


def comparison_text(alike: list[ev.Compared]) -> str:
    """Comparisons that differ only in the opponent, as in "3 beats Clerk and Cook's Deduction of 2, chance 29%"."""
    match, others = alike[0], names([match.other for match in alike if match.other])
    if others:
        text = f"{'beats' if match.won else 'loses to'} {others}'s {match.other_label} of {match.other_total}"
    else:
        text = f"{'meets' if match.won else 'misses'} the {match.other_label} of {match.other_total}"
    chance = likelihood(match)
    return f"{match.total} {text}{'' if chance is None else f', chance {_percent(chance)}'}"


def _grouped_comparisons(matches: list[ev.Compared]) -> Iterable[list[ev.Compared]]:
    """The comparisons, with those that differ only in the opponent grouped together."""
    alike: dict[object, list[ev.Compared]] = {}
    for match in matches:
        key = (match.piece, match.label, match.total, match.other_label, match.other_total, match.won, match.chance)
        alike.setdefault(key, []).append(match)
    return alike.values()


def _percent(chance: float) -> str:
    """A chance as a percentage. Only what is impossible or certain is given as 0% or 100%."""
    return "under 1%" if 0 < chance < 0.01 else "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"
