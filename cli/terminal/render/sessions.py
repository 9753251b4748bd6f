"""The evenings played."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from ....projections.history.sessions import SessionSummary
from ...output import plain


def sessions_lines(evenings: Sequence[SessionSummary]) -> Iterator[Text]:
    for evening in evenings:
        title = plain(session_name(evening.number, evening.title), "bold")
        yield title.append(f" · {evening.date} · entries {evening.first} to {evening.last}", "not bold")
        for number, name in zip(evening.encounter_numbers, evening.encounters, strict=True):
            yield plain(f"  {number}. {name}")
    if not evenings:
        yield Text('Nothing has been played. `footfall do session "Title"` begins an evening.')


def session_name(number: int, title: str) -> str:
    return f"Session {number} “{title}”" if title else f"Session {number}"
