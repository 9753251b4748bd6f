"""What an amend changed, or would change."""

from collections.abc import Iterator

from rich.text import Text

from ...engine.history import Amendment, ChangedLine
from ...journal.text import counted
from ..output import plain

_WHY = {
    "choice gone": "dropped: that choice no longer arises",
    "rules changed": "changed by newer rules, not by the edit",
    "edit and rules": "changed by the edit and by newer rules",
}


def amendment_lines(amendment: Amendment) -> Iterator[Text]:
    for outcome in amendment.outcomes:
        yield from _outcome_lines(outcome, amendment.dry_run)
    if amendment.board:
        yield Text("The board would change:" if amendment.dry_run else "The board changes:", "bold")
    for row in amendment.board:
        yield plain(f"  {f'{row.subject} {row.what}'.strip()}: {row.left or 'none'} → {row.right or 'none'}")
    if amendment.pending:
        yield plain(amendment.pending, "bold yellow")
    verdict = "Nothing was written: this was a dry run." if amendment.dry_run else "One `undo` takes it all back."
    yield Text(f"Went through {counted(amendment.lines_replayed, 'line')}. {verdict}")


def _outcome_lines(outcome: ChangedLine, dry_run: bool) -> Iterator[Text]:
    numbers = [outcome.old_entry, None if dry_run else outcome.entry]
    heading = Text(" → ".join(f"#{number}" for number in numbers if number) or "new", "bold blue")
    why = _WHY.get(outcome.why, outcome.why)
    if outcome.why == "rules changed" and outcome.entry is None:
        why = "dropped: under newer rules, that choice no longer arises"
    yield Text.assemble(heading, plain(f" {outcome.line}"), (f"  ({why})", "dim"))
    yield from (plain(f"  was: {text}", "red") for text in outcome.was if text not in outcome.rolls_unused)
    yield from (plain(f"  now: {text}", "green") for text in outcome.now if text not in outcome.rolls_needed)
    yield from (plain(f"  roll now needed, and generated: {text}", "yellow") for text in outcome.rolls_needed)
    yield from (plain(f"  roll now unused: {text}", "yellow") for text in outcome.rolls_unused)
    if outcome.made_public:
        yield Text("  That was secret, and players now see it.", "bold magenta")
