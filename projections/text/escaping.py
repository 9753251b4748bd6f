"""Escaping control characters, so that people's text cannot steer a terminal or reorder what stands around it."""

import re

import msgspec

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """The text with each control character spelled out, and tabs as spaces."""
    return _CONTROLS.sub(lambda found: " " if found[0] == "\t" else ascii(found[0])[1:-1], text)


def as_json(data: object) -> str:
    """JSON that is safe to print on a terminal."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(data).decode())
