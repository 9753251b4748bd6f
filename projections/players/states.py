"""A PC's state as players get it, under rules that keep the results of stealth from them."""

from msgspec.structs import replace

from ...journal.pieces import Labels, Piece
from ..board.ladder import Ladder


def is_secret_state(state: str, labels: Labels) -> bool:
    """Whether the rules keep this state of a PC from players."""
    return bool(labels.secret_as) and not Ladder.of(labels).is_found(state)


def public_state(piece: Piece, state: str, labels: Labels) -> str:
    """A piece's state as players get it. It is empty if the state is the GM's secret."""
    return "" if piece.kind == "pc" and is_secret_state(state, labels) else state


def public_labels(labels: Labels) -> Labels:
    """The labels as players get them.

    Under rules with secret states, their ladder has two steps: the empty state and the found one. Their story can then
    be read like any other.
    """
    if not labels.secret_as:
        return labels
    found = Ladder.of(labels)[-1]
    return replace(labels, states=labels.states | {"pc": {"": labels.secret_as, found: labels.states["pc"][found]}})
