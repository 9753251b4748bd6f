"""Stealth Tokens and the Suspicion Meter."""

from ...contract import System
from . import actions, answers, combat, guards, locks, moves, overrides, patrols, questions, rounds
from . import sheets as s
from .readout import readout

SYSTEM = System(
    name="tokens",
    title="Stealth Tokens and the Suspicion Meter",
    verbs=(
        *(moves.enter, moves.hide, moves.sneak, moves.dash, actions.observe, actions.distract, actions.search),
        *(combat.attack, actions.other, questions.touch, questions.take, locks.unlock, actions.free),
        *(actions.noise, combat.fight, combat.disengage, answers.spend, answers.escape, answers.accept),
        *(guards.rest, guards.observe, guards.patrol, guards.search, guards.distracted, guards.random),
        *(guards.notice, guards.interrupt, guards.alarm, guards.attack, patrols.guards),
    ),
    sheets={"pc": s.PC, "npc": s.GUARD, "token": s.TOKEN},
    options=(s.GUARDS, s.METER, s.SUSPICION, s.AWARE, s.DETECTION_ENDS, s.STEALTH_TOTAL, s.BAND_SQUARES, s.NEAR),
    meters=s.METERS,
    fight_outcomes=("detected",),
    notable=("distract", "unlock", "alarm"),
    on_join=overrides.after_joining,
    on_leave=overrides.after_leaving,
    on_down=overrides.after_going_down,
    on_set=overrides.after_set,
    on_done=rounds.end_turn,
    on_round=rounds.end_round,
    locks=locks.locks,
    on_unlock=locks.release,
    readout=readout,
)
