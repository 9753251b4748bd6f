"""Bitsets: sets of small numbers held as the bits of an int, where one `&` does the work of a whole loop."""

from collections.abc import Iterable, Iterator


def bits_of(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits


def members(bits: int) -> Iterator[int]:
    """The numbers in the set, largest first."""
    while bits:
        number = bits.bit_length() - 1
        yield number
        bits ^= 1 << number
