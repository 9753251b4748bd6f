"""The closing section of a recap, "Where things stand": the meters, the pieces and any pending choice."""

from collections import Counter

from msgspec.structs import replace

from ...journal.pieces import AWAY, DOWN, HP, Gauge, Labels
from ...journal.text import listed
from ..board import Board
from ..board.stacks import counts_of, stack_text
from ..board.status import GaugeStatus, PieceStatus, Status, status_of
from ..formatting import gauge_text, words
from ..players.states import is_secret_state
from ..text.sentences import condition_phrases, known_phrases
from .passages import plain
from .sentences import Predicate, Sentence, merged, names, paragraph, with_full_stop
from .story.loot import is_holding
from .story.naming import StoryNames

_LATEST_THINGS = 3
_NOT_SHARED = ("xp", "level")
_WOUNDED = 3 / 4
"""With more of their hit points than this, a PC's wounds are not at stake."""


def standing(board: Board) -> list[str]:
    """Once an encounter is over, only what carries on from it is told, and who was noticed."""
    status = status_of(board, "")
    playing = status.encounter is not None and status.encounter.outcome is None
    lines = [_meters(status, playing)]
    pieces = status.pieces.items()
    pcs = (_pc(name, piece, board.labels, playing) for name, piece in pieces if piece.kind == "pc")
    lines += map(str, merged(pc for pc in pcs if pc.predicates))
    if playing:
        lines.append(paragraph(_npc(name, piece, board.labels) for name, piece in pieces if piece.kind == "npc"))
    if status.pending:
        lines.append(f"{status.pending.piece} has a choice to make. {status.pending.prompt}")
    return list(filter(None, lines))


def at_stake(board: Board) -> list[str]:
    """The meters that have moved, who is hurt or marked and, in an open encounter, who has been found."""
    status, labels = status_of(board, ""), board.labels
    playing = status.encounter is not None and status.encounter.outcome is None
    meters = {name: meter for name, meter in status.meters.items() if _counts(meter, playing)}
    present = {name: piece for name, piece in status.pieces.items() if AWAY not in piece.conditions}
    troubles = (
        Sentence([name], [Predicate(phrase) for phrase in phrases], routine=True)
        for name, piece in present.items()
        if (playing or piece.kind == "pc") and (phrases := _troubles(piece, labels, playing))
    )
    lines = [paragraph(troubles), _meters(replace(status, meters=meters), playing)]
    return [*filter(None, lines), *(f"{choice.piece} has a choice to make." for choice in status.choices)]


def holdings(board: Board, *, briefly: bool) -> list[str]:
    """Who has what. `briefly`, only each PC's latest things, and the money of a party in all."""
    pcs, naming = [piece for piece in board.pieces.values() if piece.kind == "pc"], StoryNames((), frozenset(), {})
    pooled, lines = Counter[str](), list[str]()
    for pc in pcs:
        items = list(counts_of(pc.items).items())[-_LATEST_THINGS if briefly else 0 :]
        owned = [plain(naming.item(name, count, particular=False)) for name, count in items]
        purse = {pool: gauge.value for pool, gauge in pc.pools.items() if gauge.value and is_holding(pool, gauge)}
        if briefly and len(pcs) > 2:
            pooled.update({pool: value for pool, value in purse.items() if pool not in _NOT_SHARED})
        else:
            owned += _amounts(purse)
        lines += [with_full_stop(f"{pc.name} has {listed(owned)}")] * bool(owned)
    return [*lines, f"Between them they have {listed(_amounts(pooled))}."] if pooled else lines


def _amounts(pools: dict[str, int]) -> list[str]:
    return [f"{value} {words(pool)}" for pool, value in pools.items()]


def _counts(meter: GaugeStatus, playing: bool) -> bool:
    """A clock that has filled is at stake no longer."""
    return bool(meter.value) and (playing or (meter.lasting and meter.value != meter.max))


def _troubles(piece: PieceStatus, labels: Labels, playing: bool) -> list[str]:
    is_pc, hp = piece.kind == "pc", piece.pools.get(HP)
    phrases = [f"is {state_text(piece, labels)}"] if playing and is_pc and piece.state else []
    held = [name for name in piece.conditions if name not in labels.conditions or (playing and is_pc)]
    phrases += [f"is {DOWN}" if name == DOWN else condition_phrases(name, labels)[0] for name in held]
    if is_pc and hp and 0 < hp.value <= _WOUNDED * (hp.max or 0):
        phrases.append(f"is on {level(hp)} hp")
    ways = listed(phrase.removeprefix("is ") for phrase in phrases if phrase.startswith("is "))
    return [f"is {ways}"] * bool(ways) + [phrase for phrase in phrases if phrase and not phrase.startswith("is ")]


def in_short(board: Board) -> str:
    """The meters, and the state of each PC."""
    status = status_of(board, "")
    pcs = [(name, piece) for name, piece in status.pieces.items() if piece.kind == "pc" and piece.state]
    states = (Sentence([name], [Predicate(f"is {state_text(pc, board.labels)}")], routine=True) for name, pc in pcs)
    return f"{paragraph(states)} {_meters(status, True)}".strip()


def level(gauge: GaugeStatus) -> str:
    return gauge_text(Gauge(gauge.value, gauge.max))


def pool_text(pool: str, gauge: GaugeStatus, labels: Labels) -> str:
    one, many = labels.units.get(pool, (words(pool), words(pool)))
    return f"{level(gauge)} {one if (gauge.value, gauge.max) == (1, None) else many}{_secret(gauge.secret)}"


def state_text(piece: PieceStatus, labels: Labels) -> str:
    return labels.states.get(piece.kind, {}).get(piece.state or "", words(piece.state or ""))


def _mark(piece: PieceStatus) -> str:
    return "secret" if piece.secret else "unseen" if piece.unseen else ""


def _secret(secret: bool) -> str:
    return " (secret)" if secret else ""


def _meters(status: Status, playing: bool) -> str:
    levels = [
        f"{words(name).capitalize()} {'stands' if playing or meter.lasting else 'ends'} at {level(meter)}"
        + _secret(meter.secret)
        for name, meter in status.meters.items()
        if meter.value or (playing and meter.max)
    ]
    return f"{listed(levels)}." if levels else ""


def _pc(name: str, piece: PieceStatus, labels: Labels, playing: bool) -> Sentence:
    predicates = ["is away"] if AWAY in piece.conditions else []
    if piece.state and not predicates:
        is_secret = is_secret_state(piece.state, labels)
        predicates.append(f"{'is' if playing else 'ends up'} {state_text(piece, labels)}{_secret(is_secret)}")
        predicates += _conditions(piece, labels) if playing else []
    if piece.noticed_by:
        predicates.append(f"has been noticed by {names(piece.noticed_by)}")
    predicates += (f"is {phrase}{_secret(True)}" for phrase in known_phrases(piece.known_by, labels) if playing)
    pools = [
        pool_text(pool, gauge, labels) for pool, gauge in piece.pools.items() if _is_worth_telling(pool, gauge, playing)
    ]
    if pools:
        predicates.append(f"has {listed(pools)}")
    if piece.items:
        items = (
            stack_text(f"“{item}”", count) + _secret(item in piece.secret_items) for item, count in piece.counts.items()
        )
        predicates.append(f"carries {listed(items)}")
    return Sentence([name], [Predicate(predicate) for predicate in predicates], _mark(piece), routine=True)


def _is_worth_telling(pool: str, gauge: GaugeStatus, playing: bool) -> bool:
    if gauge.lasting and gauge.max is None and pool != HP:
        return bool(gauge.value) and (playing or is_holding(pool, Gauge(gauge.value, lasting=True)))
    return gauge.lasting or (playing and bool(gauge.value or gauge.max))


def _npc(name: str, piece: PieceStatus, labels: Labels) -> Sentence:
    predicates = [f"is {state_text(piece, labels) or 'there'}", *_conditions(piece, labels)]
    return Sentence([name], [Predicate(predicate) for predicate in predicates], _mark(piece), routine=True)


def _conditions(piece: PieceStatus, labels: Labels) -> list[str]:
    return [phrase for name in piece.conditions if (phrase := condition_phrases(name, labels)[0])]
