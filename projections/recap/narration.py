"""One line of play as sentences. An action takes in its roll, its cost and its result:

Orn dashes past Watchman 2 (Sneaking: 3 Hits; 3 tokens left) but is spotted.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.pieces import Labels
from ...journal.text import counted
from ..board import Board
from ..board.ladder import Ladder
from ..board.rooms import the_room
from ..formatting import amount, spelled, words
from ..history.timeline import Beat
from ..text.map import DOOR_PHRASES, door_change
from ..text.sentences import ENDED, sentence
from .comparisons import grouped_comparisons
from .sentences import Predicate, Sentence, merged, names

_NOT_NARRATED = {
    # Told by a heading, a quotation, the map or the GM's own sections, or not told at all.
    *(ev.SessionBegan, ev.EncounterStarted, ev.RoundBegan, ev.Noted, ev.Disclosed, ev.Overruled, ev.Remarked),
    *(ev.ChoiceChanged, ev.BearingSet, ev.MapLaid, ev.WallsBuilt, ev.AreaMarked, ev.RouteSet),
    *(ev.RouteShown, ev.Featured, ev.FogFell, ev.PlayBegan, ev.RoomNamed, ev.MapCut),
}
_DETAILS = {ev.Rolled, ev.PoolChanged, ev.StatSet, ev.NoticeChanged, ev.Compared}
_END_OF_TURN = "done"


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
        return change.piece in self.pcs and self.ladder.worsens(change.before, change.after)


def narrate(
    beats: Iterable[Beat], context: NarrationContext, *, numbers: bool = True, causes: bool = True
) -> list[Sentence]:
    """Without `numbers`, it is for reading aloud: no rolls, costs or odds. Only the GM's steps hold `causes`."""
    narrators = (_Narrator(action, context, numbers, causes and numbers) for action in by_action(beats))
    return [told for narrator in narrators for told in narrator.sentences]


def roll_text(roll: ev.Rolled) -> str:
    """As in "rolls 3 Hits for Sneaking". A roll with no purpose is known by its dice."""
    total = amount(roll.total, roll.unit)
    return f"{total} for {roll.purpose}" if roll.purpose else f"{total} on {roll.dice}" if roll.dice else total


def by_action(beats: Iterable[Beat]) -> Iterator[list[Beat]]:
    """The beats to narrate, grouped by action. The guards' turn is one line of many actions."""
    action: list[Beat] = []
    for beat in beats:
        if beat.text and type(beat.event) not in _NOT_NARRATED and not _stays_in_its_room(beat.event):
            if action and type(beat.event) is ev.Acted:
                yield action
                action = []
            action.append(beat)
    if action:
        yield action


def _stays_in_its_room(event: ev.Event) -> bool:
    """The map shows squares, so of a move only a new room is told."""
    return type(event) is ev.Moved and (event.before is None or event.room_after in ("", event.room_before))


def _mark(beat: Beat) -> str:
    return "secret" if beat.secret else "unseen" if beat.unseen else ""


class _Narrator:
    """Tells one action: its main events in order, then each roll and cost in brackets beside the piece concerned."""

    def __init__(self, beats: list[Beat], context: NarrationContext, numbers: bool, causes: bool) -> None:
        self.sentences: list[Sentence] = []
        self._context, self._causes = context, causes
        self._first_predicates: dict[str, Predicate] = {}
        self._setbacks: dict[str, Predicate] = {}
        self._acted = type(beats[0].event) is ev.Acted
        self._rolled = any(type(beat.event) is ev.Rolled for beat in beats)
        details: list[Beat] = []
        self._known = {(e.piece, e.state) for beat in beats if type(e := beat.event) is ev.KnownChanged}
        for beat in sorted(beats, key=lambda beat: type(beat.event) is ev.Sighted):  # they would split a sentence
            if type(beat.event) in _DETAILS:
                details.append(beat)
            else:
                self._main_event(beat)
        if details:
            self._notices(details)
            if numbers or not self.sentences:
                self._numbers(details, {beat.event.piece for beat in beats if isinstance(beat.event, ev.Joined)})
        if self.sentences:
            self.sentences[0].opens = True
            self.sentences[0].results = merged(self.sentences[0].results)

    def _main_event(self, beat: Beat) -> None:
        match beat.event:
            case ev.Acted(verb=verb) if verb == _END_OF_TURN:
                pass
            case ev.Acted(str(piece), _, phrase, others, link):
                phrase = " ".join(filter(None, (phrase, link if others else "", names(list(others)))))
                self._say(piece, Predicate(phrase), _mark(beat))
            case ev.Resolved(str(piece), phrase) if piece in self._context.pcs and self._follows_npc():
                predicate = self._first_predicates[piece] = Predicate(phrase)
                self.sentences[0].results.append(
                    Sentence([piece], [predicate], "" if self.sentences[0].mark else _mark(beat))
                )
            case ev.Moved(piece, room_after=room):
                self._say(piece, Predicate(f"reaches {the_room(room)}"), _mark(beat))
            case ev.Sighted(piece, room=room):
                text = sentence(replace(beat.event, at=None), self._context.labels)
                self._restate(beat._replace(text=text), piece).phrase += f" in {the_room(room)}" if room else ""
            case ev.LockFound(piece, door=door):
                self._say(piece, Predicate(f"finds a {door.kind} locked"), _mark(beat))
            case ev.MeterMoved(meter):
                self._restate(beat, words(meter).capitalize())
                self.sentences[-1].routine = False
            case ev.Joined(piece):
                self._restate(beat, piece)
                self.sentences[-1].routine = True
            case ev.StateChanged(piece, _, after) if (piece, after) in self._known:
                pass  # it was told with the NPCs to whom they are so
            case ev.StateChanged(piece, before, after) if piece in self._context.pcs:
                predicate, ladder = self._restate(beat, piece), self._context.ladder
                if self._context.worsens(beat.event):
                    thwarted = self._rolled and len(self.sentences[-1].predicates) == 2
                    predicate.joiner, self._setbacks[piece] = "but" if thwarted else "and", predicate
                elif ladder.is_best(after) and not ladder.is_found(before):
                    predicate.phrase += " again"
            case ev.DoorChanged(after=door) if (change := door_change(beat.event)) != "put in":
                if change == "found":
                    self._say(None, Predicate(f"A secret {door.kind} is found"))
                elif not self._acted:
                    self._say(None, Predicate(f"A {door.kind} {DOOR_PHRASES[change]}"), "secret" * door.secret)
            case ev.DoorChanged():
                pass  # the map shows a new door
            case ev.EncounterEnded(str(outcome)) if outcome != ENDED:
                self._say(None, Predicate(f"The encounter ends: {outcome}"))
            case ev.ItemMoved(piece, other):
                self._restate(beat, piece or other)
            case _:
                self._restate(beat, getattr(beat.event, "piece", None))

    def _follows_npc(self) -> bool:
        return self._acted and len(self.sentences) == 1 and self.sentences[0].routine

    def _notices(self, details: list[Beat]) -> None:
        noticers: dict[str, list[str]] = {}
        for beat in details:
            match beat.event:
                case ev.NoticeChanged(piece, other, True) if piece in self._setbacks and not beat.secret:
                    noticers.setdefault(piece, []).append(other)
                case ev.NoticeChanged(piece, other, noticed):
                    self._say(other, Predicate(f"{'notices' if noticed else 'loses track of'} {piece}"), _mark(beat))
                case _:
                    pass
        for piece, others in noticers.items():
            self._setbacks[piece].phrase += f" by {names(others)}"

    def _numbers(self, details: list[Beat], arrivals: set[str]) -> None:
        compared = [beat.event for beat in details if isinstance(beat.event, ev.Compared)]
        # An NPC's roll is told by the comparison that it was for.
        opposing = {side for m in compared for side in ((m.piece, m.label), (m.other, m.other_label))}
        pools: dict[tuple[str, str], tuple[int, Beat]] = {}
        for beat in details:
            match beat.event:
                case ev.Rolled(piece, purpose) if piece in self._context.pcs or (piece, purpose) not in opposing:
                    self._roll(beat.event, "secret" * (beat.event.visibility == "secret"))
                case ev.PoolChanged(piece, pool, before) if piece not in arrivals:
                    pools[piece, pool] = (pools.get((piece, pool), (before,))[0], beat)
                case ev.StatSet(piece, _, stat, _, after) if piece not in arrivals and not beat.secret:
                    self._aside(beat, piece, f"{words(stat)}: {spelled(after)}")
                case _:
                    pass
        for (piece, pool), (before, beat) in pools.items():
            if isinstance(beat.event, ev.PoolChanged) and (after := beat.event.after) != before:
                count = counted(after, *self._context.labels.units.get(pool, (words(pool), words(pool))))
                self._aside(beat, piece, f"{count} left" if after < before else f"now {count}")
        for match, text in grouped_comparisons(compared):
            self._comparison(match, text)

    def _comparison(self, match: ev.Compared, text: str) -> None:
        if predicate := self._first_predicates.get(match.piece or ""):
            named = any(aside.startswith(f"{match.label}: ") for aside in predicate.asides)
            predicate.asides.append(text if named else f"{match.label} of {text}")
        elif predicate := self._first_predicates.get(match.other or ""):
            predicate.asides.append(f"{match.piece}'s {match.label} of {text}")
        else:
            self._say(None, Predicate(f"{match.piece}'s {match.label} of {text}"))

    def _roll(self, roll: ev.Rolled, mark: str) -> None:
        if roll.purpose and roll.piece in self._first_predicates and self._acted:
            self._first_predicates[roll.piece].asides.append(f"{roll.purpose}: {amount(roll.total, roll.unit)}")
        else:
            self._say(roll.piece or "The GM", Predicate(f"rolls {roll_text(roll)}"), mark)

    def _aside(self, beat: Beat, piece: str, text: str) -> None:
        if piece in self._first_predicates:
            self._first_predicates[piece].asides.append(f"{text}, a secret" if beat.secret else text)
        else:
            self._restate(beat, piece)

    def _restate(self, beat: Beat, piece: str | None) -> Predicate:
        """The log's sentence, taken apart so that it can share its subject with others."""
        cause: str = getattr(beat.event, "cause", "")
        text = beat.text.removesuffix(".").removesuffix(f" ({cause})")
        subject = piece if text.startswith(f"{piece} ") else None
        predicate = Predicate(
            text.removeprefix(f"{subject} ") if subject else text, [cause] if cause and self._causes else []
        )
        self._say(subject, predicate, _mark(beat))
        return predicate

    def _say(self, subject: str | None, predicate: Predicate, mark: str = "") -> None:
        last = self.sentences[-1] if self.sentences else None
        if subject and last and (last.subjects, last.mark, last.results) == ([subject], mark, []):
            last.predicates.append(predicate)
        else:
            routine = subject is not None and subject not in self._context.pcs
            self.sentences.append(Sentence([subject] if subject else [], [predicate], mark, routine))
        if subject:
            self._first_predicates.setdefault(subject, predicate)
