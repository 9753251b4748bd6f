"""The declared shape of a verb's line, which parsing, spelling, help and completion all read."""

from functools import cached_property

from msgspec import Struct

from ...journal.pieces import Kind
from .fields import Field, Flag, Mode, Number, Squares, by_name

ANY_KIND: tuple[Kind, ...] = ("pc", "npc", "token")
KIND_NAMES: dict[Kind, str] = {"pc": "a PC", "npc": "an NPC", "token": "a token"}


class Targets(Struct, frozen=True):
    """The pieces that a line may name after its verb."""

    kinds: tuple[Kind, ...]
    least: int = 0
    most: int | None = None
    link: str = ""
    """A word that may stand before the targets, such as "past"."""

    @property
    def usage(self) -> str:
        more = "" if self.most == 1 else "..."
        return _bracketed(f"{self.link} {_piece_placeholder(self.kinds)}{more}".strip(), needed=self.least > 0)


class Grammar(Struct, frozen=True, kw_only=True, dict=True):
    name: str
    help: str
    aliases: tuple[str, ...] = ()
    by: tuple[Kind, ...] = ()
    """The kinds of piece that can be named before the verb. If this is empty, the verb takes no actor."""
    needs_actor: bool = True
    places: tuple[Field[object], ...] = ()
    """Positional arguments, in their order after the verb."""
    targets: Targets | None = None
    keys: tuple[Field[object], ...] = ()
    scoped: tuple[Field[object], ...] = ()
    """Keys that can be given for one piece, as in `G1.blinded`."""
    pc_keys: tuple[Field[object], ...] = ()
    """Keys of a PC's own verbs that can be given here for a roll which this line causes, as in `Vex.spend=1`."""
    rest: Field[object] | None = None
    """The field that takes the rest of the line: as typed if the verb has no keys, or else without those keys."""
    last: Field[object] | None = None
    """The field that takes the last bare word, whatever it is, so that any number of names can come before it."""
    elsewhere: Field[object] | None = None
    """The field that takes a name which belongs to no piece on the board."""
    in_full: bool = False
    """Whether the verb cannot be cut short, because playing it by mistake would be costly."""
    gives_way: bool = False
    """Whether every other meaning of the verb's word comes first.

    Those are a system's verb of the same name, another verb that begins with the same letters, and a piece of that name
    if one of its verbs follows, even cut short.
    """
    open_keys: str = ""
    """If the verb takes undeclared keys, how its usage shows them. The parser passes them on for the rule to read."""
    rolls: bool = True
    side_rolls: tuple[str, ...] = ()
    """Rolls with a name of their own, as in `noise.dice=`."""
    own_roll: str = ""
    """The side roll that a plain `dice=` stands for."""
    answers: bool = False
    """Whether the verb answers a pending choice."""

    @cached_property
    def fields(self) -> dict[str, Field[object]]:
        return by_name(self.keys)

    @cached_property
    def named_keys(self) -> tuple[Field[object], ...]:
        """All the keys that can follow a piece's name and a dot."""
        return tuple(dict.fromkeys((*self.scoped, *self.pc_keys)))

    @cached_property
    def all_fields(self) -> list[Field[object]]:
        """Every field that can have a value for the line as a whole."""
        return [field for field in (*self.places, *self.keys, self.rest, self.last, self.elsewhere) if field]

    @cached_property
    def required(self) -> list[Field[object]]:
        return [field for field in self.all_fields if field.required]

    @property
    def usage(self) -> str:
        parts: list[str] = []
        if self.by:
            parts.append(_bracketed(_piece_placeholder(self.by), needed=self.needs_actor))
        parts.append(self.name)
        parts += map(_place_usage, self.places)
        if self.targets:
            parts.append(self.targets.usage)
        parts += map(_place_usage, filter(None, (self.rest, self.last)))
        parts += [_bracketed(key_usage(field), needed=field.required) for field in self.keys]
        if self.open_keys:
            parts.append(f"[{self.open_keys}...]")
        return " ".join(parts)

    @property
    def usage_hint(self) -> str:
        return f"The form is `{self.usage}`."


def one_of_kinds(kinds: tuple[Kind, ...]) -> str:
    return " or ".join(KIND_NAMES[kind] for kind in kinds)


def key_usage(field: Field[object]) -> str:
    if isinstance(field, Flag):
        return field.name
    if field.repeats:
        return f"{field.form}..."
    if isinstance(field, Mode) or (field.required and not field.choices):
        return field.form
    return key_form(field)


def key_form(field: Field[object]) -> str:
    return f"{field.name}={'N' if isinstance(field, Number) else field.form}"


def _piece_placeholder(kinds: tuple[Kind, ...]) -> str:
    return kinds[0].upper() if len(kinds) == 1 else "NAME"


def _place_usage(field: Field[object]) -> str:
    placeholder = field.form if field.choices or isinstance(field, Squares) else field.name.upper()
    return _bracketed(placeholder, needed=field.required)


def _bracketed(text: str, *, needed: bool) -> str:
    return text if needed else f"[{text}]"
