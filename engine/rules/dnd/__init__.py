"""The system `dnd`: fifth edition, in which one Stealth total stands against passive scores and searches."""

from collections.abc import Iterator

from ...contract import Piece, Scene, System, Value, space
from . import detection, verbs
from . import sheets as s


def _after_set(scene: Scene, piece: Piece | None, key: str, _: Value | None) -> None:
    """Keep a PC's state, Stealth total and `noticed_by` consistent when the GM sets the state or `noticed_by`."""
    if piece is None or piece.kind != "pc":
        return
    if key == "state" and piece.state == "hidden":
        scene.clear_noticed(piece)
    elif key == "state":
        scene.set_stat(piece, s.TOTAL, None, told=False)
    elif key == "noticed_by" and piece.noticed_by:
        scene.set_state(piece, "seen")


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "npc":
        return f"passive {detection.usual_passive(scene, piece)}" + ", darkvision" * scene.stat(piece, s.DARKVISION)
    return ", ".join(_pc_facts(scene, piece)) if piece.kind == "pc" else ""


def _pc_facts(scene: Scene, pc: Piece) -> Iterator[str]:
    cover, light = detection.surroundings(scene, pc, space.ground_at(scene, pc.at))
    if (total := scene.stat(pc, s.TOTAL)) is not None:
        yield f"Stealth {total}"
    if cover != "none":
        yield f"{cover.replace('_', '-')} cover"
    if light != "bright":
        yield light


CREDIT = (
    "This work includes material from the System Reference Document 5.2.1 (“SRD 5.2.1”) by Wizards of the Coast LLC,"
    " available at https://www.dndbeyond.com/srd. The SRD 5.2.1 is licensed under the Creative Commons Attribution 4.0"
    " International License, available at https://creativecommons.org/licenses/by/4.0/legalcode.",
    "This work includes material taken from the System Reference Document 5.1 (“SRD 5.1”) by Wizards of the Coast LLC"
    " and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under the"
    " Creative Commons Attribution 4.0 International License available at"
    " https://creativecommons.org/licenses/by/4.0/legalcode.",
    "Footfall puts their rules for hiding and surprise into its own words and code, and adds rulings to them.",
)
"""The attribution that the licence of the System Reference Documents requires, worded as it prescribes."""


SYSTEM = System(
    name="dnd",
    title="Fifth edition, 2024 or 2014",
    credit=CREDIT,
    verbs=(
        *(verbs.hide, verbs.sneak, verbs.move, verbs.attack, verbs.shout),
        *(verbs.search, verbs.npc_move, verbs.guards, verbs.fight),
    ),
    sheets={"pc": s.PC, "npc": s.NPC},
    options=(s.EDITION, s.TIES, s.PASSIVE_SCORES, s.HEARING),
    meanings=s.MEANINGS,
    notable=("shout", "search", s.SURPRISED.name),
    unit="feet",
    square=s.FEET_A_SQUARE,
    on_set=_after_set,
    on_sight=detection.look_through_openings,
    on_done=verbs.end_surprise,
    on_round=verbs.end_surprise_with_round,
    initiative=verbs.initiative,
    readout=_readout,
)
