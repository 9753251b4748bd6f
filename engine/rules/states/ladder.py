"""The four states, and a PC's way up and down them."""

from ...contract import Piece, Scene
from . import sheets as s


def rung(state: str) -> int:
    """Hidden is 0, and revealed 3."""
    return s.LADDER.index(state)


def below(state: str, steps: int) -> str:
    return s.LADDER[min(rung(state) + steps, rung("revealed"))]


def drop_to(scene: Scene, pc: Piece, state: str, cause: str, by: Piece | None = None) -> None:
    scene.set_state(pc, state, cause)
    if by:
        scene.set_noticed(pc, by, True, told=False)
    mark_place(scene, pc)


def mark_place(scene: Scene, pc: Piece) -> None:
    """Opponents know the place, so the PC must leave it to hide again."""
    scene.update_memo(pc, s.PcMemo, moved=False, last_known=pc.at)
    if pc.state == "revealed":
        known_to_all(scene, pc)


def has_left(scene: Scene, pc: Piece) -> bool:
    """Whether the PC is away from the place where their state last changed."""
    memo = scene.recall(pc, s.PcMemo)
    return pc.at != memo.last_known if pc.at and memo.last_known else memo.moved


def is_known(scene: Scene, pc: Piece) -> bool:
    """Whether these opponents have seen or noticed the PC. One who starts revealed has only not hidden yet."""
    if pc.state in s.SUSPECTED or pc.noticed_by:
        return True
    revealed_to = scene.recall(pc, s.PcMemo).revealed_to
    return bool(revealed_to) and any(npc.id in revealed_to for npc in scene.npcs)


def known_to_all(scene: Scene, pc: Piece) -> None:
    """Opponents tell each other of a revealed PC."""
    known = dict.fromkeys([*scene.recall(pc, s.PcMemo).revealed_to, *(npc.id for npc in scene.npcs)])
    scene.update_memo(pc, s.PcMemo, revealed_to=tuple(known))
    for npc in scene.npcs:
        scene.set_noticed(pc, npc, True, told=False)


def climb(scene: Scene, pc: Piece, steps: int) -> None:
    scene.set_state(pc, s.LADDER[max(rung(pc.state) - steps, 0)])
    if pc.state == "hidden":
        scene.clear_noticed(pc)
    else:
        mark_place(scene, pc)
