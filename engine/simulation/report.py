"""What a simulation found."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from ..language.scripts import Line
from ..odds.distribution import interval, margin
from .tally import Example, Observation, Tally


class Share(Struct):
    """Of the runs. The truth lies from `low` to `high`, 19 times in 20."""

    share: float
    low: float
    high: float


class MeterResult(Struct):
    mean: float
    """At the end."""
    fills: Share
    rounds: dict[int, float]
    """The share of all runs in which it first filled in each round."""


class LineResult(Struct):
    line: str
    place: str
    runs: int
    share: Share
    causes: dict[str, int]
    """In how many runs. One run can have several."""


class PlanResult(Struct, kw_only=True):
    name: str
    lines: int
    runs: int
    margin: float
    """How far off any share may be, 19 times in 20."""
    states: dict[str, dict[str, float]]
    """Each PC's, at the end."""
    known_by: dict[str, dict[str, dict[str, float]]]
    """What each PC is to each NPC at the end, under rules that have a state for each. Best hidden is left out."""
    through: dict[str, Share]
    """A PC gets through who is never put in the last state of the rules, and does not end in it."""
    clean: dict[str, Share]
    """Through, and never left less hidden by any line."""
    all_through: Share
    all_clean: Share
    meters: dict[str, MeterResult]
    outcomes: dict[str, float]
    goes_wrong: list[LineResult]
    """The worst first."""
    unplayable: list[LineResult]
    runs_with_unplayable: int
    passed_over: list[LineResult]
    """The plan's own answers, when there was no choice to answer."""
    policy_answers: dict[str, int]
    examples: dict[Example, int]


class Simulation(Struct):
    plans: list[PlanResult]
    seed: int
    policy: tuple[str, ...]
    safest: int | None
    """Its place among several plans, from 1. None if the runs cannot tell."""


def plan_result(name: str, lines: Sequence[Line], tally: Tally, order: Sequence[str]) -> PlanResult:
    """`order` holds the names and states that are known beforehand, in the order in which to give them."""
    runs = tally.runs

    def share(count: int) -> Share:
        return Share(count / runs, *interval(count, runs))

    def rank(word: int | str) -> tuple[int, int | str]:
        return order.index(word) if isinstance(word, str) and word in order else len(order), word

    def counts(*kinds: str) -> list[tuple[Observation, int]]:
        found = [seen for seen in tally.observations if seen.kind in kinds]
        found.sort(key=lambda seen: (seen.line_index, seen.kind, rank(seen.name), rank(seen.value), seen.npc))
        return [(seen, tally.observations[seen]) for seen in found]

    def by_npc(ends: Iterable[tuple[Observation, int]]) -> dict[str, dict[str, float]]:
        """The NPC who most often knows something comes first."""
        found: dict[str, dict[str, float]] = {}
        for seen, count in ends:
            found.setdefault(seen.npc, {})[str(seen.value)] = count / runs
        return dict(sorted(found.items(), key=lambda pair: -sum(pair[1].values())))

    def by_name(kind: str) -> dict[str, dict[int | str, int]]:
        groups = groupby(counts(kind), lambda pair: pair[0].name)
        return {name: {seen.value: count for seen, count in group} for name, group in groups}

    def by_line(*kinds: str) -> list[LineResult]:
        results: list[LineResult] = []
        for index, group in groupby(counts(*kinds), lambda pair: pair[0].line_index):
            causes = {_cause(seen): count for seen, count in sorted(group, key=lambda pair: -pair[1])}
            count = tally.wrong[index] if "drop" in kinds else sum(causes.values())
            line = lines[index] if 0 <= index < len(lines) else Line("(the answer to a choice)")
            results.append(LineResult(line.text, line.place, count, share(count), causes))
        return results

    states, fills = by_name("state"), by_name("full")
    return PlanResult(
        name=name,
        lines=len(lines),
        runs=runs,
        margin=margin(runs),
        states={pc: {str(state): n / runs for state, n in ends.items() if state} for pc, ends in states.items()},
        known_by={pc: by_npc(ends) for pc, ends in groupby(counts("known"), lambda pair: pair[0].name)},
        through={pc: share(tally.through[pc]) for pc in states},
        clean={pc: share(tally.clean[pc]) for pc in states},
        all_through=share(tally.through[""]),
        all_clean=share(tally.clean[""]),
        meters={
            meter: MeterResult(
                sum(int(value) * count for value, count in ends.items()) / runs,
                share(sum(fills.get(meter, {}).values())),
                {int(round_): count / runs for round_, count in fills.get(meter, {}).items()},
            )
            for meter, ends in by_name("meter").items()
        },
        outcomes={seen.name: count / runs for seen, count in counts("outcome")},
        goes_wrong=sorted(by_line("drop", "rise"), key=lambda line: -line.runs),
        unplayable=by_line("unplayable"),
        runs_with_unplayable=tally.with_unplayable,
        passed_over=by_line("passed"),
        policy_answers={seen.name: count for seen, count in counts("policy")},
        examples=dict(sorted(tally.examples.items())),
    )


def safest(plans: Sequence[PlanResult]) -> int | None:
    """The plan that most often gets everyone through or, among those too close to tell, gets them through clean."""
    close = dict(enumerate(plans, 1))
    for shares in ([plan.all_through for plan in plans], [plan.all_clean for plan in plans]):
        floor = max(shares[number - 1].low for number in close)
        close = {number: plan for number, plan in close.items() if shares[number - 1].high >= floor}
    return next(iter(close)) if len(close) == 1 < len(plans) else None


def _cause(seen: Observation) -> str:
    match seen.kind:
        case "drop":
            return f"{seen.name} {seen.value}"
        case "rise":
            return f"{seen.name} rises"
        case "passed":
            return "no choice was waiting"
        case _:
            return seen.name
