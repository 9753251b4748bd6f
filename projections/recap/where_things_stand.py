"""The closing section of a recap, "Where things stand": the meters, the pieces and any pending choice."""

from ...journal.pieces import AWAY, Gauge, Labels
from ...journal.text import listed
from ..board import Board
from ..formatting import gauge_text, words
from ..status import GaugeStatus, PieceStatus, Status, status_of
from ..story import condition_phrases
from .sentences import Predicate, Sentence, merged, names, paragraph, quoted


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
        predicates.append(f"{'is' if playing else 'ends up'} {state_text(piece, labels)}")
        predicates += _conditions(piece, labels) if playing else []
    if piece.noticed_by:
        predicates.append(f"has been noticed by {names(piece.noticed_by)}")
    pools = [
        pool_text(pool, gauge, labels)
        for pool, gauge in piece.pools.items()
        if gauge.lasting or (playing and (gauge.value or gauge.max))
    ]
    if pools:
        predicates.append(f"has {listed(pools)}")
    if piece.items:
        items = (quoted([item]) + _secret(item in piece.secret_items) for item in piece.items)
        predicates.append(f"carries {listed(items)}")
    return Sentence([name], [Predicate(predicate) for predicate in predicates], piece.secret, routine=True)


def _npc(name: str, piece: PieceStatus, labels: Labels) -> Sentence:
    predicates = [f"is {state_text(piece, labels) or 'there'}", *_conditions(piece, labels)]
    return Sentence([name], [Predicate(predicate) for predicate in predicates], piece.secret, routine=True)


def _conditions(piece: PieceStatus, labels: Labels) -> list[str]:
    return [phrase for name in piece.conditions if (phrase := condition_phrases(name, labels)[0])]
