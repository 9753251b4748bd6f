"""From a request to its text, in any format."""

from collections import deque
from collections.abc import Iterator

from ...journal.journal import Journal
from ...journal.operations import Operation
from ..escaping import as_json
from .account import Account, Chronicler
from .data import csv_pieces, json_pieces
from .markdown import DISCORD_LIMIT, cut_to_fit, discord_length
from .request import Recap
from .scope import Scope

_UNLIMITED = 10**9
_ROOMS = ((40, DISCORD_LIMIT), *((room, 280) for room in (40, 25, 16, 12, 9, 7, 5, 4, 3, 2, 1)), (1, 100))
"""How many of each thing a brief recap tells, and at what length. It takes the first that fits."""


def render_pieces(journal: Journal, position: Operation, request: Recap) -> Iterator[str]:
    """The recap a piece at a time, for one that is too long to hold."""
    if request.format == "csv":
        return csv_pieces(Scope(journal, position, request), position.branch, request.gm)
    chronicler = Chronicler(journal, position, request)
    if request.format != "json":
        return _from_template(chronicler, request)
    if request.short:
        return iter([as_json({"text": "".join(_from_template(chronicler, request))}), "\n"])
    return json_pieces(chronicler, position.branch)


def _from_template(chronicler: Chronicler, request: Recap) -> Iterator[str]:
    from .templating import Templates

    templates = Templates(request.templates, html=request.format == "html")
    if request.format == "html":
        from .replays import replays_of

        replay_of = replays_of(chronicler)
        return templates.fill("recap.html.j2", recap=chronicler.account(), replay_of=replay_of)
    account = _whole_account(chronicler)
    name = "previously.md.j2" if request.previously else "brief.md.j2" if request.brief else "recap.md.j2"
    if not request.brief:
        return templates.fill(name, recap=account, room=_UNLIMITED, length=_UNLIMITED)
    text = ""
    for room, length in _ROOMS:
        text = "".join(templates.fill(name, recap=account, room=room, length=length))
        if discord_length(text) <= DISCORD_LIMIT:
            break
    return iter([cut_to_fit(text)])


def _whole_account(chronicler: Chronicler) -> Account:
    deque(chronicler.moments(), maxlen=0)
    return chronicler.account()
