"""What is said of one piece, fact by fact, so that it reads without colour too."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from ....journal.maps import Square
from ....journal.pieces import ALLY, DOWN, HP
from ....projections.board.rooms import the_room
from ....projections.board.stacks import stack_text
from ....projections.board.status import GaugeStatus, PieceStatus
from ....projections.formatting import spelled, square, words
from ...output import plain
from .story import SECRET

MOST_PIPS = 10
TEMP = "temp"

_DANGER = ("green", "bold yellow", "bold red")
_WOUNDS = {"unhurt": "", "hurt": "yellow", "badly hurt": "bold red", "down": "bold red"}
_CONDITIONS = {DOWN: "bold red", ALLY: "green"}


def health(piece: PieceStatus) -> Text:
    """Hit points or, where only that is known, the word for an NPC's wounds."""
    if not (hp := piece.pools.get(HP)):
        word = piece.wounds if piece.wounds and not _shown_as_down(piece) else ""
        return Text(word, _WOUNDS.get(word, ""))
    style = "" if hp.max is None or hp.value >= hp.max else "yellow" if 2 * hp.value > hp.max else "bold red"
    return Text(f"{HP} {count(hp, mark_secret=piece.kind == 'pc')}", style)


def actions(piece: PieceStatus) -> Text:
    pools = (pool for pool in piece.pools.values() if pool.per_turn and not _shown_as_down(piece))
    return Text(" ".join("▸" * pool.value + "·" * ((pool.max or 0) - pool.value) for pool in pools), "blue")


def state(piece: PieceStatus) -> Text:
    if _shown_as_down(piece):
        return Text(DOWN, _CONDITIONS[DOWN])
    return plain(words(piece.state or ""), _DANGER[piece.danger] if piece.kind == "pc" else "")


def conditions(piece: PieceStatus, *, timed: bool = True) -> Iterator[Text]:
    """Temporary hit points come first, since they are read with the others."""
    if (temp := piece.pools.get(TEMP)) and temp.value:
        yield Text(f"{TEMP} {count(temp, mark_secret=piece.kind == 'pc')}")
    for name in sorted(piece.conditions, key=lambda name: name != DOWN):
        left = piece.timers.get(name) if timed else None
        if left or not (name == DOWN and _shown_as_down(piece)):
            parts = (words(name), left, name in piece.secret_conditions and SECRET)
            yield plain(" ".join(part for part in parts if part), _CONDITIONS.get(name, "yellow"))


def counters(piece: PieceStatus, *, pips: bool, even_empty: bool) -> Iterator[Text]:
    """The rules' pools that have a maximum. Where there are several, the empty ones can be left out."""
    found = _counters(piece)
    return (_pool(name, pool, pips) for name, pool in found.items() if pool.value or even_empty or len(found) == 1)


def counter(piece: PieceStatus) -> Text:
    """The only one, with no name. Empty if there are several."""
    found = list(_counters(piece).values())
    return Text.assemble(("●", "cyan"), count(found[0], mark_secret=False)) if len(found) == 1 else Text()


def other_pools(piece: PieceStatus, *, pips: bool) -> Iterator[Text]:
    """An empty one of the rules' says nothing worth the room."""
    shown = _pools(piece).items()
    return (_pool(name, pool, pips) for name, pool in shown if pool.lasting or (pool.value and not pool.max))


def stealth(piece: PieceStatus, *, players: bool) -> Iterator[Text]:
    """What bears on the next check."""
    seen = (f"{words(stat)} {words(spelled(value))}" for stat, value in piece.stats.items() if value != "none")
    yield from _texts(
        (SECRET if piece.secret else "", "magenta"),
        (piece.known_as and f"[{'to be seen' if piece.secret else 'seen'} as {piece.known_as}]", "magenta"),
        (_labelled("noticed by", piece.noticed_by), "red"),
        (piece.readout or (", ".join(seen) if players else ""), ""),
    )


def whereabouts(piece: PieceStatus) -> Iterator[Text]:
    yield from _texts((place(piece.at, piece.room), ""), ("out of sight" * piece.unseen, "dim"))


def place(at: Square | None, room: str | None) -> str:
    return " ".join(part for part in (room and f"in {the_room(room)}", at and f"at {square(at)}") if part)


def belongings(piece: PieceStatus) -> Iterator[Text]:
    stacks = (stack_text(name, n) + f" {SECRET}" * (name in piece.secret_items) for name, n in piece.counts.items())
    yield from _texts((_labelled("has", stacks), "cyan"), (piece.meaning, "dim"))


def count(gauge: GaugeStatus, *, mark_secret: bool = True) -> str:
    text = str(gauge.value) if gauge.max is None else f"{gauge.value}/{gauge.max}"
    return f"{text} {SECRET}" if gauge.secret and mark_secret else text


def _pools(piece: PieceStatus) -> dict[str, GaugeStatus]:
    return {name: pool for name, pool in piece.pools.items() if not pool.per_turn and name not in (HP, TEMP)}


def _counters(piece: PieceStatus) -> dict[str, GaugeStatus]:
    return {name: pool for name, pool in _pools(piece).items() if pool.max and not pool.lasting}


def _pool(name: str, pool: GaugeStatus, pips: bool) -> Text:
    text = plain(f"{words(name)} ")
    if pips and pool.max and 0 <= pool.value <= pool.max <= MOST_PIPS:
        text.append("●" * pool.value, "cyan").append("○" * (pool.max - pool.value), "dim").append(" ")
    return text.append(count(pool))


def _shown_as_down(piece: PieceStatus) -> bool:
    """An NPC's state means nothing while it is down. A PC's still does."""
    return piece.kind != "pc" and DOWN in piece.conditions


def _texts(*parts: tuple[str | None, str]) -> Iterator[Text]:
    return (plain(text, style) for text, style in parts if text)


def _labelled(label: str, names: Iterable[str]) -> str:
    text = ", ".join(names)
    return text and f"{label} {text}"
