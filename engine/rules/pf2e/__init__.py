"""The system `pf2e`: Pathfinder, second edition, with secret checks and a state for each PC towards each NPC."""

from ...contract import Piece, Scene, System, Value, space
from . import detection, verbs
from . import sheets as s

_CHANGE_SIGHT = (s.COVER.name, s.CONCEALED.name, s.DARKVISION.name)


def _after_set(scene: Scene, piece: Piece | None, key: str, _: Value | None) -> None:
    if piece is None:
        return
    if key == "state" or key.startswith("known_by."):
        scene.update_memo(piece, s.SightMemo, just_placed=())
        detection.note_evaded(scene, piece, scene.npcs if key == "state" else _with_sight_of(scene, piece))
    elif key in _CHANGE_SIGHT:
        detection.apply_sight_after_changes(scene, [piece.id])
    elif key == "sight" and piece.kind == "npc":
        _lose_sight(scene, piece)


def _with_sight_of(scene: Scene, pc: Piece) -> list[Piece]:
    return [npc for npc in scene.npcs if space.sees_now(scene, npc, pc)]


def _lose_sight(scene: Scene, npc: Piece) -> None:
    """When the GM sets `sight=no` on an NPC, the PCs that it observed become hidden from it, as if behind a wall."""
    for pc in scene.pcs:
        was_seen = detection.state_of(pc, npc) == "observed" and npc.id not in scene.recall(pc, s.SightMemo).just_placed
        if was_seen and not space.sees_now(scene, npc, pc):
            scene.set_known(pc, [npc], "hidden", detection.OUT_OF_SIGHT)


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "npc":
        dc = detection.dc_of(scene, piece, s.PERCEPTION)
        return f"{dc.label} {dc.value}" + ", darkvision" * scene.stat(piece, s.DARKVISION)
    if piece.kind != "pc":
        return ""
    pc_cover, here = detection.PcCover(scene, piece), detection.own_square(scene, piece)
    dc, cover = detection.dc_of(scene, piece, s.STEALTH, pc_cover.bonus([here])), pc_cover.cover(here)
    facts = (f"{cover} cover" * (cover != "none"), "concealed" * pc_cover.is_concealed(here))
    return ", ".join(filter(None, (f"{dc.label} {dc.value}", *facts, "in shadow" * (here.ground == "shadow"))))


CREDIT = (
    "ORC Notice: This product is licensed under the ORC License located at the Library of Congress at TX 9-307-067 and"
    " available online at various locations. All warranties are disclaimed as set forth therein.",
    "Attribution: This product is based on the following Licensed Material: Pathfinder Player Core © 2023, Paizo Inc.;"
    " Designers: Logan Bonner, Jason Bulmahn, Stephen Radney-MacFarland, and Mark Seifter. Authors: Alexander Augunas,"
    " Kate Baker, Logan Bonner, Jason Bulmahn, Carlos Cabrera, Calder CaDavid, James Case, Eleanor Ferron, Steven"
    " Hammond, Joan Hong, Vanessa Hoskins, James Jacobs, Jenny Jarzabski, Erik Keith, Dustin Knight, Lyz Liddell, Luis"
    " Loza, Patchen Mortimer, Dennis Muldoon, Stephen Radney-MacFarland, Mikhail Rekun, David N. Ross, Michael Sayre,"
    " Mark Seifter, Kendra Leigh Speedling, Mark Thompson, Clark Valentine, Andrew White, Landon Winkler, and Linda"
    " Zayas-Palmer. If you use our Licensed Material in your own work, credit it as: Footfall's pf2e rule system.",
    "Reserved Material: Footfall's name, and the characters, places and story of its demos and examples. Its program"
    " code has a licence of its own. Pathfinder is a trademark of Paizo Inc., which has not published or endorsed"
    " Footfall.",
    "Expressly Designated Licensed Material: This product contains no Expressly Designated Licensed Material.",
)
"""The four notices that the ORC License requires."""


SYSTEM = System(
    name="pf2e",
    title="Pathfinder, second edition",
    credit=CREDIT,
    verbs=(
        *(verbs.hide, verbs.sneak, verbs.step, verbs.move, verbs.strike, verbs.act, verbs.speak),
        *(verbs.seek, verbs.point, verbs.npc_move, verbs.guards),
    ),
    sheets={"pc": s.PC, "npc": s.NPC},
    options=(s.HEARING,),
    meanings=s.MEANINGS,
    notable=("speak", "seek", "point"),
    vague=("act",),
    arrives_as=s.PC.secret_as,
    unit="feet",
    square=s.FEET_A_SQUARE,
    on_set=_after_set,
    on_play=detection.begin_play,
    on_sight=detection.apply_sight_after_changes,
    readout=_readout,
)
