"""The verbs `hurt` and `heal`, and how hit points put a piece down."""

from ....journal.errors import Refusal
from ....journal.pieces import DOWN, HP, Gauge, Piece
from ....journal.text import near_misses, suggestion
from ....projections.formatting import gauge_text, words
from ...contract import Scene, Targets, Text, verb
from ...dice import parse_dice
from ...language.fields import LARGEST_NUMBER
from ...language.grammar import ANY_KIND
from ...language.words import keyword, quoted

TEMP = "temp"
_FULL = "max"


class _Amount(Text):
    def read(self, text: str) -> str:
        if keyword(text) == _FULL:
            return _FULL
        if text.startswith(("-", "−", "–")):
            raise self.refusal(text, "It is never negative: `hurt` takes away, and `heal` gives back.")
        if text.isalpha() and keyword(text) != "df":
            raise self.refusal(text, "End the line with a number or dice, such as 7 or 2d4+2.")
        return parse_dice(text).text


AMOUNT = _Amount("amount", "A number or dice, such as `7` or `2d4+2`. `heal` also takes `max`.", required=True)
POOL = Text("pool", "Another pool than `hp`.")
_SOME = Targets(ANY_KIND, least=1)


@verb(targets=_SOME, last=AMOUNT, keys=(POOL,), gives_way=True, when="any time")
def hurt(scene: Scene) -> None:
    """Takes hit points, down to 0, and first from a pool `temp`. One roll serves all the pieces."""
    pool = _pool_of_all(scene)
    if scene[AMOUNT] == _FULL:
        raise Refusal("hurt needs a number or dice.", "`max` goes with `heal`.", word=_FULL)
    damage = _amount(scene, pool, "damage")
    for piece in scene.targets:
        cause, held = f"{damage} damage", piece.pools[pool].value
        shield = piece.pools[TEMP].value if pool == HP and TEMP in piece.pools else 0
        absorbed = min(max(shield, 0), damage)
        if absorbed:
            change_pool(scene, piece, TEMP, shield - absorbed, cause)
        if damage > absorbed and held > 0:
            change_pool(scene, piece, pool, max(held - damage + absorbed, 0), cause)
        elif not absorbed:
            _stays(scene, piece, pool)
        if pool == HP and damage:
            follow_hp(scene, piece, rose=False)


@verb(targets=_SOME, last=AMOUNT, keys=(POOL,), gives_way=True, when="any time")
def heal(scene: Scene) -> None:
    """Gives hit points back, up to the maximum. One roll serves all the pieces."""
    pool = _pool_of_all(scene)
    amount = None if scene[AMOUNT] == _FULL else _amount(scene, pool, "healing")
    for piece in scene.targets:
        gauge = piece.pools[pool]
        if amount is None and gauge.max is None:
            hint = f"Give a number, or `track {quoted(piece.name)} {pool}={gauge.value}/MAX`."
            raise Refusal(f"{piece.name}'s {words(pool)} has no maximum.", hint, word=_FULL)
        most = LARGEST_NUMBER if gauge.max is None else gauge.max
        value = most if amount is None else min(gauge.value + amount, most)
        if value <= gauge.value:
            _stays(scene, piece, pool)
            continue
        change_pool(scene, piece, pool, value, "healed" if amount is None else f"{amount} healing")
        if pool == HP:
            follow_hp(scene, piece, rose=True)


def pool_of(piece: Piece, pool: str) -> Gauge:
    if pool not in piece.pools:
        start = "12/12" if pool == HP else "0"
        hint = f"`track {quoted(piece.name)} {pool}={start}` gives it one."
        if near_misses(pool, piece.pools):
            hint = suggestion(pool, piece.pools)
        raise Refusal(f"{piece.name} has no pool “{pool}”.", hint, word=pool)
    return piece.pools[pool]


def change_pool(scene: Scene, piece: Piece, pool: str, value: int, cause: str) -> None:
    """Set a pool. If it is one of the rules' pools, the rules then react as they do to `set`."""
    before = piece.pools[pool]
    scene.set_pool(piece, pool, value, cause)
    if any(theirs.name == pool for theirs in scene.system.sheet(piece.kind).pools):
        scene.system.on_set(scene, piece, pool, before.value)


def follow_hp(scene: Scene, piece: Piece, *, rose: bool) -> None:
    """A piece is down from when its hit points reach 0 until they rise."""
    if (hp := piece.pools.get(HP)) and (hp.value <= 0 or rose):
        scene.mark(piece, DOWN, hp.value <= 0)


def _pool_of_all(scene: Scene) -> str:
    pool = keyword(scene[POOL]) or HP
    for piece in scene.targets:
        pool_of(piece, pool)
    return pool


def _amount(scene: Scene, pool: str, purpose: str) -> int:
    """The amount of damage or healing, rolled if it is dice. Players see the roll only if they see every pool."""
    if scene[AMOUNT].isdecimal():
        return int(scene[AMOUNT])
    hidden = any(piece.secret or piece.pools[pool].visibility != "public" for piece in scene.targets)
    return max(scene.roll(None, purpose, parse_dice(scene[AMOUNT]), hidden=hidden).total(), 0)


def _stays(scene: Scene, piece: Piece, pool: str) -> None:
    scene.remark(f"{piece.name} stays at {gauge_text(piece.pools[pool])} {words(pool)}.")
