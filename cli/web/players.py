"""The players' page. Every byte of it is made from an `Audience`, and it has no route that changes anything."""

from rich.text import Text
from starlette.routing import Route

from ...engine import Step
from ...engine.queries import Audience
from ...projections.svg import Drawing, key_markup, markup
from ..terminal.render.story import step_lines
from .assets import asset_routes, constant_route
from .board import BoardParts
from .channel import Channel
from .feed import PageFrame
from .gate import POLICY, policy
from .markup import MarkupCache, macros, page

_MOST_STORY = 20_000
"""The most characters of story markup on the page, so that long notes do not make it slow to load."""


def players_routes(channel: Channel, *, framed: bool = False) -> list[Route]:
    blank_map = markup(Drawing(), "map", "The map, as far as the party has seen it.", gm=False)
    return [
        constant_route("/", page("players", map=blank_map), "text/html", {POLICY: policy(framed=framed)}),
        *channel.routes,
        *asset_routes("players.css", "players.js"),
    ]


class PlayersView:
    def __init__(self) -> None:
        self._board, self._parts = BoardParts(gm=False), macros("players_parts")
        self._story = MarkupCache[int, Step](lambda step: self._parts["step"](Text().join(step_lines(step))))

    def frame(self, audience: Audience) -> PageFrame:
        status, encounter = audience.status, audience.status.encounter
        parts, drawing = self._board.draw(audience.board, status, audience.story)
        has_map = status.map is not None and (status.fog is None or status.fog.begun)
        story = self._latest_first(audience.story)
        parts |= {
            "turn": [self._parts["turn"](encounter)] if encounter and encounter.turn else [],
            "choices": [self._parts["choice"](choice) for choice in status.choices],
            "story": story,
            "latest": story[:1],
            "key": [key_markup([drawing], "map", gm=False)] if has_map else [],
        }
        return PageFrame(parts, drawing if has_map else Drawing(), {"map": "yes" * has_map})

    def _latest_first(self, story: list[Step]) -> list[str]:
        shown, length = list[str](), 0
        for step in self._story({id(step): step for step in reversed(story)}).values():
            if shown and length + len(step) > _MOST_STORY:
                break
            shown.append(step)
            length += len(step)
        return shown
