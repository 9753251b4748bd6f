"""Noise Events."""

from collections.abc import Sequence

from ...contract import Piece, Scene, listed
from . import sheets as s
from .senses import band_of, conscious_guards
from .suspicion import meter_is_full, will_search
from .turns import red_dice

HITS_TO_REACH = {"melee": 1, "close": 2, "short": 3, "medium": 4, "long": 6, "extreme": 8}


def make_noise(
    scene: Scene, pc: Piece, level: int, *, source: Piece | None = None, listeners: Sequence[Piece] = ()
) -> None:
    """Every guard within the band that the Hits reach will search. Listeners named on the line hear any Hit.

    A token's noise comes from its own square. One that comes from a secret token or victim is as secret as its source.
    """
    sources = [source] if source else []
    origin = source if source and source.kind == "token" and source.at else pc
    hits = scene.roll(pc, "noise", red_dice(level), against=sources, unit="Hit", side="noise", by_gm=True)
    reached = [band for band, needed in HITS_TO_REACH.items() if hits.meets(needed)]
    if not reached:
        scene.resolve(None, "The noise carries nowhere", sources)
        return
    scene.resolve(None, f"The noise carries to {reached[-1]} range", sources)
    near = listeners or _within_earshot(scene, pc, origin, len(reached))
    hearers = [guard for guard in scene.watching(near) if guard.state != "ko"]
    will_search(scene, hearers, origin.at, "heard the noise")
    for guard in hearers:
        scene.update_memo(guard, s.GuardMemo, heard_round=scene.encounter.round)
    if meter_is_full(scene) and (ready := [guard.name for guard in hearers if guard.pools["motivation"].value]):
        scene.remark(f"{listed(ready)} can `interrupt` for 1 Motivation.")


def _within_earshot(scene: Scene, pc: Piece, origin: Piece, bands_reached: int) -> list[Piece]:
    """A guard who is off the map has a range only from the party."""
    bands = [(guard, band_of(scene, guard, origin if guard.at else pc)) for guard in conscious_guards(scene)]
    if unplaced := [guard.name for guard, band in bands if band is None]:
        scene.remark(f"No range is known for {listed(unplaced)}. If they heard it: `set NAME will_search`.")
    return [guard for guard, band in bands if band is not None and band < bands_reached]
