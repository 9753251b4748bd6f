"""An audit's report."""

from collections.abc import Iterator

from rich.text import Text

from ....engine.history import Audit, Verdict
from ....journal.text import counted
from ...output import plain


def audit_lines(report: Audit) -> Iterator[Text]:
    yield _verdict("The bytes are intact", report.intact)
    yield _verdict("The events replay", report.replays)
    yield _verdict("Today's rules reach the same events", report.rules_agree)
    if report.expected:
        yield _verdict("The history holds the expected hash", report.expected)
    if not (report.intact.ok and report.replays.ok):
        return
    yield Text(f"Head hash: {report.head_hash}")
    yield Text(f"{counted(report.entries, 'entry', 'entries')} on all branches.")
    yield Text(f"Rolls on this branch: {report.typed_rolls} typed, {report.generated_rolls} generated.")
    cut = f", the latest {len(report.overrides)}" if report.override_count > len(report.overrides) else ""
    yield Text(f"The GM's overrides on this branch: {report.override_count}{cut}", "bold")
    for override in report.overrides:
        yield plain(f"  #{override.entry} {override.line}{f'  ({override.what})' if override.how == 'force' else ''}")
    yield Text(f"Amends: {len(report.amends)}", "bold")
    for amend in report.amends:
        yield plain(f"  {amend.at[:10]} on {amend.branch}: amend {amend.edits}{'  (undone)' if amend.undone else ''}")


def _verdict(claim: str, verdict: Verdict) -> Text:
    word, style = {True: ("yes", "green"), False: ("NO", "bold red"), None: ("not checked", "dim")}[verdict.ok]
    return Text.assemble(f"{claim}: ", (word, style), plain(f". {verdict.problem} {verdict.hint}".rstrip()))
