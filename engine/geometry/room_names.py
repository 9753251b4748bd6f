"""What a room can be called."""

import re
from unicodedata import category

from ...journal.errors import Refusal

LONGEST_ROOM_NAME = 60

_MEANS_SOMETHING_ELSE = re.compile(r"off|d\d+|[-−]?\d+ ?, ?[-−]?\d+", re.IGNORECASE)


def room_name(typed: str) -> str:
    """The name as it is stored, without zero-width characters or repeated spaces. Refuses one that cannot be used."""
    name = " ".join("".join(c for c in typed if category(c) != "Cf").split())
    if not 0 < len(name) <= LONGEST_ROOM_NAME:
        raise Refusal(f"A room's name has from 1 to {LONGEST_ROOM_NAME} characters.", "For example: Great Hall.")
    if not name.isprintable() or "=" in name:
        raise Refusal("A room's name cannot hold `=` or a control character.", "Leave that out.")
    if _MEANS_SOMETHING_ELSE.fullmatch(name):
        raise Refusal(f"After `to=` or `at=`, “{name}” means something else.", "Choose another name.", word=name)
    return name
