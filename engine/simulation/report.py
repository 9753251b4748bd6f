"""`Simulation`, the report of what happened in each plan's runs."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from ..language.scripts import Line
from ..odds.distribution import interval, margin
from .tally import Example, Observation, Tally


class Share(Struct):
    """A share of the runs. `low` and `high` are its 95% confidence interval."""

    share: float
    low: float
    high: float


class MeterResult(Struct):
    mean: float
    """The meter's mean value at the end of a run."""
    fills: Share
    rounds: dict[int, float]
    """For each round, the share of all runs in which the meter first filled in that round."""


class LineResult(Struct):
    line: str
    place: str
    runs: int
    share: Share
    causes: dict[str, int]
    """The number of runs with each cause. One run can have several causes."""


class PlanResult(Struct, kw_only=True):
    name: str
    lines: int
    runs: int
    margin: float
    """The widest 95% margin of error of any share."""
    states: dict[str, dict[str, float]]
    """For each PC, the share of runs that end with the PC in each state."""
    known_by: dict[str, dict[str, dict[str, float]]]
    """The same for each PC's state towards each NPC, in rules that have those. The best hidden state is left out."""
    through: dict[str, Share]
    """For each PC, the runs in which the PC is never in the last state of the ladder, which is being found."""
    clean: dict[str, Share]
    """For each PC, the runs in which the PC gets through and no line makes them less hidden."""
    all_through: Share
    all_clean: Share
    meters: dict[str, MeterResult]
    outcomes: dict[str, float]
    goes_wrong: list[LineResult]
    """The lines that make a PC less hidden or raise a meter by a roll, with the most frequent first."""
    unplayable: list[LineResult]
    runs_with_unplayable: int
    passed_over: list[LineResult]
    """The answers written in the plan that were skipped because no choice was waiting."""
    policy_answers: dict[str, int]
    examples: dict[Example, int]


class Simulation(Struct):
    plans: list[PlanResult]
    seed: int
    policy: tuple[str, ...]
    safest: int | None
    """The number of the safest of several plans, from 1. It is None if the runs cannot tell them apart."""


def plan_result(name: str, lines: Sequence[Line], tally: Tally, order: Sequence[str]) -> PlanResult:
    """Build a plan's report from its tally.

    `order` lists the known PCs, states and meters in the order to show them.
    """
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
        """Group a PC's final states by NPC, starting with the NPC who most often knows of the PC."""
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
    """The number of the plan that most often gets everybody through.

    Plans too close to call are ranked by `all_clean`.
    """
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
