"""The tree of branches."""

from collections import defaultdict
from collections.abc import Iterator

from rich.text import Text

from ....journal.text import counted
from ....projections.history.tree import Limb, Tree
from ...output import plain

_LONGEST_LINE = 56
_DEEPEST = 12


def tree_lines(shape: Tree) -> Iterator[Text]:
    """The main line runs straight down, and each variation hangs off it where it begins."""
    children: defaultdict[int, list[Limb]] = defaultdict(list)
    for limb in shape.limbs:
        children[limb.parent].append(limb)
    yield Text.assemble(("○ the empty table", "dim"), _names(shape.empty_branches, shape.current))
    stack = list(_below(children[0], ""))
    while stack:
        limb, lead, indent = stack.pop()
        yield from _limb_lines(limb, lead, indent, shape.current, bool(children[limb.last]))
        stack += _below(children[limb.last], indent)
    if not all(limb.live for limb in shape.limbs):
        yield Text("`footfall branch NAME --at N` revives a line that was left behind.", "dim")


def _below(limbs: list[Limb], indent: str) -> Iterator[tuple[Limb, str, str]]:
    """A node's children in reverse drawing order, each with the prefix of its first line and of its later lines."""
    ranked = sorted(limbs, key=lambda limb: (limb.on_main, limb.live, limb.first), reverse=True)
    inner = indent + "│ " if len(indent) < 2 * _DEEPEST else indent
    for rank, limb in enumerate(ranked):
        yield (limb, indent + "├─", inner) if rank else (limb, indent, indent)


def _limb_lines(limb: Limb, lead: str, indent: str, current: str, goes_on: bool) -> Iterator[Text]:
    dot, style = ("●", "") if limb.live else ("○", "dim")
    above = limb.first - 1
    for number, line in limb.lines.items():
        if between := number - above - 1:
            yield Text(f"{indent}┊ {counted(between, 'more line')}", "dim")
        short = line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"
        row = Text.assemble((lead if number == limb.first else indent, "dim"), plain(f"{dot} #{number} {short}", style))
        if number == limb.last:
            row.append(_names(limb.branches, current)).append("" if limb.live or goes_on else "  (left behind)", "dim")
        yield row
        above = number


def _names(branches: list[str], current: str) -> Text:
    names = ", ".join(f"{name} (you are here)" if name == current else name for name in branches)
    return plain(names and f"  ← {names}", "bold magenta not dim")
