"""The answer of `sight`: whether one piece or square sees another, and why."""

from rich.text import Text

from ....engine.queries import Sight
from ....journal.text import counted
from ...output import plain


def sight_lines(a: str, b: str, answer: Sight) -> list[Text]:
    verdict = f"{a} sees {b}" if answer.sees else f"{a} does not see {b}"
    if answer.distance is not None:
        distance = (
            counted(answer.distance, "square") if answer.unit == "squares" else f"{answer.distance} {answer.unit}"
        )
        verdict += f", {distance} away"
    return [plain(f"{verdict}.", "bold"), plain(answer.why)]
