"""What the page shows of a line before it is played: the line in full, its way on the map, and its form."""

from contextlib import suppress

from msgspec import Struct

from ....engine import FootfallError, Refusal, Status
from ....engine.queries import Foresight
from ....engine.session import Form, Question, Reading, TableSession, form_of, short_lock_timeout
from ....journal.text import listed
from ....projections.svg import sight_markup, steps_markup, way_markup
from ..feed import Parts
from ..markup import macros
from .requests import Dropped, FormFilled, Given, Typed

_MOST_WORDS = 40


class Previewed(Struct):
    parts: Parts
    question: Question | None = None
    """What the page sends back to ask for the line's odds, which take longer to work out."""


def preview(session: TableSession, given: Given) -> Previewed:
    shown = Previewed({"hint": [], "words": [], "plan": [], "odds": []})
    try:
        with short_lock_timeout():
            _fill(shown, session, given)
    except FootfallError as error:
        shown.parts["hint"] = [macros("gm_parts")["hint"](Reading(), error.cause, "", is_typed=False)]
    return shown


def _fill(shown: Previewed, session: TableSession, given: Given) -> None:
    parts, line, is_typed = macros("gm_parts"), given.line(session), isinstance(given, Typed)
    if isinstance(given, FormFilled) and (form := _form(session, given)):
        *controls, secret, force = map(parts["control"], form.controls)
        shown.parts |= {"controls": [parts["form_title"](form), *controls, force], "secret": [secret]}
        if picked := form.picked(given.values):
            shown.parts["plan"] = [way_markup(picked, "way", corners=form.takes_corners)]
    if isinstance(given, Dropped):
        shown.parts["plan"] = [way_markup([given.at], "way")]
    if not line.strip() or (session.asked and not is_typed):
        return
    reading = session.read(line)
    foresight, refusal = _foreseen(session, reading, given)
    shown.question = None if refusal else reading.question
    shown.parts["hint"] = [parts["hint"](reading, refusal, _watchers(foresight), is_typed=is_typed)]
    shown.parts["words"] = _completions(session, given.text) if isinstance(given, Typed) else []
    if foresight.ways:
        shown.parts["plan"] = _plan(session.view.status, foresight, "way refused" if refusal else "way")


def _form(session: TableSession, given: FormFilled) -> Form | None:
    """The form that is being filled in. Returns None for a command such as `amend`, whose form is in its panel."""
    with suppress(Refusal):
        return form_of(session.view.shorthand, given.opening, given.values)
    return None


def _completions(session: TableSession, line: str) -> list[str]:
    start, words = session.completions(line)
    return [macros("gm_parts")["word"](word, line[:start] + word) for word in words[:_MOST_WORDS]]


def _foreseen(session: TableSession, reading: Reading, given: Given) -> tuple[Foresight, str]:
    """Try a move without playing it, and return its way with the cause of any refusal.

    For a refused move, the way is the one that `force` would take.
    """
    if not (reading.moves or isinstance(given, Dropped)) or session.asked or session.view.looking_back:
        return Foresight(), ""
    try:
        return session.campaign.foresee(reading.whole), ""
    except Refusal as refusal:
        with suppress(Refusal):
            return session.campaign.foresee(f"force {reading.whole}"), refusal.cause
        return Foresight(), refusal.cause


def _watchers(foresight: Foresight) -> str:
    if foresight.watchers:
        return f"In sight of {listed(foresight.watchers)}"
    return "In nobody's sight" if foresight.ways else ""


def _plan(status: Status, foresight: Foresight, kind: str) -> list[str]:
    posts = (status.pieces[name].at for name in foresight.watchers if name in status.pieces)
    return [
        *map(sight_markup, filter(None, posts)),
        *(way_markup(way, kind) for way in foresight.ways),
        steps_markup(foresight.watched),
    ]
