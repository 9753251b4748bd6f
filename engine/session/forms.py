"""A verb as a form to fill in, made from its declaration, and the line that a filled form stands for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...journal.errors import Refusal
from ...journal.maps import Square
from ...journal.pieces import HP, Piece
from ...journal.shell import for_sh
from ...projections.formatting import spelled, words
from ..contract import Verb, space
from ..geometry import parse_square
from ..language.fields import Duration, Field, Flag, Mode, Number, PieceRef, Squares
from ..language.opening import count_prefixes, read_opening
from ..language.places import AT, Places
from ..language.slots import Argument, Name, Slot, Verbatim, written
from ..language.words import quoted, split, unquoted
from ..table import encounters, overrides, pieces, track
from ..table.map import fog, layout
from ..table.piece_names import KNOWN_AS
from .vocabulary import Shorthand, TableVocabulary

# A control's key says which kind of slot its value fills. Any other key is a key of the line, such as `to=`.
TEXT = "*"
"""A value with no key, in quotes if it needs them."""
NAME = "@"
"""The name of a piece."""
WORDS = "+"
"""Words of the language, such as a flag or a list of squares, which are never quoted."""
PREFIX = "^"
"""`secret` or `force`, which goes at the start of the line."""
NEW_KEY = "_"
"""A key that the GM makes up, such as the name of a clock."""
PART = "~"
"""A further part of the slot before it. The rest of the control's key separates the parts, as `x` does in `20x15`."""
SHELL_ARGUMENT = "$"
"""One argument of a command such as `amend`. It is quoted so that none of its words is taken for an option."""

Filled = Sequence[tuple[str, str]]
"""Each control's key and value, in the form's order."""

Input = Literal["one", "several", "flag", "number", "text", "square", "squares", "corners"]

_FIRST_KEYS = (space.GOAL.name, encounters.RULES.name, fog.FOG.name, pieces.TIMES.name, HP, AT, KNOWN_AS.name)
_KEYS_IN_VIEW = 4


class Control(Struct, frozen=True, kw_only=True):
    """One input of a form."""

    key: str
    label: str
    help: str
    input: Input
    options: Sequence[str] = ()
    """The values to choose from or, for a control that is typed in, suggestions."""
    example: str = ""
    value: str = ""
    """The value that the control starts with."""
    required: bool = False
    rare: bool = False
    """Whether the control is seldom used, and so is folded away at first."""

    @property
    def is_on_map(self) -> bool:
        return self.input in ("square", "squares", "corners")


class Form(Struct, frozen=True):
    opening: str
    """The words that are settled, such as `"Vex" sneak` or `add pc`."""
    verb: Verb
    controls: list[Control]
    """The controls in the order of the line, followed by `secret` and `force`."""

    @property
    def title(self) -> str:
        return unquoted(self.opening)

    @property
    def takes_corners(self) -> bool:
        return any(control.input == "corners" for control in self.controls)

    def picked(self, filled: Filled) -> list[Square]:
        """Return the squares or corners that have been filled in."""
        keys, found = {control.key for control in self.controls if control.is_on_map}, list[Square]()
        for word in (word for key, value in filled if key in keys for word in value.split()):
            with suppress(Refusal):
                found.append(parse_square(word))
        return found


_IN_PARTS = {
    track.track.name: (
        Control(key=NEW_KEY, label="name", help="Such as alarm, gold or hp.", input="text", required=True),
        Control(key=f"{PART}=", label="starts at", help="", input="number", value="0", required=True),
        Control(key=f"{PART}/", label="full at", help="Leave it empty for no end.", input="number"),
    ),
    layout.map_.name: (
        Control(key=WORDS, label="squares across", help="", input="number", value="20", required=True),
        Control(key=f"{PART}x", label="squares down", help="", input="number", value="15", required=True),
    ),
}
"""Controls for the verbs whose one word holds several values, as `alarm=0/4` and `20x15` do."""


def line_of(opening: str, filled: Filled) -> str:
    """Return the line that a form stands for. Controls that are empty add nothing to it."""
    prefixes, slots = list[Slot](), list[Slot]()
    for key, value in ((key, value.strip()) for key, value in filled if value.strip()):
        if key == PREFIX:
            prefixes.append(Verbatim(value))
        elif not key.startswith(PART):
            slots.append(_slot_for(key, value))
        elif slots:
            slots.append(_with_part(slots.pop(), key.removeprefix(PART), value))
    return written([*prefixes, Verbatim(opening), *slots])


def form_of(table: Shorthand, opening: str, filled: Filled = ()) -> Form:
    """Make the form for an opening. What is `filled` in can add controls, as `rules=` adds that system's options."""
    settled, typed = split(opening), split(line_of(opening, filled))
    begun = read_opening(settled, table.board, table.names, table.lexicon)
    verb, actor = begun.verb, begun.actor
    vocabulary = table.vocabulary(begun, typed[count_prefixes(typed) + begun.length :])
    given = len(settled) - begun.length
    if verb.name in _IN_PARTS:
        return Form(opening, verb, [*_IN_PARTS[verb.name], *_prefixes()])
    controls = [
        *(_control(field, vocabulary, verb, keyed=False) for field in verb.places[given:]),
        *_targets(table, verb, actor, is_given=given > len(verb.places)),
        *(_control(field, vocabulary, verb, keyed=False) for field in (verb.rest, verb.last) if field),
        *_keys(verb, vocabulary),
        *(_rolls(actor) if verb.rolls and actor and len(begun.actors) < 2 else ()),
        *_prefixes(),
    ]
    on_table = (control for control in controls if table.board.map or control.required or not control.is_on_map)
    return Form(opening, verb, list(on_table))


def _slot_for(key: str, value: str) -> Slot:
    if key == NAME:
        return Name(value)
    if key == WORDS:
        return Verbatim(value)
    if key == NEW_KEY:
        return Verbatim(_as_key(value))
    if key == SHELL_ARGUMENT:
        return Verbatim(for_sh(value))
    return Argument(value, key="" if key == TEXT else key.removesuffix("="))


def _with_part(slot: Slot, separator: str, part: str) -> Slot:
    if separator == "=":
        return Argument(part, key=slot.text)
    return replace(slot, text=f"{slot.text}{separator}{part}")


def _as_key(name: str) -> str:
    """Turn a name into a key. A key cannot be quoted, so a name that would be read as something else is refused."""
    key = "_".join(name.split())
    if split(f"{key}=0")[0].key != key:
        raise Refusal(f"“{name}” cannot be the name.", "Leave out quotes and =, and any + or - at its end.")
    return key


def _control(field: Field[object], vocabulary: TableVocabulary, verb: Verb, *, keyed: bool) -> Control:
    is_bare = field.repeats or isinstance(field, Mode | Duration) or (field.required and not field.choices)
    key = f"{field.name}=" if keyed and not is_bare else NAME if isinstance(field, PieceRef) else TEXT
    options, kind = vocabulary.values(field), _input_for(field, vocabulary, verb)
    if kind == "flag":
        key, options = WORDS, (field.name,)
    elif kind in ("squares", "corners") or field is verb.rest or isinstance(field, Duration):
        key, options = WORDS, [quoted(option) for option in options]
    default = spelled(field.default) if field.default and isinstance(field.default, int | str) else ""
    return Control(
        key=key,
        label="how many" if field.name == pieces.TIMES.name else words(field.name),
        help=field.help,
        input=kind,
        options=options,
        example=default or (field.form if isinstance(field, Duration) else ""),
        required=field.required or field is encounters.RULES,
    )


def _input_for(field: Field[object], vocabulary: TableVocabulary, verb: Verb) -> Input:
    if isinstance(field, Squares) or field.name == AT:
        return "corners" if field is layout.CORNERS else "squares" if field.repeats else "square"
    if isinstance(field, Flag) and verb is not overrides.set_:  # `set` can also turn a flag off
        return "flag"
    if field.choices or isinstance(field, PieceRef) or field is encounters.RULES or vocabulary.only_values(field):
        return "one"
    return "number" if isinstance(field, Number) else "text"


def _targets(table: Shorthand, verb: Verb, actor: Piece | None, *, is_given: bool) -> Iterator[Control]:
    """Yield the control for the verb's targets, with the nearest pieces first.

    For a move on a map it is folded away, because the rules know who is there.
    """
    targets = verb.targets
    if targets is None or (is_given and targets.most == 1):
        return
    here, others = actor and actor.at, [piece for piece in table.board.pieces.values() if piece.kind in targets.kinds]
    others.sort(key=lambda piece: space.steps_between(here, piece.at) if here and piece.at else 0)
    required = targets.least > 0 and not is_given
    yield Control(
        key=NAME,
        label="and also" if is_given else targets.link or "target",
        help="",
        input="one" if targets.most == 1 else "several",
        options=[piece.name for piece in others if piece != actor],
        required=required,
        rare=not required and (is_given or not actor or bool(here and space.GOAL in verb.keys)),
    )


def _keys(verb: Verb, vocabulary: TableVocabulary) -> Iterator[Control]:
    by_name = {field.name: field for field in vocabulary.fields()}
    fields = [field for field in by_name.values() if all(field.name != place.name for place in verb.places)]
    fields.sort(key=lambda field: _FIRST_KEYS.index(field.name) if field.name in _FIRST_KEYS else len(_FIRST_KEYS))
    in_view = _KEYS_IN_VIEW * (2 if verb.open_keys else 1)
    for place, field in enumerate(fields):
        is_early = place < in_view and not verb.by and field is not fog.MAP_FOG
        is_usual = field.required or isinstance(field, Places | Mode) or is_early
        yield replace(_control(field, vocabulary, verb, keyed=True), rare=not is_usual)
    if verb.open_keys:
        form = verb.open_keys
        yield Control(key=WORDS, label="keys", help=f"As {form}.", input="text", example=form, rare=bool(fields))


def _rolls(actor: Piece) -> Iterable[Control]:
    total = f"The total that was rolled for {actor.name}. Leave it empty to be asked, or for Footfall to roll."
    return (
        Control(key="roll=", label="total rolled", help=total, input="number"),
        Control(key="dice=", label="faces rolled", help="In place of the total, as 4,6.", input="text", rare=True),
    )


def _prefixes() -> Iterator[Control]:
    for prefix, help in (("secret", "Players are not told."), ("force", "Overrules the rules.")):
        yield Control(key=PREFIX, label=prefix, help=help, input="flag", options=(prefix,), rare=prefix == "force")
