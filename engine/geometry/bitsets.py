"""Bitsets: sets of small numbers held as the bits of an int, where one `&` does the work of a whole loop."""

from collections.abc import Iterable, Iterator

_FEW = 64
"""Above this many numbers, a bitset is built as bytes first, because setting one bit of an int copies all of it."""


def bits_of(numbers: Iterable[int]) -> int:
    listed, bits = list(numbers), 0
    if len(listed) > _FEW:
        octets = bytearray(max(listed) // 8 + 1)
        for number in listed:
            octets[number >> 3] |= 1 << (number & 7)
        return int.from_bytes(octets, "little")
    for number in listed:
        bits |= 1 << number
    return bits


def members(bits: int) -> Iterator[int]:
    """The numbers in the set, largest first."""
    while bits:
        number = bits.bit_length() - 1
        yield number
        bits ^= 1 << number
