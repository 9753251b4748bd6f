"""Parsing the start of a line: `[secret] [force] [NAME...] verb`, where the actors can also be a group."""

from collections.abc import Sequence
from typing import Generic

from msgspec import Struct

from ...journal.commands import Group
from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text, suggestion
from ...projections.board import Board
from .grammar import ANY_KIND
from .groups import begins_group, read_named
from .lexicon import G, Lexicon
from .names import Names
from .slots import Name, Slot, Verbatim
from .words import PREFIXES, Word, ambiguous, hint_for, in_quotes, quoted, text_of


class Opening(Struct, Generic[G], frozen=True):
    """The start of a line, as far as its verb."""

    prefixes: Sequence[str]
    actor: Piece | None
    """The piece that acts or, if several do, the first of them."""
    verb: G
    words: Sequence[Word]
    """The words of the line that the opening takes."""
    actors: Sequence[Piece] = ()
    """All who act, on a line with a group or several names. Empty on any other line."""
    groups: Sequence[Group] = ()
    actor_slots: Sequence[Slot] = ()
    """The slots that name those `actors`."""

    @property
    def length(self) -> int:
        return len(self.words)

    @property
    def slots(self) -> list[Slot]:
        who = self.actor_slots
        if self.actor and not who:
            typed = " ".join(word.raw for word in self.words[len(self.prefixes) : -1])
            who = [Name(self.actor.name, typed, pieces=(self.actor,))]
        return [*map(Verbatim, self.prefixes), *who, Verbatim(self.verb.name)]


def count_prefixes(words: Sequence[Word]) -> int:
    index = 0
    while index < len(words) and words[index].folded in PREFIXES:
        index += 1
    return index


def read_opening(words: Sequence[Word], board: Board, names: Names, lexicon: Lexicon[G]) -> Opening[G]:
    index = count_prefixes(words)
    prefixes = [word.folded for word in words[:index]] if index else ()
    if index == len(words):
        raise Refusal("The line has no verb.", "`footfall rules` lists the verbs.")
    actors = groups = slots = ()
    if plain := _plain_subject(words, index, names, lexicon):
        actor, verb, end = plain
    elif _several_act(words, index, names, lexicon):
        actors, groups, slots, end = _read_actors(words, index, names, lexicon)
        actor, verb, end = actors[0], _shared_verb(words[end], actors, lexicon), end + 1
    else:
        actor, verb, end = _subject(words, index, board, names, lexicon)
    if index and actor and names.length(words, index - 1) > 1:
        other, _ = names.read(words, index - 1)
        raise Refusal(f"That could be {actor.name} or {other.name}.", "Put the name in quotes.", word=other.name)
    return Opening(prefixes, actor, verb, words[:end], actors, groups, slots)


def _plain_subject(words: Sequence[Word], index: int, names: Names, lexicon: Lexicon[G]) -> tuple[Piece, G, int] | None:
    """Read the commonest opening quickly: a whole name of one word and a whole verb, where neither is ambiguous."""
    if index + 1 == len(words):
        return None
    name, word = words[index], words[index + 1]
    actor = names.exact.get(name.folded) if name.text.isalnum() else None
    verb = actor and lexicon.verbs[actor.kind].get(word.folded)
    if not (actor and verb) or name.folded in lexicon.verbs[None] or names.is_exact(word.text):
        return None
    return (actor, verb, index + 2) if names.length(words, index) == names.length(words, index + 1) == 1 else None


def _subject(
    words: Sequence[Word], index: int, board: Board, names: Names, lexicon: Lexicon[G]
) -> tuple[Piece | None, G, int]:
    """Return who acts, the verb, and the index after it.

    The first word can be a name or a verb, in full or cut short.
    """
    first, end = words[index], index + names.length(words, index)
    typed = text_of(words, index, end)
    following = words[end] if end < len(words) else None
    named = names.exact.get(fold_text(typed))

    # A piece may be called "Door" or "Wall". It acts only if one of its own verbs follows in full.
    verb = lexicon.verbs[None].get(first.folded)
    if verb and not verb.gives_way and not (named and following and following.folded in lexicon.verbs[named.kind]):
        return None, verb, index + 1

    pieces = [] if first.key else names.candidates(typed)
    acts = following and any(lexicon.matching(following, piece.kind) for piece in pieces)
    # `guard rest` is the Night Guard's line, but `guard` alone is short for `guards`.
    is_in_doubt = pieces and end == index + 1 and not names.begun(typed) and _is_a_verb(first, board, lexicon)
    if is_in_doubt and (verb or not acts or (following and names.is_here(following.text))):
        pieces, acts = [], False
    if verb and not acts:
        return None, verb, index + 1
    if not pieces:
        actor, verb = _without_a_name(first, board, lexicon)
        return actor, verb, index + 1
    if not acts and not named:
        if following and following.raw.isdecimal():
            names.find(f"{typed} {following.raw}")  # refuses "guard 3" as the one name that it is meant to be
        if verbs := lexicon.matching(first, None):
            raise ambiguous(first.raw, [*(verb.name for verb in verbs), *(piece.name for piece in pieces)])
    actor = names.find(typed)
    if following is None:
        raise Refusal(f"What does {actor.name} do?", suggestion("", lexicon.verbs[actor.kind]), word=first.raw)
    return actor, lexicon.find(following, actor), end + 1


def _is_a_verb(word: Word, board: Board, lexicon: Lexicon[G]) -> bool:
    """Whether the word can be a verb that needs no name before it."""
    return bool(lexicon.matching(word, None)) or any(word.folded in c.answers for c in board.choices.values())


def _without_a_name(word: Word, board: Board, lexicon: Lexicon[G]) -> tuple[Piece | None, G]:
    """Read a first word that is no name: the answer to a pending choice, or the beginning of a verb with no actor."""
    choosers = [board.pieces[key] for key, choice in board.choices.items() if word.folded in choice.answers]
    if len(board.choices) == len(choosers) == 1:
        return choosers[0], lexicon.verbs[choosers[0].kind][word.folded]
    verbs = lexicon.matching(word, None)
    if len(verbs) > 1:
        raise ambiguous(word.raw, [verb.name for verb in verbs])
    if not verbs:
        raise _unknown(word, board, lexicon)
    return None, verbs[0]


def _unknown(word: Word, board: Board, lexicon: Lexicon[G]) -> Refusal:
    for kind in ANY_KIND:
        if word.folded in lexicon.verbs[kind]:
            example = next((quoted(piece.name) for piece in board.present(kind)), "NAME")
            return Refusal(f"“{word.raw}” needs a name before it.", f"Try `{example} {word.folded}`.", word=word.raw)
    verbs = (verb for by_word in lexicon.verbs.values() for verb in by_word)
    known = [*(piece.name for piece in board.pieces.values()), *verbs, *PREFIXES, "party", "npcs"]
    return Refusal(f"“{word.raw}” is no name on the board, and no verb.", hint_for(word, known), word=word.raw)


def _several_act(words: Sequence[Word], index: int, names: Names, lexicon: Lexicon[G]) -> bool:
    """Whether several pieces act, as in `party hide` or `Vex Orn sneak`.

    This is so only if the line cannot be one piece's or the table's. A word that is short for both a verb and a name is
    the verb.
    """
    first = words[index]
    if first.key:
        return False
    if verb := lexicon.verbs[None].get(first.folded):
        return verb.gives_way and _is_a_namesake(words[index:], names, lexicon)
    if begins_group(names, words, index):
        return not lexicon.matching(first, None)
    if (end := index + names.length(words, index)) == len(words):
        return False
    typed = text_of(words, index, end)
    if first.folded and "," in typed and not names.is_exact(typed):
        return not lexicon.matching(first, None)
    pieces = names.begun(typed) if lexicon.matching(first, None) else names.candidates(typed)
    if not pieces or any(_is_verb_of(piece, words, end, names, lexicon) for piece in pieces):
        return False
    return end + 1 < len(words) and _begins_name(words, end, names)


def _is_a_namesake(words: Sequence[Word], names: Names, lexicon: Lexicon[G]) -> bool:
    """Whether a verb's word here means the piece of that name.

    In `Mark Vex hide` it does, and in `mark Vex prone` not.
    """
    first, piece = words[0], names.exact.get(fold_text(words[0].text))
    if not piece or not _names_then_verb(words[1:], names, lexicon):
        return False
    last = [word for word in words if not word.key][-1]
    if first.text != piece.name and _is_whole_verb(last, lexicon):
        hint = f'Write {in_quotes(piece.name)} in quotes for the piece, or "{last.raw}" in quotes for the verb.'
        raise Refusal(f"“{first.raw}” could be the verb or {piece.name}.", hint, word=first.raw)
    return True


def _is_whole_verb(word: Word, lexicon: Lexicon[G]) -> bool:
    return word.folded in lexicon.verbs["pc"] or word.folded in lexicon.verbs["npc"]


def _is_verb_of(piece: Piece, words: Sequence[Word], index: int, names: Names, lexicon: Lexicon[G]) -> bool:
    """Whether the word at `index` is this piece's verb. In `Vex Don hide`, Don is a piece and not short for `done`."""
    verbs = lexicon.matching(words[index], piece.kind)
    is_whole_name = verbs and (names.is_exact(words[index].text) or names.length(words, index) > 1)
    if is_whole_name and not any(verb.places or verb.rest for verb in verbs):
        return not _names_then_verb(words[index:], names, lexicon)
    return bool(verbs)


def _names_then_verb(words: Sequence[Word], names: Names, lexicon: Lexicon[G]) -> bool:
    """Whether the words begin with names, and a verb in full follows them."""
    for index, word in enumerate(words):
        if _is_whole_verb(word, lexicon):
            return index > 0 and not names.begun(word.text)
        if not (word.text.isdecimal() or _begins_name(words, index, names)):
            break
    return False


def _begins_name(words: Sequence[Word], index: int, names: Names) -> bool:
    word = words[index]
    if word.key or word.folded in PREFIXES:
        return False
    is_named = word.folded == "and" or names.is_exact(word.text) or names.candidates(word.text.partition(",")[0])
    return bool(is_named) or names.length(words, index) > 1 or begins_group(names, words, index)


def _read_actors(
    words: Sequence[Word], index: int, names: Names, lexicon: Lexicon[G]
) -> tuple[list[Piece], list[Group], list[Slot], int]:
    """Return the pieces named before the verb, the groups among them, their slots, and the verb's index."""
    actors, groups, slots = dict[str, Piece](), list[Group](), list[Slot]()
    while True:
        named = read_named(names, words, index)
        for piece in named.pieces:
            if piece.id in actors:
                raise named_twice(piece, words[index])
            actors[piece.id] = piece
        groups += named.groups
        slots += named.slots(words, index)
        if not actors:
            raise Refusal("A name is missing before the comma.", "Leave the comma out.", word=words[index].raw)
        index, first = named.end, next(iter(actors.values()))
        if index == len(words):
            raise Refusal("What do they do?", suggestion("", lexicon.verbs[first.kind]), word=words[-1].raw)
        is_verb = names.length(words, index) == 1 and _is_verb_of(first, words, index, names, lexicon)
        if is_verb or index + 1 == len(words) or not _begins_name(words, index, names):
            return list(actors.values()), groups, slots, index
        if words[index].folded == "and" and not names.is_exact("and"):
            slots.append(Verbatim(words[index].raw))
            index += 1


def _shared_verb(word: Word, actors: Sequence[Piece], lexicon: Lexicon[G]) -> G:
    first, *others = actors
    verb = lexicon.find(word, first)
    for other in others:
        if lexicon.find(word, other) is not verb:
            cause = f"“{word.raw}” is one thing for {first.name}, and another for {other.name}."
            raise Refusal(cause, "Give the PCs and the NPCs a line each.", word=word.raw)
    return verb


def named_twice(piece: Piece, word: Word) -> Refusal:
    return Refusal(f"{piece.name} is named twice.", "Name each piece once.", word=word.raw)
