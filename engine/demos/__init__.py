"""The encounters that `footfall demo` plays. All their dice are typed, so each tells the same story every time."""

from pathlib import Path

from ...journal.errors import Refusal
from ...journal.text import suggestion
from ..language.scripts import Script

_FOLDER = Path(__file__).parent


def demo_names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.txt"))


def demo_script(name: str) -> Script:
    if name.lower() not in demo_names():
        raise Refusal(f"There is no demo “{name}”.", suggestion(name, demo_names()))
    return Script.read(_FOLDER / f"{name.lower()}.txt")
