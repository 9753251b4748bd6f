"""How a simulation is shown."""

from collections.abc import Iterator
from math import ceil, floor

from rich.text import Text

from ....engine.odds import percent
from ....engine.simulation import LineResult, PlanResult, Share, Simulation
from ....journal.text import counted, listed
from ....projections.formatting import words
from ...output import plain
from .charts import bar, columns

_WORST_SHOWN = 3
_EXAMPLES = {"clean": "is clean", "through": "gets through after a slip", "found": "has someone found"}


def simulation_lines(simulation: Simulation) -> Iterator[Text]:
    for plan in simulation.plans:
        yield from _plan_lines(plan)
        yield Text()
    if len(simulation.plans) > 1:
        yield from _verdict(simulation)
    if any(plan.policy_answers for plan in simulation.plans):
        taken = ", else ".join([*simulation.policy, "the first answer offered"])
        yield Text(f"Where a plan gives no answer to a choice, players take {taken}. --policy changes that.", "dim")
    yield Text("A PC gets through if never found, and is clean if never even less hidden than before.", "dim")
    yield Text(f"Seed {simulation.seed}. The truth lies in each range 19 times in 20.", "dim")


def estimate_lines(so_far: Simulation, runs: int) -> Iterator[Text]:
    """The live estimate that is shown while the runs go on, with a row for each plan."""
    rows = [[Text(), *(Text(title, "dim") for title in ("All get through", "", "Clean", "Margin", "Runs"))]]
    for plan in so_far.plans:
        done = [Text(f"±{plan.margin:.1%}"), Text(f"{plan.runs:,} of {runs:,}", "dim")]
        rows.append([plain(plan.name), *_through(plan.all_through, plan.all_clean), *done])
    yield from columns(rows)
    yield Text("Ctrl-C stops here, and shows the report so far.", "dim")


def _plan_lines(plan: PlanResult) -> Iterator[Text]:
    yield plain(plan.name, "bold").append(f"  {counted(plan.lines, 'line')}, {plan.runs:,} runs", "not bold dim")
    rows = [[Text(), Text("Gets through", "dim"), Text(), Text("Clean", "dim"), Text("Ends", "dim")]]
    for name, states in plan.states.items():
        ends = ", ".join(f"{words(state)} {percent(share)}" for state, share in states.items())
        rows.append([plain(name), *_through(plan.through[name], plan.clean[name]), plain(ends)])
    if len(plan.states) > 1:
        rows.append([Text("Everyone", "bold"), *_through(plan.all_through, plan.all_clean), Text()])
    yield from columns(rows if plan.states else ())
    for name, npcs in plan.known_by.items():
        yield Text.assemble("  ", plain(name), " at the end, to those who most often know of them:")
        for npc, states in list(npcs.items())[:_WORST_SHOWN]:
            yield plain(f"    {npc}: {', '.join(f'{words(state)} {percent(p)}' for state, p in states.items())}", "dim")
    for name, meter in plan.meters.items():
        if meter.mean or meter.fills.share:
            when = ", ".join(f"round {number} {percent(share)}" for number, share in meter.rounds.items())
            fills = f"fills in {_ranged(meter.fills)}: {when}" if when else "fills in no run"
            yield plain(f"  {words(name).capitalize()} ends at {meter.mean:.1f} on average, and {fills}.")
    for outcome, share in plan.outcomes.items():
        yield plain(f"  The encounter ends ({outcome}) in {percent(share)}.")
    yield from _lines("Most often goes wrong:", "yellow", plan.goes_wrong[:_WORST_SHOWN], plan.runs)
    yield from _lines("Could not be played:", "red", plan.unplayable, plan.runs)
    yield from _lines("Passed over:", "dim", plan.passed_over, plan.runs)
    if plan.policy_answers:
        taken = listed(f"{answer} {count / plan.runs:.2f}" for answer, count in plan.policy_answers.items())
        yield Text(f"  Answers by the policy, in an average run: {taken}.", "dim")
    yield Text(f"  For --save: {'; '.join(f'run {n} {_EXAMPLES[kind]}' for kind, n in plan.examples.items())}.", "dim")


def _through(through: Share, clean: Share) -> list[Text]:
    return [Text(_ranged(through)), bar(through.share, "green", 10), Text(percent(clean.share))]


def _ranged(share: Share) -> str:
    """A share as a percentage, followed by its confidence interval."""
    return f"{percent(share.share)} ({floor(1000 * share.low) / 10:g}–{ceil(1000 * share.high) / 10:g})"


def _lines(heading: str, style: str, lines: list[LineResult], runs: int) -> Iterator[Text]:
    if lines:
        yield Text(f"  {heading}", style)
    for line in lines:
        yield plain(f"    {_ranged(line.share)}  {line.line}").append_text(plain(f"  {line.place}", "dim"))
        causes = [f"{percent(count / runs)}  {cause}" for cause, count in line.causes.items()]
        if more := len(causes[_WORST_SHOWN:]):
            causes[_WORST_SHOWN:] = [f"and {counted(more, 'rarer cause')}, which --json lists"]
        yield from (plain(f"        {cause}", "dim") for cause in (causes if causes[1:] else line.causes))


def _verdict(simulation: Simulation) -> Iterator[Text]:
    plans = simulation.plans
    if simulation.safest is None:
        yield Text("Too close to call: no plan is safer than all the rest by more than the margin.", "bold")
        return
    best = plans[simulation.safest - 1]
    others = [plan for plan in plans if plan is not best]
    yield plain(f"{best.name} is {'safest' if others[1:] else 'safer'}.", "bold green")
    ours, theirs = _measures(best), [_measures(plan) for plan in others]
    for measure, share in ours.items():
        if any(each.get(measure, 0) != share for each in theirs):
            against = listed(percent(each.get(measure, 0)) for each in theirs)
            yield plain(f"  {measure} in {percent(share)} of runs, against {against}.")
    for plan in others:
        for worst in plan.goes_wrong[:1]:
            yield plain(f"  The weak point of {plan.name} is `{worst.line}` ({percent(worst.share.share)}).")
    if best.runs_with_unplayable:
        share = percent(best.runs_with_unplayable / best.runs)
        yield plain(f"  But in {share} of its runs a line could not be played, and so risked nothing.", "yellow")


def _measures(plan: PlanResult) -> dict[str, float]:
    fills = {f"{words(name).capitalize()} fills": meter.fills.share for name, meter in plan.meters.items()}
    return {"Everyone gets through": plan.all_through.share, "Everyone is clean": plan.all_clean.share, **fills}
