"""Who can see whom under `tokens`: how alert a guard is, when it is near, and what conceals a PC from it."""

from bisect import bisect_left
from collections.abc import Iterable

from ...contract import ALLY, Modifier, Piece, Scene, Score, Square, space, square
from . import sheets as s
from .costs_and_rolls import dice_from, pool_size, red_dice

# Guards' senses

STANCE_ALERTNESS = {"resting": -2, "fast": -1, "observing": 2}
ALERT_DICE = 2


def conscious_guards(scene: Scene) -> list[Piece]:
    return [guard for guard in scene.npcs if guard.state != "ko"]


def require_awake(scene: Scene, guard: Piece) -> Piece:
    """Return the guard, or refuse the line if it is knocked out."""
    if guard.state == "ko":
        scene.refuse(f"{guard.name} is knocked out.", "`set NAME state=slow` wakes a guard.")
    return guard


def require_foe(scene: Scene, guard: Piece) -> Piece:
    """Return the guard, or refuse the line if it is an ally or knocked out, and so cannot be attacked or distracted."""
    if ALLY in guard.conditions:
        scene.refuse(f"{guard.name} is on the party's side.", "`set NAME ally=no` ends that.")
    return require_awake(scene, guard)


def alertness_pool(scene: Scene, guard: Piece) -> int:
    return max(scene.stat(guard, s.PERCEPTION) + scene.stat(guard, s.ALERTNESS), 0)


def searching_pool(scene: Scene, guard: Piece) -> list[Modifier]:
    return [dice_from(scene, guard, stat) for stat in (s.PERCEPTION, s.SEARCHING)]


def passive_alertness(scene: Scene, guard: Piece) -> Score:
    """Half the guard's Alertness pool, adjusted for its stance. Halves round down, and it is never below 0."""
    half = alertness_pool(scene, guard) // 2
    passive = half // 2 if guard.state == "distracted" else max(half + STANCE_ALERTNESS.get(guard.state, 0), 0)
    causes = (Modifier("half its pool", half), Modifier(guard.state, passive - half)) if passive != half else ()
    return Score(guard, "Passive Alertness", passive, causes)


def alertness_roll(scene: Scene, watcher: Piece, like: Piece | None = None) -> Score:
    """Roll Alertness for a guard or a token. A security system uses the pool of the guard given as `like`."""
    pool = [dice_from(scene, like or watcher, stat) for stat in (s.PERCEPTION, s.ALERTNESS)]
    if scene.stat(watcher, s.ALERT):
        pool.append(Modifier("alert", ALERT_DICE, dice=True))
    return scene.roll(watcher, "Alertness", red_dice(pool_size(pool)), modifiers=pool, unit="Hit")


def searching_roll(scene: Scene, guard: Piece) -> Score:
    pool = searching_pool(scene, guard)
    return scene.roll(guard, "Searching", red_dice(pool_size(pool)), modifiers=pool, unit="Hit")


def can_sense(scene: Scene, guard: Piece, pc: Piece) -> bool:
    """Whether the guard's Sense power finds the PC. A guard uses the power only while it is searching."""
    return guard.state == "searching" and scene.stat(guard, s.SENSE) and not scene.stat(pc, s.SENSE_IMMUNE)


def near_glimpses(scene: Scene, guard: Piece, pc: Piece) -> list[space.Glimpse]:
    """The guard's glimpses of the PC at the steps of this line where the guard is near.

    A guard is near when it has sight and is not known to be beyond the option `near`. With the Sense power it needs no
    sight, but its distance must be known.
    """
    if (space.distance(scene, guard, pc) or 0) > scene.option(s.NEAR):
        return []  # most guards are far off, and distance is quicker to work out than sight
    sensing = can_sense(scene, guard, pc)
    return [
        glimpse
        for glimpse in space.glimpses(scene, guard, pc)
        if glimpse.sight or (sensing and glimpse.distance is not None)
        if _least_distance(scene, guard, glimpse) <= scene.option(s.NEAR)
    ]


def near_squares(scene: Scene, watcher: Piece, pc: Piece, among: Iterable[Square]) -> frozenset[Square]:
    """The squares in `among` on which the PC would be near the watcher, where the watcher stands now."""
    if watcher.at is None:
        return frozenset()
    if can_sense(scene, watcher, pc):
        return frozenset([at for at in among if space.steps_between(watcher.at, at) <= scene.option(s.NEAR)])
    return space.terrain(scene).seen_from(watcher.at, scene.option(s.NEAR)).intersection(among)


def has_detected(guard: Piece, pc: Piece) -> bool:
    """Whether this guard has detected the PC, and so makes no more checks against them."""
    return pc.state == "detected" and guard.id in pc.noticed_by


def band_of(scene: Scene, guard: Piece, source: Piece) -> int | None:
    """The index of the range band between the guard and a piece, from 0 for melee, or None if it is unknown.

    A guard beyond the last band gets the index after it.
    """
    said = scene.stat(guard, s.RANGE)
    if said and not (guard.at and source.at):
        return s.BANDS.index(said)
    squares = space.distance_now(scene, guard, source)
    return None if squares is None else bisect_left(_band_ends(scene), squares)


def _least_distance(scene: Scene, guard: Piece, glimpse: space.Glimpse) -> int:
    """The distance in a glimpse or, if that is unknown, the nearest that the guard's range band allows."""
    if glimpse.distance is not None:
        return glimpse.distance
    band = s.BANDS.index(scene.stat(guard, s.RANGE) or "melee")
    return _band_ends(scene)[band - 1] + 1 if band else 0


def _band_ends(scene: Scene) -> list[int]:
    return [int(squares) for squares in scene.option(s.BAND_SQUARES).split(",")]


# Concealment

CONCEALED = {"shadow": "is in shadow", "cover": "is behind cover"}


def concealment(scene: Scene, pc: Piece) -> str:
    """The PC's concealment: what the GM has stated, or else what the PC's square gives.

    Walls are left out, since they hide a PC only from some guards. `is_concealed` includes them.
    """
    return scene.stated(pc, s.CONCEALMENT) or next(iter(_concealment_at(scene, pc, pc.at)), "none")


def is_concealed(scene: Scene, pc: Piece, guard: Piece) -> bool:
    """Whether the PC is concealed from the guard at every step of this line where the guard is near.

    If the guard is near at no step, every step counts.
    """
    if can_sense(scene, guard, pc):
        return False
    glimpses = near_glimpses(scene, guard, pc) or space.glimpses(scene, guard, pc)
    return all(hides(scene, pc, guard, glimpse) for glimpse in glimpses)


def hides(scene: Scene, pc: Piece, guard: Piece, glimpse: space.Glimpse) -> bool:
    """Whether a wall, cover or shadow hides the PC in one of the guard's glimpses.

    A wall does not count if the line names the guard or the GM has said `concealment=none`. Cover on the map does not
    count against a guard on the next square.
    """
    on_map, said = bool(guard.at and pc.at), scene.stated(pc, s.CONCEALMENT)
    if on_map and not glimpse.sight and said != "none" and not space.is_named(scene, guard):
        return True
    if said:
        return _blocks_view(scene, guard, [said])
    kinds = _concealment_at(scene, pc, glimpse.at or pc.at)
    if on_map and glimpse.sight and (glimpse.distance or 0) <= 1:
        kinds = [kind for kind in kinds if kind != "cover"]
    return _blocks_view(scene, guard, kinds)


def _blocks_view(scene: Scene, guard: Piece, kinds: Iterable[str]) -> bool:
    """Whether any of these kinds of concealment works against the guard. Shadow fails against darkvision."""
    return any(kind == "cover" or (kind == "shadow" and not scene.stat(guard, s.DARKVISION)) for kind in kinds)


def _concealment_at(scene: Scene, pc: Piece, at: Square | None) -> list[str]:
    """The kinds of concealment on a square: from a marked area, a token on it, or a token that shelters the PC."""
    if at is None:
        return []
    memo = scene.recall(pc, s.PcMemo)
    shelter = memo.shelter if memo.shelter_at == at else ""
    tokens = [token for token in scene.board.present("token") if token.at == at or token.id == shelter]
    kinds = (*(scene.stat(token, s.FACE) for token in tokens), space.ground_at(scene, at))
    return [kind for kind in kinds if kind in CONCEALED]


def conceal_as_said(scene: Scene, pc: Piece) -> None:
    """Store the concealment that this line gives the PC, if it gives any."""
    if scene.gives(pc, s.CONCEALMENT):
        _conceal(scene, pc, scene.said(pc, s.CONCEALMENT))


def leave_concealment(scene: Scene, pc: Piece) -> None:
    """Clear the PC's stated concealment as they move, unless this line gives one."""
    if not scene.gives(pc, s.CONCEALMENT):
        scene.set_stat(pc, s.CONCEALMENT, None, told=False)
    conceal_as_said(scene, pc)


def take_shelter(scene: Scene, pc: Piece, token: Piece) -> None:
    """Conceal the PC in a token's shadow or cover. On a map, any concealment that the GM has stated comes first."""
    kind = scene.stat(token, s.FACE)
    if pc.at is None:
        _conceal(scene, pc, kind)
    elif not scene.stated(pc, s.CONCEALMENT):
        scene.update_memo(pc, s.PcMemo, shelter=token.id, shelter_at=pc.at)
        scene.resolve(pc, CONCEALED[kind], [token])


def _conceal(scene: Scene, pc: Piece, kind: str) -> None:
    if kind != scene.stated(pc, s.CONCEALMENT):
        scene.set_stat(pc, s.CONCEALMENT, kind, told=False)
        if kind in CONCEALED:
            scene.resolve(pc, CONCEALED[kind])


# Sight and reach for Actions


def in_view(scene: Scene, viewer: Piece, piece: Piece) -> bool:
    """Whether the viewer sees the piece.

    On a map this is the viewer's own sight, which need not be mutual. Otherwise it is the piece's sight of the viewer.
    """
    return space.sees_now(scene, viewer, piece) if viewer.at and piece.at else space.sees(scene, piece, viewer)


def must_be_next_to(scene: Scene, piece: Piece, other: Piece) -> None:
    """Refuse the line if both pieces are on the map and are not next to each other."""
    if piece.at and other.at and not space.is_next_to(scene, piece.at, other.at):
        scene.refuse(f"{piece.name} is not next to {other.name}.", f"{other.name} is on {square(other.at)}.")


def must_see(scene: Scene, piece: Piece, other: Piece) -> None:
    """Refuse an attack if the map gives no sight of the target. Range is left to the rules of combat."""
    if piece.at and other.at and not in_view(scene, piece, other):
        scene.refuse(f"{piece.name} has no sight of {other.name}.", "`footfall sight` shows what is in the way.")
