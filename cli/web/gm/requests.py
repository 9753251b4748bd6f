"""What the GM's page sends. Each way of giving a line becomes that line here, so the script composes none."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ....engine import quoted
from ....engine.session import TableSession, dropped, line_of

_Whole = Annotated[int, Meta(ge=0, le=10**12)]


class Typed(Struct, tag="typed"):
    """Text from the input line. It can be a short line, or the answer to a roll."""

    text: str
    piece: str = ""
    """The id of the picked piece, which a line with no name is about."""

    def line(self, session: TableSession) -> str:
        return self.text if session.asked else session.view.shorthand.about(self.piece, self.text)


class Pressed(Struct, tag="pressed"):
    """The line of a button."""

    text: str

    def line(self, session: TableSession) -> str:
        return self.text


class FormFilled(Struct, tag="filled"):
    opening: str
    values: list[tuple[str, str]]

    def line(self, session: TableSession) -> str:
        return line_of(self.opening, self.values)


class Dropped(Struct, tag="dropped"):
    """A piece that was dragged to a square. With `placing`, it is only put there and makes no move."""

    piece: str
    at: tuple[_Whole, _Whole]
    placing: bool = False

    def line(self, session: TableSession) -> str:
        return dropped(session, self.piece, self.at, placing=self.placing)


class Uploaded(Struct, tag="uploaded"):
    opening: Literal["map load", "include"]
    file: str

    def line(self, session: TableSession) -> str:
        return f"{self.opening} {quoted(self.file)}"


Given = Typed | Pressed | FormFilled | Dropped | Uploaded


class Play(Struct):
    """A request to play a line."""

    given: Given
    seen: str
    """The head hash of the board that the page was showing."""


class Steer(Struct):
    """A request that plays no line, such as to look back or to close a reply."""

    what: Literal["look", "back", "forward", "present", "abandon", "close", "dismiss"]
    entry: _Whole = 0


class Subject(Struct):
    """What the GM has picked: a piece's id or a group, a door's number, or an entry."""

    piece: str = ""
    door: _Whole = 0
    entry: _Whole = 0
    sight: bool = False
    """Whether the map is to show what the guards can see."""
