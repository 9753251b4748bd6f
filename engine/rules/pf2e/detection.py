"""What an NPC knows of a PC under `pf2e`, as decided by secret checks, by cover, and by sight alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import IntEnum
from functools import lru_cache

from ...contract import Modifier, Number, Piece, PieceId, Scene, Score, listed, space
from ...dice import parse_dice
from . import sheets as s

# Secret checks


class Degree(IntEnum):
    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


D20 = parse_dice("1d20")
DC_BASE = 10
MARGINS = {Degree.FAILURE: -9, Degree.SUCCESS: 0, Degree.CRITICAL_SUCCESS: 10}
"""The lowest total that reaches each degree of success, relative to the DC."""
NATURALS = {20: 1, 1: -1}
"""A natural 20 or 1 moves the result up or down by this many degrees."""
RULE = "Meeting a DC succeeds."


def dc_of(scene: Scene, piece: Piece, stat: Number[int], cover: Modifier | None = None) -> Score:
    modifiers = (cover,) if cover else ()
    value = DC_BASE + scene.stat(piece, stat) + (cover.value if cover else 0)
    return Score(piece, f"{stat.name.capitalize()} DC", value, modifiers)


def _degree_of(face: int, gap: int) -> int:
    """The degree of success of a d20 face. `gap` is the face that would exactly meet the DC."""
    return sum(face >= gap + margin for margin in MARGINS.values()) + NATURALS.get(face, 0)


@lru_cache(maxsize=1024)
def _least_face(degree: Degree, gap: int) -> int:
    """The lowest d20 face that reaches a degree. It can be below 1 if every face does, and is above 20 if none does."""
    plain = gap + MARGINS[degree]
    if plain <= 1 and _degree_of(1, gap) < degree:
        return 2
    return 20 if plain > 20 and _degree_of(20, gap) >= degree else plain


class SecretCheck:
    """One secret roll by the GM, compared with any number of DCs. It is rolled when the first DC needs it."""

    def __init__(self, scene: Scene, piece: Piece, stat: Number[int]) -> None:
        self._scene, self._piece, self._stat = scene, piece, stat
        self._roll: Score | None = None
        self._is_a_face = True
        """Whether the roll less its bonus is from 1 to 20. A typed total may not be, if the stat was never set."""
        self._natural_is_told = False
        self._degrees: dict[object, Degree] = {}

    def against(
        self,
        other: Piece,
        stat: Number[int],
        degrees: Iterable[Degree],
        *,
        ours: Modifier | None = None,
        theirs: Modifier | None = None,
    ) -> Degree:
        """Compare the roll with the other piece's DC for `stat`, and return the degree of success.

        `degrees` are those that the action tells apart, from best to worst. The result is the first that the roll
        reaches, or else the last. `ours` is cover that adds to the roll, and `theirs` is cover that adds to the DC.
        Where several comparisons have the same numbers, only the first is recorded.
        """
        *better, worst = degrees
        alike = (self._scene.stat(other, stat), ours, theirs, *better)
        if alike not in self._degrees:
            roll, dc = self._rolled(), dc_of(self._scene, other, stat, theirs)
            gap = dc.total() - (ours.value if ours else 0) - roll.bonus
            # Odds branch on each question about a roll, so ask only about the degrees that the action lists.
            self._degrees[alike] = next((degree for degree in better if self._reaches(roll, degree, gap)), worst)
            by = self._face_for(Degree.SUCCESS, gap) - gap
            self._scene.contest(roll, dc, wins_ties=True, rule=RULE, modifiers=(ours,) if ours else (), by=by)
        return self._degrees[alike]

    def _rolled(self) -> Score:
        if self._roll is None:
            scene, name = self._scene, self._stat.name
            own = Modifier(name, scene.stat(self._piece, self._stat))
            self._roll = roll = scene.roll(self._piece, name.capitalize(), D20, skill=own, hidden=True, by_gm=True)
            self._is_a_face = roll.meets(roll.bonus + min(NATURALS)) and not roll.meets(roll.bonus + max(NATURALS) + 1)
        return self._roll

    def _face_for(self, degree: Degree, gap: int) -> int:
        return _least_face(degree, gap) if self._is_a_face else gap + MARGINS[degree]

    def _reaches(self, roll: Score, degree: Degree, gap: int) -> bool:
        """Whether the roll reaches a degree. If a natural 20 or 1 made the difference, the GM is told once."""
        face, plain = self._face_for(degree, gap), gap + MARGINS[degree]
        reaches = roll.meets(roll.bonus + face)
        if (face < plain if reaches else face > plain) and not self._natural_is_told:
            self._natural_is_told = True
            natural, change = (20, "better") if reaches else (1, "worse")
            self._scene.remark(f"A natural {natural} makes the result one degree {change}.")
        return reaches


# Cover and concealment

COVER_BONUS = {"none": 0, "lesser": 0, "standard": 2, "greater": 4}
_MODIFIERS = {bonus: Modifier(f"{cover} cover", bonus) for cover, bonus in COVER_BONUS.items() if bonus}


def take_surroundings(scene: Scene, pc: Piece) -> None:
    """Store the cover and concealment that this line gives for the PC.

    On a map they belong to the square where the PC stands, so call this after any move.
    """
    if scene.gives(pc, s.COVER):
        scene.set_stat(pc, s.COVER, scene.said(pc, s.COVER), told=False)
    if scene.gives(pc, s.CONCEALED):
        concealed = scene.said(pc, s.CONCEALED)
        scene.update_memo(pc, s.SightMemo, concealed_at=pc.at if concealed else None)
        if not (pc.at and concealed):
            scene.set_stat(pc, s.CONCEALED, concealed, told=False)


class PcCover:
    """A PC's cover and concealment on this line. Its methods answer for an NPC's glimpses of the PC."""

    def __init__(self, scene: Scene, pc: Piece) -> None:
        self._scene = scene
        self._stated, self._concealed = scene.stated(pc, s.COVER), scene.said(pc, s.CONCEALED)
        self._concealed_at = pc.at and scene.recall(pc, s.SightMemo).concealed_at

    def cover(self, glimpse: space.Glimpse) -> str:
        """The PC's cover in this glimpse.

        A wall is greater cover, unless the GM has said `cover=none`. Otherwise stated cover overrides the map's.
        """
        if glimpse.at and not glimpse.sight and self._stated != "none":
            return "greater"
        return self._stated or ("standard" if glimpse.ground == "cover" else "none")

    def bonus(self, glimpses: Iterable[space.Glimpse]) -> Modifier | None:
        """The Stealth bonus for the weakest cover in any of these glimpses, or None if that gives no bonus."""
        return _MODIFIERS.get(min([COVER_BONUS[self.cover(glimpse)] for glimpse in glimpses]))

    def is_concealed(self, glimpse: space.Glimpse) -> bool:
        """Whether the PC is concealed from every NPC, even one with darkvision."""
        return self._concealed or (glimpse.at is not None and glimpse.at == self._concealed_at)

    def can_hide_from(self, npc: Piece | None, glimpse: space.Glimpse) -> bool:
        """Whether the PC has standard cover or better, concealment, or shadow that the NPC cannot see into."""
        if COVER_BONUS[self.cover(glimpse)] or self.is_concealed(glimpse):
            return True
        return glimpse.ground == "shadow" and not (npc and self._scene.stat(npc, s.DARKVISION))


def own_square(scene: Scene, pc: Piece) -> space.Glimpse:
    """A glimpse of the PC's square, as anybody with a clear sight of it would have."""
    return space.Glimpse(None, True, space.ground_at(scene, pc.at), pc.at)


# A PC's state towards each NPC

IN_PLAIN_SIGHT = "in plain sight"
OUT_OF_SIGHT = "out of sight"


def state_of(pc: Piece, npc: Piece) -> str:
    return pc.known_by.get(npc.id, "unnoticed")


def _is_out_of_sight(scene: Scene, pc: Piece, npc: Piece) -> bool:
    """Whether the map blocks the NPC's sight of the PC. It is False if either of them is off the map."""
    return npc.at is not None and pc.at is not None and not space.sees_now(scene, npc, pc)


class StateChanges:
    """Collects a PC's new state towards each NPC, so that NPCs with the same result share one event."""

    def __init__(self, scene: Scene, pc: Piece) -> None:
        self._scene, self._pc = scene, pc
        self._npcs: defaultdict[tuple[str, str], list[Piece]] = defaultdict(list)

    def add(self, npc: Piece, state: str, cause: str) -> None:
        """Note a new state. An NPC who has no sight on the map cannot observe the PC, who is hidden from it instead."""
        if state == "observed" and _is_out_of_sight(self._scene, self._pc, npc):
            state, cause = "hidden", f"{cause}, but {OUT_OF_SIGHT}"
        self._npcs[state, cause].append(npc)

    def record(self, *, even_unchanged: bool = False) -> None:
        """Emit the changes. With `even_unchanged`, also tell the GM of each state that stays as it was."""
        scene, pc = self._scene, self._pc
        for (state, cause), npcs in self._npcs.items():
            unchanged = [npc.name for npc in npcs if even_unchanged and state_of(pc, npc) == state]
            scene.set_known(pc, npcs, state, cause, told=state != "unnoticed")
            if unchanged:
                scene.remark(f"{pc.name} stays {s.TOWARDS[state]} {listed(unchanged)} ({cause}).")


def apply_sight(scene: Scene, pc: Piece, npcs: Iterable[Piece], *, on_their_way: bool = False) -> None:
    """Update the PC's state towards each NPC by sight alone, with no roll.

    NPCs look from where they now stand or, with `on_their_way`, from every step of their move.
    """
    memo, pc_cover, results = scene.recall(pc, s.SightMemo), PcCover(scene, pc), StateChanges(scene, pc)
    for npc in npcs:
        if (state := state_of(pc, npc)) == "observed":
            if _is_out_of_sight(scene, pc, npc):
                results.add(npc, "hidden", OUT_OF_SIGHT)
            continue
        is_hiding, now = state != "unnoticed" or npc.id in memo.evaded, space.glimpse_now(scene, npc, pc)
        for glimpse in space.glimpses(scene, npc, pc) if on_their_way and now.at else (now,):
            if glimpse.sight and not (is_hiding and pc_cover.can_hide_from(npc, glimpse)):
                results.add(npc, "observed", IN_PLAIN_SIGHT)
                break
    results.record()


def apply_sight_after_changes(scene: Scene, changed: Collection[PieceId] | None) -> None:
    """Update states by sight after a line that can change who sees whom, such as `add`, `place` or `open`.

    `changed` holds the pieces that the line affected, or is None if it could affect all of them.
    """
    npcs = scene.npcs
    for pc in scene.board.present("pc"):
        concerned = npcs if changed is None or pc.id in changed else [npc for npc in npcs if npc.id in changed]
        if not concerned:
            continue
        if scene.command.rules or scene.command.actor:
            apply_sight(scene, pc, concerned)
        else:
            _apply_sight_before_play(scene, pc, concerned)
        scene.set_known(pc, [npc for npc in concerned if npc.id not in pc.known_by], "unnoticed", told=False)


def _apply_sight_before_play(scene: Scene, pc: Piece, npcs: list[Piece]) -> None:
    """Update states while the GM is still placing pieces.

    An NPC who observed the PC only because of an earlier placing, and now has no sight, forgets the PC entirely.
    """
    just_placed = scene.recall(pc, s.SightMemo).just_placed
    lost = [npc for npc in npcs if npc.id in just_placed and not space.sees_now(scene, npc, pc)]
    scene.set_known(pc, lost, "unnoticed", OUT_OF_SIGHT)
    unaware = [npc for npc in npcs if state_of(pc, npc) == "unnoticed"]
    apply_sight(scene, pc, npcs)
    placed = dict.fromkeys([*just_placed, *(npc.id for npc in unaware)])
    scene.update_memo(pc, s.SightMemo, just_placed=tuple([key for key in placed if pc.known_by.get(key) == "observed"]))


def begin_play(scene: Scene) -> None:
    """Make the sightings from placing the pieces permanent, now that a line is being played."""
    for piece in scene.board.pieces.values():
        if piece.known_by and scene.recall(piece, s.SightMemo).just_placed:
            scene.update_memo(piece, s.SightMemo, just_placed=())


def note_evaded(scene: Scene, pc: Piece, npcs: Iterable[Piece]) -> None:
    """Record that the PC has evaded those of these NPCs by whom the PC is still unnoticed."""
    before = scene.recall(pc, s.SightMemo).evaded
    keys = dict.fromkeys([*before, *(npc.id for npc in npcs)])
    if (evaded := tuple([key for key in keys if pc.known_by.get(key) == "unnoticed"])) != before:
        scene.update_memo(pc, s.SightMemo, evaded=evaded)
