"""The whole board as `status` prints it, with nothing cut short."""

from collections.abc import Iterator

from msgspec import UNSET
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from ....engine import MAIN, Status
from ....journal.pieces import ALLY, side_of
from ....projections.board.status import GaugeStatus
from ....projections.description import encounter_facts, encounter_title, last_seen_places, level_text
from ....projections.formatting import words
from ...output import plain, what_if
from .fitting import packed
from .known_by import KnownByColumns
from .piece_facts import MOST_PIPS
from .roster import TURN, Detail, Roster

_KINDS = {"pc": "Party", ALLY: "Allies", "npc": "NPCs", "token": "Tokens"}


def board(status: Status, width: int) -> RenderableType:
    parts: list[RenderableType] = [what_if(status.branch)] if status.branch != MAIN else []
    parts += [Text(" · ").join(heading(status)), *packed(meters(status), width, "   ")]
    if notice := fog_notice(status):
        parts.append(notice)
    if status.pieces:
        parts += ["", *pieces(status, width)]
    if status.map:
        from .map.draw import draw_map

        parts += ["", draw_map(status, width)]
    if status.choices:
        parts += ["", *choices(status)]
    return Group(*parts)


def heading(status: Status) -> list[Text]:
    """The encounter's name, followed by its round, phase and other facts."""
    encounter = status.encounter
    if encounter is None:
        hint = "" if status.entry is UNSET else ' Begin one with `start "Name" rules=tokens`.'
        return [Text(f"No encounter yet.{hint}")]
    entry = [] if status.entry is UNSET else [f"entry {status.entry}"]
    return [plain(encounter_title(encounter), "bold"), *map(plain, [*encounter_facts(encounter), *entry])]


def meters(status: Status, *, longest_bar: int = 2 * MOST_PIPS) -> list[Text]:
    return [_meter(name, meter, longest_bar) for name, meter in status.meters.items()]


def choices(status: Status) -> list[Text]:
    return [plain(f"{choice.piece}: {choice.prompt}", "bold yellow") for choice in status.choices]


def fog_notice(status: Status) -> Text:
    if not status.fog or status.fog.begun or status.entry is UNSET:
        return Text()
    return Text("Players have no map until play begins: `begin`, or a PC's move.", "magenta")


def pieces(status: Status, width: int) -> Iterator[Text]:
    """The turn order, and then every piece under its kind."""
    if status.encounter and status.encounter.order:
        yield Text("Turn order", "dim underline")
        yield from packed(_seats(status), width, " · ", indent=1)
    roster = Roster.of(status)
    for kind, title in _KINDS.items():
        if names := [name for name, piece in status.pieces.items() if side_of(piece.kind, piece.conditions) == kind]:
            yield Text(title, "dim underline")
            if kind == "pc" and (known_by := KnownByColumns.of(status)):
                yield from roster.with_known_by(names, width, Detail.ALL, known_by)
            else:
                yield from roster.rows(names, width, Detail.ALL)
    if status.last_seen:
        yield Text("Last seen", "dim underline")
        for name, place in last_seen_places(status).items():
            yield Text.assemble(" ", plain(name, "bold"), " ", plain(place))


class AllPieces:
    """A rich renderable that lists every piece, at whatever width it is drawn."""

    def __init__(self, status: Status) -> None:
        self._status = status

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        return pieces(self._status, options.max_width)


def _seats(status: Status) -> Iterator[Text]:
    if encounter := status.encounter:
        for name in encounter.order:
            initiative = status.pieces[name].initiative
            seat = name if initiative is None else f"{name} ({initiative})"
            if name == encounter.turn:
                yield plain(f"{TURN} {seat}", "bold cyan")
            else:
                yield plain(f"next: {seat}" if name == encounter.up_next else seat)


def _meter(name: str, meter: GaugeStatus, longest_bar: int) -> Text:
    text = plain(f"{words(name).capitalize()} ")
    if meter.max and longest_bar:
        size = min(meter.max, longest_bar)
        filled = max(min(meter.value, meter.max), 0) * size // meter.max
        text.append("█" * filled, "bold red" if filled == size else "yellow").append("░" * (size - filled), "dim")
        text.append(" ")
    return text.append(level_text(meter))
