"""What an Action costs, and the dice that a PC picks up."""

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
"""Its faces, from 1. Any other Action shows as `search`."""
USUAL_NEED = 2
LONG_TASK = 8
"""From this many Hits up, they add up over rounds."""

MOTIVATION = Number("motivation", 0, 0, 50, "Spends this much Motivation for as many more dice.")
CONCENTRATE = Flag("concentrate", "Takes a further Action, and turns each focus into a Hit.")
EFFORT = (MOTIVATION, CONCENTRATE)
PC_KEYS = (s.CONCEALMENT, *EFFORT)
"""What can be said for a PC on a guard's line, as in `Vex.motivation=1`."""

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
    """Two, unless the GM has set `actions.max`."""
    return piece.pools["actions"].max or s.ACTIONS_A_ROUND


def has_acted(piece: Piece) -> bool:
    return piece.pools["actions"].value < actions_a_round(piece)


def take_action(scene: Scene, pc: Piece, action: str, *, free: bool = False) -> None:
    """One of the two in a round, paid for in tokens before any roll. The Stealth Die is left showing it."""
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
    """Skill plus attribute. Hiding and Sneaking fall back on Stealth."""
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
    """Red dice, for Hits. With `effort` it is the line's own roll, which Motivation and Concentrate go to."""
    if effort:
        pool = [*pool, _make_effort(scene, pc, against)]
    dice = red_dice(pool_size(pool), concentrated=effort and scene.said(pc, CONCENTRATE))
    return scene.roll(pc, purpose, dice, modifiers=pool, against=against, unit="Hit", side=side, hidden=hidden)


def defence_roll(scene: Scene, pc: Piece, trap: Piece, *, effort: bool) -> Score:
    """Green dice, for evades: the higher of agility and toughness, and 1 at least."""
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
    """Whether a task is done, and the Hits that carry over to the next try."""
    if need < LONG_TASK:
        return meets_need(scene, hits, need), progress
    if meets_need(scene, hits, max(need - progress, 0), "remaining need" if progress else "need"):
        return True, 0
    return False, progress + hits.total()


def remark_unused_effort(scene: Scene) -> None:
    if scene[MOTIVATION] or scene[CONCENTRATE]:
        scene.remark("There was no roll, so no Motivation or Action went into one.")


def _check_effort(scene: Scene, pc: Piece) -> None:
    """A line that asks for more than the PC has is a slip, even if it turns out to need no roll."""
    if scene.command.force:
        return
    if scene[CONCENTRATE] and pc.pools["actions"].value == 0:
        scene.refuse(f"Concentrating takes a further Action, and {pc.name} has none left.")
    if scene[MOTIVATION] > pc.pools["motivation"].value:
        pay(scene, pc, "motivation", scene[MOTIVATION])


def _make_effort(scene: Scene, pc: Piece, against: Sequence[Piece]) -> Modifier:
    if scene.said(pc, CONCENTRATE):
        use_action(scene, pc)
        scene.resolve(pc, "concentrates", against)
    if motivation := scene.said(pc, MOTIVATION):
        pay(scene, pc, "motivation", motivation, "for more dice")
    return Modifier("Motivation", motivation, dice=True)
