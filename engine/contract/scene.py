"""What a rule works with: the board, the line, the dice, and the events that it decides."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.events import Event
from ...journal.maps import DoorId, Square
from ...journal.pieces import ALLY, DOWN, Choice, Item, Modifier, Piece, PieceId, Value, keeps_watch
from ...projections.board import Board, Encounter
from ...projections.board.folds import FOLDS
from ...projections.players.states import public_state
from ..dice import Dice
from ..language.fields import Field
from .declared import CHECKS, gauge_named
from .resolving import Past
from .scores import Contest, DiceSource, Score, Throw, answered, chance
from .secrecy import as_received, is_secret
from .system import System, Values

T = TypeVar("T")
_NO_VALUES: Values = {}
_is_secret_piece = attrgetter("secret")


class AgainstTheRules(Refusal):
    """A refusal that `force` overrules."""


class Scene:
    """What a rule reads and changes while it decides one command.

    Each event is folded into the board at once, so a rule sees its own effects. A refusal discards the board and the
    events.
    """

    def __init__(self, board: Board, system: System, command: Command, dice: DiceSource, past: Past) -> None:
        self.board, self.system, self.command, self.past = board, system, command, past
        self.events: list[Event] = []
        self.ways: dict[PieceId, tuple[Square, ...]] = {}
        """The squares that each piece has crossed on this line.

        For a watching NPC they include the square where it began.
        """
        self.opened: dict[DoorId, tuple[PieceId, Square]] = {}
        """The doors that were opened on those ways, by id, each with who did it and from where."""
        self.consulted: set[PieceId] = set()
        """The pieces for which a rule has read a key of this line, such as `G1.blinded`."""
        self.own_roll = ""
        """On a line with several actors: the name of the side roll that each actor types under their own name."""
        self._dice = dice
        self.secret = command.secret
        self._has_secrets = any(map(_is_secret_piece, board.pieces.values()))

    # Reading

    def __getitem__(self, key: Field[T]) -> T:
        return key.of(self.command.values)

    def scoped(self, piece: Piece, key: Field[T]) -> T:
        self.consulted.add(piece.id)
        return key.of(self.command.scoped.get(piece.id, _NO_VALUES))

    def said(self, piece: Piece, key: Field[T]) -> T:
        """A key's value for one piece: as this line gives it, or else the piece's stat of that name, or else the
        default.
        """
        self.consulted.add(piece.id)
        if values := self._values_with(piece, key):
            return key.of(values)
        return self.stat(piece, key) if self.system.sheet(piece.kind).fields.get(key.name) is key else key.default

    def gives(self, piece: Piece, key: Field[object]) -> bool:
        """Whether this line gives the key for the piece: after its name, or plainly if it is the piece's own line."""
        return bool(self._values_with(piece, key))

    def _values_with(self, piece: Piece, key: Field[object]) -> Values:
        command = self.command
        if key.name in (scoped := command.scoped.get(piece.id, _NO_VALUES)):
            return scoped
        return command.values if piece.id == command.actor and key.name in command.values else _NO_VALUES

    def option(self, option: Field[T]) -> T:
        return option.of(self.encounter.options)

    def stat(self, piece: Piece, stat: Field[T]) -> T:
        return stat.of(piece.sheets.get(self.system.name, _NO_VALUES))

    def stated(self, piece: Piece, stat: Field[T]) -> T | None:
        """A stat's value if the GM has set it, even to its default. Otherwise None, and the map decides."""
        stats = piece.sheets.get(self.system.name, _NO_VALUES)
        return stat.of(stats) if stat.name in stats else None

    def recall(self, piece: Piece, memo: type[T]) -> T:
        return _decoder(memo).decode(piece.memo)

    def has_lost_track(self, watcher: Piece, piece: Piece) -> bool:
        """Whether this line has taken the watcher out of the piece's `noticed_by`."""
        notices = (event for event in self.events if isinstance(event, ev.NoticeChanged))
        return any((event.piece, event.other, event.noticed) == (piece.id, watcher.id, False) for event in notices)

    @property
    def actor(self) -> Piece:
        return self.board.piece(self.command.actor or "")

    @property
    def actors(self) -> list[Piece]:
        """The pieces that act on this line, in order. Those who are down are left out, unless the line is forced."""
        named = [self.board.piece(key) for key in self.command.actors] or [self.actor]
        return [piece for piece in named if self.command.force or DOWN not in piece.conditions]

    @property
    def targets(self) -> list[Piece]:
        return [self.board.piece(key) for key in self.command.targets]

    @property
    def encounter(self) -> Encounter:
        if self.board.encounter is None:
            raise Refusal("No encounter has begun.", 'Begin one with `start "Name" rules=tokens`.')
        return self.board.encounter

    @property
    def pcs(self) -> list[Piece]:
        """The PCs who are neither away nor down."""
        return [piece for piece in self.board.pieces.values() if piece.kind == "pc" and keeps_watch(piece)]

    @property
    def npcs(self) -> list[Piece]:
        """The NPCs who oppose the party: those who are neither down nor allies."""
        return [piece for piece in self.board.pieces.values() if piece.kind == "npc" and keeps_watch(piece)]

    @staticmethod
    def watching(pieces: Iterable[Piece]) -> list[Piece]:
        """The given pieces, without any who are down or allies. A line can name those, but they watch nobody."""
        return [piece for piece in pieces if DOWN not in piece.conditions and ALLY not in piece.conditions]

    # Refusing

    def refuse(self, cause: str, hint: str = "") -> None:
        """Refuse the line because the rules forbid it. Under `force`, record that the GM overruled them and return."""
        if not self.command.force:
            raise AgainstTheRules(cause, f"{hint} Put `force` first to overrule.".strip())
        self.emit(ev.Overruled("force", cause))

    # Rolling

    def roll(
        self,
        piece: Piece | None,
        purpose: str,
        dice: Dice,
        *,
        skill: Modifier | None = None,
        modifiers: Iterable[Modifier] = (),
        against: Iterable[Piece] = (),
        unit: str = "",
        side: str = "",
        hidden: bool | None = None,
        by_gm: bool = False,
    ) -> Score:
        """Roll dice for a piece, and record the roll.

        `unit` marks a roll that counts something, such as Hits, and so cannot be negative. `hidden` keeps the roll from
        players, and is true by default for an NPC. `by_gm` marks a roll about a PC that their player is not asked to
        make.
        """
        if piece and DOWN in piece.conditions and self.command.rules:
            self.refuse(f"{piece.name} is down, and makes no roll.", "Leave the name out.")
        own = skill.value if skill else 0
        # The stat's part in the roll is kept from players, since the GM may have changed that stat in secret.
        stat = Modifier(skill.cause, own, secret=True) if skill and own else None
        causes = tuple([m for m in (stat, *modifiers) if m and m.value])
        bonus = sum([m.value for m in causes if not m.dice])
        slot = side if side and side != self.own_roll else piece.id if piece else ""
        others = tuple([other.id for other in against])
        during = self.command.actor if self.command.actors and (piece and piece.id) != self.command.actor else None
        throw = Throw(piece, purpose, dice, own, bonus, causes, unit, slot, others, by_gm, during)
        score, rolled = self._dice.roll(throw)
        if rolled:
            if hidden is None:
                hidden = piece is not None and piece.kind != "pc"
            self.emit(replace(rolled, visibility="gm") if hidden else rolled)
        return score

    def best(self, scores: Sequence[Score]) -> Score:
        """The highest of some scores, whose `piece` says whose it is.

        With several scores the result is a copy, since odds do not settle which is highest until a rule asks.
        """
        return scores[0] if len(scores) == 1 else self._dice.best(scores)

    def contest(
        self,
        score: Score,
        against: Score,
        *,
        wins_ties: bool,
        rule: str,
        modifiers: Sequence[Modifier] = (),
        by: int = 0,
        told: bool = True,
    ) -> Contest:
        """Record one score against another. `modifiers` count for the first, against this opponent alone.

        `by` is how much more it takes to win than the totals show, as where a face always fails. It can be negative.
        """
        extra = sum([modifier.value for modifier in modifiers])
        margin = (0 if wins_ties else 1) + by - extra
        # Under odds a score has no value yet, and no comparison is recorded.
        if score.value is not None and against.value is not None:
            our_base = score.bonus if score.dice else score.value
            their_base = against.bonus if against.dice else against.value
            compared = ev.Compared(
                piece=score.piece and score.piece.id,
                label=score.label,
                total=score.value + extra,
                other=against.piece and against.piece.id,
                other_label=against.label,
                other_total=against.value,
                won=score.value >= against.value + margin,
                rule=rule,
                modifiers=(*score.modifiers, *modifiers),
                other_modifiers=against.modifiers,
                chance=chance(score.dice, against.dice, their_base + margin - our_base),
                told=told,
            )
            self.emit(compared)
        return Contest(score, against, margin)

    # Telling

    def emit(self, event: Event) -> None:
        if check := CHECKS.get(type(event)):
            check(event, self.board, self.system)
        elif type(event) is ev.Moved:
            self._leave_square(self.board.pieces[event.piece])
        self._record(event)

    def _record(self, event: Event) -> None:
        could_be_secret = (self.secret or self._has_secrets) and event.visibility == "public"
        if could_be_secret and is_secret(event, self.board, self.secret):
            event = replace(event, visibility="secret")
        if fold := FOLDS.get(type(event)):
            fold(self.board, event)
        self.events.append(event)

    def _leave_square(self, piece: Piece) -> None:
        """Clear the stats of the square that a piece is leaving, such as cover, unless this line sets them anew."""
        for stat in self.system.sheet(piece.kind).until_moved:
            is_set_now = any(change.key.rpartition(".")[2] in stat.names for change in self.command.changes)
            if not (is_set_now or self.gives(piece, stat)):
                self.set_stat(piece, stat, None, told=False)

    def act(self, piece: Piece, phrase: str, others: Iterable[Piece] = (), link: str = "") -> None:
        """Say what a piece does. The phrase holds no name: "sneaks", with the link "past"."""
        keys = tuple([other.id for other in others])
        self.emit(ev.Acted(piece.id, self.command.verb, phrase, keys, link))

    def resolve(
        self, piece: Piece | None, phrase: str, against: Iterable[Piece] = (), *, success: bool | None = None
    ) -> None:
        """Say what came of an action. Players get the phrase, so it must not hold any NPC's stat.

        Give `success` if the phrase says whether an attempt worked. The story then knows to join it on with "but".
        """
        self.emit(ev.Resolved(piece and piece.id, phrase, tuple([other.id for other in against]), success))

    def identify(self, token: Piece, thing: str) -> None:
        """Say what a token turns out to be, such as "a trap". The story calls it that from then on."""
        self.emit(ev.Resolved(token.id, f"turns out to be {thing}", found_to_be=thing))

    def remark(self, text: str) -> None:
        """Add a sentence that only the GM gets."""
        self.emit(ev.Remarked(text))

    # Changing values. Each method does nothing if the value is already so.

    def set_pool(self, piece: Piece, pool: str, value: int, cause: str, *, told: bool = True) -> None:
        gauge = gauge_named(pool, piece.pools, self.system)
        if value != gauge.value:
            self.emit(ev.PoolChanged(piece.id, pool, gauge.value, value, cause, visibility=gauge.visibility, told=told))

    def adjust_pool(self, piece: Piece, pool: str, change: int, cause: str, *, told: bool = True) -> None:
        """Raise or lower a pool, stopping at 0 and at its maximum."""
        gauge = gauge_named(pool, piece.pools, self.system)
        self.set_pool(piece, pool, _within(gauge.value + change, gauge.max), cause, told=told)

    def set_meter(self, meter: str, value: int, cause: str) -> None:
        gauge = gauge_named(meter, self.board.meters, self.system)
        if value != gauge.value:
            self.emit(ev.MeterMoved(meter, gauge.value, value, cause, visibility=gauge.visibility))

    def adjust_meter(self, meter: str, change: int, cause: str) -> None:
        gauge = gauge_named(meter, self.board.meters, self.system)
        self.set_meter(meter, _within(gauge.value + change, gauge.max), cause)

    def set_state(self, piece: Piece, state: str, cause: str = "", *, told: bool = True) -> None:
        if state != piece.state:
            labels = self.system.labels
            is_secret = labels.secret_as and not any(public_state(piece, s, labels) for s in (piece.state, state))
            visibility = "gm" if is_secret else "public"
            self.emit(ev.StateChanged(piece.id, piece.state, state, cause, visibility=visibility, told=told))

    def set_known(self, pc: Piece, npcs: Iterable[Piece], state: str, cause: str = "", *, told: bool = True) -> None:
        """Set a PC's state towards these NPCs. The PC's own state is worked out from these when the line is over."""
        if changed := tuple([npc.id for npc in npcs if pc.known_by.get(npc.id, "") != state]):
            self.emit(ev.KnownChanged(pc.id, changed, state, cause, told=told))

    def set_condition(self, piece: Piece, condition: str, held: bool, cause: str = "", *, told: bool = True) -> None:
        if held != (condition in piece.conditions):
            self.emit(ev.ConditionChanged(piece.id, condition, held, cause, told=told))

    def mark(self, piece: Piece, condition: str, held: bool, cause: str = "", *, secret: bool = False) -> None:
        """Give or end a condition that the system need not declare.

        A `secret` one stays secret until it is revealed.
        """
        if held != (condition in piece.conditions):
            secret = secret if held else condition in piece.secret_conditions
            self._record(ev.ConditionChanged(piece.id, condition, held, cause, secret))

    def show_condition(self, piece: Piece, condition: str) -> None:
        """Make a secret condition public."""
        if condition in piece.secret_conditions:
            self._record(ev.ConditionChanged(piece.id, condition, True))

    def set_noticed(self, piece: Piece, by: Piece, noticed: bool, *, told: bool = True) -> None:
        if noticed != (by.id in piece.noticed_by):
            self.emit(ev.NoticeChanged(piece.id, by.id, noticed, told=told))

    def clear_noticed(self, piece: Piece) -> None:
        for key in piece.noticed_by:
            self.set_noticed(piece, self.board.piece(key), False, told=False)

    def lose_track(self, watcher: Piece) -> None:
        """Make a watcher forget every piece that it had noticed, as when it leaves or goes down."""
        for piece in self.board.pieces.values():
            self.set_noticed(piece, watcher, False, told=False)
            self.set_known(piece, [watcher], "", told=False)

    def set_stat(
        self,
        piece: Piece,
        stat: Field[object],
        value: Value | None,
        cause: str = "",
        *,
        sheet: str = "",
        told: bool = True,
    ) -> None:
        sheet = sheet or self.system.name
        before = piece.sheets.get(sheet, _NO_VALUES).get(stat.name)
        overrules_map = stat.until_moved and self.board.map is not None
        if value == before or (before is None and value == stat.default and not overrules_map):
            return
        visibility = "public" if stat.shown in ("", piece.state) and sheet == self.system.name else "gm"
        self.emit(ev.StatSet(piece.id, sheet, stat.name, before, value, cause, visibility=visibility, told=told))

    def remember(self, piece: Piece, memo: msgspec.Struct) -> None:
        """Keep the system's own bookkeeping on a piece until the encounter ends."""
        encoded = msgspec.Raw(msgspec.json.encode(memo))
        if encoded != piece.memo:
            self.emit(ev.MemoKept(piece.id, encoded, told=False))

    def update_memo(self, piece: Piece, memo: type[msgspec.Struct], **changes: object) -> None:
        self.remember(piece, replace(self.recall(piece, memo), **changes))

    def give_item(self, piece: Piece, item: Item, *, giver: Piece | None = None, was: Item | None = None) -> None:
        """Give a piece an item. With `giver`, that piece loses the item that it held as `was`."""
        self.emit(ev.ItemMoved(piece.id, giver and giver.id, was, as_received(item, giver, piece, self.board)))

    def transform(self, record: Piece) -> Piece:
        """Make a piece into another kind, under the same id. Returns it as it now stands on the board."""
        self.emit(ev.Joined(record.id, record, told=False))
        return self.board.pieces[record.id]

    def offer(self, piece: Piece, choice: Choice | None) -> None:
        """Leave a choice for a player or, with None, take it away."""
        if choice != self.board.choices.get(piece.id):
            self.emit(ev.ChoiceChanged(piece.id, choice))

    def defer_memo(self, piece: Piece, memo: type[msgspec.Struct], **changes: object) -> None:
        """Like `update_memo`, but a value may be a question: a `Contest`, kept as a bool, or a `LostTo`, kept as ids.

        Odds ask those only if the same line recalls the memo, which spares them a path for each answer.
        """
        self.update_memo(piece, memo, **answered(changes))

    def set_phase(self, phase: str, cause: str = "", *, told: bool = True) -> None:
        if phase != self.encounter.phase:
            self.emit(ev.PhaseChanged(self.encounter.phase, phase, cause, told=told))

    def finish(self, outcome: str, cause: str = "") -> None:
        """End the encounter, and with it any choice."""
        for key in list(self.board.choices):
            self.offer(self.board.pieces[key], None)
        if outcome != self.encounter.outcome:
            self.system.on_end(self)
            self.emit(ev.EncounterEnded(outcome, cause))


def _within(value: int, most: int | None) -> int:
    return max(0, value if most is None else min(value, most))


@cache
def _decoder(memo: type[T]) -> msgspec.json.Decoder[T]:
    return msgspec.json.Decoder(memo)
