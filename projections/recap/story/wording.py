"""Episodes as paragraphs, in the past tense."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from ....journal.text import listed
from ...formatting import words
from ...rooms import the_room
from ..passages import Passage, plain, typed
from .english import attempted, in_a_sentence, number, participle, past, past_sentence, trying
from .episodes import (
    COMES_UPON,
    THE_PARTY,
    Calm,
    Deed,
    Discovery,
    Ending,
    Episode,
    Fact,
    Fall,
    FightBegan,
    Happening,
    Journey,
    Names,
    Note,
    Passing,
    Payment,
    Recovery,
    Setback,
    Transfer,
    Wounds,
)
from .naming import Naming, capitalised
from .outcomes import as_ending

_PARAGRAPH = 4
"""The sentences after which a new round begins a new paragraph."""
_BE = ("was ", "were ")
_ALL_OF = {1: "", 2: "Both"}
_MOST_FINDERS = 2
_AGAINST = re.compile(r"\b(stays|fails|not|nothing|nowhere)\b")


class Placed(NamedTuple):
    """A passage, and the order of the first action that it tells."""

    order: int
    passage: Passage


class _Sentence(Struct):
    subject: str
    predicates: list[str]
    can_go_on: bool

    def __str__(self) -> str:
        *most, last = self.predicates
        told = f"{', '.join(most)}, {'and ' * (len(most) > 1)}then {last}" if most else last
        text = capitalised(f"{self.subject} {told}".strip())
        return text if plain(text).endswith((".", "!", "?")) else f"{text}."


def worded(episodes: Iterable[Episode], naming: Naming) -> list[Placed]:
    writer = _Writer(naming)
    for episode in episodes:
        writer.tell(episode)
    writer.end_paragraph()
    return writer.passages


class _Writer:
    def __init__(self, naming: Naming) -> None:
        self.passages: list[Placed] = []
        self._naming = naming.afresh()
        self._sentences: list[_Sentence] = []
        self._ended: list[_Sentence] = []
        self._said = Counter[tuple[str, str]]()
        self._first = self._last = 0
        """The order of the paragraph's first episode, and the round of its latest."""
        self._previous: Episode | None = None
        self._room = ""
        self._states = Counter[tuple[str, str]]()
        """How often each PC has been told to fall to each state or, for an empty one, to escape."""
        self._in_the_clear = set(naming.pcs) - naming.exposed
        self._fights = 0
        self._broke_for_length = False

    def tell(self, episode: Episode) -> None:
        new_round = episode.when.round > self._last and len(self._sentences) >= _PARAGRAPH
        new_fight = type(episode) is FightBegan and len(self._sentences) > 1
        after_a_fight = isinstance(self._previous, Wounds) and self._previous.in_a_fight
        can_open = not isinstance(episode, Ending | Fall | Wounds)
        if type(episode) is Note or new_fight or (can_open and (new_round or after_a_fight)):
            self.end_paragraph()
            self._broke_for_length = type(episode) is not Note and not new_fight
        if not self._sentences:
            self._first = episode.when.order
        self._word(episode)
        self._last, self._previous = episode.when.round, episode

    def end_paragraph(self) -> None:
        if len(self._sentences) == 1 and self._broke_for_length:  # too little to stand alone
            self._first, self._sentences = self.passages.pop().order, [*self._ended, *self._sentences]
        if self._sentences:
            self.passages.append(Placed(self._first, Passage.of(" ".join(map(str, self._sentences)))))
        self._ended = self._sentences
        self._sentences, self._previous = [], None

    def _word(self, episode: Episode) -> None:
        who = episode.who
        match episode:
            case Note(text=text):
                self.passages.append(Placed(episode.when.order, Passage("note", text)))
            case Happening():
                self._happening(episode)
            case Calm(state=state, lasted=lasted):
                stayed = f"{'kept' if state.endswith('ing') else 'stayed'} {state}"
                subject = self._naming.names(who)
                self._state(f"{subject} {stayed} throughout" if lasted else f"At first, {subject} {stayed}")
            case Passing(phrase=phrase, others=others):
                self._say(who, f"{past(phrase)} past {self._naming.names(others)}{self._in(episode)}")
            case Journey(through=through, where=where):
                self._room, goal = where, _room(where)
                self._say(
                    who, f"went through {listed(map(_room, through))} to {goal}" if through else f"reached {goal}"
                )
            case Discovery(things=things):
                found = listed(dict.fromkeys(map(self._naming.thing, things)))
                self._say(who or (THE_PARTY,), f"found {found}{self._in(episode)}")
            case Setback():
                self._setback(episode)
            case Recovery():
                self._recovery(episode)
            case Transfer():
                self._transfer(episode)
            case Payment():
                self._payment(episode)
            case FightBegan():
                self._fight(episode)
            case Fall():
                self._fall(episode)
            case Wounds():
                self._wounds(episode)
            case Ending(outcome=outcome):
                self._state(as_ending(outcome))
            case _:
                raise TypeError(episode)

    # Sentences

    def _say(self, who: Names, predicate: str) -> None:
        """It carries on the sentence before, if that is a short one about the same people."""
        subject, last = self._naming.names(who), self._sentences[-1] if self._sentences else None
        self._said[subject, predicate] += 1
        if (times := self._said[subject, predicate]) > 1:
            predicate += " again" if times == 2 else f" for the {_ordinal(times)} time"
        short = "," not in predicate
        if last and last.can_go_on and last.subject == subject and (short or len(last.predicates) == 1):
            last.can_go_on = short and len(last.predicates) < 2 and " and " not in predicate + last.predicates[0]
            last.predicates.append(predicate)
        elif last and last.can_go_on and short and all(one.startswith("got ") for one in (*last.predicates, predicate)):
            last.predicates[-1] += f", and {subject} {predicate.removeprefix('got ')}"
            last.can_go_on = False
        elif last and last.can_go_on and last.predicates == [predicate]:
            last.predicates[0] += f", and so {predicate.split()[0] if predicate.startswith(_BE) else 'did'} {subject}"
            last.can_go_on = False
        else:
            lead = "Afterwards, " * isinstance(self._previous, Ending)
            self._sentences.append(_Sentence(lead + subject, [predicate], short))

    def _state(self, sentence: str) -> None:
        self._said["", sentence] += 1
        if self._said["", sentence] == 1:
            self._sentences.append(_Sentence("", [sentence], can_go_on=False))

    def _past(self, who: Names, phrase: str) -> str:
        return past(phrase, several=self._naming.are_several(who))

    def _did(self, deed: Deed, who: Names | None = None) -> str:
        did = self._past(who or deed.who, deed.phrase)
        return " ".join(filter(None, (did, deed.link, self._naming.names(deed.others)))) if deed.others else did

    def _fact(self, fact: Fact) -> str:
        if not fact.who:
            return in_a_sentence(past_sentence(fact.phrase))
        return f"{self._naming.names(fact.who)} {self._past(fact.who, fact.phrase)}"

    def _in(self, episode: Episode) -> str:
        """A room is named when the story comes to it."""
        if episode.where in ("", self._room):
            return ""
        self._room = episode.where
        return f" in {_room(episode.where)}"

    # Each kind of episode

    def _happening(self, happening: Happening) -> None:
        deed, facts = happening.deed, _grouped(happening.facts)
        if deed is None:
            for fact in facts:
                if fact.who:
                    self._say(fact.who, self._past(fact.who, fact.phrase) + self._in(happening))
                else:
                    self._state(self._fact(fact))
            return
        if facts and facts[0] == Fact(deed.others, f"is {attempted(deed.phrase)}"):
            deed, facts = deed._replace(phrase=attempted(deed.phrase)), facts[1:]
        told = self._did(deed) + (place := self._in(happening))
        for index, fact in enumerate(facts):
            joiner = "but" if _AGAINST.search(fact.phrase) else "and"
            result = self._past(fact.who, fact.phrase)
            if fact.who == deed.who and not index:
                told += f" {joiner} {result}"
            elif fact.who == deed.others and not index and fact.who[0] in self._naming.things:
                told += f", {joiner} it {result}"
            elif fact.who == deed.others and not (index or place):
                told += f", who {result}"
            else:
                told += f"; {self._fact(fact)}" if index else f", {joiner} {self._fact(fact)}"
        self._say(deed.who, told)

    def _setback(self, setback: Setback) -> None:
        who, why, escape, previous = setback.who, setback.why, setback.escape, self._previous
        key = "" if escape else setback.state
        again = all(self._states[name, key] for name in who)
        self._states.update((name, key) for name in who)
        self._in_the_clear.difference_update(() if escape else who)
        if escape and again and setback.again:
            more = f"{number(setback.times)} more narrow escapes" if setback.times > 1 else "another narrow escape"
            self._say(who, f"had {more}{self._in(setback) if setback.times == 1 else ''}")
            return
        fell = f"{self._past(who, 'is')} {setback.state}{' again' * again}{self._by(setback)}"
        got_away = f", but {self._did(escape, who)}" if escape else ""
        if why is None:
            self._say(who, f"{fell}{self._in(setback)}{got_away}")
        elif why.who[0] in who:
            self._say(who, self._undone_by(why._replace(who=who), fell, setback) + got_away)
        elif isinstance(previous, Setback) and (previous.why, previous.when) == (why, setback.when):
            self._sentences[-1].predicates[-1] += f"; {self._naming.names(who)} {fell}{got_away}"
        else:
            meanwhile = f"As {self._naming.names(why.who)} {self._did(why)}"
            self._state(f"{meanwhile}, {self._naming.names(who)} {fell}{self._in(setback)}{got_away}")

    def _by(self, setback: Setback) -> str:
        """Nothing where the sentence names them already, or where the state is no single word to take a "by"."""
        known = {*setback.why.who, *setback.why.others} if setback.why else set[str]()
        is_news = set(setback.by) - known and len(setback.by) <= _MOST_FINDERS and " " not in setback.state
        return f" by {self._naming.names(setback.by)}" if is_news else ""

    def _undone_by(self, deed: Deed, fell: str, setback: Setback) -> str:
        """A PC who was caught did not get past, and did not hide."""
        if setback.escape:
            doing = self._did(deed._replace(phrase=participle(deed.phrase)))
            return f"{fell} {'on' if deed.phrase == COMES_UPON else 'while'} {doing}{self._in(setback)}"
        if deed.others and deed.link in ("past", "from"):
            return f"{self._did(deed._replace(phrase=trying(deed.phrase)))}{self._in(setback)}, but {fell}"
        return f"{self._did(deed)}{self._in(setback)} and {fell}"

    def _recovery(self, recovery: Recovery) -> None:
        if who := tuple(name for name in recovery.who if name not in self._in_the_clear):
            lost, clear = self._naming.names(recovery.lost), f"{self._past(who, 'is')} in the clear again"
            self._say(who, self._did(recovery.how) if recovery.how else f"gave {lost} the slip" if lost else clear)
            self._in_the_clear.update(who)

    def _transfer(self, transfer: Transfer) -> None:
        who, giver = transfer.who, (transfer.giver,)
        things = self._naming.items(transfer.things, particular=bool(transfer.source or transfer.giver))
        price = f" for {_amount(transfer.price)}" if transfer.price else ""
        if not who:
            self._say(giver, f"parted with {things}")
        elif transfer.giver in self._naming.pcs:
            verb = "passed" if who[0] in self._naming.pcs else "handed"
            self._say(giver, f"{verb} {things} to {self._naming.names(who)}{price}")
        elif transfer.giver:
            self._say(who, f"got {things} from {self._naming.names(giver)}{price}")
        elif transfer.how:
            self._say(who, f"{self._did(transfer.how)}{self._in(transfer)} and got {things}")
        else:
            verb = "took" if transfer.source else "had" if transfer.kit else "got"
            self._say(who, f"{verb} {things}{self._in(transfer)}")

    def _payment(self, payment: Payment) -> None:
        amount, who = _amount(payment), payment.who
        if payment.payer:
            self._say((payment.payer,), f"paid {self._naming.names(who)} {amount}")
        else:
            self._say(who, f"{'gained' if payment.amount > 0 else 'parted with'} {amount}{' each' * (len(who) > 1)}")

    def _fight(self, fight: FightBegan) -> None:
        self._fights += 1
        foes = f" with {self._naming.names(fight.who)}" if fight.who else ""
        length = f", which lasted {number(fight.rounds)} rounds" if fight.rounds else ""
        which = "a" if self._fights == 1 else f"a {_ordinal(self._fights)}"
        self._state(f"It came to {which} fight{foes}{self._in(fight)}{length}")

    def _fall(self, fall: Fall) -> None:
        fell, previous = self._past(fall.who, fall.phrase) + ", but got up again" * fall.rose, self._previous
        if isinstance(previous, FightBegan) and set(previous.who) == set(fall.who) and not fall.why:
            opening = self._sentences[-1].predicates
            if opening[0].endswith(self._naming.names(previous.who)):
                opening[0] += f", who {fell}"
            else:
                self._state(f"{_ALL_OF.get(len(fall.who), 'All of them') or self._naming.names(fall.who)} {fell}")
        elif fall.why:
            self._say(fall.why.who, f"{self._did(fall.why)}, who {fell}")
        else:
            self._say(fall.who, fell)

    def _wounds(self, wounds: Wounds) -> None:
        (first, level), *others = [(name, _level(*left)) for name, left in wounds.left.items()]
        told = f"was left on {level} hp" if wounds.in_a_fight else f"was hurt and left on {level} hp"
        rest = [f"{self._naming.names((name,))} on {level}" for name, level in others]
        self._say((first,), ", ".join([told, *rest[:-1], *(f"and {last}" for last in rest[-1:])]))


def _grouped(facts: Iterable[Fact]) -> list[Fact]:
    alike: dict[tuple[str, bool], Names] = {}
    for who, phrase in facts:
        alike[phrase, bool(who)] = alike.get((phrase, bool(who)), ()) + who
    return [Fact(who, phrase) for (phrase, _), who in alike.items()]


def _amount(payment: Payment) -> str:
    return f"{abs(payment.amount)} {typed(words(payment.pool))}"


def _room(name: str) -> str:
    return typed(in_a_sentence(the_room(name)))


def _level(value: int, most: int | None) -> str:
    return str(value) if most is None else f"{value} of {most}"


def _ordinal(count: int) -> str:
    suffix = "th" if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
    return {2: "second", 3: "third", 4: "fourth", 5: "fifth"}.get(count, f"{count}{suffix}")
