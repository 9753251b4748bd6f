"""Odds as one line, as a chart, or side by side."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rich.text import Text

from ....engine.odds import Odds, Summary, change_text, mean_total, percent, spreads_by_label
from ....projections.board.ladder import Ladder
from ....projections.formatting import words
from ...output import plain
from .charts import bar, columns, state_style

_LONGEST_FRACTION = 21
_MOST_TOTALS = 40
_ROOM_FOR_BARS = 44

Row = tuple[str, str]
"""A row of a chart: what the chance is about, such as a PC, and the value that it may take."""


def summary_line(summary: Summary) -> Text:
    states = [Text(f"{words(s)} {percent(c)}", state_style(s, summary.ladder)) for s, c in summary.states.items()]
    parts = [plain(f"{summary.pc}: ") + Text(", ").join(states)] if states else []
    parts += map(plain, summary.phrases)
    if summary.refused:
        parts.append(Text(f"refused {percent(summary.refused)}", "red"))
    if summary.margin is not None:
        parts.append(Text(f"sampled, ±{summary.margin:.0%}", "dim"))
    return Text(" · ").join(parts or [Text("Nothing is left to chance.", "dim")])


def odds_lines(odds: Odds) -> Iterator[Text]:
    """The whole chart for one line."""
    yield plain(odds.line, "bold")
    rows, last = list[list[Text]](), ""
    for (subject, value), chance in _chances(odds).items():
        style = state_style(value, Ladder(odds.ladder)) if subject == odds.pc else "cyan"
        label = plain(subject if subject != last else "")
        rows.append([label, plain(words(value)), Text(percent(chance)), bar(chance, style), _fraction(odds, chance)])
        last = subject
    yield from columns(rows, right=(2,))
    results = _results(odds) | odds.choices
    yield from columns(([Text(percent(c)), plain(text)] for text, c in results.items()), right=(0,))
    if certain := [
        f"{name} {change_text(spread)}" for name, spread in spreads_by_label(odds) if len(spread.after) == 1
    ]:
        yield plain(f"  Whatever the dice: {', '.join(certain)}.")
    if odds.totals:
        yield Text(f"  On average {mean_total(odds):.2f}.")
    yield from (plain(f"  {remark}", "dim") for remark in odds.remarks)
    yield Text(f"  {_exactness(odds)}", "dim")


def compared_lines(several: Sequence[Odds]) -> Iterator[Text]:
    """The odds of several lines side by side, with a column for each line."""

    def cell(chance: Fraction | int, style: str) -> Text:
        return Text(f"{percent(chance):>6} ") + bar(chance, style, max(_ROOM_FOR_BARS // len(several) - 9, 0))

    for number, one in enumerate(several, 1):
        yield Text.assemble((f"{number}  ", "bold blue"), plain(one.line, "bold"), (f"  {_exactness(one)}", "dim"))
    rows = [[Text(), *(Text(f"{n:>6}", "bold blue") for n in range(1, len(several) + 1))]]
    states = [{**one.others, **({one.pc: one.states} if one.pc else {})} for one in several]
    ladder = Ladder(several[0].ladder)
    for name in dict.fromkeys([*filter(None, (one.pc for one in several)), *(n for each in states for n in each)]):
        seen = dict.fromkeys(state for each in states for state in each.get(name, ()))
        for state in sorted(seen, key=ladder.rank):
            cells = (cell(e[name].get(state, 0), state_style(state, ladder)) if name in e else Text() for e in states)
            rows.append([plain(f"{name} {words(state)}"), *cells])
    spreads = [dict(spreads_by_label(one)) for one in several]
    for name in dict.fromkeys(name for each in spreads for name in each):
        changes = (f"{each[name].mean_change:+6.2f}" if name in each else "" for each in spreads)
        rows.append([plain(f"{name}, on average"), *map(Text, changes)])
    if any(one.totals for one in several):
        rows.append(
            [Text("average total"), *(Text(f"{mean_total(one):6.2f}" if one.totals else "") for one in several)]
        )
    results = [_results(one) for one in several]
    for text in dict.fromkeys(text for each in results for text in each):
        rows.append([plain(text), *(cell(each.get(text, 0), "cyan") for each in results)])
    yield Text()
    yield from columns(rows)


def _chances(odds: Odds) -> dict[Row, Fraction]:
    """The chance of each row of a chart: each state, each value that can vary, and the totals in at most 40 bands."""
    states = {odds.pc: odds.states, **odds.others} if odds.pc and not odds.totals else odds.others
    rows = {(name, state): chance for name, chances in states.items() for state, chance in chances.items()}
    for name, spread in spreads_by_label(odds):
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


def _results(odds: Odds) -> dict[str, Fraction]:
    return odds.results | {f"Refused: {cause}": chance for cause, chance in odds.refused.items()}


def _fraction(odds: Odds, chance: Fraction) -> Text:
    """A chance as an exact fraction. One that is too long to read is left out, and only the JSON has it."""
    return Text(str(chance) if odds.exact and len(str(chance)) <= _LONGEST_FRACTION else "", "dim")


def _exactness(odds: Odds) -> str:
    if odds.exact:
        return "Exact."
    return f"Sampled {odds.samples:,} times, to within ±{odds.margin:.1%}: {odds.inexact_because}."
