"""What an Action costs, and how a PC's dice pools are built and rolled."""

from collections.abc import Sequence

from ...contract import Field, Flag, Modifier, Number, Piece, Scene, Score, counted
from ...dice import Dice, SymbolDie, symbol_pool
from . import sheets as s

RED = SymbolDie("red", ("hit", "hit", "hit", "crit", "focus", "focus", "blank", "blank"))
GREEN = SymbolDie("green", ("evade", "evade", "evade", "focus", "focus", "blank", "blank", "blank"))
HITS = (("hit", 1), ("crit", 2))
EVADES = (("evade", 1),)
CONCENTRATED = (("focus", 1),)

TOKEN_COST = {"hide": 0, "sneak": 0, "dash": 1, "observe": 0, "distract": 1, "search": 2, "attack": 1, "other": 2}
STEALTH_DIE = ("hide", "sneak", "dash", "observe", "search", "distract")
"""The Action on each face of the Stealth Die, from face 1. Any other Action shows as `search`."""
USUAL_NEED = 2
LONG_TASK = 8
"""A task that needs at least this many Hits takes several tries, whose Hits add up."""

MOTIVATION = Number("motivation", 0, 0, 50, "Spends this much Motivation for as many more dice.")
CONCENTRATE = Flag("concentrate", "Takes a further Action, and turns each focus into a Hit.")
EFFORT = (MOTIVATION, CONCENTRATE)
"""The two keys with which a PC improves a roll."""
PC_KEYS = (s.CONCEALMENT, *EFFORT)
"""The keys that can be given for a PC on a guard's line, as in `Vex.motivation=1`."""

_BY_INTELLIGENCE = (s.HIDING, s.OBSERVATION, s.SEARCHING)


def use_action(scene: Scene, piece: Piece) -> None:
    if piece.pools["actions"].value == 0:
        scene.refuse(f"{piece.name} has no Action left this round.", "`round` begins the next.")
    scene.adjust_pool(piece, "actions", -1, "", told=False)
    if piece.kind == "npc":
        scene.update_memo(piece, s.GuardMemo, due=False)
    elif scene.option(s.AWARE):
        scene.update_memo(piece, s.PcMemo, acted=True)


def actions_a_round(piece: Piece) -> int:
    """How many Actions the piece has in a round: two, unless the GM has set `actions.max`."""
    return piece.pools["actions"].max or s.ACTIONS_A_ROUND


def has_acted(piece: Piece) -> bool:
    return piece.pools["actions"].value < actions_a_round(piece)


def take_action(scene: Scene, pc: Piece, action: str, *, free: bool = False) -> None:
    """Use one of the PC's Actions, pay its cost in tokens, and turn the Stealth Die to show it."""
    if "in_combat" in pc.conditions and action != "other":
        scene.refuse(f"{pc.name} is in combat.", "`fight` takes a combat Action, and `disengage` ends the fight.")
    use_action(scene, pc)
    pay(scene, pc, "tokens", 0 if free else TOKEN_COST[action])
    _check_effort(scene, pc)
    scene.update_memo(pc, s.PcMemo, die=STEALTH_DIE.index(action if action in STEALTH_DIE else "search") + 1)


def pay(scene: Scene, piece: Piece, pool: str, cost: int, cause: str = "") -> None:
    if cost > (held := piece.pools[pool].value):
        price = counted(cost, *scene.system.labels.units[pool])
        hint = "Only `hide` regains tokens." if pool == "tokens" else f"`set NAME {pool}=N` gives some."
        scene.refuse(f"That costs {price}, and {piece.name} has {held}.", hint)
    scene.adjust_pool(piece, pool, -cost, cause)


def dice_from(scene: Scene, piece: Piece, stat: Field[int]) -> Modifier:
    return Modifier(stat.name, scene.stat(piece, stat), dice=True, secret=True)


def pool_size(pool: Sequence[Modifier]) -> int:
    return max(sum([part.value for part in pool]), 0)


def red_dice(count: int, *, concentrated: bool = False) -> Dice:
    return symbol_pool(RED, count, HITS + CONCENTRATED if concentrated else HITS)


def skill_pool(scene: Scene, pc: Piece, skill: Field[int | None]) -> list[Modifier]:
    """The dice for a skill and for its attribute. Stealth stands in for Hiding or Sneaking where that is not set."""
    ranks = scene.stat(pc, skill)
    trained = dice_from(scene, pc, s.STEALTH) if ranks is None else Modifier(skill.name, ranks, dice=True, secret=True)
    return [trained, dice_from(scene, pc, s.INTELLIGENCE if skill in _BY_INTELLIGENCE else s.AGILITY)]


def skill_roll(
    scene: Scene,
    pc: Piece,
    skill: Field[int | None],
    against: Sequence[Piece] = (),
    *,
    effort: bool = True,
    side: str = "",
    hidden: bool | None = None,
) -> Score:
    pool = skill_pool(scene, pc, skill)
    return roll_for_hits(scene, pc, skill.name.capitalize(), pool, against, effort=effort, side=side, hidden=hidden)


def roll_for_hits(
    scene: Scene,
    pc: Piece,
    purpose: str,
    pool: list[Modifier],
    against: Sequence[Piece] = (),
    *,
    effort: bool = True,
    side: str = "",
    hidden: bool | None = None,
) -> Score:
    """Roll a pool of red dice for Hits.

    `effort` is True for the line's main roll, which gets any Motivation and Concentrate that the line gives.
    """
    if effort:
        pool = [*pool, _make_effort(scene, pc, against)]
    dice = red_dice(pool_size(pool), concentrated=effort and scene.said(pc, CONCENTRATE))
    return scene.roll(pc, purpose, dice, modifiers=pool, against=against, unit="Hit", side=side, hidden=hidden)


def defence_roll(scene: Scene, pc: Piece, trap: Piece, *, effort: bool) -> Score:
    """Roll green dice for evades against a trap: as many as the higher of agility and toughness, and at least 1."""
    attribute = max((s.AGILITY, s.TOUGHNESS), key=lambda stat: scene.stat(pc, stat))
    pool = [Modifier(attribute.name, max(scene.stat(pc, attribute), 1), dice=True, secret=True)]
    if effort:
        pool.append(_make_effort(scene, pc, [trap]))
    concentrated = effort and scene.said(pc, CONCENTRATE)
    dice = symbol_pool(GREEN, pool_size(pool), EVADES + CONCENTRATED if concentrated else EVADES)
    return scene.roll(pc, "Defence", dice, modifiers=pool, against=[trap], unit="evade")


def meets_need(scene: Scene, roll: Score, need: int, label: str = "need") -> bool:
    return bool(scene.contest(roll, Score(None, label, need), wins_ties=True, rule="Meeting it is enough."))


def attempt_task(scene: Scene, hits: Score, need: int, progress: int) -> tuple[bool, int]:
    """Apply a roll to a task. Returns whether the task is done, and the Hits that carry over to the next try."""
    if need < LONG_TASK:
        return meets_need(scene, hits, need), progress
    if meets_need(scene, hits, max(need - progress, 0), "remaining need" if progress else "need"):
        return True, 0
    return False, progress + hits.total()


def remark_unused_effort(scene: Scene) -> None:
    """Tell the GM that the line's Motivation or Concentrate was not spent, because nothing was rolled."""
    if scene[MOTIVATION] or scene[CONCENTRATE]:
        scene.remark("There was no roll, so no Motivation or Action went into one.")


def _check_effort(scene: Scene, pc: Piece) -> None:
    """Refuse Motivation or Concentrate that the PC cannot pay for, even if the line turns out to need no roll."""
    if scene.command.force:
        return
    if scene[CONCENTRATE] and pc.pools["actions"].value == 0:
        scene.refuse(f"Concentrating takes a further Action, and {pc.name} has none left.")
    if scene[MOTIVATION] > pc.pools["motivation"].value:
        pay(scene, pc, "motivation", scene[MOTIVATION])


def _make_effort(scene: Scene, pc: Piece, against: Sequence[Piece]) -> Modifier:
    """Pay for the line's Concentrate and Motivation, and return the dice that the Motivation buys."""
    if scene.said(pc, CONCENTRATE):
        use_action(scene, pc)
        scene.resolve(pc, "concentrates", against)
    if motivation := scene.said(pc, MOTIVATION):
        pay(scene, pc, "motivation", motivation, "for more dice")
    return Modifier("Motivation", motivation, dice=True)
