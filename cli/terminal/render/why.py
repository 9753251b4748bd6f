"""An explanation: the dice, the modifiers and the rule."""

from collections.abc import Iterator

from rich.text import Text

from ....engine.queries import Explanation
from ....journal.text import listed
from ...output import plain
from .card import card_lines
from .story import GM_ONLY


def explanation_lines(explanation: Explanation) -> Iterator[Text]:
    yield from map(plain, explanation.summary)
    if explanation.card:
        yield from card_lines(explanation.card)
    for reason in explanation.reasons:
        if reason.explains:
            yield from (Text(), plain(f"Why {listed(reason.explains)}:", "bold"))
        yield Text.assemble((f"#{reason.entry} ", "bold blue"), plain(reason.line))
        for point in reason.points:
            line = plain(f"  {point.text}")
            yield line.append(f" {GM_ONLY}", "dim magenta") if point.secret else line
            yield from (plain(f"      {detail}", "cyan") for detail in point.details)
        if reason.rule:
            yield plain(f"  The rule for {reason.rule}", "dim")
