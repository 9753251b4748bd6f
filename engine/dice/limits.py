"""Limits on dice expressions. They are far above real play, and let a typing mistake be refused at once."""

from ...journal.errors import Refusal

MAX_LENGTH = 500
MAX_NESTING = 20
MAX_DICE = 1_000
MAX_EXTRA_DICE = 2_000  # added to one pool by its explosions, or by its rerolls
MAX_SIDES = 1_000_000
MAX_NUMBER = 1_000_000_000
MAX_PRODUCT = 10**12  # keeps every total exact in JSON and in SQLite
MAX_WEIGHING_STEPS = 500_000  # a step is about one multiplication and one addition


def check_dice_count(count: int, word: str = "") -> None:
    if not 0 <= count <= MAX_DICE:
        raise Refusal(f"A roll cannot have {count:,} dice.", f"Roll from 0 to {MAX_DICE:,} dice.", word=word)
