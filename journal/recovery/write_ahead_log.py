"""Applying a write-ahead log that another tool left, by SQLite's published file format.

SQLite itself does so only for a file that it can open, and ignores the rest of a log after the first bad byte.
"""

import struct
from typing import BinaryIO, NamedTuple

from .pages import PAGE_SIZES

_MAGIC = 0x377F0682
"""The number that begins a log. A log sets its lowest bit if the checksums are of big-endian words."""
_HEADER = struct.Struct(">8I")
_FRAME = struct.Struct(">6I")

_Sum = tuple[int, int]


class LogOutcome(NamedTuple):
    commits: int
    whole: bool
    """False if a part of the log was damaged, and so was passed over."""


def play_log(log: BinaryIO, file: BinaryIO) -> LogOutcome:
    """Write the pages of each commit into the file."""
    header = log.read(_HEADER.size)
    magic, _, size, _, *salts, first, second = _HEADER.unpack(header.ljust(_HEADER.size, b"\0"))
    if magic & ~1 != _MAGIC or size not in PAGE_SIZES:
        return LogOutcome(0, whole=not header)
    order = ">" if magic & 1 else "<"
    # Each checksum continues from the one before. That one may itself be damaged, so both its stored value and its
    # computed value are tried.
    earlier = {(first, second), _checksum(header[:24], order, (0, 0))}
    commits, whole, pages = 0, True, dict[int, bytes]()
    while len(frame := log.read(_FRAME.size + size)) >= _FRAME.size:
        number, pages_in_file, *own_salts, first, second = _FRAME.unpack_from(frame)
        if set(salts).isdisjoint(own_salts):  # a stale frame, from before the log was last restarted
            continue
        page = frame[_FRAME.size :].ljust(size, b"\0")
        sums = [_checksum(frame[:8] + page, order, each) for each in earlier]
        if (first, second) not in sums:
            earlier, whole = {(first, second), sums[0]}, False
            continue
        earlier, pages[number] = {(first, second)}, page
        if pages_in_file:  # only the last frame of a commit gives the file's size
            _commit(file, pages, size, pages_in_file)
            commits, pages = commits + 1, {}
    return LogOutcome(commits, whole)


def _commit(file: BinaryIO, pages: dict[int, bytes], size: int, pages_in_file: int) -> None:
    for number, page in pages.items():
        file.seek((number - 1) * size)
        file.write(page)
    file.truncate(pages_in_file * size)


def _checksum(data: bytes, order: str, earlier: _Sum) -> _Sum:
    first, second = earlier
    for one, other in struct.iter_unpack(f"{order}2I", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return first, second
