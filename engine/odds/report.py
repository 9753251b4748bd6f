"""The odds of a line, by what a GM would ask about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeVar

from msgspec import Struct, to_builtins

from ...journal.commands import Command
from ...journal.pieces import Gauge, Piece
from ...projections.board import Board
from ...projections.formatting import words
from .margins import margin
from .paths import Weighing
from .results import Fact

T = TypeVar("T", int, str)
Chances = dict[str, Fraction]


class Spread(Struct):
    """What a pool or a meter may be after the line."""

    before: int
    after: dict[int, Fraction]

    @property
    def mean_change(self) -> float:
        return float(sum(value * chance for value, chance in self.after.items())) - self.before


class Odds(Struct, kw_only=True):
    """Whatever cannot happen is left out, and so is whatever the line cannot change, except for `states`."""

    line: str
    exact: bool
    pc: str | None
    """The PC concerned: the one who acts, or else the first that the line names, or else the most at risk."""
    states: Chances
    """Of that PC, from best hidden to found. They sum to 1."""
    others: dict[str, Chances]
    """The states of other pieces, by name."""
    pools: dict[str, dict[str, Spread]]
    meters: dict[str, Spread]
    totals: dict[int, Fraction]
    """For a roll outside the rules."""
    choices: Chances
    """Those that the line may leave a player. Odds do not answer them."""
    results: Chances
    """All else that may come of it, in words. Several can come together."""
    refused: Chances
    """By cause, where only some rolls make the line unplayable. It then changes nothing."""
    remarks: list[str]
    ladder: list[str]
    """All the states of a PC, from best hidden to found."""
    samples: int = 0
    margin: float = 0
    """For sampled odds, how far off any chance may be, 19 times in 20."""
    inexact_because: str = ""

    def json(self) -> dict[str, object]:
        return to_builtins(self, enc_hook=str, str_keys=True)


def report(line: str, command: Command, board: Board, weighing: Weighing) -> Odds:
    facts = _Facts(board, weighing)
    states = {piece.id: facts.states(piece) for piece in facts.pieces.values()}
    ladder = list(weighing.after.labels.states.get("pc", ()))
    pc = _concerned(command, facts.pieces, states, ladder)
    pools = {piece.name: facts.spreads("pool", piece.id, piece.pools) for piece in facts.pieces.values()}
    return Odds(
        line=line,
        exact=not weighing.samples,
        pc=pc and pc.name,
        states=states[pc.id] if pc else {},
        others={p.name: states[p.id] for p in facts.pieces.values() if p is not pc and set(states[p.id]) - {p.state}},
        pools={name: spreads for name, spreads in pools.items() if spreads},
        meters=facts.spreads("meter", None, board.meters),
        totals=dict(sorted((int(f.value), chance) for f, chance in facts.chances.items() if f.kind == "total")),
        choices=facts.in_words("choice"),
        results=facts.in_words("said", "noticed", "condition", "outcome"),
        refused=weighing.refusals,
        remarks=sorted(fact.name for fact, chance in facts.chances.items() if fact.kind == "remark" and chance == 1),
        ladder=ladder,
        samples=weighing.samples,
        margin=margin(weighing.samples),
        inexact_because=weighing.inexact_because,
    )


def _concerned(
    command: Command, pieces: dict[str, Piece], states: dict[str, Chances], ladder: list[str]
) -> Piece | None:
    def risk(pc: Piece) -> tuple[Fraction, bool]:
        worse = ladder[ladder.index(pc.state) + 1 :] if pc.state in ladder else []
        return sum((states[pc.id][state] for state in worse if state in states[pc.id]), Fraction()), len(
            states[pc.id]
        ) > 1

    pcs = {key: piece for key, piece in pieces.items() if piece.kind == "pc"}
    named = [pcs[key] for key in (command.actor, *command.targets) if key in pcs]
    if named:
        return named[0]
    at_risk = max(pcs.values(), key=risk, default=None)
    return at_risk if at_risk and (len(pcs) == 1 or set(states[at_risk.id]) - {at_risk.state}) else None


class _Facts:
    def __init__(self, board: Board, weighing: Weighing) -> None:
        self._labels = weighing.after.labels
        self.pieces = board.pieces | {k: piece for k, piece in weighing.after.pieces.items() if k not in board.pieces}
        self.chances: defaultdict[Fact, Fraction] = defaultdict(Fraction)
        for result, chance in weighing.results.items():
            for fact in result:
                self.chances[fact] += chance

    def states(self, piece: Piece) -> Chances:
        chances = self._values("state", piece.id, "", piece.state)
        order = dict.fromkeys([*self._labels.states.get(piece.kind, ()), *sorted(chances)])
        return {state: chances[state] for state in order if state and state in chances}

    def spreads(self, kind: str, piece: str | None, gauges: Mapping[str, Gauge]) -> dict[str, Spread]:
        spreads = {
            name: Spread(gauge.value, dict(sorted(self._values(kind, piece, name, gauge.value).items())))
            for name, gauge in gauges.items()
        }
        return {name: spread for name, spread in spreads.items() if list(spread.after) != [spread.before]}

    def in_words(self, *kinds: str) -> Chances:
        said: defaultdict[str, Fraction] = defaultdict(Fraction)
        for fact, chance in self.chances.items():
            if fact.kind in kinds and (text := " ".join(filter(None, self._words(fact)))):
                said[text] += chance
        return dict(sorted(said.items(), key=lambda pair: (-pair[1], pair[0])))

    def _words(self, fact: Fact) -> Iterable[str]:
        who = self._name(fact.piece)
        match fact.kind:
            case "said":
                return who, fact.name
            case "noticed" if fact.value:
                return self._name(fact.name), "notices", who
            case "condition":
                begins, ends = self._labels.conditions.get(fact.name, (f"is {words(fact.name)}", ""))
                return (who, begins) if fact.value else (who, ends) if ends else ()
            case "choice" if fact.value:
                return who, f"chooses: {fact.value}"
            case "outcome" if fact.value:
                return (f"The encounter ends ({fact.value})",)
            case _:
                return ()

    def _name(self, key: str | None) -> str:
        return self.pieces[key].name if key in self.pieces else ""

    def _values(self, kind: str, piece: str | None, name: str, before: T) -> dict[T, Fraction]:
        """On a path that does not touch a value, it stays as it was."""
        found = {type(before)(f.value): chance for f, chance in self.chances.items() if f[:3] == (kind, piece, name)}
        if untouched := 1 - sum(found.values(), Fraction()):
            found[before] = found.get(before, 0) + untouched
        return found
