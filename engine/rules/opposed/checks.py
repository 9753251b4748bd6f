"""The Stealth check, and all that modifies it on either side."""

from typing import TypeVar

from ...contract import Field, Flag, Modifier, OneOf, Piece, Scene, Score, space
from ...dice import parse_dice
from . import sheets as s

T = TypeVar("T")

SIZES = {"slight": 1, "regular": 2, "huge": 5}

FAST_HANDS = Flag("fast_hands", "Speed in place of Agility.")
INTERPRET = Flag("interpret", "Intelligence in place of Wisdom, for all observers or as `G1.interpret`.")
ADVANTAGE = OneOf("advantage", None, SIZES, "+1, +2 or +5.")
DISADVANTAGE = OneOf("disadvantage", None, SIZES, "-1, -2 or -5.")
COLD = Flag("cold", "-2, in very cold or wet conditions.", aliases=("wet",))
BLINDED = Flag("blinded", "-5.")
TOOLS = Flag("tools", "+2, for expertly made tools.")
INVISIBLE = Flag("invisible", "+5.")
LOW_LIGHT = Flag("low_light", "+2, but not against night vision.")
DISTRACTION = Flag("distraction", "+5.")

WORTH = {COLD: -2, BLINDED: -5, TOOLS: 2, INVISIBLE: 5, LOW_LIGHT: 2, DISTRACTION: 5}

_TIES = {side: f"The {side} wins ties." for side in s.TIES.choices}


def stealth_check(scene: Scene, pc: Piece, observers: list[Piece]) -> None:
    """One roll against each observer's, starting afresh. Any one who wins catches the PC."""
    catchers = _catchers(scene, pc, observers) if observers else []
    caught_by = {npc.id for npc in catchers}
    for key in pc.noticed_by:
        if key not in caught_by:
            scene.set_noticed(pc, scene.board.piece(key), False, told=False)
    for npc in catchers:
        scene.set_noticed(pc, npc, True)
    if catchers and pc.state == "caught":
        scene.resolve(pc, "is caught again", catchers)
    elif observers and not catchers and pc.state == "unnoticed":
        scene.resolve(pc, "goes unnoticed", observers)
    caught_if_noticed(scene, pc)


def _catchers(scene: Scene, pc: Piece, observers: list[Piece]) -> list[Piece]:
    stealth, ties, dim = _stealth(scene, pc, observers), scene.option(s.TIES), _in_low_light(scene, pc)
    catchers: list[Piece] = []
    for npc in observers:
        unseen = _not_being_seen(scene, npc, dim)
        look = _perception(scene, npc, blinded=BLINDED in unseen)
        edge = [_modifier(cause) for cause in unseen if cause is not BLINDED]
        if not scene.contest(stealth, look, wins_ties=ties == "sneaker", rule=_TIES[ties], modifiers=edge):
            catchers.append(npc)
    return catchers


def caught_if_noticed(scene: Scene, pc: Piece) -> None:
    scene.set_state(pc, "caught" if pc.noticed_by else "unnoticed")


def _stealth(scene: Scene, pc: Piece, observers: list[Piece]) -> Score:
    """Stealth dice plus Agility, or Speed for fast hands."""
    score = s.SPEED if scene[FAST_HANDS] else s.AGILITY
    modifiers = _circumstances(scene, pc, COLD, BLINDED, TOOLS, DISTRACTION)
    dice, own = parse_dice(scene.stat(pc, s.STEALTH)), Modifier(score.name, scene.stat(pc, score))
    return scene.roll(pc, "Stealth", dice, skill=own, modifiers=modifiers, against=observers)


def _perception(scene: Scene, npc: Piece, *, blinded: bool) -> Score:
    """Perception dice plus Wisdom, or Intelligence to interpret."""
    score = s.INTELLIGENCE if scene[INTERPRET] or scene.scoped(npc, INTERPRET) else s.WISDOM
    modifiers = _circumstances(scene, npc, COLD, TOOLS) if npc.id in scene.command.scoped else []
    if blinded:
        modifiers.append(_modifier(BLINDED))
    dice, own = parse_dice(scene.stat(npc, s.PERCEPTION)), Modifier(score.name, scene.stat(npc, score))
    return scene.roll(npc, "Perception", dice, skill=own, modifiers=modifiers)


def _circumstances(scene: Scene, piece: Piece, *conditions: Flag) -> list[Modifier]:
    """Different causes add up. A flag with no name before it is the sneaker's."""

    def given(key: Field[T]) -> T:
        return scene.scoped(piece, key) or (scene[key] if piece.kind == "pc" else key.default)

    modifiers = [_modifier(condition) for condition in conditions if given(condition)]
    if size := given(ADVANTAGE):
        modifiers.append(Modifier(f"{size} advantage", SIZES[size]))
    if size := given(DISADVANTAGE):
        modifiers.append(Modifier(f"{size} disadvantage", -SIZES[size]))
    return modifiers


def _not_being_seen(scene: Scene, npc: Piece, low_light: bool) -> list[Flag]:
    """These do not stack: invisibility, a blinded observer and low light are one cause, and the largest counts."""
    holds = {
        INVISIBLE: scene[INVISIBLE],
        BLINDED: scene.scoped(npc, BLINDED),
        LOW_LIGHT: low_light and not scene.stat(npc, s.NIGHT_VISION),
    }
    causes = [cause for cause in holds if holds[cause]]
    if causes and scene.option(s.UNSEEN) == "once":
        return [max(causes, key=lambda cause: abs(WORTH[cause]))]
    return causes


def _in_low_light(scene: Scene, pc: Piece) -> bool:
    way = space.way_of(scene, pc)
    return scene[LOW_LIGHT] or (bool(way) and all(space.ground_at(scene, step) == "shadow" for step in way))


def _modifier(condition: Flag) -> Modifier:
    return Modifier(condition.name.replace("_", " "), WORTH[condition])
