"""Parsing what the speller writes gives the same command, for every verb and whatever the pieces are called."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from footfall.engine import Refusal
from footfall.engine.language.fields import PieceRef
from footfall.engine.language.parser import parse, plain_roller
from footfall.engine.language.slots import bare_if_possible
from footfall.engine.language.spelling import spell
from footfall.engine.language.words import in_quotes, quoted, read_word
from footfall.engine.play.referee import lexicon_of
from footfall.engine.rules.registry import BUILT_IN, system_named
from footfall.engine.table import TABLE_VERBS
from footfall.journal.commands import Change, Command, Group, roll_slot

CAST = ("add pc P x3", "add npc N x3", "add token T x2", "add npc Guard x2")
MAP = ("map 9x3", "wall 3,0 3,3", "door 3,1 3,2", "room Kitchen 0,0", 'room "Great Hall" 4,0')

PARTS = [*"\"“'\\=#,.+-é1", " ", " ", "Vex", "ゴブリン", "x2", "D1", "Hall", "all", "and", "to", "from", "past", "fast"]
PARTS += ["secret", "force", "party", "hide", "mark", "note", "door", "roll", "prone", "10", "minutes"]
TEXTS = st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map(lambda parts: " ".join("".join(parts).split()))
NO_NAMES = ("", "secret", "force", "note")
NAMES = st.lists(
    TEXTS.filter(lambda name: name not in NO_NAMES and not name.isdecimal()),
    min_size=8,
    max_size=8,
    unique_by=str.casefold,
)
USUAL = ["0", "1", "3", "-2", "yes", "no", "2d6", "3r", "90m", "26h", "4,1", "Kitchen", "Great Hall"]
"""With the awkward names and a field's own choices, these give every field some value."""


class Commands:
    """Makes random commands from a verb's declaration alone, so a new verb or field needs nothing added here."""

    def __init__(self, board, names, rng):
        self.board, self.texts, self.rng = board, [*names, *USUAL], rng
        self.has_groups = not any(name.lower().startswith(("party", "all")) for name in names)

    def of(self, verb, kind):
        rng, command = self.rng, Command(0, verb.name, secret=self.maybe(), force=self.maybe())
        if kind:
            self.add_actors(command, kind)
        if verb.targets:
            self.add_targets(command, verb.targets)
        for field in verb.places:
            if not (field.required or verb.targets or self.maybe()):
                break
            command.values[field.name] = self.value(field)
        for field in (*verb.keys, verb.last, verb.elsewhere):
            if field and (field.required or self.maybe()):
                command.values.setdefault(field.name, self.value(field))
        if verb.elsewhere and verb.elsewhere not in verb.keys and verb.elsewhere.name in command.values:
            command.values[verb.elsewhere.name] = "4,1"  # it has no key, so it cannot be a piece's name too
        if verb.rest:
            command.values[verb.rest.name] = "2d6 + 1" if verb.keys else f"so  {rng.choice(self.texts)}"
        if verb.open_keys:
            command.changes = (Change("hp.max", rng.choice(self.texts), rng.choice(["=", "+=", "-="])),)
        if not verb.rest:
            self.add_values_for_one(command, verb)
        if verb.rolls:
            rollers = [*command.actors, *command.targets, *verb.side_rolls, plain_roller(command, verb)]
            who = rng.choice([who for who in rollers[-1 if verb.rest else 0 :] if who or not command.actors] or [None])
            if who is not None:
                command.dice[roll_slot(who, rng.choice([1, 2]))] = rng.choice([7, -1, "3,4", "h h b"])
        return command

    def add_actors(self, command, kind):
        everyone = self.pieces([kind])
        if kind == "pc" and self.has_groups and self.maybe():
            actors, command.groups = everyone, (Group("party", members=tuple(everyone), acts=True),)
        else:
            actors = self.rng.sample(everyone, self.rng.choice([1, 1, 2]))
        command.actor, command.actors = actors[0], {key: {} for key in actors if actors[1:]}

    def add_targets(self, command, targets):
        others = [key for key in self.pieces(targets.kinds) if key not in (command.actor, *command.actors)]
        guards = tuple(key for key in others if self.board.pieces[key].name.startswith("Guard "))
        if len(guards) == 2 and targets.most != 1 and self.has_groups and self.maybe():
            command.targets, command.groups = guards, (*command.groups, Group("all", "Guard", guards))
        else:
            count = self.rng.randint(targets.least, targets.most or 2)
            command.targets = tuple(self.rng.sample(others or self.pieces(targets.kinds), min(count, len(others) or 1)))

    def add_values_for_one(self, command, verb):
        if verb.named_keys and self.maybe():
            field = self.rng.choice(verb.named_keys)
            command.scoped[self.rng.choice(self.pieces(["pc"]))] = {field.name: self.value(field)}
        if (
            command.actors
            and not verb.open_keys
            and (own := [field for field in verb.keys if field not in verb.named_keys])
        ):
            field = self.rng.choice(own)
            command.actors[command.actor][field.name] = self.value(field)

    def value(self, field):
        if isinstance(field, PieceRef):
            return self.rng.choice(self.pieces(field.kinds))
        values = []
        for text in (*field.choices, *self.texts):
            with suppress(Refusal):
                values.append(field.bare(read_word(quoted(text))) if field.repeats else field.read(text))
        values = [value for value in values if value is not None]
        return " ".join(self.rng.choices(values, k=2)) if field.repeats else self.rng.choice(values)

    def pieces(self, kinds):
        return [key for key, piece in self.board.pieces.items() if piece.kind in kinds]

    def maybe(self):
        return self.rng.random() < 0.3


@pytest.mark.parametrize("plan", [(), MAP], ids=["no map", "map"])
@pytest.mark.parametrize("rules", BUILT_IN)
def test_what_is_spelled_is_parsed_as_the_same_command(table, rules, plan):
    board = table.given(f"start Yard rules={rules}", *plan, *CAST).campaign.board()
    lexicon, covered = lexicon_of(board), set()

    @settings(max_examples=25, phases=(Phase.explicit, Phase.generate))
    @given(NAMES, st.integers(), st.sampled_from([bare_if_possible, quoted, in_quotes]))
    @example(["Party", "Undo", "Mark", "Door", "all Guard", "Old Tom", "Old", "fast"], 0, bare_if_possible)
    def check(names, seed, quote):
        for piece, name in zip(board.pieces.values(), names, strict=False):
            piece.name = name
        commands = Commands(board, names, Random(seed))
        for kind in lexicon.verbs:
            for verb in lexicon.usable_by(kind):
                command = commands.of(verb, kind)

                line = spell(command, board, lexicon, quote)

                assert parse(line, board, lexicon, 0) == (command, verb), line
                covered.add(id(verb))

    check()
    assert [verb.name for verb in (*TABLE_VERBS, *system_named(rules).verbs) if id(verb) not in covered] == []


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("force secret v sn g2 r=3 concentrate", 'secret force Vex sneak past "Guard 2" concentrate roll=3'),
        ("g1 pat to=4,1 fast", '"Guard 1" patrol fast to=4,1'),
        ("party sneak v.to=1,1 v.r2=4 noise.d=hb", "party sneak Vex.to=1,1 Vex.roll2=4 noise.dice=hb"),
        ("hurt all g v 2d6 pool=hp", "hurt all Guard Vex 2d6 pool=hp"),
        ("give v Arrow from g1 x3", 'give Vex Arrow x3 from="Guard 1"'),
        ("wait 90 minutes", "wait 1h30m"),
        ("wall 1,1 1,2", "wall 1,1 1,2"),
        ("reveal #12", "reveal 12"),
        ("reveal Ring of=Vex", "reveal Ring who=Vex"),
    ],
)
def test_a_command_is_spelled_in_the_order_of_its_usage(table, typed, line):
    board = table.given("start Yard rules=tokens", "add pc Vex", "add pc Orn", "add npc Guard x2").campaign.board()
    lexicon = lexicon_of(board)

    assert spell(parse(typed, board, lexicon, 0)[0], board, lexicon) == line


def test_a_group_whose_word_has_become_a_name_is_spelled_as_its_members(table):
    before = table.given("start Yard rules=none", "add pc Vex", "add pc Orn").campaign.board()
    command, _ = parse("hurt party 3", before, lexicon_of(before), 0)

    after = table.given("add npc Party").campaign.board()

    assert spell(command, after, lexicon_of(after)) == 'hurt "Vex" "Orn" "3"'
