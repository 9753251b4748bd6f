"""What an amend changed, or would change."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from ....engine.history import Amendment, ChangedLine
from ....journal.text import counted, listed
from ....projections.board.diff import Row
from ...output import plain

if TYPE_CHECKING:
    from ....engine.history import Merge

_WHY = {
    "choice gone": "dropped: that choice no longer arises",
    "already told": "dropped: players have already been told",
    "follows from the edit": "follows from {cause}",
    "rules changed": "changed by newer rules, since its old events no longer fit",
    "edit and rules": "changed by {cause} and by newer rules",
}
_MOST_SENTENCES = 10
DRY_RUN = "Nothing was written: this was a dry run."


def amendment_lines(amendment: Amendment) -> Iterator[Text]:
    yield from change_lines(amendment, "the edit")
    verdict = DRY_RUN if amendment.dry_run else "One `undo` takes it all back."
    yield Text(f"Went through {counted(amendment.lines_replayed, 'line')}. {verdict}")


def change_lines(report: "Amendment | Merge", cause: str) -> Iterator[Text]:
    """List each line that came out differently because of `cause`, and then the changes to the board."""
    for outcome in report.outcomes:
        yield from _outcome_lines(outcome, report.dry_run, cause)
    if report.board:
        yield Text("The board would change:" if report.dry_run else "The board changes:", "bold")
    yield from map(row_line, report.board)
    if report.newly_seen:
        when = "would" if report.dry_run else "now"
        yield plain(f"Players {when} also see {listed(report.newly_seen)}.", "bold magenta")
    if report.newly_told:
        when = "would be" if report.dry_run else "are now"
        yield Text(f"Players {when} told what was kept from them:", "bold magenta")
        yield from first_lines(report.newly_told, _MOST_SENTENCES, "magenta")
    if report.pending:
        yield plain(report.pending, "bold yellow")


def first_lines(lines: Sequence[str], most: int, style: str = "") -> Iterator[Text]:
    """Up to `most` of the lines, indented, and then how many were left out."""
    yield from (plain(f"  {line}", style) for line in lines[:most])
    if more := len(lines[most:]):
        yield Text(f"  and {more} more", "dim")


def row_line(row: Row) -> Text:
    """One value of the board, before and after."""
    return plain(f"  {f'{row.subject} {row.what}'.strip()}: {row.left or 'none'} → {row.right or 'none'}")


def _outcome_lines(outcome: ChangedLine, dry_run: bool, cause: str) -> Iterator[Text]:
    numbers = [outcome.old_entry, None if dry_run else outcome.entry]
    heading = Text(" → ".join(f"#{number}" for number in numbers if number) or "new", "bold blue")
    why = _WHY.get(outcome.why, outcome.why).format(cause=cause)
    if outcome.why == "rules changed" and outcome.entry is None:
        why = "dropped: under newer rules, that choice no longer arises"
    yield Text.assemble(heading, plain(f" {outcome.line}"), (f"  ({why})", "dim"))
    yield from (plain(f"  was: {text}", "red") for text in outcome.was if text not in outcome.rolls_unused)
    yield from (plain(f"  now: {text}", "green") for text in outcome.now if text not in outcome.rolls_needed)
    yield from (plain(f"  roll now needed, and generated: {text}", "yellow") for text in outcome.rolls_needed)
    yield from (plain(f"  roll now unused: {text}", "yellow") for text in outcome.rolls_unused)
    if outcome.made_public:
        yield Text("  That was secret, and players now see it.", "bold magenta")
