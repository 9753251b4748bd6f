"""What the rule systems declare, as plain data. Help and the reference pages both come from here."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict, replace

from ...journal.errors import Refusal
from ...journal.pieces import Kind, Value
from ...journal.text import listed, suggestion
from ..contract import Field, Flag, Gauge, Number, Pool, Sheet, System, Text, Verb
from ..language.grammar import key_usage
from ..language.words import keyword
from ..rules.registry import system_named, system_names, working_systems
from ..table import TABLE_VERBS

TABLE = "table"
KIND_TITLES: dict[Kind, str] = {"pc": "PCs", "npc": "NPCs", "token": "Tokens"}

_EVERY_TABLE = System(name=TABLE, title="The verbs of every table", verbs=TABLE_VERBS, phases=(), unit="")


class Term(Struct, frozen=True):
    """A key, a stat, an option, a pool, a state or a condition."""

    name: str
    help: str
    form: str = ""
    """The values that it takes."""
    default: Value | None = None
    aliases: tuple[str, ...] = ()

    @property
    def meaning(self) -> str:
        return f"{self.help} Also {' or '.join(f'`{name}`' for name in self.aliases)}." if self.aliases else self.help

    @property
    def unless_given(self) -> str:
        return "" if self.default is None or self.default is False else str(self.default)


class VerbHelp(Struct):
    name: str
    rules: str
    usage: str
    help: str
    aliases: tuple[str, ...]
    by: tuple[Kind, ...]
    keys: list[Term]
    """The verb's keys, each named as it is typed."""


class SheetHelp(Struct):
    stats: list[Term]
    pools: list[Term]
    states: list[Term]
    conditions: list[Term]


class Reference(Struct):
    name: str
    title: str
    unit: str
    phases: tuple[str, ...]
    options: list[Term]
    house_rules: list[Term]
    meters: list[Term]
    pieces: dict[Kind, SheetHelp]
    verbs: list[VerbHelp]
    credit: tuple[str, ...] = ()

    @property
    def sections(self) -> dict[str, list[Term]]:
        """Everything but the verbs, by heading."""
        found = {"Keys and flags": self._keys(), "Options of `start`": self.options}
        found |= {"House rules": self.house_rules, "Meters": self.meters}
        for kind, sheet in self.pieces.items():
            parts = asdict(sheet) | {"stats": self._stats(kind)}
            found |= {f"{KIND_TITLES[kind]}: {part}": terms for part, terms in parts.items()}
        return {heading: terms for heading, terms in found.items() if terms}

    def _keys(self) -> list[Term]:
        """The keys of all the system's verbs, each listed once.

        A key with several meanings names the verbs for each.
        """
        takers: dict[Term, list[str]] = {}
        for verb in self.verbs:
            for key in verb.keys:
                takers.setdefault(key, []).append(f"`{verb.name}`")
        meanings = Counter(key.name for key in takers)
        return [
            replace(key, help=f"With {listed(verbs, 'or')}: {key.help[:1].lower()}{key.help[1:]}")
            if meanings[key.name] > 1
            else key
            for key, verbs in takers.items()
        ]

    def _stats(self, kind: Kind) -> list[Term]:
        """The stats of one kind of piece.

        If a token takes all of an NPC's, one row says so instead of repeating them.
        """
        stats, of_npcs = self.pieces[kind].stats, self.pieces["npc"].stats if "npc" in self.pieces else []
        if kind != "token" or not of_npcs or not set(of_npcs) <= set(stats):
            return stats
        return [*(stat for stat in stats if stat not in of_npcs), Term("...", "It also takes every stat of an NPC.")]


def reference_names() -> list[str]:
    return [*system_names(), TABLE]


def reference(name: str) -> Reference:
    """A system's declaration or, for "table", that of the verbs which every system has."""
    return _reference(_EVERY_TABLE if keyword(name) == TABLE else system_named(keyword(name)))


def reference_named(word: str) -> Reference | None:
    """The reference for a system's name, or None if the word names no system, and so may be a verb."""
    return reference(word) if keyword(word) in reference_names() else None


def _reference(system: System) -> Reference:
    return Reference(
        system.name,
        system.title,
        system.unit,
        system.phases,
        [_term(option) for option in system.options if not option.house],
        [_term(option) for option in system.options if option.house],
        [_pool(meter) for meter in system.meters],
        {kind: _sheet(sheet, system) for kind, sheet in system.sheets.items()},
        [_verb(verb, system) for verb in system.verbs],
        system.credit,
    )


def references() -> list[Reference]:
    return [_reference(system) for system in (*working_systems(), _EVERY_TABLE)]


def verb_help(name: str, rules: str | None = None) -> list[VerbHelp]:
    """The help for each verb of that name: in the system `rules` and the table's verbs, or by default everywhere."""
    books = [reference(book) for book in dict.fromkeys([keyword(rules), TABLE])] if rules else references()
    verbs = [verb for book in books for verb in book.verbs]
    if found := [verb for verb in verbs if keyword(name) in (verb.name, *verb.aliases)]:
        return found
    cause = f"{books[0].name} has no verb “{name}”." if rules else f"There is no rule system or verb “{name}”."
    known = [*([] if rules else reference_names()), *(verb.name for verb in verbs)]
    raise Refusal(cause, suggestion(name, dict.fromkeys(known)), word=name)


def _term(field: Field[object], name: str = "") -> Term:
    form = "" if isinstance(field, Flag | Text) else ", ".join(field.choices) or field.form
    return Term(name or field.name, field.help, form, _default(field), field.names[1:])


def _default(field: Field[object]) -> Value | None:
    """The default to show for a field, or None if it only stands for "not given"."""
    default = field.default
    if field.required or not isinstance(default, int | str) or default == "":
        return None
    return None if isinstance(field, Number) and int(default) < field.low else default


def _typed(fields: Iterable[Field[object]], scope: str = "") -> list[Term]:
    return [_term(field, scope + _as_typed(field)) for field in fields]


def _as_typed(field: Field[object]) -> str:
    """A flag is its name, a key ends in "=", and a value that is typed bare has its name in capitals."""
    if isinstance(field, Flag):
        return field.name
    return f"{field.name}=" if "=" in key_usage(field) else field.name.upper()


def _verb(verb: Verb, system: System) -> VerbHelp:
    placed = [_term(field, field.name.upper()) for field in (*verb.places, verb.rest, verb.last) if field]
    rolls = [Term(f"{side}.dice=", f"The faces of the {side} roll, or `{side}.roll=`.") for side in verb.side_rolls]
    keys = [*placed, *_typed(verb.keys), *_typed(verb.named_keys, "NAME."), *rolls]
    return VerbHelp(verb.name, system.name, verb.usage, verb.help, verb.aliases, verb.by, keys)


def _pool(pool: Pool) -> Term:
    if not isinstance(pool.start, Gauge):
        return Term(pool.name, pool.help)
    return Term(pool.name, pool.help, "0 up" if pool.start.max is None else f"0 to {pool.start.max}", pool.start.value)


def _sheet(sheet: Sheet, system: System) -> SheetHelp:
    def meaning(state: str) -> str:
        text = system.meanings.get(state, sheet.states[state])
        return f"{text[:1].upper()}{text[1:]}." + " The first state." * (state == sheet.first_state)

    return SheetHelp(
        [_term(stat) for stat in sheet.stats],
        [_pool(pool) for pool in sheet.pools],
        [Term(state, meaning(state)) for state in sheet.states],
        [Term(condition.name, condition.help) for condition in sheet.conditions],
    )
