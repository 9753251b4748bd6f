"""What the HTML page needs beyond a recap's content: each chapter's address and replay, and who is named in it."""

import re

from markupsafe import Markup
from msgspec import json

from ..board import Board
from ..formatting import words
from ..text.bidi import Isolator, has_rtl
from .chapters import Chapter
from .content import ContentBuilder
from .page_replay import Recorder, Replay
from .request import Recap

_MOST_OPEN_REPLAYS = 6
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def page_values(builder: ContentBuilder, request: Recap, isolate: Isolator) -> dict[str, object]:
    """Read the session, and return the values for the page's templates. `isolate` learns the names in it."""
    page = _Page(builder, isolate, gm=request.gm)
    return {
        "recap": builder.finish(),
        "replay_of": page.replay_of,
        "address_of": page.address_of,
        "once": page.once,
        "fold_replays": page.replays > _MOST_OPEN_REPLAYS,
    }


class _Page:
    def __init__(self, builder: ContentBuilder, isolate: Isolator, *, gm: bool) -> None:
        self._isolate = isolate
        self._replays: dict[int, Replay | None] = {}
        self._addresses: dict[int, str] = {}
        self._taken: dict[int, int] = {}
        self._included: set[str] = set()

        reader, chapter, recorder = builder.reader, builder.chapters.current, None
        board_now = reader.boards()
        for moment in builder.moments():
            if builder.chapters.current is not chapter:
                self._replays[chapter.number] = recorder and recorder.finish()
                chapter, recorder = builder.chapters.current, None
            self._learn_names(moment.step.events)
            if chapter.name and not moment.closing:
                board = board_now()
                if recorder is None:
                    recorder = Recorder(reader, self._give_address(chapter, board), self._isolate, gm=gm)
                    self._learn_names([list(board.pieces.values()), board.meters, chapter.name])
                recorder.add(moment, board)
        self._replays[chapter.number] = recorder and recorder.finish()

    @property
    def replays(self) -> int:
        return sum(replay is not None for replay in self._replays.values())

    def replay_of(self, chapter: Chapter) -> Replay | None:
        return self._replays.get(chapter.number)

    def address_of(self, chapter: Chapter) -> str:
        return self._addresses.get(chapter.number, f"chapter-{chapter.number}")

    def once(self, shared: dict[str, Markup]) -> Markup:
        """Return those of these named parts that the page does not yet hold, so that each is included once."""
        new = [part for name, part in shared.items() if name not in self._included]
        self._included.update(shared)
        return Markup().join(new)

    def _give_address(self, chapter: Chapter, board: Board) -> str:
        """Give a chapter its anchor.

        That uses the encounter's number in the campaign, so a link to it works on any page that holds the encounter.
        """
        number = board.encounter.number if board.encounter else 0
        part = self._taken[number] = self._taken.get(number, 0) + 1
        self._addresses[chapter.number] = f"encounter-{number}" + f"-part-{part}" * (part > 1)
        return self._addresses[chapter.number]

    def _learn_names(self, records: object) -> None:
        """Teach the isolator every string in these records. That is cheap, since few hold right-to-left text."""
        if has_rtl(encoded := json.encode(records).decode()):
            texts = (json.decode(string, type=str) for string in _JSON_STRING.findall(encoded))
            self._isolate.learn(name for text in texts for name in (text, words(text)))
