"""The system `alert`, in which NPCs gain stacks of Alert and PCs bank stacks of Covert Conditions."""

from ...contract import Piece, Scene, System, duration, square
from . import alertness, fights, gm_changes, triggers
from . import sheets as s
from .alertness import alert_of, is_alarmed
from .covert_tests import SPITTING_DISTANCE


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind != "npc":
        return ""
    memo, now, parts = scene.recall(piece, s.NpcMemo), scene.encounter.minutes, list[str]()
    if is_alarmed(piece) and memo.lead:
        parts.append(f"searches {_place_of(scene, memo.lead)}")
    if now < memo.shift_ends:
        parts.append(f"on shift for {duration(memo.shift_ends - now)}")
    if alert_of(piece) and not parts:
        parts.append(f"fades in {duration(memo.since + scene.option(s.FADE) - now)}")
    return ", ".join(parts)


def _place_of(scene: Scene, lead: s.Lead) -> str:
    if lead.place:
        return lead.place
    if lead.at:
        return square(lead.at)
    return f"the place of {scene.board.piece(lead.pc).name}'s {lead.skill.capitalize()} test in round {lead.round}"


SYSTEM = System(
    name="alert",
    title="Alert stacks and Covert Conditions",
    verbs=(
        *(triggers.sneak, triggers.act, triggers.hide, triggers.stealth, triggers.use, fights.escape),
        *(alertness.recruit, alertness.calm, alertness.shift),
        *(triggers.move, triggers.guards, fights.fight, fights.safe),
    ),
    sheets={"pc": s.PC, "npc": s.NPC},
    options=(s.TEST_DICE, s.CRITICALS, s.THREAT, s.FADE),
    phases=fights.PHASES,
    fight_phases=("encounter",),
    meanings=s.MEANINGS,
    notable=("recruit",),
    vague=("act",),
    arrives_as="undetected",
    unit="u",
    hearing=SPITTING_DISTANCE,
    on_leave=gm_changes.after_leaving,
    on_set=gm_changes.after_set,
    on_round=fights.pause_if_all_escape,
    on_wait=alertness.fade,
    on_end=lambda scene: fights.change_phase(scene, "end"),
    readout=_readout,
)
