"""Keys, numbers, times and squares as text."""

from collections.abc import Iterable

from ..journal.maps import Square
from ..journal.pieces import Gauge, Modifier, Value
from ..journal.text import counted, listed


def words(key: str) -> str:
    """A key as people read it: "face down" for `face_down`."""
    return key.replace("_", " ")


def meter_name(key: str) -> str:
    """A meter's name as it begins a sentence: "Alarm level" for `alarm_level`."""
    return words(key).capitalize()


def amount(count: int, unit: str) -> str:
    """A number with its unit, if it has one: "3 Hits", or just "3"."""
    return counted(count, unit) if unit else str(count)


def spelled(value: Value | None) -> str:
    """A stat's value as text. A flag is "yes" or "no", and a missing value is "unset"."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "unset" if value is None else str(value)


def gauge_text(gauge: Gauge) -> str:
    return f"{gauge.value}" if gauge.max is None else f"{gauge.value} of {gauge.max}"


def duration(minutes: int) -> str:
    """Game time in words, such as "1 hour and 10 minutes"."""
    hours, rest = divmod(minutes, 60)
    return listed(counted(count, unit) for count, unit in ((hours, "hour"), (rest, "minute")) if count)


def square(at: Square | tuple[float, float]) -> str:
    return f"{at[0]:g},{at[1]:g}"


def modifiers_text(modifiers: Iterable[Modifier]) -> str:
    """Each modifier after its cause, as in "cover +2, effort +1 die"."""
    return ", ".join(map(_modifier, modifiers))


def _modifier(modifier: Modifier) -> str:
    text = f"{modifier.cause} {modifier.value:+}"
    if not modifier.dice:
        return text
    return f"{text} die" if abs(modifier.value) == 1 else f"{text} dice"
