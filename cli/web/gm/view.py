"""The GM's frame: the board in view, the timeline, what play waits on, and the latest reply."""

from contextlib import suppress
from functools import partial
from itertools import count
from typing import NamedTuple
from uuid import uuid4

from ....engine import MAIN, FootfallError, Status, Step
from ....engine.session import TableSession, short_lock_timeout, table_offers
from ....journal.maps import Map
from ....projections.board.ladder import Ladder
from ....projections.description import KnownByGrid
from ....projections.svg import door_handles, key_markup
from ...terminal.render.story import beat_line
from ..board import BoardParts
from ..feed import PageFrame, Parts
from ..markup import MarkupCache, macros
from .replies import reply_parts
from .session import GmSession, LastLine


class _TimelineItem(NamedTuple):
    step: Step
    place: str
    """Where the step lies in the timeline: `past`, `viewed`, or `ahead` of the step in view."""


class GmView:
    def __init__(self) -> None:
        self._board, self._parts, self._serials = BoardParts(gm=True), macros("gm_parts"), count(1)
        self._run = uuid4().hex
        """Names this run of the server. Serials begin again with each run, and a page can outlive one."""
        self._timeline = MarkupCache[int | None, _TimelineItem](self._timeline_item)
        self._doors: tuple[Map | None, list[str]] = (None, [])
        self._branches: list[str] = []
        self._replied: tuple[LastLine | None, Parts] = (None, {})

    def frame(self, gm: GmSession) -> PageFrame:
        session, view = gm.session, gm.session.view
        status, board = view.status, view.shorthand.board
        parts, drawing = self._board.draw(board, status, view.story, view.changed_pieces)
        if self._replied[0] is not gm.last:
            self._replied = gm.last, reply_parts(gm.last)
        if status.map != self._doors[0]:
            self._doors = status.map, door_handles(status.map) if status.map else []
        parts |= self._replied[1] | {
            "banners": [self._parts["banners"](session, MAIN)],
            "branches": [self._parts["branch"](name, status.branch) for name in self._branch_names(session)],
            "dice": [self._parts["dice"](session.physical)],
            "doors": self._doors[1],
            "key": [key_markup([drawing], "map", gm=True)],
            "known": self._known_by(status),
            "offers": [self._parts["offer"](offer) for offer in table_offers(session)],
            "question": [self._parts["question"](session)],
            "timeline": self._latest_first(session),
        }
        state = {
            "run": self._run,
            "serial": str(next(self._serials)),
            "head": view.head_hash,
            "map": "yes" * (status.map is not None),
            "size": f"{status.map.width},{status.map.height}" if status.map else "",
            "whatIf": status.branch * (status.branch != MAIN),
            "past": str(view.entry) * (view.looking_back > 0),
            "actor": actor.id if (actor := view.shorthand.actor) else "",
            "prompt": session.asked.wants if session.asked else actor.name if actor else "",
            "asked": session.asked.line if session.asked else "",
            "choice": "yes" * bool(session.answers),
            "encounter": "yes" * (status.encounter is not None),
        }
        return PageFrame(parts, drawing, state)

    def _known_by(self, status: Status) -> list[str]:
        """Who is hidden from whom, under rules that have a state for each pair."""
        if not (grid := KnownByGrid.of(status)):
            return []
        classes = partial(_state_classes, grid.ladder)
        return [self._parts["known_by"](grid.without_the_unaware(), self._board.labels, classes)]

    def _branch_names(self, session: TableSession) -> list[str]:
        """The names of the branches. While the file cannot be read, the last known names are used."""
        with suppress(FootfallError), short_lock_timeout():
            self._branches = list(session.campaign.branches())
        return self._branches

    def _latest_first(self, session: TableSession) -> list[str]:
        back, steps = session.view.looking_back, reversed(session.view.timeline)
        places = ("ahead" if index < back else "viewed" if index == back else "past" for index in count())
        return list(self._timeline({step.entry: _TimelineItem(step, next(places)) for step in steps}).values())

    def _timeline_item(self, moment: _TimelineItem) -> str:
        told = [beat_line(beat) for beat in moment.step.beats if beat.text]
        return self._parts["moment"](moment.step, told, moment.place)


def _state_classes(ladder: Ladder, state: str, *, dim: bool = False) -> str:
    """The CSS classes for a state in the grid of who is hidden from whom. The more exposed, the more it stands out."""
    if not (rank := ladder.rank(state)):
        return "dim"
    return f"{'bold ' * (rank > 1)}{'dim ' * dim}{'red' if ladder.is_found(state) else 'yellow'}"
