"""Secret checks, DCs and the four degrees of success."""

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
"""The least total for each degree, counted from the DC."""
NATURALS = {20: 1, 1: -1}
"""The faces that move a result, and by how many degrees."""
RULE = "Meeting a DC succeeds."


def dc_of(scene: Scene, piece: Piece, stat: Number[int], cover: Modifier | None = None) -> Score:
    modifiers = (cover,) if cover else ()
    value = DC_BASE + scene.stat(piece, stat) + (cover.value if cover else 0)
    return Score(piece, f"{stat.name.capitalize()} DC", value, modifiers)


def _degree_of(face: int, gap: int) -> int:
    """`gap` is the face that would just meet the DC."""
    return sum(face >= gap + margin for margin in MARGINS.values()) + NATURALS.get(face, 0)


@lru_cache(maxsize=1024)
def _least_face(degree: Degree, gap: int) -> int:
    """The lowest face that reaches a degree. It lies beyond the die where every face does, or none."""
    plain = gap + MARGINS[degree]
    if plain <= 1 and _degree_of(1, gap) < degree:
        return 2
    return 20 if plain > 20 and _degree_of(20, gap) >= degree else plain


class SecretCheck:
    """One roll by the GM, which serves against any number of DCs. It is made when the first of them needs it."""

    def __init__(self, scene: Scene, piece: Piece, stat: Number[int]) -> None:
        self._scene, self._piece, self._stat = scene, piece, stat
        self._roll: Score | None = None
        self._is_a_face = True
        """A called total can lie beyond the die, if the GM has not given Footfall the stat."""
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
        """The first of an action's `degrees` that the roll reaches, or else the last. They run from best to worst.

        Cover adds to this roll or to the DC. Of several contests that are alike, only the first is recorded.
        """
        *better, worst = degrees
        alike = (self._scene.stat(other, stat), ours, theirs, *better)
        if alike not in self._degrees:
            roll, dc = self._rolled(), dc_of(self._scene, other, stat, theirs)
            gap = dc.total() - (ours.value if ours else 0) - roll.bonus
            # Odds branch on each question about a roll, so no degree is asked for that the action does not list.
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
        """The GM is told where a natural 20 or 1 has made the difference."""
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
    """What the PC's own line says of the place. On a map it stays with the square, so call this after any move."""
    if scene.gives(pc, s.COVER):
        scene.set_stat(pc, s.COVER, scene.said(pc, s.COVER), told=False)
    if scene.gives(pc, s.CONCEALED):
        concealed = scene.said(pc, s.CONCEALED)
        scene.update_memo(pc, s.SightMemo, concealed_at=pc.at if concealed else None)
        if not (pc.at and concealed):
            scene.set_stat(pc, s.CONCEALED, concealed, told=False)


class PcCover:
    """A PC's cover and concealment on this line, to be asked about each NPC's glimpses of them."""

    def __init__(self, scene: Scene, pc: Piece) -> None:
        self._scene = scene
        self._stated, self._concealed = scene.stated(pc, s.COVER), scene.said(pc, s.CONCEALED)
        self._concealed_at = pc.at and scene.recall(pc, s.SightMemo).concealed_at

    def cover(self, glimpse: space.Glimpse) -> str:
        """A wall is greater cover, unless the GM has said `cover=none`. Elsewhere the GM's word beats the ground."""
        if glimpse.at and not glimpse.sight and self._stated != "none":
            return "greater"
        return self._stated or ("standard" if glimpse.ground == "cover" else "none")

    def bonus(self, glimpses: Iterable[space.Glimpse]) -> Modifier | None:
        """For the least cover at any of these steps."""
        return _MODIFIERS.get(min([COVER_BONUS[self.cover(glimpse)] for glimpse in glimpses]))

    def is_concealed(self, glimpse: space.Glimpse) -> bool:
        """From everybody, whatever their eyes."""
        return self._concealed or (glimpse.at is not None and glimpse.at == self._concealed_at)

    def can_hide_from(self, npc: Piece | None, glimpse: space.Glimpse) -> bool:
        """Whether the PC has what it takes to hide from the NPC: standard cover or better, or concealment."""
        if COVER_BONUS[self.cover(glimpse)] or self.is_concealed(glimpse):
            return True
        return glimpse.ground == "shadow" and not (npc and self._scene.stat(npc, s.DARKVISION))


def own_square(scene: Scene, pc: Piece) -> space.Glimpse:
    """As anybody in sight of it would see it."""
    return space.Glimpse(None, True, space.ground_at(scene, pc.at), pc.at)


# A PC's state towards each NPC


IN_PLAIN_SIGHT = "in plain sight"
OUT_OF_SIGHT = "out of sight"


def state_of(pc: Piece, npc: Piece) -> str:
    return pc.known_by.get(npc.id, "unnoticed")


def _is_out_of_sight(scene: Scene, pc: Piece, npc: Piece) -> bool:
    """Only a map can say so."""
    return npc.at is not None and pc.at is not None and not space.sees_now(scene, npc, pc)


class StateChanges:
    """A PC's new states on one line. NPCs with the same result are told together."""

    def __init__(self, scene: Scene, pc: Piece) -> None:
        self._scene, self._pc = scene, pc
        self._npcs: defaultdict[tuple[str, str], list[Piece]] = defaultdict(list)

    def add(self, npc: Piece, state: str, cause: str) -> None:
        """On a map, a PC is at most hidden to an NPC with no sight."""
        if state == "observed" and _is_out_of_sight(self._scene, self._pc, npc):
            state, cause = "hidden", f"{cause}, but {OUT_OF_SIGHT}"
        self._npcs[state, cause].append(npc)

    def record(self, *, even_unchanged: bool = False) -> None:
        scene, pc = self._scene, self._pc
        for (state, cause), npcs in self._npcs.items():
            unchanged = [npc.name for npc in npcs if even_unchanged and state_of(pc, npc) == state]
            scene.set_known(pc, npcs, state, cause, told=state != "unnoticed")
            if unchanged:
                scene.remark(f"{pc.name} stays {s.TOWARDS[state]} {listed(unchanged)} ({cause}).")


def apply_sight(scene: Scene, pc: Piece, npcs: Iterable[Piece], *, on_their_way: bool = False) -> None:
    """What follows with no roll from where all now stand or, `on_their_way`, from each step that the NPCs took."""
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
    """For the lines that the rules do not play themselves, such as `add`, `place` and `open`."""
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
    """Until play, a PC is observed by those who have sight and unnoticed by the rest, whatever was there before."""
    just_placed = scene.recall(pc, s.SightMemo).just_placed
    lost = [npc for npc in npcs if npc.id in just_placed and not space.sees_now(scene, npc, pc)]
    scene.set_known(pc, lost, "unnoticed", OUT_OF_SIGHT)
    unaware = [npc for npc in npcs if state_of(pc, npc) == "unnoticed"]
    apply_sight(scene, pc, npcs)
    placed = dict.fromkeys([*just_placed, *(npc.id for npc in unaware)])
    scene.update_memo(pc, s.SightMemo, just_placed=tuple([key for key in placed if pc.known_by.get(key) == "observed"]))


def begin_play(scene: Scene) -> None:
    """An NPC who has observed a PC in play does not forget it."""
    for piece in scene.board.pieces.values():
        if piece.known_by and scene.recall(piece, s.SightMemo).just_placed:
            scene.update_memo(piece, s.SightMemo, just_placed=())


def note_evaded(scene: Scene, pc: Piece, npcs: Iterable[Piece]) -> None:
    """Of these NPCs, the PC has earned staying unnoticed by those who still have not noticed."""
    before = scene.recall(pc, s.SightMemo).evaded
    keys = dict.fromkeys([*before, *(npc.id for npc in npcs)])
    if (evaded := tuple([key for key in keys if pc.known_by.get(key) == "unnoticed"])) != before:
        scene.update_memo(pc, s.SightMemo, evaded=evaded)
