"""The one description of a piece: a list of facts, each with its words. It knows no terminal and no markup.

To say something new of every piece, add a kind to `FactKind` and yield its fact in `describe`. The terminal and the
live pages lay out whole topics, and the recap's page tells every kind that it does not leave out, so all three then
show it.

A description hides nothing. For players, describe a piece of the players' status, which holds only what they know.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...journal.maps import Square
from ...journal.pieces import ALLY, DOWN, HP, Visibility
from ..board.rooms import the_room
from ..board.stacks import stack_text
from ..board.status import GaugeStatus, PieceStatus
from ..formatting import spelled, square, words

SECRET = "[secret]"
"""The mark that a board puts after a secret, so that it shows without colour."""

FactKind = Literal[
    "hidden_piece",
    "disguise",
    "state",
    "pool",
    "wounds",
    "condition",
    "noticed_by",
    "known_by",
    "readout",
    "room",
    "square",
    "item",
    "meaning",
    "out_of_sight",
]

Topic = Literal[
    "health", "actions", "state", "conditions", "counters", "stealth", "other_pools", "whereabouts", "belongings"
]
"""The part of a piece's row or card in which a board shows a fact."""

Tone = Literal["plain", "faint", "good", "caution", "warning", "threat", "danger", "secret", "turn", "possession"]
"""What a fact means for the piece. Each front end gives each tone a colour."""

Stack = tuple[str, int, bool]
"""An item's name, how many of it the piece holds, and whether they are secret."""

_TEMPORARY_HP = "temp"
_DANGER_TONES: tuple[Tone, ...] = ("good", "warning", "danger")
_WOUND_TONES: dict[str, Tone] = {"unhurt": "plain", "hurt": "caution", "badly hurt": "danger", "down": "danger"}
_CONDITION_TONES: dict[str, Tone] = {DOWN: "danger", ALLY: "good"}


class PieceFact(Struct, frozen=True, gc=False):
    """One thing that is true of a piece, in a board's words and as the values that those words come from."""

    kind: FactKind
    topic: Topic | None
    """None for a fact that a board leaves out, because it is not worth the room or another fact already says it."""
    words: str
    tone: Tone = "plain"
    visibility: Visibility = "public"
    """`secret` for what the GM has chosen to keep back, and `gm` for what players never get, such as an NPC's hp."""
    name: str = ""
    """The pool, state, condition or item that the fact is about, as the journal spells it."""
    value: str = ""
    """The part of the words that can stand alone where room is short, such as `21/28` or `3,4`."""
    gauge: GaugeStatus | None = None
    count: int = 1
    time_left: str = ""
    others: Sequence[str] = ()
    """The other pieces that the fact names."""
    states: Mapping[str, str] = {}
    """A PC's state towards each NPC, by the NPC's name."""

    @property
    def secret(self) -> bool:
        return self.visibility != "public"

    @property
    def text(self) -> str:
        """All that a board says of the fact, such as `poisoned until round 4 [secret]`."""
        return self._marked(f"{self.words} {self.time_left}" if self.time_left else self.words)

    @property
    def short_text(self) -> str:
        """What a board says of the fact where room is short, such as `21/28` for `hp 21/28`."""
        return self._marked(self.value or self.words)

    def _marked(self, text: str) -> str:
        """What players never get is not marked, since the GM has no choice to be reminded of."""
        if self.visibility != "secret":
            return text
        return f"{text} {SECRET}" if text else SECRET


class Description:
    """Every fact about one piece, with the ways in which front ends choose among them."""

    def __init__(self, facts: Iterable[PieceFact]) -> None:
        self.facts = tuple(facts)
        self._by_topic: dict[Topic | None, list[PieceFact]] = {}
        for fact in self.facts:
            self._by_topic.setdefault(fact.topic, []).append(fact)

    def of_kind(self, kind: FactKind) -> list[PieceFact]:
        return [fact for fact in self.facts if fact.kind == kind]

    @property
    def state(self) -> PieceFact:
        """The fact of the piece's state, which every piece has.

        Its words are empty if there is no state. For an NPC that is down, its words and its value are `down`.
        """
        return self._by_topic["state"][0]

    def about(self, *topics: Topic) -> list[PieceFact]:
        """The facts of each topic in turn, as a board shows them. Those that read as one phrase are joined."""
        shown: list[PieceFact] = []
        for topic in topics:
            if facts := self._by_topic.get(topic):
                shown += (fact for fact in _joined(facts) if fact.text)
        return shown

    def conditions(self, *, timed: bool = True) -> list[PieceFact]:
        """Temporary hit points come first, so that they are read with the hit points, and then `down`."""
        facts = sorted(self.about("conditions"), key=lambda fact: (fact.kind != "pool", fact.name != DOWN))
        if timed:
            return facts
        is_state_down = self.state.value == DOWN  # then the condition is listed only for the sake of its timer
        return [replace(fact, time_left="") for fact in facts if not (is_state_down and fact.name == DOWN)]

    def counters(self, *, even_empty: bool) -> list[PieceFact]:
        """The rules' pools that have a maximum. An empty one is left out unless asked for, or it is the only one."""
        facts = self.about("counters")
        return facts if even_empty or len(facts) == 1 else [f for f in facts if not f.gauge or f.gauge.value]


def describe(piece: PieceStatus, *, players: bool = False, stacks: Iterable[Stack] | None = None) -> Description:
    """Describe a piece. With `players`, the stats that they can see take the place of the GM's readout.

    A status counts all the items of one name together, and they are marked secret if any of them is. A caller that
    can tell the secret ones from the rest gives its own `stacks`.
    """
    if stacks is None:
        stacks = ((name, count, name in piece.secret_items) for name, count in piece.counts.items())
    return Description(
        (
            *_identity(piece),
            _state(piece),
            *(_pool(name, gauge, piece) for name, gauge in piece.pools.items()),
            *_wounds_and_conditions(piece),
            *_stealth(piece, players),
            *place_facts(piece.at, piece.room),
            *map(_item, stacks),
            *_remarks(piece),
        )
    )


def level_text(gauge: GaugeStatus) -> str:
    """A meter's level as a board shows it, such as `3/8 [secret]`."""
    return f"{gauge.level} {SECRET}" if gauge.secret else gauge.level


def place_facts(at: Square | None, room: str | None) -> Iterator[PieceFact]:
    if room:
        yield PieceFact("room", "whereabouts", f"in {the_room(room)}", name=room)
    if at:
        yield PieceFact("square", "whereabouts", f"at {(value := square(at))}", value=value)


def _identity(piece: PieceStatus) -> Iterator[PieceFact]:
    if piece.secret:
        yield PieceFact("hidden_piece", "stealth", "", "secret", "secret")
    if piece.known_as:
        seen_as = f"[{'to be seen' if piece.secret else 'seen'} as {piece.known_as}]"
        yield PieceFact("disguise", "stealth", seen_as, "secret", "gm", value=piece.known_as)


def _is_state_down(piece: PieceStatus) -> bool:
    """An NPC's state means nothing while it is down, so `down` takes the state's place. A PC's state still counts."""
    return piece.kind != "pc" and DOWN in piece.conditions


def _state(piece: PieceStatus) -> PieceFact:
    state = piece.state or ""
    if _is_state_down(piece):
        return PieceFact("state", "state", DOWN, "danger", name=state, value=DOWN)
    tone = _DANGER_TONES[piece.danger] if piece.kind == "pc" else "plain"
    return PieceFact("state", "state", words(state), tone, name=state)


def _pool(name: str, gauge: GaugeStatus, piece: PieceStatus) -> PieceFact:
    is_npcs_health = piece.kind != "pc" and name in (HP, _TEMPORARY_HP)
    visibility = "public" if not gauge.secret else "gm" if gauge.per_turn or is_npcs_health else "secret"
    topic, level = _pool_topic(name, gauge, piece), gauge.level
    if gauge.per_turn:
        text, tone = "▸" * gauge.value + "·" * ((gauge.max or 0) - gauge.value), "turn"
    else:
        text, tone = f"{words(name)} {level}", _health_tone(gauge) if name == HP else "plain"
    return PieceFact("pool", topic, text, tone, visibility, name, level, gauge)


def _pool_topic(name: str, gauge: GaugeStatus, piece: PieceStatus) -> Topic | None:
    if gauge.per_turn:
        return None if _is_state_down(piece) else "actions"
    if name == HP:
        return "health"
    if name == _TEMPORARY_HP:
        return "conditions" if gauge.value else None
    if gauge.max and not gauge.lasting:
        return "counters"
    return "other_pools" if gauge.lasting or gauge.value else None


def _health_tone(hp: GaugeStatus) -> Tone:
    if hp.max is None or hp.value >= hp.max:
        return "plain"
    return "caution" if 2 * hp.value > hp.max else "danger"


def _wounds_and_conditions(piece: PieceStatus) -> Iterator[PieceFact]:
    is_state_down = _is_state_down(piece)
    if piece.wounds:
        topic = None if HP in piece.pools or is_state_down else "health"
        yield PieceFact("wounds", topic, piece.wounds, _WOUND_TONES[piece.wounds], name=piece.wounds)
    for name in piece.conditions:
        time_left, tone = piece.timers.get(name, ""), _CONDITION_TONES.get(name, "caution")
        topic = None if name == DOWN and is_state_down and not time_left else "conditions"
        visibility = "secret" if name in piece.secret_conditions else "public"
        yield PieceFact("condition", topic, words(name), tone, visibility, name, time_left=time_left)


def _stealth(piece: PieceStatus, players: bool) -> Iterator[PieceFact]:
    """The facts that bear on the next check."""
    if npcs := piece.noticed_by:
        yield PieceFact("noticed_by", "stealth", f"noticed by {', '.join(npcs)}", "threat", others=npcs)
    if piece.known_by:  # a board shows these for the whole party at once, in a `KnownByGrid`
        text = ", ".join([f"{words(state)} to {npc}" for npc, state in piece.known_by.items()])
        yield PieceFact("known_by", None, text, visibility="secret", states=piece.known_by)
    if piece.readout:
        yield PieceFact("readout", "stealth", piece.readout, visibility="gm")
    elif players and (stats := {stat: value for stat, value in piece.stats.items() if value != "none"}):
        text = ", ".join(f"{words(stat)} {words(spelled(value))}" for stat, value in stats.items())
        yield PieceFact("readout", "stealth", text)


def _item(stack: Stack) -> PieceFact:
    name, count, secret = stack
    visibility = "secret" if secret else "public"
    return PieceFact("item", "belongings", stack_text(name, count), "possession", visibility, name, count=count)


def _remarks(piece: PieceStatus) -> Iterator[PieceFact]:
    if piece.meaning:
        yield PieceFact("meaning", "belongings", piece.meaning, "faint")
    if piece.unseen:
        yield PieceFact("out_of_sight", "whereabouts", "out of sight", "faint")


def _joined(facts: Iterable[PieceFact]) -> Iterator[PieceFact]:
    """Join each run of facts that make one phrase, such as `has key, rope`. Each part keeps its own secret mark."""
    for pattern, run in groupby(facts, _phrase_pattern):
        if pattern is None:
            yield from run
        else:
            (opening, separator), parts = pattern, list(run)
            text = opening + separator.join(part.text for part in parts)
            yield PieceFact(parts[0].kind, parts[0].topic, text, parts[0].tone)


def _phrase_pattern(fact: PieceFact) -> tuple[str, str] | None:
    """How the phrase that a fact is part of opens, and what separates its parts. None for a fact that stands alone."""
    if fact.kind == "item":
        return "has ", ", "
    return ("", " ") if fact.kind in ("room", "square") or fact.topic == "actions" else None
