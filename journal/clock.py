"""The time that is written on entries and operations."""

from datetime import datetime


def now() -> str:
    """Local time with its offset, so that an evening's date is the one at the table."""
    return datetime.now().astimezone().isoformat(timespec="seconds")
