"""What the GM needs to know of each piece at a glance."""

from collections.abc import Iterator

from ...contract import Piece, Scene, counted
from . import sheets as s
from .concealment import concealment
from .senses import passive_alertness, searching_pool
from .turns import STEALTH_DIE, size_of


def readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "token":
        return scene.stat(piece, s.FACE).replace("_", " ")
    return ", ".join(_of_pc(scene, piece) if piece.kind == "pc" else _of_guard(scene, piece))


def _of_pc(scene: Scene, pc: Piece) -> Iterator[str]:
    memo = scene.recall(pc, s.PcMemo)
    if (hidden_by := concealment(scene, pc)) != "none":
        yield f"in {hidden_by}"
    if memo.total is not None:
        yield f"total {memo.total}"
    if memo.die:
        yield f"die {memo.die} ({STEALTH_DIE[memo.die - 1]})"
    if memo.progress:
        yield f"{counted(memo.progress, 'Hit')} into a search"


def _of_guard(scene: Scene, guard: Piece) -> Iterator[str]:
    if guard.state == "searching":
        yield f"rolls {size_of(searching_pool(scene, guard))}"
    elif guard.state != "ko":
        yield f"Passive {passive_alertness(scene, guard).total()}"
    if band := scene.stat(guard, s.RANGE):
        yield band
    yield from (quality.name for quality in s.QUALITIES if scene.stat(guard, quality))
