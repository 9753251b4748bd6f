"""The stealth total, which a guard's roll must meet."""

from ...contract import Modifier, Piece, Scene, Score
from . import sheets as s
from .concealment import concealment
from .turns import no_roll, size_of, skill_pool, skill_roll


def stealth_total(scene: Scene, pc: Piece, against: Piece, *, hiding: bool = False) -> Score:
    """The Hits of the PC's latest enter, hide, sneak or dash. If that made no roll, it is rolled now.

    With `hiding` only a Hiding total will do, so a Sneaking total is rolled again.
    """
    skill = s.HIDING if hiding or concealment(scene, pc) != "none" else s.SNEAKING
    static, memo = scene.option(s.STEALTH_TOTAL) == "static", scene.recall(pc, s.PcMemo)
    if not static and (memo.total is None or (hiding and memo.sneaked)):
        # Players never see this roll: its absence would tell them of an earlier, secret check.
        hits = skill_roll(scene, pc, skill, [against], hidden=True)
        scene.update_memo(pc, s.PcMemo, total=hits.total(), sneaked=skill is s.SNEAKING)
        return hits
    no_roll(scene)
    if static:
        pool = skill_pool(scene, pc, skill)
        causes = tuple([Modifier(part.cause, part.value) for part in pool if part.value])
        return Score(pc, "stealth rating", size_of(pool), causes)
    return Score(pc, "stealth total", memo.total)
