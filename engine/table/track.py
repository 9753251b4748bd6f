"""Pools and meters of the GM's own."""

from ...journal.commands import Change
from ...journal.errors import Refusal
from ...journal.pieces import Gauge, Piece
from ..contract import Scene, Targets, verb
from ..language.fields import whole_number
from ..language.grammar import ANY_KIND
from .assignments import OTHER_KEYS, pool_visibility, reshape
from .carry_over import words_of

MOST_POOLS = 50
LONGEST_POOL_NAME = 40


@verb(targets=Targets(ANY_KIND), open_keys="pool=N[/MAX]", rolls=False, when="any time")
def track(scene: Scene) -> None:
    """A pool of the GM's own or, without a name, a meter. It carries through the campaign; `set` changes it."""
    if not scene.command.changes:
        raise Refusal(
            "track needs a pool and its value.", "For example: `track Vex hp=12`, or `hp=12/12` with a maximum."
        )
    for piece in scene.targets or [None]:
        for change in scene.command.changes:
            _track(scene, piece, change)


def _track(scene: Scene, piece: Piece | None, change: Change) -> None:
    name, gauges = change.key, piece.pools if piece else scene.board.meters
    old = gauges.get(name)
    if not old and (not name.isidentifier() or len(name) > LONGEST_POOL_NAME):
        raise Refusal(f"“{name}” cannot name a pool.", "Use one word, such as spell_slots=3.", word=name)
    if name in OTHER_KEYS or name in words_of(scene.system, piece and piece.kind) or (old and not old.lasting):
        raise Refusal(
            f"The rules use the word “{name}”.", "`set` changes theirs. Call your own pool something else.", word=name
        )
    if change.text is None or change.op != "=":
        raise Refusal(f"track needs a value for {name}.", f"Write {name}=12, and change it with `set`.", word=name)
    if not old and len(gauges) >= MOST_POOLS:
        raise Refusal(f"That would make more than {MOST_POOLS} pools.", "Reuse one of them.", word=name)
    held, slash, limit = change.text.partition("/")
    value = whole_number(held, name)
    most = whole_number(limit, name) if slash else old and old.max
    if value < 0 or (most is not None and value > most):
        hint = "It runs from 0 to its maximum, which is given as in 12/12."
        raise Refusal(f"{name} cannot start at {change.text}.", hint, word=change.text)
    visibility = old.visibility if old else pool_visibility(piece, secret=scene.secret)
    gauge = Gauge(value, most, lasting=True, visibility=visibility)
    if gauge != old:
        reshape(scene, piece, name, gauge)
    if old and old.visibility == "secret" and not scene.secret:
        scene.remark(f"{name} stays secret until `reveal {name}`.")
