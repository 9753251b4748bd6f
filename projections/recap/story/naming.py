"""What the story calls people and things."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from msgspec import Struct, field
from msgspec.structs import replace

from ....journal.text import fold_text, listed
from ...text.clause import Names
from ..english import a_to_the, definite, has_determiner, in_a_sentence, indefinite, number, plural_of, several_of, the
from ..passages import plain, typed
from ..sentences import in_order
from .episodes import THE_PARTY

_A_PARTY = 3
"""The fewest PCs who are called "the party", and the fewest of a larger numbered group who are counted."""
_MOST_LISTED = 6
_LABEL = re.compile(r"[A-Za-z]{0,2} ?\d+")
"""Matches a name such as Q4, which means something only on the board."""
_OWNER = re.compile(r"(\w+)['’]s ")
_NUMBER = re.compile(r" \d+$")
_ROLES = """
    abbot acolyte admiral alchemist ambassador apprentice archer archivist assassin astronomer auditor bailiff bandit
    barkeep barmaid baron baroness bartender bear beggar bishop boss bouncer boy bugbear butler captain cat chamberlain
    chancellor chief clerk commander constable consul cook count countess courier cultist demon doctor dog doorman
    dragon driver drunk duchess duke farmer fence ferryman footman foreman gaoler gardener ghost ghoul giant girl goblin
    golem governor guard guide hag hermit hobgoblin hound inspector jailer judge king knight kobold landlord librarian
    lich lieutenant lookout mage magistrate maid mastiff mayor mercenary merchant messenger miller mimic monk
    necromancer nurse officer ogre orc owl picket pirate porter priest priestess prince princess prisoner queen rat
    sailor scout scribe sentinel sentry sergeant servant sheriff skeleton smith smuggler snake soldier spider spy
    steward stranger thief thug troll vampire warden watch watchman witch wizard wolf wraith zombie
"""
_COMMON_NOUNS = frozenset(_ROLES.split())
_TRADE = re.compile(r"[a-z]{3,}(master|mistress|keeper|maker|monger|ringer|smith|guard)")


class StoryNames(Struct):
    """Names the pieces and items of one chapter. It remembers what it has named, to say "the" the second time."""

    pcs: Names
    party: frozenset[str]
    """The PCs who were there."""
    things: dict[str, str]
    """Each token, with what it turned out to be. That is empty while it is not known."""
    exposed: frozenset[str] = frozenset()
    """The PCs who had been found before the chapter began."""
    nouns: frozenset[str] = frozenset()
    """The words that the GM's notes put after "the", and which are therefore common nouns."""
    groups: Counter[str] = field(default_factory=Counter[str])
    """How many pieces share each name, once any number is taken off its end."""
    seen: set[str] = field(default_factory=set[str])
    """The pieces and items that have been mentioned."""

    def afresh(self) -> "StoryNames":
        """A copy that has mentioned nothing yet."""
        return replace(self, seen=set[str]())

    def names(self, who: Names, *, counted: bool = False) -> str:
        """A list of pieces. If `counted`, even two of a numbered group are told as "two Guards"."""
        if self._is_party(who):
            return THE_PARTY
        texts = [typed(pc) for pc in self.pcs if pc in who]
        others = in_order([name for name in who if name not in self.pcs])
        for stem, group in groupby(others, key=stem_of):
            members = list(group)
            enough = 2 if counted else min(_A_PARTY, max(self.groups[stem], 2))
            if len(members) >= enough and (many := plural_of(stem)):
                texts.append(f"{number(len(members))} {typed(many)}")
            else:
                texts += map(self.name, members)
        return _shortened(texts, "others")

    def name(self, name: str) -> str:
        """One piece. A name that is a role takes an article: "the Cook", but "Tobin" and "Guard 2"."""
        if name in self.things:
            return self.thing(name)
        if self._is_role(name) or self._describes(name):
            return f"the {typed(name)}"
        known = name in self.seen
        self.seen.add(name)
        return typed(a_to_the(in_a_sentence(name)) if known else in_a_sentence(name))

    def are_several(self, who: Names) -> bool:
        return len(who) > 1 and not self._is_party(who)

    def thing(self, name: str) -> str:
        """A token, as "a lock" at first and "the lock" later. Any other text is returned as it is."""
        if name not in self.things:
            return name
        known = name in self.seen
        self.seen.add(name)
        if not _LABEL.fullmatch(name):
            return typed(the(name))
        noun = self.things[name] or "something"
        return a_to_the(noun) if known else noun

    def item(self, name: str, count: int = 1, *, particular: bool) -> str:
        """An item with its article or count. A `particular` one is "the rope", and any other can be "a rope"."""
        known, owner = name in self.seen, _OWNER.match(name)
        self.seen.add(name)
        if _LABEL.fullmatch(name) and self.things.get(name):  # the item is a token that a PC picked up
            return the(self.things[name])
        if count > 1:
            return typed(several_of(name, count))
        if owner and self._is_role(owner[1]):
            return typed(f"the {name}")
        is_the = particular or fold_text(name).rpartition(" ")[2] in self.nouns
        return typed(definite(name) if known and particular else the(name) if is_the else indefinite(name))

    def items(self, counts: Mapping[str, int], *, particular: bool) -> str:
        texts = [self.item(name, count, particular=particular) for name, count in counts.items()]
        return _shortened(texts, "other things")

    def _is_role(self, name: str) -> bool:
        word = fold_text(name)
        return name not in self.pcs and (word in _COMMON_NOUNS or word in self.nouns or bool(_TRADE.fullmatch(word)))

    def _describes(self, name: str) -> bool:
        """Whether a name of several words is a description, and so takes "the".

        "Old woman", "Miller's daughter" and "Goblin Boss" are descriptions. "Rusk's dog" and "Captain Rusk" are not.
        """
        first, *rest = name.split(" ")
        if not rest or has_determiner(name) or name in self.pcs:
            return False
        if owner := _OWNER.match(name):
            return self._is_role(owner[1])
        is_phrase = first.istitle() and rest[-1].isascii() and rest[-1].islower()
        return is_phrase or all(map(self._is_role, (first, *rest)))

    def _is_party(self, who: Names) -> bool:
        return who == (THE_PARTY,) or (len(who) >= _A_PARTY and frozenset(who) == self.party)


def stem_of(name: str) -> str:
    """A name without the number at its end."""
    return _NUMBER.sub("", name)


def nouns_in(notes: Iterable[str]) -> frozenset[str]:
    return frozenset(noun for note in notes for noun in re.findall(r"\bthe (\w+)", fold_text(note)))


def is_named_in(folded: str, name: str) -> bool:
    """Whether a text, already through `fold_text`, mentions a piece or an item.

    It looks for the name's last word that is not a number, as people would say it: "Rusk" for Captain Rusk, and "guard"
    for Guard 2.
    """
    word = [part for part in fold_text(name).split() if not part.isdecimal()][-1:]
    return bool(word) and re.search(rf"(?<!\w){re.escape(word[0])}", folded) is not None


def capitalised(worded: str) -> str:
    """The sentence with a capital. If it opens with a typed name, only an article on that name gets one."""
    text = plain(worded)
    is_ours = text[:1] == worded[:1] or re.match("(the|an?|some) ", text)
    return worded.replace(text[:1], text[:1].upper(), 1) if is_ours else worded


def _shortened(texts: list[str], rest: str) -> str:
    """The texts as a list. A long one ends with a count, as in "and five others"."""
    if len(texts) <= _MOST_LISTED:
        return listed(texts)
    named = _MOST_LISTED - 2
    return listed([*texts[:named], f"{number(len(texts) - named)} {rest}"])
