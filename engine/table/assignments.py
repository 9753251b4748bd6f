"""What `key=value` does to a piece or to the table. `add` and `set` share it."""

from collections.abc import Iterable

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Change
from ...journal.errors import Refusal
from ...journal.pieces import ALLY, AWAY, DOWN, PARTY, Bearing, Gauge, Piece, Value, Visibility
from ...journal.text import listed, near_misses
from ..contract import Flag, Number, OneOf, PieceRef, Scene, System, Text, space
from ..language.fields import LARGEST_NUMBER, Field, unknown_key, whole_number
from ..language.grammar import KIND_NAMES, key_form
from ..language.names import Names
from ..language.words import PREFIXES, quoted
from ..rules.registry import system_named, working_systems
from . import piece_names
from .map import layout
from .observers import KNOWN_BY, NOTICED_BY, assign_noticers, is_known_by, observers_named
from .shared_fields import TABLE

BY_THE_GM = "set by the GM"
DISTANCE = Number("distance", None, 0, 100_000, "How far from the party, in the system's unit.")
SIGHT = Flag("sight", "Whether it has sight of the party.")
ROUND = Number("round", 1, 1, LARGEST_NUMBER, "The round's number.")
OTHER_KEYS = (
    "state",
    "distance",
    "sight",
    "to",
    "at",
    "known_as",
    NOTICED_BY,
    "because",
    "round",
    "phase",
    "outcome",
)
"""The words that `set` has under any rules."""
_FORMS = {"known_as": "NAME", "at": "X,Y", NOTICED_BY: "NAME,NAME"}

Before = list[tuple[str, Value | None]]
"""The keys that were set, each with the value that it had."""


def read_change(field: Field[object], change: Change, now: object) -> Value:
    if change.text is None:
        if not isinstance(field, Flag):
            raise Refusal(f"{field.name} needs a value.", f"Write {key_form(field)}.", word=change.key)
        return True
    if change.op == "=":
        return field.read(change.text)
    if isinstance(now, bool) or not isinstance(now, int):
        cause = f"{field.name} has no number here for {change.op} to change."
        raise Refusal(cause, f"Write {key_form(field)}.", word=change.key)
    step = whole_number(change.text, field.name)
    return field.read(str(now + step if change.op == "+=" else now - step))


def with_quoting_hint(refusal: Refusal, change: Change) -> Refusal:
    """Add a hint about quotes to the refusal of a bare word, which is often the second half of a name."""
    if change.text is None and change.key not in PREFIXES:
        refusal.hint += " A name of several words needs double quotes."
    return refusal


def stat_of(scene: Scene, piece: Piece, key: str) -> tuple[System, Field[object]] | None:
    """The sheet and stat that a key means, as `stealth` or as `states.stealth`. None for other keys."""
    sheet, dot, name = key.partition(".")
    if key.removesuffix(".max") in piece.pools or is_known_by(key):
        return None
    if not dot:
        sheets = ((system, system.sheet(piece.kind).fields) for system in (scene.system, TABLE))
        return next(((system, fields[key]) for system, fields in sheets if key in fields), None)
    system = system_named(sheet)
    fields = system.sheet(piece.kind).fields
    if name not in fields:
        raise unknown_key(name, f"The {sheet} sheet of {KIND_NAMES[piece.kind]}", fields)
    return system, fields[name]


def stat_value(scene: Scene, piece: Piece, system: System, field: Field[object], change: Change) -> Value:
    if isinstance(field, PieceRef) and change.text:
        return Names(scene.board).find(change.text).id
    return read_change(field, change, field.of(piece.sheets.get(system.name, {})))


def assign(scene: Scene, piece: Piece, changes: Iterable[Change], towards: Piece | None, cause: str) -> Before:
    """Apply the changes to a piece. Stats are set first, since they can move the maximum of a pool."""
    stats = [(change, stat_of(scene, piece, change.key)) for change in changes]
    before: Before = []
    for change, found in stats:
        if found:
            system, field = found
            if system is scene.system:
                before.append((field.name, piece.sheets.get(system.name, {}).get(field.name)))
            _set_stat(scene, piece, system, field, stat_value(scene, piece, system, field, change), cause)
    others = [change for change, found in stats if not found]
    others = in_safe_order(others, piece.pools)
    bearing = [change for change in others if change.key in (DISTANCE.name, SIGHT.name) and piece.kind != "pc"]
    if bearing:
        _assign_bearing(scene, piece, bearing, towards)
    for change in others:
        was = None if change in bearing else _assign_other(scene, piece, change, cause)
        before.append((change.key, was))
    return before


def in_safe_order(changes: Iterable[Change], gauges: dict[str, Gauge]) -> list[Change]:
    """Order the changes so that no pool passes its maximum on the way.

    A maximum is set before the pool's value if it rises, and after it if it falls.
    """

    def step(change: Change) -> int:
        gauge = gauges.get(change.key.removesuffix(".max"))
        if gauge is None or change.key in gauges:
            return 0
        most = int(read_change(Number(change.key, 0, -LARGEST_NUMBER, LARGEST_NUMBER, ""), change, gauge.max))
        return 1 if most < gauge.value else -1

    return sorted(changes, key=step)


def assign_table(scene: Scene, change: Change) -> Value | None:
    """Set a meter, the round, the phase or the outcome, and return what it was."""
    if (name := change.key.removesuffix(".max")) in scene.board.meters:
        return _assign_gauge(scene, None, name, change, BY_THE_GM)
    match change.key:
        case "round":
            before = scene.encounter.round
            scene.emit(ev.RoundBegan(int(read_change(ROUND, change, before))))
        case "phase":
            before = scene.encounter.phase
            scene.set_phase(_chosen(change, scene.system.phases), BY_THE_GM)
        case "outcome":
            before = scene.encounter.outcome
            _assign_outcome(scene, change)
        case _:
            raise _unknown_to_the_table(scene, change.key)
    return before


def check_outcome_is_open(scene: Scene) -> None:
    if scene.secret:
        raise Refusal("Players always see how an encounter ended.", "Put the secret part in a `secret note`.")


def pool_visibility(piece: Piece | None, *, secret: bool) -> Visibility:
    """Who sees a pool that the GM makes. An NPC's pool counts as a stat, so players never see it."""
    if piece and piece.kind != "pc":
        return "gm"
    return "secret" if secret else "public"


def reshape(scene: Scene, piece: Piece | None, name: str, gauge: Gauge) -> None:
    scene.emit(ev.Tracked(piece and piece.id, name, gauge, visibility=gauge.visibility))


def _chosen(change: Change, choices: Iterable[str]) -> str:
    return str(read_change(OneOf(change.key, "", choices, ""), change, None))


def _assign_outcome(scene: Scene, change: Change) -> None:
    outcome = str(read_change(Text(change.key, ""), change, None))
    if outcome.lower() == "none":
        scene.emit(ev.EncounterEnded(None, BY_THE_GM))
    else:
        check_outcome_is_open(scene)
        scene.finish(outcome, BY_THE_GM)


def _set_stat(scene: Scene, piece: Piece, system: System, field: Field[object], value: Value, cause: str) -> None:
    pools = system.sheet(piece.kind).pools if system is scene.system else ()

    def maxima() -> list[int | None]:
        return [pool.gauge(piece.sheets.get(system.name, {}), scene.encounter.options).max for pool in pools]

    old = maxima()
    scene.set_stat(piece, field, value, cause, sheet=system.name)
    for pool, was, most in zip(pools, old, maxima(), strict=True):
        if most != was and most is not None:
            gauge = piece.pools[pool.name]
            held = most if gauge.value == gauge.max else min(gauge.value, most)
            reshape(scene, piece, pool.name, replace(gauge, value=held, max=most))


def _assign_other(scene: Scene, piece: Piece, change: Change, cause: str) -> Value | None:
    sheet, key = scene.system.sheet(piece.kind), change.key
    conditions = [condition.name for condition in sheet.conditions]
    if (pool := key.removesuffix(".max")) in piece.pools:
        return _assign_gauge(scene, piece, pool, change, cause)
    if key == "state" and sheet.states:
        before = piece.state
        scene.set_state(piece, _chosen(change, sheet.states), cause)
        if sheet.towards:
            scene.set_known(piece, scene.npcs, piece.state, told=False)
        if before in sheet.out_of_action:
            space.step_aside(scene, piece)
        return before
    if sheet.towards and is_known_by(key):
        scene.set_known(piece, observers_named(scene, key), _chosen(change, sheet.states), cause)
    elif key in conditions:
        scene.set_condition(piece, key, bool(read_change(Flag(key, ""), change, None)), cause)
    elif key in _conditions_of_every_table(piece):
        is_secret = scene.secret and key != DOWN and not piece.secret
        scene.mark(piece, key, bool(read_change(Flag(key, ""), change, None)), cause, secret=is_secret)
    elif key in _keys_of_every_table(scene, piece) and not (change.text or (key == NOTICED_BY and change.text == "")):
        raise Refusal(f"{key} needs a value.", f"Write {key}={_FORMS[key]}.", word=key)
    elif key == NOTICED_BY and key in _keys_of_every_table(scene, piece):
        assign_noticers(scene, piece, change)
    elif key == piece_names.KNOWN_AS.name and change.text:
        piece_names.disguise(scene, piece, str(piece_names.KNOWN_AS.read(change.text)))
    elif key == "at" and change.text:
        layout.put(scene, piece, change.text)
    else:
        known = [*sheet.fields, *piece.pools, *conditions]
        raise with_quoting_hint(_unknown(scene, piece, change, known), change)
    return None


def _conditions_of_every_table(piece: Piece) -> list[str]:
    """The conditions that `set` can change under any rules, including those that the GM has marked the piece with."""
    return [DOWN, *([ALLY] if piece.kind == "npc" else []), *(held for held in piece.conditions if held != AWAY)]


def _keys_of_every_table(scene: Scene, piece: Piece) -> list[str]:
    sheet = scene.system.sheet(piece.kind)
    can_be_noticed = (piece.kind == "pc" or sheet.sneaks) and not sheet.towards
    return [key for key in _FORMS if key != NOTICED_BY or can_be_noticed]


def _assign_gauge(scene: Scene, piece: Piece | None, name: str, change: Change, cause: str) -> int:
    gauge = (piece.pools if piece else scene.board.meters)[name]
    if change.key != name:
        most = read_change(Number(change.key, 0, max(gauge.value, 1), LARGEST_NUMBER, ""), change, gauge.max)
        reshape(scene, piece, name, replace(gauge, max=int(most)))
        return gauge.value
    value = int(read_change(Number(name, 0, -LARGEST_NUMBER, LARGEST_NUMBER, ""), change, gauge.value))
    if value < 0 or (gauge.max is not None and value > gauge.max):
        owner = piece.name if piece else "The table"
        reach = "up" if gauge.max is None else f"to {gauge.max}"
        now = f"is {gauge.value} now, and " if cause else ""  # `add` gives no cause, and its piece has no value yet
        problem, hint = f"{owner} cannot have {name} at {value}.", f"It {now}runs from 0 {reach}."
        if not gauge.lasting:
            raise Refusal(problem, hint, word=change.text or "")
        scene.refuse(problem, hint)
    if piece:
        scene.set_pool(piece, name, value, cause)
    else:
        scene.set_meter(name, value, cause)
    return gauge.value


def _assign_bearing(scene: Scene, piece: Piece, changes: list[Change], towards: Piece | None) -> None:
    """Set an NPC's distance or sight, towards one PC or the whole party.

    A change for the party also applies to each PC who had a bearing of their own, so that the latest line wins.
    """
    party = piece.bearings.get(PARTY, Bearing())
    keys = [towards.id] if towards else [PARTY, *(key for key in piece.bearings if key in scene.board.pieces)]
    for key in keys:
        bearing = piece.bearings.get(key, party)
        for change in changes:
            if change.key == SIGHT.name:
                bearing = replace(bearing, sight=read_change(SIGHT, change, None))
            elif (change.text or "").lower() == "unknown":
                bearing = replace(bearing, distance=None)
            else:
                bearing = replace(bearing, distance=read_change(DISTANCE, change, bearing.distance))
        scene.emit(ev.BearingSet(piece.id, None if key == PARTY else key, bearing))
    if piece.at:
        scene.remark(f"{piece.name} is on the map, which decides this for each PC who is on it too.")


def _unknown(scene: Scene, piece: Piece, change: Change, known: list[str]) -> Refusal:
    key = change.key
    states = ["state"] if scene.system.sheet(piece.kind).states else []
    bearings = [] if piece.kind == "pc" else [DISTANCE.name, SIGHT.name]
    known = [*known, *states, *_keys_of_every_table(scene, piece), *bearings]
    known += [*TABLE.sheet(piece.kind).fields, *_conditions_of_every_table(piece)]
    refusal = unknown_key(key, f"Under rules={scene.system.name}, {KIND_NAMES[piece.kind]}", known)
    if sheets := [f"{system.name}.{key}=" for system in working_systems() if key in system.sheet(piece.kind).fields]:
        refusal.hint = f"Name the sheet that it belongs to: {listed(sheets, 'or')}."
    elif key == NOTICED_BY and scene.system.sheet(piece.kind).towards:
        refusal.hint = f"Write {KNOWN_BY}.NAME=STATE."
    elif key == "state":
        refusal.hint = f"These rules give it no states. `remove {quoted(piece.name)}` takes it out of play."
    elif change.text is not None and key not in OTHER_KEYS and not is_known_by(key) and not near_misses(key, known):
        refusal.hint += f" For a pool of your own, use `track NAME {key}=N`."
    elif change.text is None and scene.command.targets and not near_misses(key, known):
        refusal.hint += f" For a condition of your own, use `mark NAME {key}`."
    return refusal


def _unknown_to_the_table(scene: Scene, key: str) -> Refusal:
    refusal = unknown_key(key, "The table", [*scene.board.meters, "round", "phase", "outcome"])
    pieces = scene.board.pieces.values()
    if any(key in piece.pools or key in scene.system.sheet(piece.kind).fields for piece in pieces):
        refusal.hint = f"Say whose it is: `set NAME {key}=...`."
    return refusal
