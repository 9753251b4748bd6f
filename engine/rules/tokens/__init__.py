"""The system `tokens`: Stealth Tokens and the Suspicion Meter."""

from collections.abc import Iterator

from ...contract import Piece, Scene, System, counted
from . import gm_changes, guard_actions, locks, pc_actions, question_tokens, rounds, sneaking
from . import sheets as s
from .costs_and_rolls import STEALTH_DIE, pool_size
from .senses import concealment, passive_alertness, searching_pool


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "token":
        return scene.stat(piece, s.FACE).replace("_", " ")
    return ", ".join(_pc_facts(scene, piece) if piece.kind == "pc" else _guard_facts(scene, piece))


def _pc_facts(scene: Scene, pc: Piece) -> Iterator[str]:
    memo = scene.recall(pc, s.PcMemo)
    if (hidden_by := concealment(scene, pc)) != "none":
        yield f"in {hidden_by}"
    if memo.total is not None:
        yield f"total {memo.total}"
    if memo.die:
        yield f"die {memo.die} ({STEALTH_DIE[memo.die - 1]})"
    if memo.progress:
        yield f"{counted(memo.progress, 'Hit')} into a search"


def _guard_facts(scene: Scene, guard: Piece) -> Iterator[str]:
    if guard.state == "searching":
        yield f"rolls {pool_size(searching_pool(scene, guard))}"
    elif guard.state != "ko":
        yield f"Passive {passive_alertness(scene, guard).total()}"
    if band := scene.stat(guard, s.RANGE):
        yield band
    yield from (quality.name for quality in s.QUALITIES if scene.stat(guard, quality))


SYSTEM = System(
    name="tokens",
    title="Stealth Tokens and the Suspicion Meter",
    verbs=(
        *(sneaking.enter, sneaking.hide, sneaking.sneak, sneaking.dash),
        *(pc_actions.observe, pc_actions.distract, pc_actions.search, pc_actions.attack, pc_actions.other),
        *(question_tokens.touch, pc_actions.take, locks.unlock),
        *(pc_actions.free, pc_actions.noise, pc_actions.fight, pc_actions.disengage),
        *(sneaking.spend, sneaking.escape, sneaking.accept),
        *(guard_actions.rest, guard_actions.observe, guard_actions.patrol, guard_actions.search),
        *(guard_actions.distracted, guard_actions.random, guard_actions.notice, guard_actions.interrupt),
        *(guard_actions.alarm, guard_actions.attack, rounds.guards),
    ),
    sheets={"pc": s.PC, "npc": s.GUARD, "token": s.TOKEN},
    options=(s.GUARDS, s.METER, s.SUSPICION, s.AWARE, s.DETECTION_ENDS, s.STEALTH_TOTAL, s.BAND_SQUARES, s.NEAR),
    meters=s.METERS,
    fight_outcomes=("detected",),
    notable=("distract", "unlock", "alarm"),
    vague=("other", "spend"),
    arrives_as="unseen",
    on_join=gm_changes.after_joining,
    on_leave=gm_changes.after_leaving,
    on_down=gm_changes.after_going_down,
    on_set=gm_changes.after_set,
    on_done=rounds.end_turn,
    on_round=rounds.end_round,
    locks=locks.locked_tokens,
    on_unlock=locks.release,
    readout=_readout,
)
