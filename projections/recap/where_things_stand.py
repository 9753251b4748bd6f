"""The closing section of a recap, "Where things stand": the meters, the pieces and any pending choice."""

from collections import Counter

from msgspec.structs import replace

from ...journal.pieces import AWAY, DOWN, HP, Gauge, Labels
from ...journal.text import listed
from ..board import Board
from ..board.stacks import counts_of
from ..board.status import GaugeStatus, PieceStatus, Status, status_of
from ..description import Description, PieceFact, describe
from ..formatting import meter_name, words
from ..players.states import is_secret_state
from ..text.clause import Clause
from ..text.sentences import condition_clause, condition_phrases
from .english import with_full_stop
from .passages import plain
from .piece_phrases import fact_phrases, level_phrase, marked, state_phrase
from .sentences import Predicate, Sentence, merged, paragraph
from .story.loot import is_holding
from .story.naming import StoryNames

_LATEST_THINGS = 3
_NOT_SHARED = ("xp", "level")
_WOUNDED = 3 / 4
"""A PC with more than this share of their hit points is not reported as wounded."""


def standing(board: Board) -> list[str]:
    """The full closing section. After an encounter has ended, it tells only what lasts, and who was noticed."""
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
    """The short closing section.

    It has the meters that have moved, who is hurt or has a condition and, while the encounter goes on, the PCs' states.
    """
    status, labels = status_of(board, ""), board.labels
    playing = status.encounter is not None and status.encounter.outcome is None
    meters = {name: meter for name, meter in status.meters.items() if _counts(meter, playing)}
    present = {name: piece for name, piece in status.pieces.items() if AWAY not in piece.conditions}
    troubles = (
        Sentence([name], [Predicate(phrase) for phrase in phrases], routine=True)
        for name, piece in present.items()
        if (playing or piece.kind == "pc") and (phrases := _troubles(name, piece, labels, playing))
    )
    lines = [paragraph(troubles), _meters(replace(status, meters=meters), playing)]
    return [*filter(None, lines), *(f"{choice.piece} has a choice to make." for choice in status.choices)]


def holdings(board: Board, *, briefly: bool) -> list[str]:
    """What each PC holds. With `briefly`, only their latest items, and a party's money is added up."""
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
    """Whether a meter is still at stake. After an encounter, only a lasting meter that is not yet full is."""
    return bool(meter.value) and (playing or (meter.lasting and meter.value != meter.max))


def _troubles(name: str, piece: PieceStatus, labels: Labels, playing: bool) -> list[str]:
    """The phrases for a piece's state, conditions and wounds. All that begin with "is" are joined into one."""
    description, is_pc = describe(piece), piece.kind == "pc"
    state = Clause.being(name, state_phrase(description.state, "pc", labels))
    clauses = [state] if playing and is_pc and piece.state else []
    conditions = (fact.name for fact in description.of_kind("condition"))
    held = [one for one in conditions if one not in labels.conditions or (playing and is_pc)]
    clauses += [Clause.being(name, DOWN) if one == DOWN else condition_clause(name, one, labels) for one in held]
    for fact in description.about("health") if is_pc else ():
        if (hp := fact.gauge) and 0 < hp.value <= _WOUNDED * (hp.max or 0):
            clauses.append(Clause.being(name, f"on {level_phrase(hp)} hp"))
    ways = listed(clause.state for clause in clauses if clause.state)
    return [f"is {ways}"] * bool(ways) + [clause.phrase for clause in clauses if clause.phrase and not clause.state]


def in_short(board: Board) -> str:
    """A summary in one line: the state of each PC, and the meters."""
    status = status_of(board, "")
    states = (
        Sentence([name], [Predicate(f"is {state_phrase(describe(pc).state, 'pc', board.labels)}")], routine=True)
        for name, pc in status.pieces.items()
        if pc.kind == "pc" and pc.state
    )
    return f"{paragraph(states)} {_meters(status, True)}".strip()


def _mark(piece: PieceStatus) -> str:
    return "secret" if piece.secret else "unseen" if piece.unseen else ""


def _meters(status: Status, playing: bool) -> str:
    levels = [
        f"{meter_name(name)} {'stands' if playing or meter.lasting else 'ends'} at "
        + marked(level_phrase(meter), meter.secret)
        for name, meter in status.meters.items()
        if meter.value or (playing and meter.max)
    ]
    return f"{listed(levels)}." if levels else ""


def _pc(name: str, piece: PieceStatus, labels: Labels, playing: bool) -> Sentence:
    description = describe(piece)

    def told(facts: list[PieceFact]) -> list[str]:
        return [phrase for fact in facts for phrase in fact_phrases(fact, labels)]

    predicates = ["is away"] if AWAY in piece.conditions else []
    if piece.state and not predicates:
        state = marked(state_phrase(description.state, "pc", labels), is_secret_state(piece.state, labels))
        predicates.append(f"{'is' if playing else 'ends up'} {state}")
        predicates += _conditions(description, labels) if playing else []
    predicates += (f"has been {phrase}" for phrase in told(description.of_kind("noticed_by")))
    predicates += (f"is {phrase}" for phrase in told(description.of_kind("known_by")) if playing)
    if pools := told([f for f in description.facts if f.gauge and _is_worth_telling(f.name, f.gauge, playing)]):
        predicates.append(f"has {listed(pools)}")
    if items := told(description.of_kind("item")):
        predicates.append(f"carries {listed(items)}")
    return Sentence([name], [Predicate(predicate) for predicate in predicates], _mark(piece), routine=True)


def _is_worth_telling(pool: str, gauge: GaugeStatus, playing: bool) -> bool:
    if gauge.lasting and gauge.max is None and pool != HP:
        return bool(gauge.value) and (playing or is_holding(pool, Gauge(gauge.value, lasting=True)))
    return gauge.lasting or (playing and bool(gauge.value or gauge.max))


def _npc(name: str, piece: PieceStatus, labels: Labels) -> Sentence:
    description = describe(piece)
    predicates = [f"is {state_phrase(description.state, 'npc', labels) or 'there'}", *_conditions(description, labels)]
    return Sentence([name], [Predicate(predicate) for predicate in predicates], _mark(piece), routine=True)


def _conditions(description: Description, labels: Labels) -> list[str]:
    return [phrase for fact in description.of_kind("condition") if (phrase := condition_phrases(fact.name, labels)[0])]
