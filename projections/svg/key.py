"""The key to a map: a sample of each thing that is on it."""

from collections.abc import Iterable

from .drawer import TURN_RING, Drawing
from .element import layer_markup
from .marks import LOCK, badge, grown
from .pawns import Pawn, pawn_markup

_SQUARE, _LINE, _FOG = "M-.5-.5h1v1h-1z", "M-.5 0h1", "M-.5-.5h1"
_FLOOR = f"<path class='floor' d='{_SQUARE}'/>"

_GROUND = {"shadow": "shadow", "cover": "cover", "remembered": "seen earlier", "unknown": "not yet seen"}
_LINES = {
    "doors": "closed door",
    "open-doors": "open door",
    "windows": "window",
    "open-windows": "open window",
    "secret-areas": "secret area",
    "trail": "last move",
}
_SPRITES = {
    # Each key is text to look for in a sprite's markup. Its value is the sample to draw, and what that means.
    "'pawn pc": (pawn_markup(Pawn("pc", "", "")), "PC"),
    "'pawn npc": (pawn_markup(Pawn("npc", "", "")), "NPC"),
    "'pawn ally": (pawn_markup(Pawn("ally", "", "")), "ally"),
    "'pawn token": (pawn_markup(Pawn("token", "", "")), "token"),
    "'pawn last-seen": (pawn_markup(Pawn("last-seen", "", "")), "last seen here"),
    " unseen'": (pawn_markup(Pawn("npc", "", "", unseen=True)), "out of the party's sight"),
    "'cross'": (pawn_markup(Pawn("npc", "", "", out=True)), "down"),
    "'turn'": (f"<g transform='scale(.7)'>{TURN_RING}</g>", "whose turn it is"),
    "'patrol'": (f"<g class='patrol'><path d='{_LINE}'/></g>", "patrol"),
    LOCK: (f"<g transform='scale(2)'>{grown(badge(LOCK))}</g>", "locked"),
    "'badge secret'": (f"<g transform='scale(2)'>{grown(badge('S', kind='secret'))}</g>", "secret"),
    "'words secret'": (grown("<text class='words secret' y='14' transform='scale(2)'>( )</text>"), "secret face"),
}


def key_markup(drawings: Iterable[Drawing], name: str, *, gm: bool) -> str:
    """The key to everything that is in any of the drawings, as an HTML list. `name` is that of the map's element."""
    layers, sprites = set[str](), set[str]()
    for drawing in drawings:
        layers.update(layer for layer, path in drawing.paths.items() if path)
        sprites.update(sprite.markup for sprite in drawing.sprites.values())
    entries = [
        *(entry for sign, entry in _SPRITES.items() if any(sign in markup for markup in sprites)),
        *((f"<path class='{layer}' d='{_LINE}'/>", said) for layer, said in _LINES.items() if layer in layers),
        *((_ground(layer, name), said) for layer, said in _GROUND.items() if layer in layers),
    ]
    items = (
        f"<li><svg class='plan{' gm' * gm}' viewBox='-.5 -.5 1 1' aria-hidden='true'>{sample}</svg>{meaning}</li>"
        for sample, meaning in entries
    )
    return f"<ul class='map-key'>{''.join(items)}</ul>"


def _ground(layer: str, name: str) -> str:
    return _FLOOR + layer_markup(layer, _SQUARE if layer in ("shadow", "cover") else _FOG, f"{name}-key")
