"""Several actors before one verb: `party hide`, `Vex Orn sneak past g1`."""

from collections.abc import Sequence

from ...journal.commands import Group
from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text, suggestion
from .groups import begins_group, read_named
from .lexicon import G, Lexicon
from .names import Names
from .words import PREFIXES, Word, in_quotes, text_of


def several_act(words: Sequence[Word], index: int, names: Names, lexicon: Lexicon[G]) -> bool:
    """Only where the line cannot be one piece's, or the table's. A short verb comes before a short name."""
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
    """Whether a verb's word is the piece of that name: `Mark Vex hide` is, and `mark Vex prone` is not."""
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
    """`Vex Don hide` is two pieces and their verb, though `don` is short for `done`."""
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
    is_named = word.folded == "and" or names.candidates(word.text.partition(",")[0])
    return bool(is_named) or names.length(words, index) > 1 or begins_group(names, words, index)


def read_actors(
    words: Sequence[Word], index: int, names: Names, lexicon: Lexicon[G]
) -> tuple[list[Piece], list[Group], int]:
    """Those named before the verb, the groups among them, and the verb's index."""
    actors, groups = dict[str, Piece](), list[Group]()
    while True:
        named = read_named(names, words, index)
        for piece in named.pieces:
            if piece.id in actors:
                raise named_twice(piece, words[index])
            actors[piece.id] = piece
        groups += named.groups
        if not actors:
            raise Refusal("A name is missing before the comma.", "Leave the comma out.", word=words[index].raw)
        index, first = named.end, next(iter(actors.values()))
        if index == len(words):
            raise Refusal("What do they do?", suggestion("", lexicon.verbs[first.kind]), word=words[-1].raw)
        is_verb = names.length(words, index) == 1 and _is_verb_of(first, words, index, names, lexicon)
        if is_verb or index + 1 == len(words) or not _begins_name(words, index, names):
            return list(actors.values()), groups, index
        if words[index].folded == "and" and not names.is_exact("and"):
            index += 1


def shared_verb(word: Word, actors: Sequence[Piece], lexicon: Lexicon[G]) -> G:
    first, *others = actors
    verb = lexicon.find(word, first)
    for other in others:
        if lexicon.find(word, other) is not verb:
            cause = f"“{word.raw}” is one thing for {first.name}, and another for {other.name}."
            raise Refusal(cause, "Give the PCs and the NPCs a line each.", word=word.raw)
    return verb


def named_twice(piece: Piece, word: Word) -> Refusal:
    return Refusal(f"{piece.name} is named twice.", "Name each piece once.", word=word.raw)
