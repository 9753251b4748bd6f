"""Reading rows straight from the pages of a damaged file, by SQLite's published file format.

SQLite reaches a row through the header, the schema and a tree of pages, so one bad byte can hide them all.
Here each page stands alone. What is found may be nonsense: the caller checks it against its hash.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

PAGE_SIZES = tuple(2**power for power in range(9, 17))
_TABLE_LEAF = 13
_LEAF_HEADER = 8
_INTEGER_WIDTHS = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {8: 0, 9: 1}
_FIRST_BLOB_TYPE = 12
"""The first of SQLite's column types that holds a length. From here on, even types are blobs and odd ones are text."""

Row = tuple[int | str | bytes, ...]


class Cell(NamedTuple):
    """Where a row lies in the file."""

    page: int
    offset: int


class Pages:
    """A database file, read as pages of one size."""

    def __init__(self, file: BinaryIO, size: int, reserved: int) -> None:
        """`reserved` is the number of bytes that some builds of SQLite leave unused at the end of each page."""
        self._file, self._size, self._usable = file, size, size - reserved
        self._count = -(-file.seek(0, 2) // size)
        self._latest = (0, b"")

    def rows(self) -> Iterator[tuple[Cell, Row]]:
        """Yield the rows of every table whose first column is its rowid, in no particular order.

        The first page is skipped, since it holds only the schema.
        """
        for number in range(2, self._count + 1):
            page = self._page(number)
            if page[0] == _TABLE_LEAF:
                count = min(int.from_bytes(page[3:5]), (self._size - _LEAF_HEADER) // 2)
                for offset in struct.unpack_from(f">{count}H", page, _LEAF_HEADER):
                    cell = Cell(number, offset)
                    with suppress(LookupError):
                        yield cell, self.row(cell)

    def row(self, cell: Cell) -> Row:
        """Read the row at a cell. Raises `LookupError` if the bytes there are not a row."""
        page = self._page(cell.page)
        length, at = _varint(page, cell.offset)
        rowid, at = _varint(page, at)
        if length > self._count * self._size:
            raise LookupError("longer than the file")
        local = self._local_length(length)
        record = bytearray(page[at : at + local])
        following = int.from_bytes(page[at + local : at + local + 4])
        while len(record) < length:
            overflow = self._page(following)
            following = int.from_bytes(overflow[:4])
            record += overflow[4 : self._usable][: length - len(record)]
        return (rowid, *_columns(bytes(record)))

    def _local_length(self, length: int) -> int:
        """How much of a record lies on its own page. The rest is on a chain of overflow pages."""
        most, least = self._usable - 35, (self._usable - 12) * 32 // 255 - 23
        if length <= most:
            return length
        filling = least + (length - least) % (self._usable - 4)
        return filling if filling <= most else least

    def _page(self, number: int) -> bytes:
        if not 1 < number <= self._count:
            raise LookupError("no such page")
        if self._latest[0] != number:
            self._file.seek((number - 1) * self._size)
            self._latest = (number, self._file.read(self._size).ljust(self._size, b"\0"))
        return self._latest[1]


def readings(file: BinaryIO) -> list[Pages]:
    """The file as read with each possible page size. The header gives the right size, but it may be damaged."""
    file.seek(0)
    header = file.read(21)
    stated = (int.from_bytes(header[16:18]), int.from_bytes(header[20:]))
    layouts = dict.fromkeys([stated, *((size, 0) for size in PAGE_SIZES)])
    return [Pages(file, size, reserved) for size, reserved in layouts if size in PAGE_SIZES]


def _columns(record: bytes) -> Iterator[int | str | bytes]:
    """Yield a record's columns, except the first: that is stored as null, because it is the rowid."""
    header_end, at = _varint(record, 0)
    _, at = _varint(record, at)
    body = header_end
    while at < header_end:
        kind, at = _varint(record, at)
        if kind in _CONSTANTS:
            yield _CONSTANTS[kind]
        elif kind >= _FIRST_BLOB_TYPE:
            start, body = body, body + (kind - _FIRST_BLOB_TYPE) // 2
            yield record[start:body].decode(errors="replace") if kind % 2 else record[start:body]
        else:
            start, body = body, body + _INTEGER_WIDTHS[kind]
            yield int.from_bytes(record[start:body])


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Read a variable-length integer, and return it with the offset after it.

    SQLite allows a ninth byte, but no number in a journal is large enough to need one.
    """
    value = 0
    for place in range(at, at + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise LookupError("no number")
