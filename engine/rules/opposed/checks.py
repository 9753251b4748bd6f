"""The Stealth check of `opposed`, and the modifiers to both sides' rolls."""

from ...contract import Flag, Modifier, OneOf, Piece, Scene, Score, space
from ...dice import parse_dice
from . import sheets as s

SIZES = {"slight": 1, "regular": 2, "huge": 5}

FAST_HANDS = Flag("fast_hands", "Speed in place of Agility.")
INTERPRET = Flag("interpret", "Intelligence in place of Wisdom, for all observers or as `G1.interpret`.")
ADVANTAGE = OneOf("advantage", None, SIZES, "+1, +2 or +5.")
DISADVANTAGE = OneOf("disadvantage", None, SIZES, "-1, -2 or -5.")
LOW_LIGHT = Flag("low_light", "+2, but not against night vision.")
DISTRACTION = Flag("distraction", "+5.")

WORTH = {s.COLD: -2, s.BLINDED: -5, s.TOOLS: 2, s.INVISIBLE: 5, LOW_LIGHT: 2, DISTRACTION: 5}

_TIES = {side: f"The {side} wins ties." for side in s.TIES.choices}


def stealth_check(scene: Scene, sneaker: Piece, observers: list[Piece]) -> None:
    """Roll Stealth once against each observer's Perception. Any observer who wins catches the sneaker.

    Each check starts afresh, so an observer who caught the sneaker earlier and now loses has lost track.
    """
    was_caught = sneaker.state == "caught" or bool(sneaker.noticed_by)
    catchers = _catchers(scene, sneaker, observers) if observers else []
    caught_by = {observer.id for observer in catchers}
    for key in sneaker.noticed_by:
        # A PC's change of state shows that an observer lost track. An NPC has no state, so the log must say it.
        if key not in caught_by:
            scene.set_noticed(sneaker, scene.board.piece(key), False, told=sneaker.kind == "npc")
    for observer in catchers:
        scene.set_noticed(sneaker, observer, True)
    if catchers and was_caught:
        scene.resolve(sneaker, "is caught again", catchers)
    elif observers and not catchers and not was_caught:
        scene.resolve(sneaker, "goes unnoticed", observers)
    caught_if_noticed(scene, sneaker)


def _catchers(scene: Scene, sneaker: Piece, observers: list[Piece]) -> list[Piece]:
    stealth, ties, dim = _stealth(scene, sneaker, observers), scene.option(s.TIES), _in_low_light(scene, sneaker)
    catchers: list[Piece] = []
    for observer in observers:
        unseen = _not_being_seen(scene, sneaker, observer, dim)
        look = _perception(scene, observer, blinded=s.BLINDED in unseen)
        edge = [_modifier(cause) for cause in unseen if cause is not s.BLINDED]
        if not scene.contest(stealth, look, wins_ties=ties == "sneaker", rule=_TIES[ties], modifiers=edge):
            catchers.append(observer)
    return catchers


def caught_if_noticed(scene: Scene, piece: Piece) -> None:
    if piece.kind == "pc":
        scene.set_state(piece, "caught" if piece.noticed_by else "unnoticed")


def _stealth(scene: Scene, sneaker: Piece, observers: list[Piece]) -> Score:
    """Roll the Stealth dice plus Agility, or plus Speed for `fast_hands`."""
    score = s.SPEED if scene.said(sneaker, FAST_HANDS) else s.AGILITY
    modifiers = _circumstances(scene, sneaker, s.COLD, s.BLINDED, s.TOOLS, DISTRACTION)
    dice, own = parse_dice(scene.stat(sneaker, s.STEALTH)), Modifier(score.name, scene.stat(sneaker, score))
    return scene.roll(sneaker, "Stealth", dice, skill=own, modifiers=modifiers, against=observers)


def _perception(scene: Scene, observer: Piece, *, blinded: bool) -> Score:
    """Roll the Perception dice plus Wisdom, or plus Intelligence for `interpret`."""
    interprets = scene.said(observer, INTERPRET) if scene.gives(observer, INTERPRET) else scene[INTERPRET]
    score = s.INTELLIGENCE if interprets else s.WISDOM
    modifiers = _circumstances(scene, observer, s.COLD, s.TOOLS)
    if blinded:
        modifiers.append(_own_modifier(scene, observer, s.BLINDED))
    dice, own = parse_dice(scene.stat(observer, s.PERCEPTION)), Modifier(score.name, scene.stat(observer, score))
    return scene.roll(observer, "Perception", dice, skill=own, modifiers=modifiers)


def _circumstances(scene: Scene, piece: Piece, *conditions: Flag) -> list[Modifier]:
    """A modifier for each of the `conditions` that the piece has, and for its advantage and disadvantage."""
    modifiers = [_own_modifier(scene, piece, condition) for condition in conditions if scene.said(piece, condition)]
    if size := scene.said(piece, ADVANTAGE):
        modifiers.append(Modifier(f"{size} advantage", SIZES[size]))
    if size := scene.said(piece, DISADVANTAGE):
        modifiers.append(Modifier(f"{size} disadvantage", -SIZES[size]))
    return modifiers


def _not_being_seen(scene: Scene, sneaker: Piece, observer: Piece, low_light: bool) -> list[Flag]:
    """The reasons why the observer cannot see the sneaker well: invisibility, blindness or low light.

    They do not stack, so only the largest is returned unless the house rule `unseen=each` is in force.
    """
    holds = {
        s.INVISIBLE: scene.said(sneaker, s.INVISIBLE),
        s.BLINDED: scene.said(observer, s.BLINDED),
        LOW_LIGHT: low_light and not scene.stat(observer, s.NIGHT_VISION),
    }
    causes = [cause for cause in holds if holds[cause]]
    if causes and scene.option(s.UNSEEN) == "once":
        return [max(causes, key=lambda cause: abs(WORTH[cause]))]
    return causes


def _in_low_light(scene: Scene, sneaker: Piece) -> bool:
    if scene.gives(sneaker, LOW_LIGHT):
        return scene.said(sneaker, LOW_LIGHT)
    way = space.way_of(scene, sneaker)
    return bool(way) and all(space.ground_at(scene, step) == "shadow" for step in way)


def _own_modifier(scene: Scene, piece: Piece, condition: Flag) -> Modifier:
    """The modifier for a piece's condition. If it comes from a stat it is secret, since the GM may have hidden it."""
    return _modifier(condition, secret=not scene.gives(piece, condition))


def _modifier(condition: Flag, *, secret: bool = False) -> Modifier:
    return Modifier(condition.name.replace("_", " "), WORTH[condition], secret=secret)
