"""What hides a PC, and from which guards."""

from collections.abc import Iterable

from ...contract import Piece, Scene, Square, space
from . import sheets as s
from .senses import near_glimpses, senses

CONCEALED = {"shadow": "is in shadow", "cover": "is behind cover"}


def concealment(scene: Scene, pc: Piece) -> str:
    """What the GM has said, or else what the PC's square offers. Walls depend on the guard: see `is_concealed`."""
    return scene.stated(pc, s.CONCEALMENT) or next(iter(_offered_at(scene, pc, pc.at)), "none")


def is_concealed(scene: Scene, pc: Piece, guard: Piece) -> bool:
    """At every step of this line on which the guard was near or, if there was none, at every step."""
    if senses(scene, guard, pc):
        return False
    glimpses = near_glimpses(scene, guard, pc) or space.glimpses(scene, guard, pc)
    return all(hides(scene, pc, guard, glimpse) for glimpse in glimpses)


def hides(scene: Scene, pc: Piece, guard: Piece, glimpse: space.Glimpse) -> bool:
    """A wall hides a PC, unless the GM says `past` that guard or `concealment=none`.

    Cover on the map is no use from the next square.
    """
    on_map, said = bool(guard.at and pc.at), scene.stated(pc, s.CONCEALMENT)
    if on_map and not glimpse.sight and said != "none" and not space.is_named(scene, guard):
        return True
    if said:
        return _stops(scene, guard, [said])
    kinds = _offered_at(scene, pc, glimpse.at or pc.at)
    if on_map and glimpse.sight and (glimpse.distance or 0) <= 1:
        kinds = [kind for kind in kinds if kind != "cover"]
    return _stops(scene, guard, kinds)


def _stops(scene: Scene, guard: Piece, kinds: Iterable[str]) -> bool:
    return any(kind == "cover" or (kind == "shadow" and not scene.stat(guard, s.DARKVISION)) for kind in kinds)


def _offered_at(scene: Scene, pc: Piece, at: Square | None) -> list[str]:
    """By a marked area, by a token on the square, or by one that the PC has set off from there."""
    if at is None:
        return []
    memo = scene.recall(pc, s.PcMemo)
    shelter = memo.shelter if memo.shelter_at == at else ""
    tokens = [token for token in scene.board.present("token") if token.at == at or token.id == shelter]
    kinds = (*(scene.stat(token, s.FACE) for token in tokens), space.ground_at(scene, at))
    return [kind for kind in kinds if kind in CONCEALED]


def conceal_as_said(scene: Scene, pc: Piece) -> None:
    if scene.gives(pc, s.CONCEALMENT):
        _conceal(scene, pc, scene.said(pc, s.CONCEALMENT))


def leave_concealment(scene: Scene, pc: Piece) -> None:
    """Moving ends what the GM has said, unless the line says it again."""
    if not scene.gives(pc, s.CONCEALMENT):
        scene.set_stat(pc, s.CONCEALMENT, None, told=False)
    conceal_as_said(scene, pc)


def take_shelter(scene: Scene, pc: Piece, token: Piece) -> None:
    """In a token's shadow or cover. On a map it counts as the square's own, so the GM's word comes first."""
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
