"""Giving and ending a condition, which can be the GM's own, or a condition or a flag of the rules."""

from ....journal.commands import Change
from ....journal.pieces import Piece
from ...contract import Flag, Scene
from ..assignments import assign


def rules_word(scene: Scene, piece: Piece, word: str) -> str | None:
    """The rules' name for a word, if it is one of their conditions or flags for this piece."""
    sheet = scene.system.sheet(piece.kind)
    if isinstance(flag := sheet.fields.get(word), Flag):
        return flag.name
    return word if any(condition.name == word for condition in sheet.conditions) else None


def set_held(scene: Scene, piece: Piece, condition: str, held: bool, *, secret: bool = False) -> None:
    is_the_rules = rules_word(scene, piece, condition) is not None
    if is_the_rules:
        for key, before in assign(scene, piece, [Change(condition, "yes" if held else "no")], None, ""):
            scene.system.on_set(scene, piece, key, before)
    if not (held and is_the_rules):
        scene.mark(piece, condition, held, secret=secret)


def lower_dormant_flags(scene: Scene, piece: Piece, condition: str) -> None:
    """End a timed flag on the sheets of other systems, since it runs out even while they are not in play."""
    for sheet, stats in piece.sheets.items():
        if stats.get(condition) is True:
            scene.set_stat(piece, Flag(condition, ""), False, sheet=sheet, told=False)
