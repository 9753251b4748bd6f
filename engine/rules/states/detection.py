"""How a PC moves between the four states of `states`: by checks, or by being in plain view."""

from collections.abc import Sequence

from ...contract import Modifier, Number, Piece, Scene, Score, space
from ...dice import parse_dice
from . import sheets as s

# Moving between the four states


def rung(state: str) -> int:
    """The state's place on the ladder, from 0 for hidden to 3 for revealed."""
    return s.LADDER.index(state)


def below(state: str, steps: int) -> str:
    """The state that is this many steps closer to revealed."""
    return s.LADDER[min(rung(state) + steps, rung("revealed"))]


def drop_to(scene: Scene, pc: Piece, state: str, cause: str, by: Piece | None = None) -> None:
    """Move the PC to a less hidden state. `by` is the opponent who noticed them."""
    scene.set_state(pc, state, cause)
    if by:
        scene.set_noticed(pc, by, True, told=False)
    mark_place(scene, pc)


def mark_place(scene: Scene, pc: Piece) -> None:
    """Record that opponents know where the PC is now. The PC must leave this place to hide again."""
    scene.update_memo(pc, s.HidingMemo, moved=False, last_known=pc.at)
    if pc.state == "revealed":
        make_known_to_all(scene, pc)


def has_left(scene: Scene, pc: Piece) -> bool:
    """Whether the PC is away from the place where their state last changed."""
    memo = scene.recall(pc, s.HidingMemo)
    return pc.at != memo.last_known if pc.at and memo.last_known else memo.moved


def is_known(scene: Scene, pc: Piece) -> bool:
    """Whether any present opponent has seen or noticed the PC.

    A PC starts an encounter revealed, which means only that they have not hidden yet.
    """
    if pc.state in s.SUSPECTED or pc.noticed_by:
        return True
    revealed_to = scene.recall(pc, s.HidingMemo).revealed_to
    return bool(revealed_to) and any(npc.id in revealed_to for npc in scene.npcs)


def make_known_to_all(scene: Scene, pc: Piece) -> None:
    """Make every opponent know of a revealed PC, since opponents tell each other."""
    known = dict.fromkeys([*scene.recall(pc, s.HidingMemo).revealed_to, *(npc.id for npc in scene.npcs)])
    scene.update_memo(pc, s.HidingMemo, revealed_to=tuple(known))
    for npc in scene.npcs:
        scene.set_noticed(pc, npc, True, told=False)


def climb(scene: Scene, pc: Piece, steps: int) -> None:
    """Move the PC this many steps towards hidden."""
    scene.set_state(pc, s.LADDER[max(rung(pc.state) - steps, 0)])
    if pc.state == "hidden":
        scene.clear_noticed(pc)
    else:
        mark_place(scene, pc)


# Perception checks and opposed checks


D20 = parse_dice("1d20")
FEET_A_PENALTY = 10
TOTAL_COVER = -4
JUST_ATTACKED = 10
STEP_MARGINS = (5, 10)
"""A successful Perception check drops the PC one step, and one more for each of these margins that it wins by."""
UNCHANGED_MARGIN, GOOD_MARGIN = 20, 10
COVER_BY_GROUND = {"cover": "partial", "shadow": "total", "": "none"}
IN_COVER = {"none": "is out of cover", "partial": "is in partial cover", "total": "is in total cover"}
MEETS = "Whoever rolls against a DC succeeds by meeting it."

BONUS = Number("bonus", 0, -100, 100, "Any other modifier to that piece's check.")


def cover_of(scene: Scene, pc: Piece) -> str:
    """The PC's cover: what the GM has stated, or else what the PC's square gives."""
    return cover_on(scene, pc, space.ground_at(scene, pc.at))


def cover_on(scene: Scene, pc: Piece, ground: str) -> str:
    return scene.stated(pc, s.COVER) or COVER_BY_GROUND[ground]


def take_cover(scene: Scene, pc: Piece) -> None:
    """Store the cover that this line gives the PC, if it gives any."""
    if scene.gives(pc, s.COVER):
        before = scene.stat(pc, s.COVER)
        scene.set_stat(pc, s.COVER, scene[s.COVER], told=False)
        if scene[s.COVER] != before:
            scene.resolve(pc, IN_COVER[scene[s.COVER]])


def stealth_check(scene: Scene, pc: Piece, against: Sequence[Piece] = ()) -> Score:
    own = Modifier("stealth", scene.stat(pc, s.STEALTH))
    return scene.roll(pc, "Stealth", D20, skill=own, modifiers=[_bonus(scene, pc)], against=against)


def keep_dc(scene: Scene, pc: Piece, stealth: Score) -> int:
    """Store a Stealth total as the PC's standing DC, and return it."""
    scene.set_stat(pc, s.DC, stealth.total(), told=False)
    return stealth.total()


def best_perception(scene: Scene, npcs: Sequence[Piece], pc: Piece) -> Score:
    """Roll Perception for each NPC, and return the highest total after each NPC's own modifiers."""
    return scene.best([_perception(scene, npc, pc) for npc in npcs])


def _perception(scene: Scene, npc: Piece, pc: Piece) -> Score:
    """Roll one NPC's Perception, with the penalties of the step of the move where they are smallest."""
    distance, cover = max((_penalties(scene, npc, pc, glimpse) for glimpse in space.glimpses(scene, npc, pc)), key=sum)
    modifiers = (
        Modifier("distance", distance),
        Modifier("just attacked", JUST_ATTACKED if npc.id in scene.recall(pc, s.HidingMemo).victims else 0),
        Modifier("total cover", cover),
        Modifier(pc.state, scene.option(s.SENSED_BONUS) if pc.state in s.SUSPECTED else 0),
        _bonus(scene, npc),
    )
    own = Modifier("perception", scene.stat(npc, s.PERCEPTION))
    return scene.roll(npc, "Perception", D20, skill=own, modifiers=modifiers)


def _penalties(scene: Scene, npc: Piece, pc: Piece, glimpse: space.Glimpse) -> tuple[int, int]:
    """The Perception penalties for distance and for cover, at one step of a move.

    A wall counts as total cover, unless the GM has said `cover=none`.
    """
    behind_a_wall = npc.at and pc.at and not glimpse.sight and scene.stated(pc, s.COVER) != "none"
    ground = glimpse.ground if npc.at else space.ground_at(scene, pc.at)
    covered = behind_a_wall or cover_on(scene, pc, ground) == "total"
    return -((glimpse.distance or 0) // FEET_A_PENALTY), TOTAL_COVER if covered else 0


def _bonus(scene: Scene, piece: Piece) -> Modifier:
    own_line = scene[BONUS] if piece.id == scene.command.actor else 0
    return Modifier("circumstances", scene.scoped(piece, BONUS) + own_line)


def perception_check(scene: Scene, npcs: Sequence[Piece], pc: Piece, among: Sequence[Piece] = ()) -> None:
    """Compare the best of these NPCs' Perception checks with the PC's standing DC.

    `among` is the larger group that `npcs` were picked from, if any. The events name that whole group, so that players
    cannot tell when a secret NPC was picked.
    """
    if not _perceives(scene, npcs, pc, _standing_dc(scene, pc, among or npcs)):
        scene.resolve(pc, "goes unnoticed", among or npcs)


def perception_checks(scene: Scene, npcs: Sequence[Piece], pc: Piece) -> None:
    """Make a separate Perception check for each NPC in turn, until the PC is revealed."""
    dc = _standing_dc(scene, pc, npcs)
    results = [_perceives(scene, [npc], pc, dc) for npc in npcs if pc.state != "revealed"]
    if not any(results):
        scene.resolve(pc, "goes unnoticed", npcs)


def _standing_dc(scene: Scene, pc: Piece, against: Sequence[Piece]) -> int:
    dc = scene.stat(pc, s.DC)
    return keep_dc(scene, pc, stealth_check(scene, pc, against)) if dc is None else dc


def _perceives(scene: Scene, npcs: Sequence[Piece], pc: Piece, dc: int) -> bool:
    """Whether the best Perception check meets the DC. If so, the PC drops a step, and one more for each full 5 over."""
    best = best_perception(scene, npcs, pc)
    if not scene.contest(best, Score(pc, "standing DC", dc), wins_ties=True, rule=MEETS):
        return False
    steps = 1 + sum(best.meets(dc, margin) for margin in STEP_MARGINS)
    drop_to(scene, pc, below(pc.state, steps), "a Perception check met the DC", best.piece)
    return True


def opposed_check(scene: Scene, npcs: Sequence[Piece], pc: Piece) -> None:
    """Roll the PC's Stealth against the best Perception check, and keep it as the standing DC.

    Winning by 20 changes nothing, winning by less drops the PC a step or two, and losing reveals the PC.
    """
    stealth = stealth_check(scene, pc, npcs)
    best, won = oppose(scene, npcs, pc, stealth)
    keep_dc(scene, pc, stealth)
    if not won:
        drop_to(scene, pc, "revealed", "lost the opposed check", best.piece)
    elif stealth.meets(best, UNCHANGED_MARGIN):
        scene.resolve(pc, "goes unnoticed", npcs)
    else:
        good = stealth.meets(best, GOOD_MARGIN)
        no_better_than_detected = good if scene.option(s.CAP) == "written" else not good
        state = "detected" if no_better_than_detected and pc.state == "hidden" else below(pc.state, 1)
        drop_to(scene, pc, state, f"won, but by {'10 to 19' if good else 'less than 10'}", best.piece)


def oppose(scene: Scene, npcs: Sequence[Piece], pc: Piece, stealth: Score) -> tuple[Score, bool]:
    """Roll the NPCs' Perception. Returns the best check, and whether the PC's Stealth meets it."""
    # The total may become the standing DC, so have odds settle it before it is compared.
    stealth.total()
    best = best_perception(scene, npcs, pc)
    return best, bool(scene.contest(stealth, best, wins_ties=True, rule=MEETS))


# Being seen without a check


def see_revealed_pcs(scene: Scene) -> None:
    """Let opponents notice each revealed PC whom one of them can see outside total cover."""
    npcs = scene.npcs
    for pc in scene.pcs:
        if pc.state != "revealed" or len(pc.noticed_by) == len(npcs):
            continue
        if is_known(scene, pc):
            make_known_to_all(scene, pc)
        elif watchers := [npc for npc in npcs if space.sees(scene, npc, pc) and _has_clear_view(scene, npc, pc)]:
            for npc in watchers:
                scene.set_noticed(pc, npc, True)
            make_known_to_all(scene, pc)


def _has_clear_view(scene: Scene, npc: Piece, pc: Piece) -> bool:
    glimpses = space.glimpses(scene, npc, pc)
    return any(glimpse.sight and cover_on(scene, pc, glimpse.ground) != "total" for glimpse in glimpses)


def end_turn(scene: Scene, piece: Piece) -> None:
    if piece.kind == "pc":
        _ending_in_view_reveals(scene, piece)
        scene.update_memo(piece, s.HidingMemo, done_in=scene.encounter.round)


def reopen_turn(scene: Scene, pc: Piece) -> None:
    """Undo a PC's `done` when they act again, so that the end of the round checks whether they are in view."""
    if scene.recall(pc, s.HidingMemo).done_in == scene.encounter.round:
        scene.update_memo(pc, s.HidingMemo, done_in=0)


def end_round(scene: Scene) -> None:
    for pc in scene.pcs:
        if scene.recall(pc, s.HidingMemo).done_in != scene.encounter.round:
            _ending_in_view_reveals(scene, pc)
    for piece in scene.board.pieces.values():
        if piece.kind == "pc":  # includes a PC who has gone away since attacking
            scene.update_memo(piece, s.HidingMemo, victims=())


def _ending_in_view_reveals(scene: Scene, pc: Piece) -> None:
    if pc.state == "revealed" or cover_of(scene, pc) != "none":
        return
    if any(space.sees(scene, npc, pc) for npc in scene.npcs):
        drop_to(scene, pc, "revealed", "ended the turn in view")
