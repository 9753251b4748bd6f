"""Observing, distracting, searching, and whatever else a PC does."""

from ...contract import Modifier, Number, Piece, Refusal, Scene, Score, Targets, space, verb
from . import sheets as s
from .detection import TIES
from .noise import make_noise
from .questions import LONG_TASK, USUAL_NEED, attempt, face_down_tokens, turn_up
from .reach import in_view, must_be_next_to
from .scouting import find_hiding_places, learn_patrols, spot_secret_guards
from .senses import foe
from .suspicion import distract_until_next_round_ends, raise_suspicion, will_search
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
    """An Action, for no tokens. Shows patrols, and safely finds tokens and hiding places within the Hits."""
    pc = scene.actor
    scene.act(pc, "observes")
    take_action(scene, pc, "observe")
    hits = skill_roll(scene, pc, s.OBSERVATION)
    for token in scene.targets or [token for token in face_down_tokens(scene) if in_view(scene, pc, token)]:
        squares = space.distance(scene, token, pc)
        if pc.at and token.at and not in_view(scene, pc, token):
            scene.remark(f"{pc.name} has no sight of {token.name}.")
        elif squares is None and not scene.targets:
            scene.remark(f"{token.name} is in sight, but its distance is not known.")
        elif hits.meets(1 if squares is None else squares):
            turn_up(scene, token)
    find_hiding_places(scene, pc, hits)
    learn_patrols(scene, pc)
    spot_secret_guards(scene, pc, hits)


@verb(by=("pc",), targets=ONE_GUARD, keys=EFFORT)
def distract(scene: Scene) -> None:
    """An Action, for 1 token: Sneaking against the guard's Deduction. Failure costs a second token and 1 Suspicion."""
    pc, guard = scene.actor, foe(scene, scene.targets[0])
    scene.act(pc, "tries to distract", [guard])
    take_action(scene, pc, "distract")
    hits = skill_roll(scene, pc, s.SNEAKING, [guard])
    deduction = Score(guard, "Deduction", scene.stat(guard, s.DEDUCTION))
    if not scene.contest(hits, deduction, wins_ties=False, rule=TIES):
        _failed_distraction(scene, pc, guard)
    elif scene.stat(guard, s.CAUTIOUS):
        distract_until_next_round_ends(scene, guard, "observing", "too cautious to go and look")
    else:
        distract_until_next_round_ends(scene, guard, "distracted")


def _failed_distraction(scene: Scene, pc: Piece, guard: Piece) -> None:
    scene.resolve(None, "The distraction fails", [guard])
    scene.adjust_pool(pc, "tokens", -FAILED_DISTRACTION_TOKENS, "")
    will_search(scene, [guard], pc.at)
    raise_suspicion(scene, FAILED_DISTRACTION_SUSPICION)


@verb(by=("pc",), keys=(NEED, *EFFORT))
def search(scene: Scene) -> None:
    """An Action, for 2 tokens. Succeeds on a Searching roll of `need` Hits; from 8 up, they add up over rounds."""
    pc = scene.actor
    scene.act(pc, "searches")
    take_action(scene, pc, "search")
    hits, need = skill_roll(scene, pc, s.SEARCHING), scene[NEED]
    if need < LONG_TASK:
        scene.resolve(pc, "finds it" if meets_need(scene, hits, need) else "finds nothing")
    else:
        _search_over_rounds(scene, pc, hits, need)


def _search_over_rounds(scene: Scene, pc: Piece, hits: Score, need: int) -> None:
    """It never ends in the round in which it began, however many Hits there are."""
    memo, now = scene.recall(pc, s.PcMemo), scene.encounter.round
    under_way = memo.search_began or memo.progress  # older journals kept only the progress
    began = memo.search_began if under_way else now
    if began == now:
        found, progress = False, memo.progress + hits.total()
    else:
        found, progress = attempt(scene, hits, need, memo.progress)
    scene.update_memo(pc, s.PcMemo, progress=progress, search_began=0 if found else began)
    scene.resolve(pc, "finds it" if found else "has not found it yet" if progress else "finds nothing")
    if progress >= need:
        scene.remark("That is enough Hits, but such a search takes rounds. Another `search` in a later round ends it.")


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
    must_be_next_to(scene, pc, caught)
    scene.act(pc, "works the trap loose")
    take_action(scene, pc, "other")
    scene.set_condition(caught, "trapped", False)


@verb(by=("pc",), targets=Targets(("npc",)), keys=(LEVEL,), side_rolls=("noise",), own_roll="noise")
def noise(scene: Scene) -> None:
    """Makes a noise, which is no Action. Guards within the band that it reaches will search."""
    scene.act(scene.actor, "makes a noise")
    make_noise(scene, scene.actor, scene[LEVEL], listeners=scene.targets)
