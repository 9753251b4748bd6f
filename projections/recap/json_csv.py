"""Recaps as JSON and CSV, for people's own tools. Rows are written as the play is read, and are not kept in memory."""

import csv
import io
import re
from collections.abc import Iterator

import msgspec

from ...journal import events as ev
from ..board.status import status_of
from ..history.timeline import Beat, Step
from ..text.escaping import as_json, escape_controls
from .content import ContentBuilder
from .reader import Reader

_COLUMNS = (
    *("branch", "session", "encounter", "round", "type", "piece", "text"),
    *("others", "what", "before", "after", "total", "dice", "faces"),
)
_GM_COLUMNS = ("entry", "line", "secret", "chance", "luck")
_WHAT = ("verb", "purpose", "pool", "meter", "stat", "condition", "label", "name")
"""The fields of an event from which the column `what` is filled. The first that the event has is used."""
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_BYTE_ORDER_MARK = "\ufeff"
"""Excel reads a CSV file as UTF-8 only if it begins with this."""


def json_chunks(builder: ContentBuilder, branch: str) -> Iterator[str]:
    yield '{"steps": ['
    for index, moment in enumerate(builder.moments()):
        yield f"{',' if index else ''}\n{as_json(moment.step.json())}"
    yield "]"
    content, status = builder.finish(), status_of(builder.reader.board(), branch)
    for key, value in {**msgspec.structs.asdict(content), "status": status}.items():
        yield f',\n"{key}": {as_json(value)}'
    yield "}\n"


def csv_chunks(reader: Reader, branch: str, gm: bool) -> Iterator[str]:
    """Yield the CSV text, which has one row for each event that the log tells."""
    buffer = io.StringIO()
    columns = _COLUMNS + _GM_COLUMNS * gm
    writer = csv.writer(buffer)
    yield f"{_BYTE_ORDER_MARK}{','.join(columns)}\r\n"
    for moment in reader.moments():
        rows = (_row(moment.step, beat, branch)[: len(columns)] for beat in moment.step.beats if beat.text)
        writer.writerows(map(_cell, row) for row in rows)
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _row(step: Step, beat: Beat, branch: str) -> tuple[object, ...]:
    event = beat.event
    fields = msgspec.structs.asdict(event)
    others = [*filter(None, [fields.get("other")]), *fields.get("others", ())]
    what = next((fields[key] for key in _WHAT if key in fields), None)
    before, after = fields.get("before"), fields.get("after", fields.get("held"))
    if isinstance(event, ev.ItemMoved) and (item := event.after or event.before):
        what = item.name
    return (
        *(branch, step.session.number if step.session else 1, step.encounter, step.round),
        *(event.__struct_config__.tag, fields.get("piece"), beat.text, ", ".join(others), what, before, after),
        *(fields.get("total"), fields.get("dice"), " ".join(map(str, fields.get("faces", ())))),
        *(step.entry, step.line, beat.secret, fields.get("chance"), fields.get("luck")),
    )


def _cell(value: object) -> object:
    """A value as a cell. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if value is None or value == "":  # most cells are empty, and this spares them the checks below
        return None
    if isinstance(value, str):
        text = escape_controls(value)
        return f"'{text}" if _FORMULA.match(text) else text
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, int | float) else None
