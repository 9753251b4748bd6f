"""The system `opposed`: one Stealth roll against each observer's Perception roll."""

from ...contract import Piece, Scene, System, Targets, Value, space, verb
from . import checks as c
from . import sheets as s

_EITHER_SIDE = (c.ADVANTAGE, c.DISADVANTAGE, s.COLD, s.BLINDED, s.TOOLS)
_OBSERVING = (c.INTERPRET, *_EITHER_SIDE)
_SNEAKING = (c.FAST_HANDS, s.INVISIBLE, c.LOW_LIGHT, c.DISTRACTION)
_SNEAK_KEYS = (space.GOAL, c.FAST_HANDS, *_OBSERVING, s.INVISIBLE, c.LOW_LIGHT, c.DISTRACTION)


@verb(by=("pc",), targets=Targets(("npc",), link="past"), keys=_SNEAK_KEYS, scoped=_OBSERVING)
def sneak(scene: Scene) -> None:
    """One Stealth roll against the Perception roll of each observer: those named, or else all who could see it.
    Any one who equals or beats it catches the PC. Each `sneak` starts afresh."""
    _sneak(scene, scene.stat(scene.actor, s.PC_PACE), scene.npcs)


@verb(
    name="sneak", by=("npc",), targets=Targets(("pc",), link="past"), keys=_SNEAK_KEYS, scoped=_OBSERVING, sneaks=True
)
def npc_sneak(scene: Scene) -> None:
    """The same check, with PCs as the observers. Each who wins has noticed the NPC."""
    _sneak(scene, scene.stat(scene.actor, s.NPC_PACE), scene.pcs if scene.watching([scene.actor]) else [])


def _sneak(scene: Scene, pace: int | None, other_side: list[Piece]) -> None:
    sneaker = scene.actor
    if scene[c.FAST_HANDS]:
        scene.act(sneaker, "tries some sleight of hand", scene.targets, "in front of")
    else:
        scene.act(sneaker, "sneaks", scene.targets, "past")
    space.walk(scene, sneaker, space.plan_way(scene, sneaker, pace), sneaking=True)
    observers = scene.targets or [other for other in other_side if not space.walled_off(scene, other, sneaker)]
    c.stealth_check(scene, sneaker, scene.watching(observers))


@verb(keys=(c.INTERPRET,), scoped=_OBSERVING, pc_keys=_SNEAKING)
def guards(scene: Scene) -> None:
    """Every NPC walks its patrol, or goes for a PC whom it caught. An unnoticed PC who is then seen makes a check."""
    space.move_npcs(scene, s.NPC_PACE, space.quarry_of)
    _pcs_in_sight_check(scene, scene.npcs)


@verb(by=("npc",), keys=(space.GOAL, *_OBSERVING), scoped=_OBSERVING, pc_keys=_SNEAKING)
def move(scene: Scene) -> None:
    """One NPC's turn, steered by the GM. An unnoticed PC whom it then sees makes a check."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.NPC_PACE))
    _pcs_in_sight_check(scene, scene.watching([npc]))


def _pcs_in_sight_check(scene: Scene, npcs: list[Piece]) -> None:
    """Make a Stealth check for each unnoticed PC, against those of the NPCs who see that PC."""
    for pc in scene.pcs:
        if pc.state == "unnoticed":
            c.stealth_check(scene, pc, [npc for npc in npcs if space.sees(scene, npc, pc)])


def _after_set(scene: Scene, piece: Piece | None, key: str, _: Value | None) -> None:
    if piece and key == "state" and piece.state == "unnoticed":
        scene.clear_noticed(piece)
    elif piece and key == "noticed_by":
        c.caught_if_noticed(scene, piece)


def _after_leaving(scene: Scene, piece: Piece) -> None:
    for other in scene.board.pieces.values():
        if scene.has_lost_track(piece, other):
            c.caught_if_noticed(scene, other)


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "token":
        return ""
    dice, score = (s.STEALTH, s.AGILITY) if piece.kind == "pc" else (s.PERCEPTION, s.WISDOM)
    roll = f"{dice.name.capitalize()} {scene.stat(piece, dice)}{scene.stat(piece, score):+}".removesuffix("+0")
    qualities = [flag.name.replace("_", " ") for flag in (s.NIGHT_VISION, *s.LASTING) if scene.stat(piece, flag)]
    return ", ".join([roll, *qualities])


SYSTEM = System(
    name="opposed",
    title="One Stealth roll against each Perception roll",
    verbs=(sneak, npc_sneak, move, guards),
    sheets={"pc": s.PC, "npc": s.NPC},
    options=(s.TIES, s.UNSEEN),
    arrives_as="unnoticed",
    on_leave=_after_leaving,
    on_set=_after_set,
    readout=_readout,
)
