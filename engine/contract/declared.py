"""Checking that a rule uses only what its system declares, so that a mistake in a rule is refused and never stored."""

from collections.abc import Callable, Collection
from typing import Any

from ...journal import events as ev
from ...journal.errors import Refusal
from ...journal.pieces import TABLE_CONDITIONS, Gauge
from ...journal.text import suggestion
from ...projections.board import Board
from .system import System


def faulty_rule(rules: str, what: str, advice: str = "") -> Refusal:
    hint = f"{advice} The fault is in the package of those rules, and not in the line."
    return Refusal(f"A rule of “{rules}” {what}." if rules else f"A rule {what}.", hint.strip())


def gauge_named(name: str, gauges: dict[str, Gauge], system: System) -> Gauge:
    _require(name, gauges, "pool or meter", system)
    return gauges[name]


def _require(word: str, declared: Collection[str], what: str, system: System) -> None:
    if word not in declared:
        cause = f"uses the {what} “{word}”, which is not declared there"
        raise faulty_rule(system.name, cause, suggestion(str(word), declared))


def _state(event: ev.StateChanged, board: Board, system: System) -> None:
    _require(event.after, system.sheet(board.piece(event.piece).kind).states, "state", system)


def _known(event: ev.KnownChanged, board: Board, system: System) -> None:
    if event.state:
        _require(event.state, system.sheet(board.piece(event.piece).kind).towards, "state towards an NPC", system)


def _newcomer(event: ev.Joined, board: Board, system: System) -> None:
    # A piece that only visits from an earlier encounter keeps the state that its own rules gave it.
    if event.visibility != "gm":
        _require(event.record.state, system.sheet(event.record.kind).states or ("",), "state", system)


def _condition(event: ev.ConditionChanged, board: Board, system: System) -> None:
    conditions = system.sheet(board.piece(event.piece).kind).conditions
    _require(event.condition, [*(condition.name for condition in conditions), *TABLE_CONDITIONS], "condition", system)


def _phase(event: ev.PhaseChanged, board: Board, system: System) -> None:
    _require(event.after, system.phases, "phase", system)


def _answers(event: ev.ChoiceChanged, board: Board, system: System) -> None:
    if event.choice:
        for answer in event.choice.answers or ("",):
            _require(answer, system.answers[board.piece(event.piece).kind], "answer", system)


CHECKS: dict[type, Callable[[Any, Board, System], None]] = {
    ev.StateChanged: _state,
    ev.KnownChanged: _known,
    ev.Joined: _newcomer,
    ev.ConditionChanged: _condition,
    ev.PhaseChanged: _phase,
    ev.ChoiceChanged: _answers,
}
"""The check for each type of event. It runs before the event is folded."""
