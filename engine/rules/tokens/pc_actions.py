"""A PC's other Actions: observing, distracting, searching, taking things, making noise and fighting."""

from msgspec.structs import replace

from ...contract import Flag, Item, Mode, Modifier, Number, Piece, Refusal, Scene, Score, Targets, space, verb
from . import sheets as s
from .costs_and_rolls import (
    EFFORT,
    LONG_TASK,
    USUAL_NEED,
    attempt_task,
    meets_need,
    remark_unused_effort,
    roll_for_hits,
    skill_roll,
    take_action,
    use_action,
)
from .detection import TIES, detect, end_if_all_fight, is_known, join_combat, lose_track
from .locks import note_new_key
from .question_tokens import (
    ONE_TOKEN,
    check_face,
    face_down_tokens,
    find_hiding_places,
    learn_patrols,
    spot_secret_guards,
    turn_up,
)
from .senses import in_view, must_be_next_to, must_see, require_foe
from .suspicion import distract_until_next_round_ends, make_noise, mark_will_search, raise_suspicion, take_stance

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
    pc, guard = scene.actor, require_foe(scene, scene.targets[0])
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
    scene.resolve(None, "The distraction fails", [guard], success=False)
    scene.adjust_pool(pc, "tokens", -FAILED_DISTRACTION_TOKENS, "")
    mark_will_search(scene, [guard], pc.at)
    raise_suspicion(scene, FAILED_DISTRACTION_SUSPICION)


@verb(by=("pc",), keys=(NEED, *EFFORT))
def search(scene: Scene) -> None:
    """An Action, for 2 tokens. Succeeds on a Searching roll of `need` Hits; from 8 up, they add up over rounds."""
    pc = scene.actor
    scene.act(pc, "searches")
    take_action(scene, pc, "search")
    hits, need = skill_roll(scene, pc, s.SEARCHING), scene[NEED]
    if need < LONG_TASK:
        found = meets_need(scene, hits, need)
        scene.resolve(pc, "finds it" if found else "finds nothing", success=found)
    else:
        _search_over_rounds(scene, pc, hits, need)


def _search_over_rounds(scene: Scene, pc: Piece, hits: Score, need: int) -> None:
    """Add a roll's Hits to a long search. It never ends in the round in which it began, whatever the Hits."""
    memo, now = scene.recall(pc, s.PcMemo), scene.encounter.round
    under_way = memo.search_began or memo.progress  # in older journals, only `progress` shows a search under way
    began = memo.search_began if under_way else now
    if began == now:
        found, progress = False, memo.progress + hits.total()
    else:
        found, progress = attempt_task(scene, hits, need, memo.progress)
    scene.update_memo(pc, s.PcMemo, progress=progress, search_began=0 if found else began)
    scene.resolve(pc, "finds it" if found else "has not found it yet" if progress else "finds nothing", success=found)
    if progress >= need:
        scene.remark("That is enough Hits, but such a search takes rounds. Another `search` in a later round ends it.")


@verb(by=("pc",), keys=(POOL, OTHER_NEED, *EFFORT))
def other(scene: Scene) -> None:
    """Any Action that is not stealthy, for 2 tokens. With a `pool`, it succeeds on a roll of `need` Hits."""
    pc, dice = scene.actor, scene[POOL]
    scene.act(pc, "takes another kind of Action")
    take_action(scene, pc, "other")
    if dice is None:
        remark_unused_effort(scene)
        return
    hits = roll_for_hits(scene, pc, "the Action", [Modifier("pool", dice, dice=True)])
    success = meets_need(scene, hits, scene[OTHER_NEED])
    scene.resolve(pc, "succeeds" if success else "fails", success=success)


@verb(by=("pc",), targets=ONE_TOKEN)
def take(scene: Scene) -> None:
    """Collects a treasure or a key that is face up, as loot. An Action, for 2 tokens."""
    pc, (token,) = scene.actor, scene.targets
    must_be_next_to(scene, pc, token)
    if token.state != "face_up":
        scene.refuse(f"{token.name} is still face down.", "`touch` or `observe` turns it up.")
    check_face(scene, token, ("treasure", "key"), "taken")
    scene.act(pc, "takes", [token])
    take_action(scene, pc, "other")
    scene.set_condition(token, "taken", True, told=False)
    _collect(scene, pc, token)


def _collect(scene: Scene, pc: Piece, token: Piece) -> None:
    """Give the PC the items that the GM put on the token or, if there are none, one item that stands for the token."""
    is_key, secret = scene.stat(token, s.FACE) == "key", scene.secret or token.secret
    held_before = len(pc.items)
    if not token.items:
        name = scene.stat(token, s.ITEM) or token.known_as or token.name
        scene.give_item(pc, Item(name, is_key, secret))
    for held in token.items:
        scene.give_item(pc, replace(held, key=is_key, secret=held.secret or secret), giver=token, was=held)
    if is_key:
        for key in pc.items[held_before:]:
            note_new_key(scene, key)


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


# Combat

ATTACK_NOISE = 4

RESULT = Mode("result", "", ("ko", "survives"), "The GM gives it: combat is another rulebook.", required=True)
KO = Flag("ko", "The guard goes down.")


@verb(by=("pc",), targets=ONE_GUARD, keys=(RESULT,), side_rolls=("noise",), own_roll="noise")
def attack(scene: Scene) -> None:
    """A surprise attack: an Action, for 1 token and 4 dice of noise. A guard who survives detects the PC."""
    pc, guard = scene.actor, require_foe(scene, scene.targets[0])
    must_see(scene, pc, guard)
    if guard.state == "searching":
        scene.refuse(f"{guard.name} is searching, and cannot be surprised.", "`fight` attacks openly.")
    elif guard.id in pc.noticed_by:
        scene.refuse(f"{guard.name} has noticed {pc.name}, and cannot be surprised.", "`fight` attacks openly.")
    scene.act(pc, "makes a surprise attack on", [guard])
    scene.remark(f"{guard.name} defends with armour alone.")
    take_action(scene, pc, "attack")
    if scene[RESULT] == "ko":
        _knock_out(scene, guard)
    make_noise(scene, pc, ATTACK_NOISE, source=guard)
    if scene[RESULT] == "survives":
        detect(scene, pc, [guard])


@verb(by=("pc",), targets=ONE_GUARD, keys=(KO,))
def fight(scene: Scene) -> None:
    """A combat Action, for no tokens, while the others sneak on. Starting a fight unseen is a Detection Event."""
    pc, guard = scene.actor, require_foe(scene, scene.targets[0])
    must_see(scene, pc, guard)
    scene.act(pc, "fights", [guard])
    use_action(scene, pc)
    if pc.state != "detected":
        detect(scene, pc, [guard])
    join_combat(scene, pc, guard)
    if scene[KO]:
        _knock_out(scene, guard)
    end_if_all_fight(scene)


def _knock_out(scene: Scene, guard: Piece) -> None:
    take_stance(scene, guard, "ko")
    lose_track(scene)


@verb(by=("pc",))
def disengage(scene: Scene) -> None:
    """Leaves combat, as an Action. The PC is unseen again if every guard who noticed them is down."""
    pc = scene.actor
    if "in_combat" not in pc.conditions:
        raise Refusal(f"{pc.name} is not in combat.", "Leave this line out.")
    use_action(scene, pc)
    scene.set_condition(pc, "in_combat", False)
    if not is_known(scene, pc):
        scene.clear_noticed(pc)
        scene.set_state(pc, "unseen")
