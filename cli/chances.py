"""odds and simulate."""

import os
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from ..engine import Campaign, Script
from ..engine.campaign import Run
from ..engine.language.words import join_arguments, quoted
from ..engine.odds import Odds, Spread, percent
from ..journal.errors import Refusal
from ..journal.text import fold_text
from ..projections.formatting import words
from .charts import bar, columns, state_style
from .completing import line_words
from .options import At, JournalOption, Json, opened
from .output import plain, progress_bar, show, show_branch, show_json, show_lines
from .telling import story_lines

_LONGEST_FRACTION = 21
_MOST_TOTALS = 40
_ROOM_FOR_BARS = 44
_INTERRUPTED = 130

Row = tuple[str, str]
"""What a chance is about, and which value of it."""


def odds(
    line: Annotated[
        list[str],
        typer.Argument(metavar="LINE...", help="One line, or several, each in quotes.", autocompletion=line_words),
    ],
    at: At = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Show the chance of each result of a line, or compare several lines. Nothing is written."""
    with opened(journal) as campaign:
        found = _odds_of_arguments(campaign, line, at)
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json([one.json() for one in found] if found[1:] else found[0].json())
    else:
        show_lines(compared_lines(found) if found[1:] else odds_lines(found[0]))


def simulate(
    plans: Annotated[list[Path], typer.Argument(metavar="PLAN...", readable=False, help="Scripts of lines, or -.")],
    runs: Annotated[int, typer.Option(metavar="N", help="How many times to play each plan.")] = 10_000,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same runs, on any machine.")] = 0,
    policy: Annotated[
        str, typer.Option(metavar="ANSWERS", help="How players choose, best first, as in `escape,spend`.")
    ] = "",
    cores: Annotated[int | None, typer.Option(metavar="N", help="By default, all of them.")] = None,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Keep one run as a what-if branch.")] = None,
    run: Annotated[int | None, typer.Option(metavar="N", help="The run to keep. By default the first.")] = None,
    plan: Annotated[int | None, typer.Option(metavar="K", help="Whose run to keep, of several plans.")] = None,
    at: At = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play plans many times from the present board, and compare them. Nothing is written without `--save`."""
    from ..engine.simulation import MOST_CORES, Trial
    from .trials import simulation_lines

    if save is None and (run, plan) != (None, None):
        raise Refusal("--run and --plan choose a run to keep.", "Add --save NAME, or for how many to play, --runs N.")
    if save is not None and plan is None and len(plans) > 1:
        raise Refusal("There are several plans, and a run belongs to one.", "Say which with --plan 1, --plan 2, ...")
    scripts = [Script.of_stream(sys.stdin.buffer, "Standard input") if str(p) == "-" else Script.read(p) for p in plans]
    cores = min(os.cpu_count() or 1, MOST_CORES) if cores is None else cores
    trial = Trial(scripts, runs, seed, policy.casefold().replace(",", " ").split(), cores)
    with opened(journal) as campaign:
        if save is not None:
            kept = campaign.save_run(trial, 1 if plan is None else plan, 1 if run is None else run, save, at=at)
            show_branch(campaign.current_branch, errors=json)
            _show_kept(kept, save.strip(), json)
            return
        try:
            with progress_bar("Simulating") as progress:
                found = campaign.simulate(trial, at=at, progress=progress)
        except KeyboardInterrupt:
            show_lines([Text("Stopped. Nothing was written.")], errors=True)
            raise typer.Exit(_INTERRUPTED) from None
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(found)
    else:
        show_lines(simulation_lines(found))


def _show_kept(kept: Run, branch: str, json: bool) -> None:
    if json:
        show_json({"branch": branch, "entries": [step.json() for step in kept.steps]})
        return
    show_lines(story_lines(kept.steps))
    show(f"Kept as the what-if “{branch}”. `footfall switch {quoted(branch)}` goes there.")


def _odds_of_arguments(campaign: Campaign, arguments: list[str], at: int | None) -> list[Odds]:
    """Several arguments are several lines if each is one. Otherwise they are the words of a single line."""
    try:
        return [campaign.odds(argument, at=at) for argument in arguments]
    except Refusal as refusal:
        names = map(fold_text, campaign.status(at=at).pieces)
        if len(arguments) == 1 or (" " in refusal.line and fold_text(refusal.line) not in names):
            raise
    return [campaign.odds(join_arguments(arguments), at=at)]


def odds_summary(odds: Odds) -> Text:
    """One line, with the chances that matter most."""
    parts = [Text(f"{words(s)} {percent(c)}", state_style(s, odds.ladder)) for s, c in odds.states.items()]
    parts = [plain(f"{odds.pc}: ") + Text(", ").join(parts)] if parts and not odds.totals else []
    if len(odds.states) < 2:
        open_states = ((name, states) for name, states in odds.others.items() if len(states) > 1)
        more = [f"{n}: {', '.join(f'{words(s)} {percent(c)}' for s, c in states.items())}" for n, states in open_states]
        more = more or [f"{text} {percent(chance)}" for text, chance in odds.results.items() if chance < 1]
        parts += map(plain, more[:2])
    parts += [plain(f"{name} {_change(spread)}") for name, spread in _spreads(odds) if len(spread.after) > 1][:2]
    if odds.totals:
        parts.append(Text(f"{min(odds.totals)} to {max(odds.totals)}, {_mean(odds):.1f} on average"))
    if odds.refused:
        parts.append(Text(f"refused {percent(sum(odds.refused.values(), Fraction()))}", "red"))
    if not odds.exact:
        parts.append(Text(f"sampled, ±{odds.margin:.0%}", "dim"))
    return Text(" · ").join(parts or [Text("Nothing is left to chance.", "dim")])


def odds_lines(odds: Odds) -> Iterator[Text]:
    """The whole chart for one line."""
    yield plain(odds.line, "bold")
    rows, last = list[list[Text]](), ""
    for (subject, value), chance in _chances(odds).items():
        style = state_style(value, odds.ladder) if subject == odds.pc else "cyan"
        label = plain(subject if subject != last else "")
        rows.append([label, plain(words(value)), Text(percent(chance)), bar(chance, style), _fraction(odds, chance)])
        last = subject
    yield from columns(rows, right=(2,))
    results = _results(odds) | odds.choices
    yield from columns(([Text(percent(c)), plain(text)] for text, c in results.items()), right=(0,))
    if certain := [f"{name} {_change(spread)}" for name, spread in _spreads(odds) if len(spread.after) == 1]:
        yield plain(f"  Whatever the dice: {', '.join(certain)}.")
    if odds.totals:
        yield Text(f"  On average {_mean(odds):.2f}.")
    yield from (plain(f"  {remark}", "dim") for remark in odds.remarks)
    yield Text(f"  {_exactness(odds)}", "dim")


def compared_lines(several: Sequence[Odds]) -> Iterator[Text]:
    """Side by side, a column for each line."""

    def cell(chance: Fraction | int, style: str) -> Text:
        return Text(f"{percent(chance):>6} ") + bar(chance, style, max(_ROOM_FOR_BARS // len(several) - 9, 0))

    for number, one in enumerate(several, 1):
        yield Text.assemble((f"{number}  ", "bold blue"), plain(one.line, "bold"), (f"  {_exactness(one)}", "dim"))
    rows = [[Text(), *(Text(f"{n:>6}", "bold blue") for n in range(1, len(several) + 1))]]
    states = [{**one.others, **({one.pc: one.states} if one.pc else {})} for one in several]
    ladder = several[0].ladder
    for name in dict.fromkeys([*filter(None, (one.pc for one in several)), *(n for each in states for n in each)]):
        seen = dict.fromkeys(state for each in states for state in each.get(name, ()))
        for state in sorted(seen, key=lambda state: ladder.index(state) if state in ladder else 0):
            cells = (cell(e[name].get(state, 0), state_style(state, ladder)) if name in e else Text() for e in states)
            rows.append([plain(f"{name} {words(state)}"), *cells])
    spreads = [dict(_spreads(one)) for one in several]
    for name in dict.fromkeys(name for each in spreads for name in each):
        changes = (f"{each[name].mean_change:+6.2f}" if name in each else "" for each in spreads)
        rows.append([plain(f"{name}, on average"), *map(Text, changes)])
    if any(one.totals for one in several):
        rows.append([Text("average total"), *(Text(f"{_mean(one):6.2f}" if one.totals else "") for one in several)])
    results = [_results(one) for one in several]
    for text in dict.fromkeys(text for each in results for text in each):
        rows.append([plain(text), *(cell(each.get(text, 0), "cyan") for each in results)])
    yield Text()
    yield from columns(rows)


def _chances(odds: Odds) -> dict[Row, Fraction]:
    states = {odds.pc: odds.states, **odds.others} if odds.pc and not odds.totals else odds.others
    rows = {(name, state): chance for name, chances in states.items() for state, chance in chances.items()}
    for name, spread in _spreads(odds):
        if len(spread.after) > 1:
            rows |= {(name, f"{spread.before} → {value}"): chance for value, chance in spread.after.items()}
    if odds.totals:
        lowest, highest = min(odds.totals), max(odds.totals)
        step = (highest - lowest) // _MOST_TOTALS + 1
        for total, chance in odds.totals.items():
            start = total - (total - lowest) % step
            end = min(start + step - 1, highest)
            row = ("total", f"{start} to {end}" if end > start else str(total))
            rows[row] = rows.get(row, 0) + chance
    return rows


def _spreads(odds: Odds) -> list[tuple[str, Spread]]:
    pools = [(f"{name} {words(pool)}", spread) for name, own in odds.pools.items() for pool, spread in own.items()]
    return [*pools, *((words(meter), spread) for meter, spread in odds.meters.items())]


def _results(odds: Odds) -> dict[str, Fraction]:
    return odds.results | {f"Refused: {cause}": chance for cause, chance in odds.refused.items()}


def _change(spread: Spread) -> str:
    return f"{spread.mean_change:+.0f}" if len(spread.after) == 1 else f"{spread.mean_change:+.2f} on average"


def _mean(odds: Odds) -> float:
    return float(sum(total * chance for total, chance in odds.totals.items()) / sum(odds.totals.values()))


def _fraction(odds: Odds, chance: Fraction) -> Text:
    """One too long to take in is left to the JSON."""
    return Text(str(chance) if odds.exact and len(str(chance)) <= _LONGEST_FRACTION else "", "dim")


def _exactness(odds: Odds) -> str:
    if odds.exact:
        return "Exact."
    return f"Sampled {odds.samples:,} times, to within ±{odds.margin:.1%}: {odds.inexact_because}."
