"""Observing, distracting, searching, and whatever else a PC does."""

from ...contract import Modifier, Number, Piece, Refusal, Scene, Score, Targets, space, verb
from . import sheets as s
from .detection import TIES
from .noise import make_noise
from .questions import USUAL_NEED, attempt, face_down_tokens, in_view, turn_up
from .senses import awake
from .suspicion import raise_suspicion, will_search
from .turns import EFFORT, attack_roll, meets_need, no_roll, skill_roll, take_action

FAILED_DISTRACTION_TOKENS = 1
FAILED_DISTRACTION_SUSPICION = 1

NEED = Number("need", USUAL_NEED, 1, 100, "Hits: 2 if barely hidden, 4 or 6 if well hidden, 8 if it takes rounds.")
POOL = Number("pool", None, 0, 100, "The red dice that the Action rolls, if it needs a roll.")
OTHER_NEED = Number("need", USUAL_NEED, 1, 100, "The Hits that the roll of a `pool` needs.")
LEVEL = Number("level", 1, 1, 20, "How many red dice: 1 to 3 as a rule.")

ONE_GUARD = Targets(("npc",), least=1, most=1)


@verb(by=("pc",), targets=Targets(("token",)), keys=EFFORT)
def observe(scene: Scene) -> None:
    """An Action, for no tokens. Turns up, without setting off, each token in sight no farther than the Hits."""
    pc = scene.actor
    scene.act(pc, "observes")
    take_action(scene, pc, "observe")
    hits = skill_roll(scene, pc, s.OBSERVATION)
    for token in scene.targets or [token for token in face_down_tokens(scene) if in_view(scene, pc, token)]:
        squares = space.distance(scene, token, pc)
        if squares is None and not scene.targets:
            scene.remark(f"{token.name} is in sight, but its distance is not known.")
        elif hits.meets(1 if squares is None else squares):
            turn_up(scene, token)
    _spot_secret_guards(scene, pc, hits)


def _spot_secret_guards(scene: Scene, pc: Piece, hits: Score) -> None:
    for guard in scene.npcs:
        if guard.secret and in_view(scene, pc, guard):
            squares = space.distance(scene, guard, pc)
            if squares is not None and hits.meets(squares):
                scene.remark(f"That is enough to spot {guard.name}, whom `reveal` shows to players.")


@verb(by=("pc",), targets=ONE_GUARD, keys=EFFORT)
def distract(scene: Scene) -> None:
    """An Action, for 1 token: Sneaking against the guard's Deduction. Failure costs a second token and 1 Suspicion."""
    pc, guard = scene.actor, awake(scene, scene.targets[0])
    scene.act(pc, "tries to distract", [guard])
    take_action(scene, pc, "distract")
    hits = skill_roll(scene, pc, s.SNEAKING, [guard])
    deduction = Score(guard, "Deduction", scene.stat(guard, s.DEDUCTION))
    if not scene.contest(hits, deduction, wins_ties=False, rule=TIES):
        _failed_distraction(scene, pc, guard)
    elif scene.stat(guard, s.CAUTIOUS):
        scene.set_state(guard, "observing", "too cautious to go and look")
    else:
        _distracted_until_next_round_ends(scene, guard)


def _failed_distraction(scene: Scene, pc: Piece, guard: Piece) -> None:
    scene.resolve(None, "The distraction fails", [guard])
    scene.adjust_pool(pc, "tokens", -FAILED_DISTRACTION_TOKENS, "")
    will_search(scene, [guard], pc)
    raise_suspicion(scene, FAILED_DISTRACTION_SUSPICION)


def _distracted_until_next_round_ends(scene: Scene, guard: Piece) -> None:
    earlier = guard.state
    if earlier == "distracted":
        earlier = scene.recall(guard, s.GuardMemo).earlier_stance or s.GUARD.first_state
    scene.update_memo(guard, s.GuardMemo, earlier_stance=earlier, distracted_until=scene.encounter.round + 1)
    scene.set_state(guard, "distracted")


@verb(by=("pc",), keys=(NEED, *EFFORT))
def search(scene: Scene) -> None:
    """An Action, for 2 tokens. Succeeds on a Searching roll of `need` Hits; from 8 up, they add up over rounds."""
    pc = scene.actor
    scene.act(pc, "searches")
    take_action(scene, pc, "search")
    before = scene.recall(pc, s.PcMemo).progress
    found, progress = attempt(scene, skill_roll(scene, pc, s.SEARCHING), scene[NEED], before)
    scene.update_memo(pc, s.PcMemo, progress=progress)
    if found:
        scene.resolve(pc, "finds it")
    else:
        scene.resolve(pc, "has not found it yet" if progress > before else "finds nothing")


@verb(by=("pc",), keys=(POOL, OTHER_NEED, *EFFORT))
def other(scene: Scene) -> None:
    """Any Action that is not stealthy, for 2 tokens. With a `pool`, it succeeds on a roll of `need` Hits."""
    pc, dice = scene.actor, scene[POOL]
    scene.act(pc, "takes another kind of Action")
    take_action(scene, pc, "other")
    if dice is None:
        no_roll(scene)
        return
    hits = attack_roll(scene, pc, "the Action", [Modifier("pool", dice, dice=True)])
    scene.resolve(pc, "succeeds" if meets_need(scene, hits, scene[OTHER_NEED]) else "fails")


@verb(by=("pc",), targets=Targets(("pc",), most=1))
def free(scene: Scene) -> None:
    """Frees a trapped PC, by default the one who acts. An Action, for 2 tokens."""
    pc, (caught,) = scene.actor, scene.targets or [scene.actor]
    if "trapped" not in caught.conditions:
        raise Refusal(f"{caught.name} is not trapped.", "Name the PC who is.")
    scene.act(pc, "works the trap loose")
    take_action(scene, pc, "other")
    scene.set_condition(caught, "trapped", False)


@verb(by=("pc",), targets=Targets(("npc",)), keys=(LEVEL,), side_rolls=("noise",), own_roll="noise")
def noise(scene: Scene) -> None:
    """Makes a noise, which is no Action. Guards within the band that it reaches will search."""
    scene.act(scene.actor, "makes a noise")
    make_noise(scene, scene.actor, scene[LEVEL], listeners=scene.targets)
