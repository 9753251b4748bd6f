"""One Stealth roll against each Perception roll."""

from ...contract import Piece, Scene, System, Targets, Value, space, verb
from . import checks as c
from . import sheets as s

_EITHER_SIDE = (c.ADVANTAGE, c.DISADVANTAGE, c.COLD, c.BLINDED, c.TOOLS)


@verb(
    by=("pc",),
    targets=Targets(("npc",), link="past"),
    keys=(space.GOAL, c.FAST_HANDS, c.INTERPRET, *_EITHER_SIDE, c.INVISIBLE, c.LOW_LIGHT, c.DISTRACTION),
    scoped=(c.INTERPRET, *_EITHER_SIDE),
)
def sneak(scene: Scene) -> None:
    """One Stealth roll against the Perception roll of each observer: those named, or else all who could see it.
    Any one who equals or beats it catches the PC. Each `sneak` starts afresh."""
    pc = scene.actor
    if scene[c.FAST_HANDS]:
        scene.act(pc, "tries some sleight of hand", scene.targets, "in front of")
    else:
        scene.act(pc, "sneaks", scene.targets, "past")
    space.walk(scene, pc, space.plan_way(scene, pc, scene.stat(pc, s.PC_PACE)))
    observers = scene.targets or [npc for npc in scene.npcs if _could_see(scene, npc, pc)]
    c.stealth_check(scene, pc, observers)


def _could_see(scene: Scene, npc: Piece, pc: Piece) -> bool:
    """Only a map rules an observer out."""
    return not (npc.at and pc.at) or space.sees(scene, npc, pc)


@verb()
def guards(scene: Scene) -> None:
    """Every NPC walks its patrol, or goes for a PC whom it caught. An unnoticed PC who is then seen makes a check."""
    space.move_npcs(scene, s.NPC_PACE, space.quarry_of)
    _pcs_in_sight_check(scene, scene.npcs)


@verb(by=("npc",), keys=(space.GOAL,))
def move(scene: Scene) -> None:
    """One NPC's turn, steered by the GM. An unnoticed PC whom it then sees makes a check."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.NPC_PACE))
    _pcs_in_sight_check(scene, [npc])


def _pcs_in_sight_check(scene: Scene, npcs: list[Piece]) -> None:
    for pc in scene.pcs:
        if pc.state == "unnoticed":
            c.stealth_check(scene, pc, [npc for npc in npcs if space.sees(scene, npc, pc)])


def _after_set(scene: Scene, piece: Piece | None, key: str, _: Value | None) -> None:
    if piece and key == "state" and piece.state == "unnoticed":
        scene.clear_noticed(piece)
    elif piece and key == "noticed_by":
        c.caught_if_noticed(scene, piece)


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "token":
        return ""
    dice, score = (s.STEALTH, s.AGILITY) if piece.kind == "pc" else (s.PERCEPTION, s.WISDOM)
    roll = f"{dice.name.capitalize()} {scene.stat(piece, dice)}{scene.stat(piece, score):+}".removesuffix("+0")
    return f"{roll}, night vision" if scene.stat(piece, s.NIGHT_VISION) else roll


SYSTEM = System(
    name="opposed",
    title="One Stealth roll against each Perception roll",
    verbs=(sneak, move, guards),
    sheets={"pc": s.PC, "npc": s.NPC},
    options=(s.TIES, s.UNSEEN),
    on_set=_after_set,
    readout=_readout,
)
