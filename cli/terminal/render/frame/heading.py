"""The top of the frame: the encounter, its meters, and whose turn it is."""

from rich.text import Text

from .....engine import Status
from .....journal.pieces import AWAY
from .....projections.board.status import EncounterStatus
from .....projections.text.escaping import escape_controls
from .. import board
from ..fitting import MORE, clipped, packed, padded, shortened
from ..roster import CHANGED, TURN

_LEAST_TITLE = 12
_GAP = " · "


def heading(status: Status, width: int, *, meter_moved: bool, tight: bool) -> list[Text]:
    """The heading's rows. If space is `tight`, whose turn it is replaces the encounter's name, to save a row."""
    encounter = status.encounter
    name, *facts = board.heading(status)
    if not (encounter and encounter.order):
        return _with_meters(status, name, facts, width, meter_moved)
    if tight:
        turn = Text(_GAP).join([*_now_and_next(encounter, width // 4), Text(f"round {encounter.round}")])
        return _with_meters(status, None, [turn], width, meter_moved)
    return [*_with_meters(status, name, facts, width, meter_moved), _turn_line(status, encounter, width)]


def _with_meters(status: Status, name: Text | None, facts: list[Text], width: int, moved: bool) -> list[Text]:
    """The title and the meters, on one row if possible. To fit, the name is shortened and then the bars go."""
    least = Text(_GAP).join(filter(None, (name and clipped(name, _LEAST_TITLE), *facts))).cell_len
    mark = Text(CHANGED * moved, "bold yellow")
    for meters in (board.meters(status), board.meters(status, longest_bar=0)):
        right = Text.assemble(mark, Text("   ").join(meters))
        if (room := width - right.cell_len - 2) >= least:
            return [Text.assemble(padded(_title(name, facts, room), room), "  ", right)]
    choices = (board.meters(status, longest_bar=longest) for longest in (width // 8, 0))
    rows = (packed([Text.assemble(mark, m) for m in meters[:1]] + meters[1:], width) for meters in choices)
    return [_title(name, facts, width), *min(rows, key=len)]


def _title(name: Text | None, facts: list[Text], width: int) -> Text:
    room = width - sum(fact.cell_len + len(_GAP) for fact in facts)
    return Text(_GAP).join(filter(None, (name and clipped(name, max(room, _LEAST_TITLE)), *facts)))


def _now_and_next(encounter: EncounterStatus, longest: int) -> list[Text]:
    turn, following = (shortened(escape_controls(name or ""), longest) for name in (encounter.turn, encounter.up_next))
    now = Text(f"{TURN} {turn}'s turn", "bold cyan") if turn else Text("Nobody's turn")
    return [now, Text.assemble("next: ", (following, "bold"))] if following else [now]


def _turn_line(status: Status, encounter: EncounterStatus, width: int) -> Text:
    """Whose turn it is and who is next, then as many others as fit. Pieces that `next` will skip are left out."""
    line, order = Text(_GAP).join(_now_and_next(encounter, width // 3)), encounter.order
    start = order.index(encounter.up_next) if encounter.up_next else 0
    joint = f"{_GAP}then "
    for name in (*order[start + 1 :], *order[:start]):
        piece = status.pieces[name]
        if name == encounter.turn or AWAY in piece.conditions or (piece.kind != "pc" and piece.out_of_action):
            continue
        more = Text(joint + escape_controls(name), "dim")
        if line.cell_len + more.cell_len + 2 > width:
            return line.append(f" {MORE}", "dim")
        line, joint = line.append_text(more), ", "
    return line
