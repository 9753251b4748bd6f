"""Hiding out of contact, and hiding again from opponents who know of the PC."""

from ...contract import Piece, Scene, Targets, space, verb
from . import sheets as s
from .checks import BONUS, cover_of, keep_dc, oppose, stealth_check, take_cover
from .ladder import climb, has_left, is_known, known_to_all, rung
from .turns import reopen_turn

RECOVERY_MARGINS = (10, 20)
"""Hiding again wins back one step, and one more for each of these that it wins by."""


@verb(by=("pc",), targets=Targets(("npc",), link="from"), keys=(s.COVER, BONUS), scoped=(BONUS,))
def hide(scene: Scene) -> None:
    """Out of contact, the PC is hidden and the check is the standing DC. In contact it is against the best
    Perception check, and wins back a step, and one more for each full 10."""
    pc = scene.actor
    if pc.state == "hidden":
        scene.refuse(f"{pc.name} is already hidden.", "`set NAME dc=N` changes the standing DC.")
    scene.act(pc, "hides", scene.targets, "from")
    take_cover(scene, pc)
    reopen_turn(scene, pc)
    named = scene.watching(scene.targets)
    if named or _in_contact(scene, pc):
        _hide_again(scene, pc, named or scene.npcs)
    else:
        keep_dc(scene, pc, stealth_check(scene, pc))
        climb(scene, pc, rung(pc.state))


def _in_contact(scene: Scene, pc: Piece) -> bool:
    """In an opponent's sight, or known to them and not known to be out of hearing."""
    if any(space.sees(scene, npc, pc) for npc in scene.npcs):
        return True
    distances = (space.distance(scene, npc, pc) or 0 for npc in scene.npcs)
    return is_known(scene, pc) and any(feet <= scene.option(s.HEARING) for feet in distances)


def _hide_again(scene: Scene, pc: Piece, npcs: list[Piece]) -> None:
    if pc.state == "revealed":
        if watcher := _who_could_see(scene, pc):
            cause = f"{pc.name} is revealed, and can hide only in total cover, which they lack against {watcher.name}."
            scene.refuse(cause, "`move cover=total` finds some.")
        known_to_all(scene, pc)
    elif pc.state in s.SUSPECTED and not has_left(scene, pc):
        scene.refuse(f"{pc.name} must leave the place where they were {pc.state} before hiding.", "`move` first.")
    # With no NPC named, the PC rolls whoever is watching, so a secret watcher does not make the roll secret.
    stealth = stealth_check(scene, pc, scene.watching(scene.targets))
    best, won = oppose(scene, npcs, pc, stealth)
    if won:
        keep_dc(scene, pc, stealth)
        climb(scene, pc, 1 + sum(stealth.meets(best, margin) for margin in RECOVERY_MARGINS))
    else:
        scene.resolve(pc, "fails to hide", npcs)


def _who_could_see(scene: Scene, pc: Piece) -> Piece | None:
    """Any opponent, named or not, from whom the PC is not totally concealed. On a map, walls do as well as cover."""
    if cover_of(scene, pc) == "total":
        return None
    return next((npc for npc in scene.npcs if not pc.at or space.sees(scene, npc, pc)), None)
