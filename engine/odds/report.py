"""`Odds`, the report on a line, which arranges its chances by what a GM would ask about."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import groupby
from typing import TypeVar

from msgspec import Struct, to_builtins

from ...journal.commands import Command
from ...journal.pieces import Gauge, Labels, Piece
from ...journal.text import listed
from ...projections.board import Board
from ...projections.board.ladder import Ladder
from ...projections.text.sentences import condition_phrases, towards
from .distribution import Distribution, margin
from .effects import Effect

T = TypeVar("T", int, str)
Chances = dict[str, Fraction]


class Spread(Struct):
    """The chance of each value that a pool or a meter can have after the line."""

    before: int
    after: dict[int, Fraction]

    @property
    def mean_change(self) -> float:
        return float(sum(value * chance for value, chance in self.after.items())) - self.before


class Odds(Struct, kw_only=True):
    """The odds of one line. Impossible results are left out, and so are values that cannot change, except `states`."""

    line: str
    exact: bool
    pc: str | None
    """The PC whom the line concerns: the one who acts, or else the first that it names, or else the most at risk."""
    states: Chances
    """The chance of each state of `pc`, from best hidden to found. The chances sum to 1."""
    others: dict[str, Chances]
    """The chances of other pieces' states, by the piece's name."""
    known_by: dict[str, dict[str, Chances]]
    """The chances of each PC's state towards each NPC, in rules that have those. `results` has them in words."""
    pools: dict[str, dict[str, Spread]]
    meters: dict[str, Spread]
    totals: dict[int, Fraction]
    """The chance of each total, for the table's `roll` or `init`."""
    choices: Chances
    """The chance of each choice that the line can leave to a player. Odds stop there, and do not answer it."""
    results: Chances
    """The chances of all other results, in words. Several of them can happen together."""
    refused: Chances
    """The chance of each cause of refusal, where only some rolls make the line unplayable."""
    remarks: list[str]
    ladder: list[str]
    """All the states of a PC, from best hidden to found."""
    samples: int = 0
    margin: float = 0
    """The 95% margin of error of sampled odds, or 0 if they are exact."""
    inexact_because: str = ""

    def json(self) -> dict[str, object]:
        return to_builtins(self, enc_hook=str, str_keys=True)


def percent(chance: Fraction | float) -> str:
    """Format a chance as a percentage. Only the impossible shows as 0%, and only the certain as 100%."""
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{float(chance):.1%}"


def report(line: str, command: Command, board: Board, distribution: Distribution) -> Odds:
    marginals = _Marginals(board, distribution)
    states = {piece.id: marginals.states(piece) for piece in marginals.pieces.values()}
    ladder = Ladder.of(distribution.labels)
    pc = _pc_concerned(command, marginals.pieces, states, ladder)
    pools = {piece.name: marginals.spreads("pool", piece.id, piece.pools) for piece in marginals.pieces.values()}
    known_by = {p.name: known for p in marginals.pieces.values() if (known := marginals.known_by(p))}
    return Odds(
        line=line,
        exact=not distribution.samples,
        pc=pc and pc.name,
        states=states[pc.id] if pc else {},
        others={
            p.name: states[p.id] for p in marginals.pieces.values() if p is not pc and set(states[p.id]) - {p.state}
        },
        known_by=known_by,
        pools={name: spreads for name, spreads in pools.items() if spreads},
        meters=marginals.spreads("meter", None, board.meters),
        totals=dict(sorted((int(e.value), chance) for e, chance in marginals.chances.items() if e.kind == "total")),
        choices=marginals.in_words("choice"),
        results=known_in_words(known_by, distribution.labels)
        | marginals.in_words("said", "noticed", "condition", "outcome"),
        refused=distribution.refusals,
        remarks=sorted(
            effect.name for effect, chance in marginals.chances.items() if effect.kind == "remark" and chance == 1
        ),
        ladder=list(ladder),
        samples=distribution.samples,
        margin=margin(distribution.samples),
        inexact_because=distribution.inexact_because,
    )


def _pc_concerned(
    command: Command, pieces: dict[str, Piece], states: dict[str, Chances], ladder: Ladder
) -> Piece | None:
    def risk(pc: Piece) -> tuple[Fraction, bool]:
        chances = states[pc.id]
        worse = [chance for state, chance in chances.items() if ladder.worsens(pc.state, state)]
        return sum(worse, Fraction()), len(chances) > 1

    pcs = {key: piece for key, piece in pieces.items() if piece.kind == "pc"}
    named = [pcs[key] for key in (command.actor, *command.targets) if key in pcs]
    if named:
        return named[0]
    at_risk = max(pcs.values(), key=risk, default=None)
    return at_risk if at_risk and (len(pcs) == 1 or set(states[at_risk.id]) - {at_risk.state}) else None


class _Marginals:
    """The chance of each effect by itself, whatever others come with it."""

    def __init__(self, board: Board, distribution: Distribution) -> None:
        self._distribution, self._labels = distribution, distribution.labels
        self.pieces = board.pieces | distribution.new_pieces
        self.chances: defaultdict[Effect, Fraction] = defaultdict(Fraction)
        for effects, chance in distribution.effects.items():
            for effect in effects:
                self.chances[effect] += chance

    def states(self, piece: Piece) -> Chances:
        chances = self._values("state", piece.id, "", piece.state)
        order = dict.fromkeys([*self._labels.states.get(piece.kind, ()), *sorted(chances)])
        return {state: chances[state] for state in order if state and state in chances}

    def known_by(self, pc: Piece) -> dict[str, Chances]:
        """The chances of the PC's state towards each NPC for whom the line can change it, by the NPC's name."""
        touched = {e.name for e in self.chances if e.kind == "known" and e.piece == pc.id and e.value}
        found: dict[str, Chances] = {}
        for npc in (npc for npc in self.pieces.values() if npc.id in touched):
            chances = self._values("known", pc.id, npc.id, pc.known_by.get(npc.id, ""))
            found[npc.name] = {state: chances[state] for state in Ladder.of(self._labels) if state in chances}
        return found

    def spreads(self, kind: str, piece: str | None, gauges: Mapping[str, Gauge]) -> dict[str, Spread]:
        spreads = {
            name: Spread(gauge.value, dict(sorted(self._values(kind, piece, name, gauge.value).items())))
            for name, gauge in gauges.items()
        }
        return {name: spread for name, spread in spreads.items() if list(spread.after) != [spread.before]}

    def in_words(self, *kinds: str) -> Chances:
        """The chance of each effect of these kinds, keyed by its wording. Effects worded alike count once in a play."""
        texts = {e: " ".join(filter(None, self._words(e))) for e in self.chances if e.kind in kinds}
        said: defaultdict[str, Fraction] = defaultdict(Fraction)
        for effects, chance in self._distribution.effects.items():
            for text in {texts[effect] for effect in effects if texts.get(effect)}:
                said[text] += chance
        return dict(sorted(said.items(), key=lambda pair: (-pair[1], pair[0])))

    def _words(self, effect: Effect) -> Iterable[str]:
        who = self._name(effect.piece)
        match effect.kind:
            case "said":
                return who, effect.name
            case "noticed" if effect.value:
                return self._name(effect.name), "notices", who
            case "condition":
                begins, ends = condition_phrases(effect.name, self._labels)
                return (who, begins) if effect.value else (who, ends) if ends else ()
            case "choice" if effect.value:
                return who, f"chooses: {effect.value}"
            case "outcome" if effect.value:
                return (f"The encounter ends ({effect.value})",)
            case _:
                return ()

    def _name(self, key: str | None) -> str:
        return self.pieces[key].name if key in self.pieces else ""

    def _values(self, kind: str, piece: str | None, name: str, before: T) -> dict[T, Fraction]:
        """The chance of each final value of a state, a pool or a meter.

        A path that does not change the value leaves it as `before`. A new piece has no value on paths that never add
        it.
        """
        found = {type(before)(e.value): chance for e, chance in self.chances.items() if e[:3] == (kind, piece, name)}
        if piece not in self._distribution.new_pieces and (untouched := 1 - sum(found.values(), Fraction())):
            found[before] = found.get(before, 0) + untouched
        return found


def known_in_words(known_by: Mapping[str, Mapping[str, dict[str, Fraction]]], labels: Labels) -> dict[str, Fraction]:
    """The chances of each PC's state towards each NPC, keyed by a sentence.

    NPCs with the same chances share a sentence. Its chance is for each of them alone, and not for all at once.
    """
    said: dict[str, Fraction] = {}
    for pc, by_npc in known_by.items():
        alike: defaultdict[tuple[tuple[str, Fraction], ...], list[str]] = defaultdict(list)
        for npc, chances in by_npc.items():
            alike[tuple(chances.items())].append(npc)
        for chances, npcs in alike.items():
            whom = f"each of {listed(_with_ranges(npcs))}" if npcs[1:] else npcs[0]
            said |= {f"{pc} is {towards(state, labels)} {whom}": chance for state, chance in chances}
    return said


def _with_ranges(names: list[str]) -> Iterator[str]:
    """The names, with three or more that are numbered in a row shortened to a range such as `Guard 1 to 6`."""

    def run_of(placed: tuple[int, str]) -> object:
        stem, _, number = placed[1].rpartition(" ")
        return (stem, int(number) - placed[0]) if stem and number.isdecimal() else placed

    for _, group in groupby(enumerate(names), run_of):
        run = [name for _, name in group]
        yield from [f"{run[0]} to {run[-1].split()[-1]}"] if run[2:] else run
