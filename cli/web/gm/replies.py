"""The latest reply: a line or two beside the input, and a report over the map if it needs the room."""

from textwrap import shorten

from rich.text import Text

from ....engine import FootfallError, Refusal, Step
from ....engine.history import Amendment, Merge
from ....engine.queries import Explanation, Findings
from ....engine.session import AskedRoll, Message, Promoted, Quit, Report, Secrets, Undid
from ...terminal.render.reports import report_parts
from ..feed import Parts
from ..markup import in_columns, macros
from .session import LastLine

_KEYS = {"Tab, ↑ ↓": "Complete the word, or recall an earlier line. Help has the other keys."}
_LONGEST_SHORT = 220
_TO_QUIT = "Close this page, and press Ctrl-C where `footfall serve` runs. Every line is already saved."


def reply_parts(last: LastLine) -> Parts:
    parts, line, reply = macros("gm_parts"), last.line, last.reply
    short, report = list[str](), list[str]()
    match reply:
        case None if last.error:
            short, report = _error(last, last.error)
        case None | AskedRoll():
            pass  # the `question` part shows a roll that is asked for
        case Step():
            told = shorten(reply.text, _LONGEST_SHORT, placeholder=" …")
            short = [parts["played"](reply.line or line, reply.entry, [told])]
        case Message() | Promoted():
            short = [parts["played"](line, None, [reply.text])]
        case Undid():
            short = [parts["played"](line, None, reply.lines)]
        case Quit():
            short = [parts["played"](line, None, [_TO_QUIT])]
        case _:
            short, report = [parts["played"](line, None, ())], [_report(line, reply)]
    return {"reply": short, "report": report}


def _error(last: LastLine, error: FootfallError) -> tuple[list[str], list[str]]:
    """The markup for an error beside the input, and over the map if it is too long to go there."""
    parts, line, cause = macros("gm_parts"), last.line, error.cause
    if isinstance(error, Refusal) and error.place:  # in a script
        line, cause = error.line, f"{error.place}: {cause}"
    cause, hint = (text.replace(last.folder, "") for text in (cause, error.hint))
    if "\n" in hint or (len(line + cause + hint) > _LONGEST_SHORT and not last.way_past):
        return [parts["error"](line, "That was not done.", "", None)], [parts["long_error"](line, cause, hint)]
    return [parts["error"](line, cause, hint, last.way_past)], []


def _report(line: str, report: Report) -> str:
    """Draw a report. Sentences wrap to the page, while charts and tables keep their columns."""
    parts = macros("gm_parts")
    if isinstance(report, Secrets):
        return parts["secrets"](line, report.untold)
    drawn = report_parts(report, _KEYS)
    if isinstance(report, Amendment | Explanation | Findings | Merge):
        return parts["sentences"](line, [part for part in drawn if isinstance(part, Text)])
    return parts["columns"](line, in_columns(drawn))
