"""The verbs in play, and which of them a word means."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from ...journal.errors import Refusal
from ...journal.pieces import Kind, Piece
from .grammar import ANY_KIND, KIND_NAMES, Grammar
from .words import PREFIXES, Word, ambiguous, hint_for, prefix_hint

G = TypeVar("G", bound=Grammar)


class Lexicon(Generic[G]):
    """The verbs in play, by the kind of piece that can use them. Verbs that need no piece are under None."""

    def __init__(self, rules: str, verbs: Iterable[G], flags: Iterable[str] = ()) -> None:
        self.rules = rules
        self.flags = frozenset(flags)
        """The bare words that `set` takes, which must not be mistaken for short names."""
        self.verbs: dict[Kind | None, dict[str, G]] = {kind: {} for kind in (None, *ANY_KIND)}
        for verb in verbs:
            users = verb.by if verb.by and verb.needs_actor else (None, *verb.by)
            for kind in users:
                if not (verb.gives_way and verb.name in self.verbs[kind]):
                    self.verbs[kind] |= dict.fromkeys((verb.name, *verb.aliases), verb)
        self._meant_by = lru_cache(maxsize=1024)(self._meanings)

    def usable_by(self, kind: Kind | None) -> list[G]:
        """List each verb once, however many aliases it has."""
        return list({verb.name: verb for verb in self.verbs[kind].values()}.values())

    def matching(self, word: Word, kind: Kind | None) -> Sequence[G]:
        """Return the verbs that a word could mean, in full or cut short."""
        return self._meant_by(word.folded, kind)

    def _meanings(self, typed: str, kind: Kind | None) -> Sequence[G]:
        verbs = self.verbs[kind]
        if typed in verbs:
            return [verbs[typed]]
        if not typed:
            return []
        begun = {verb.name: verb for verb in verbs.values() if verb.name.startswith(typed)}
        found = [verb for verb in begun.values() if not verb.in_full]
        return [verb for verb in found if not verb.gives_way] or found

    def find(self, word: Word, actor: Piece) -> G:
        found = self.matching(word, actor.kind)
        if len(found) == 1:
            return found[0]
        if found:
            raise ambiguous(word.raw, [verb.name for verb in found])
        if word.folded in PREFIXES:
            hint = prefix_hint(word.folded)
        elif word.folded in self.verbs[None]:
            hint = f"It needs no name before it: `{self.verbs[None][word.folded].usage}`."
        else:
            hint = hint_for(word, self.verbs[actor.kind])
        who = f"{actor.name} is {KIND_NAMES[actor.kind]}"
        raise Refusal(f"{who}, and has no verb “{word.raw}” under rules={self.rules}.", hint, word=word.raw)
