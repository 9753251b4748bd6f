"""A drawing as the markup of a `<footfall-map>`, and as changes to one. map.js and map.css show them in a browser.

The markup has no inline style and no script, so it suits a strict content security policy.
"""

from html import escape
from pathlib import Path

from .drawer import GROUPS, Box, Drawing
from .layers import LAYERS
from .marks import Sprite, text

_MARGIN = 0.4
_NOTHING = (0, 0, 1, 1)
_IMAGE_SQUARE, _IMAGE_SIDE = 80, 2400
"""The most pixels for a square of an image file, and for its longer side."""
_WORTH_EDITING = 200
"""A path with fewer characters than this is sent whole, and not as an edit."""

_PATTERNS = {"shadow": "M.125.125h.001M.375.375h.001", "cover": "M-.1.35.35-.1M.15.6.6.15"}
_TOOLS = {
    "out": ("Zoom out", "M3 8h10"),
    "in": ("Zoom in", "M3 8h10M8 3v10"),
    "whole": ("Show the whole map", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"),
    "follow": ("Follow the action", "M8 1v3M8 12v3M1 8h3M12 8h3M8 3.5a4.5 4.5 0 1 0 .01 0M8 8h.01"),
}


def assets() -> tuple[str, str]:
    """The style sheet and the script that a page with maps needs, once. The script must run after they are parsed."""
    style, script = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("map.css", "map.js"))
    return style, script


def markup(drawing: Drawing, name: str, description: str, *, gm: bool) -> str:
    """A drawing as a `<footfall-map>` element.

    `name` is used in HTML ids, so it must be valid and unique on the page.
    """
    extent = drawing.extent or _NOTHING
    return (
        f"<footfall-map data-extent='{list(extent)}' data-action='{list(drawing.action or extent)}'>"
        f"<svg class='plan{' gm' * gm}' viewBox='{_view(extent)}' role='img' tabindex='0'"
        f" aria-label='{text(description)}'>{_contents(drawing, name)}</svg>"
        f"<div class='map-tools' hidden>{''.join(map(_tool, _TOOLS))}</div></footfall-map>"
    )


def image_file(drawing: Drawing) -> str:
    """A drawing as a standalone SVG file, with the maps' style sheet inside it."""
    extent = drawing.extent or _NOTHING
    width, height = (length + 2 * _MARGIN for length in extent[2:])
    scale = min(_IMAGE_SQUARE, _IMAGE_SIDE / max(width, height))
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' class='plan alone' viewBox='{_view(extent)}'"
        f" width='{width * scale:.0f}' height='{height * scale:.0f}'>"
        f"<style>{escape(assets()[0])}</style>{_contents(drawing, 'map')}</svg>"
    )


def changes(before: Drawing, after: Drawing, sent: dict[str, int] | None = None) -> dict[str, object]:
    """The difference between two drawings, ready for JSON. From an empty `Drawing()`, it is all of `after`.

    A layer       its path, or the subpaths to add and those to take away
    sprites       by key: x, y and any new markup, or None for one that has gone
    extent, action

    Give the same `sent` for each of a run that begins with an empty drawing, and markup that has been sent once is
    replaced by its number.
    """
    changed: dict[str, object] = {
        layer: _edit(old, new)
        for layer in LAYERS
        if (old := before.paths.get(layer, "")) != (new := after.paths.get(layer, ""))
    }
    if before.sprites != after.sprites:
        gone = dict.fromkeys(key for key in before.sprites if key not in after.sprites)
        pairs = ((key, before.sprites.get(key), new) for key, new in after.sprites.items())
        changed["sprites"] = gone | {key: _shortest(old, new, sent) for key, old, new in pairs if old != new}
    boxes: dict[str, tuple[Box | None, Box | None]] = {
        "extent": (before.extent, after.extent),
        "action": (before.action, after.action),
    }
    return changed | {name: new for name, (old, new) in boxes.items() if new != old}


def layer_markup(layer: str, path: str, name: str) -> str:
    """The SVG of one layer. Shadow and cover also get a pattern over their colour."""
    drawn = f"<path class='{layer}' data-layer='{layer}' d='{path}'/>"
    if layer not in _PATTERNS:
        return drawn
    return (
        f"{drawn}<pattern id='{name}-{layer}' width='.5' height='.5' patternUnits='userSpaceOnUse'>"
        f"<path class='{layer}-pattern' d='{_PATTERNS[layer]}'/></pattern>"
        f"<g fill='url(#{name}-{layer})'><path data-layer='{layer}' d='{path}'/></g>"
    )


def _view(extent: Box) -> str:
    x, y, width, height = extent
    return f"{x - _MARGIN:g} {y - _MARGIN:g} {width + 2 * _MARGIN:g} {height + 2 * _MARGIN:g}"


def _contents(drawing: Drawing, name: str) -> str:
    floor, *layers = (layer_markup(layer, drawing.paths.get(layer, ""), name) for layer in LAYERS)
    return "".join([floor, _group("picture", drawing), *layers, *(_group(group, drawing) for group in GROUPS)])


def _edit(old: str, new: str) -> str | tuple[str, str]:
    """The subpaths to add and to remove, or the whole new path if that is shorter."""
    if min(len(old), len(new)) < _WORTH_EDITING:
        return new
    olds, news = (dict.fromkeys(path.split("M")[1:]) for path in (old, new))
    added = "".join([f"M{part}" for part in news if part not in olds])
    removed = "".join([f"M{part}" for part in olds if part not in news])
    return (added, removed) if len(added) + len(removed) < len(new) else new


def _shortest(old: Sprite | None, new: Sprite, sent: dict[str, int] | None) -> tuple[object, ...]:
    """A changed sprite as its position, with its markup only if that changed, and by number if it was sent before."""
    if old and old.markup == new.markup:
        return new.x, new.y
    if sent is not None:
        if new.markup in sent:
            return new.x, new.y, sent[new.markup]
        sent[new.markup] = len(sent)
    return tuple(new)


def _group(group: str, drawing: Drawing) -> str:
    members = (
        f"<g data-key='{escape(key)}' data-at='{x:g},{y:g}' transform='translate({x:g} {y:g})'>{content}</g>"
        for key, (x, y, content) in drawing.sprites.items()
        if key.startswith(f"{group}:")
    )
    return f"<g data-group='{group}'>{''.join(members)}</g>"


def _tool(tool: str) -> str:
    title, icon = _TOOLS[tool]
    pressed = " aria-pressed='true'" * (tool == "follow")
    return (
        f"<button type='button' data-tool='{tool}' title='{title}' aria-label='{title}'{pressed}>"
        f"<svg viewBox='0 0 16 16'><path d='{icon}'/></svg></button>"
    )
