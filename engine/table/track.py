"""Pools and meters of the GM's own."""

from ...journal import events as ev
from ...journal.commands import Change
from ...journal.errors import Refusal
from ...journal.pieces import HP, Gauge, Piece
from ...journal.text import suggestion
from ...projections.formatting import gauge_text, words
from ..contract import Number, Scene, Targets, Text, verb
from ..language.fields import LARGEST_NUMBER, whole_number
from ..language.grammar import ANY_KIND
from ..language.names import matching
from ..language.words import ambiguous, keyword
from .assignments import OTHER_KEYS, pool_visibility, reshape
from .carry_over import words_of
from .fights.wounds import follow_hp

MOST_POOLS = 50
LONGEST_POOL_NAME = 40

POOL = Text("pool", "Its name.", required=True)
CLOCK = Text("clock", "A meter, as `track alarm=0/4` makes one.", required=True)
STEPS = Number("n", 1, -LARGEST_NUMBER, LARGEST_NUMBER, "How far. It may be negative.")


@verb(targets=Targets(ANY_KIND), open_keys="pool=N[/MAX]", rolls=False, when="any time")
def track(scene: Scene) -> None:
    """A pool of the GM's own or, without a name, a meter. It carries through the campaign; `set` changes it."""
    if not scene.command.changes:
        raise Refusal(
            "track needs a pool and its value.", "For example: `track Vex hp=12`, or `hp=12/12` with a maximum."
        )
    for piece in scene.targets or [None]:
        for change in scene.command.changes:
            track_one(scene, piece, change)


@verb(targets=Targets(ANY_KIND), last=POOL, gives_way=True, rolls=False, when="any time")
def untrack(scene: Scene) -> None:
    """Removes a pool of the GM's own or, without a name, a meter."""
    name = keyword(scene[POOL])
    for piece in scene.targets or [None]:
        gauge = (piece.pools if piece else scene.board.meters).get(name)
        if gauge is None and piece:
            hint = suggestion(name, piece.pools) or "They have none."
            raise Refusal(f"{piece.name} has no pool “{name}”.", hint, word=name)
        if gauge is None:
            raise _no_meter(scene, name)
        if name in words_of(scene.system, piece and piece.kind):
            raise Refusal(f"“{name}” belongs to the rules.", "Only what `track` made can be removed.", word=name)
        scene.emit(ev.Untracked(piece and piece.id, name, visibility=gauge.visibility))


@verb(places=(CLOCK, STEPS), gives_way=True, rolls=False, when="any time")
def tick(scene: Scene) -> None:
    """Moves a meter, and stops at its ends."""
    found = matching(keyword(scene[CLOCK]), tuple(scene.board.meters))
    if len(found) != 1:
        raise ambiguous(scene[CLOCK], found) if found else _no_meter(scene, keyword(scene[CLOCK]))
    name, gauge = found[0], scene.board.meters[found[0]]
    most = LARGEST_NUMBER if gauge.max is None else gauge.max
    value = max(min(gauge.value + scene[STEPS], max(most, gauge.value)), min(0, gauge.value))
    if value == gauge.value:
        scene.remark(f"{words(name).capitalize()} stays at {gauge_text(gauge)}.")
        return
    filled = gauge.value < value == gauge.max
    scene.emit(ev.MeterMoved(name, gauge.value, value, filled=filled, visibility=gauge.visibility))
    if name in words_of(scene.system, None):
        scene.system.on_set(scene, None, name, gauge.value)


def _no_meter(scene: Scene, name: str) -> Refusal:
    example = name if name.isidentifier() else "alarm"
    hint = f"{suggestion(name, scene.board.meters)} `track {example}=0/4` makes a clock.".strip()
    if any(name in piece.pools for piece in scene.board.pieces.values()):
        hint = f"It is a piece's pool: `set NAME {name}+=1` changes it, and `untrack NAME {name}` removes it."
    return Refusal(f"The table has no meter “{name}”.", hint, word=name)


def track_one(scene: Scene, piece: Piece | None, change: Change) -> None:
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
    if piece and old and name == HP:
        follow_hp(scene, piece, rose=value > old.value)
    if old and old.visibility == "secret" and not scene.secret:
        scene.remark(f"{name} stays secret until `reveal {name}`.")
