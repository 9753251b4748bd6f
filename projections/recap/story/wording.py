"""Episodes as paragraphs, in the past tense."""

import re
from collections import Counter
from collections.abc import Iterable

from ....journal.text import listed
from ...board.rooms import the_room
from ...formatting import words
from ..passages import typed
from .english import attempted, in_a_sentence, number, ordinal, participle, past, past_sentence, succeeded, trying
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
    HiddenAgain,
    Journey,
    Names,
    Note,
    Passing,
    Payment,
    Rise,
    Setback,
    Transfer,
    Weight,
    Wounds,
)
from .naming import StoryNames
from .outcomes import as_ending
from .prose import Pause, Placed, Prose

_MOST_FINDERS = 2
_AGAINST = re.compile(r"\b(stays|fails|not|nothing|nowhere)\b")


def worded(episodes: Iterable[Episode], naming: StoryNames) -> list[Placed]:
    writer = _Writer(naming)
    for episode in episodes:
        writer.tell(episode)
    return writer.prose.finish()


class _Writer:
    def __init__(self, naming: StoryNames) -> None:
        self.prose = Prose()
        self._naming = naming.afresh()
        self._previous: Episode | None = None
        self._room = ""
        self._states = Counter[tuple[str, str]]()
        """How often each PC has been told to fall to each state or, for an empty one, to escape."""
        self._in_the_clear = set(naming.pcs) - naming.exposed
        self._fights = 0

    def tell(self, episode: Episode) -> None:
        self.prose.move_on(episode.when.order, _pause(self._previous, episode))
        self._word(episode)
        self._previous = episode

    def _word(self, episode: Episode) -> None:
        who = episode.who
        match episode:
            case Note(text=text):
                self.prose.quote(text)
            case Happening():
                self._happening(episode)
            case Calm(state=state, until=until, rounds=rounds):
                stayed = f"{self._naming.names(who)} {'kept' if state.endswith('ing') else 'stayed'} {state}"
                told = {"trouble": f"For {number(rounds)} rounds, {stayed}", "the end": f"{stayed} throughout"}
                self.prose.state(told.get(until, stayed))
            case Passing(phrase=phrase, others=others):
                self._say(who, f"{past(phrase)} past {self._naming.names(others)}{self._in(episode)}")
            case Journey(through=through, where=where, state=state):
                way = f"went through {listed(map(_room, through))} to" if through else "reached"
                if where != self._room or through:
                    self._say(who, f"{way} {_room(where)} {state}".rstrip())
                self._room = where
            case Discovery(things=things):
                found = listed(dict.fromkeys(map(self._naming.thing, things)))
                self._say(who or (THE_PARTY,), f"found {found}{self._in(episode)}")
            case Setback():
                self._setback(episode)
            case HiddenAgain():
                self._recovery(episode)
            case Transfer():
                self._transfer(episode)
            case Payment():
                self._payment(episode)
            case FightBegan():
                self._fight(episode)
            case Fall():
                self._fall(episode)
            case Rise():
                self._say(who, "got up again")
            case Wounds():
                self._wounds(episode)
            case Ending(outcome=outcome):
                self.prose.state(as_ending(outcome))
            case _:
                raise TypeError(episode)

    # Sentences

    def _say(self, who: Names, predicate: str) -> None:
        self.prose.say("Afterwards, " * isinstance(self._previous, Ending) + self._naming.names(who), predicate)

    def _past(self, who: Names, phrase: str) -> str:
        return past(phrase, several=self._naming.are_several(who))

    def _did(self, deed: Deed, who: Names | None = None) -> str:
        did = self._past(who or deed.who, deed.phrase)
        if not deed.others:
            return did
        return " ".join(filter(None, (did, deed.link, self._naming.names(deed.others, counted=True))))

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
                    self.prose.state(self._fact(fact))
            return
        if facts and facts[0] == Fact(deed.others, f"is {attempted(deed.phrase)}"):
            deed, facts = deed._replace(phrase=attempted(deed.phrase)), facts[1:]
        elif facts and succeeded(deed.phrase) and self._yields(deed, facts[0]):
            deed, facts = deed._replace(phrase=succeeded(deed.phrase)), facts[1:]
        told = self._did(deed) + (place := self._in(happening))
        for index, fact in enumerate(facts):
            if not fact.who and (same := re.match(r"The (\w+) ", fact.phrase)) and deed.phrase.endswith(same[1]):
                fact = Fact((), f"it {fact.phrase.removeprefix(same[0])}")
            joiner = "but" if _AGAINST.search(fact.phrase) else "and"
            result, aimed_at = self._past(fact.who, fact.phrase), fact.who and fact.who == deed.others
            if fact.who == deed.who and not index:
                told += f" {joiner} {result}"
            elif aimed_at and not index and fact.who[0] in self._naming.things:
                told += f", {joiner} it {result}"
            elif aimed_at and not (index or place):
                told += f", who {result}"
            else:
                told += f"; {self._fact(fact)}" if index else f", {joiner} {self._fact(fact)}"
        self._say(deed.who, told)

    def _yields(self, deed: Deed, fact: Fact) -> bool:
        """Whether the fact says only that the thing which was worked at gave way."""
        about_it = fact.who == deed.others and all(name in self._naming.things for name in fact.who)
        return about_it and not _AGAINST.search(fact.phrase)

    def _setback(self, setback: Setback) -> None:
        who, why, escape, previous = setback.who, setback.why, setback.escape, self._previous
        key = "" if escape else setback.state
        again = all(self._states[name, key] for name in who)
        self._states.update((name, key) for name in who)
        self._in_the_clear.difference_update(() if escape else who)
        if escape and again and setback.again and setback.weight != Weight.FEATURED:
            another = f"{'yet ' * (self._states[who[0], key] > 3)}another narrow escape"
            more = f"{number(setback.times)} more narrow escapes" if setback.times > 1 else another
            self._say(who, f"had {more}{self._in(setback) if setback.times == 1 else ''}")
            return
        fell = f"{self._past(who, 'is')} {setback.state}{' again' * again}{self._by(setback)}"
        got_away = f", but {self._did(escape, who)}" if escape else ""
        if why is None:
            self._say(who, f"{fell}{self._in(setback)}{got_away}")
        elif why.who[0] in who:
            self._say(who, self._undone_by(why._replace(who=who), fell, setback) + got_away)
        elif isinstance(previous, Setback) and (previous.why, previous.when) == (why, setback.when):
            self.prose.extend(f"; {self._naming.names(who)} {fell}{got_away}")
        else:
            meanwhile = f"As {self._naming.names(why.who)} {self._did(why)}"
            self.prose.state(f"{meanwhile}, {self._naming.names(who)} {fell}{self._in(setback)}{got_away}")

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

    def _recovery(self, recovery: HiddenAgain) -> None:
        if who := tuple(name for name in recovery.who if name not in self._in_the_clear):
            lost = self._naming.names(recovery.lost)
            clear = f"{self._past(who, 'is')} {recovery.state or 'in the clear'} again"
            self._say(who, self._did(recovery.how) if recovery.how else f"gave {lost} the slip" if lost else clear)
            self._in_the_clear.update(who)

    def _transfer(self, transfer: Transfer) -> None:
        who, giver = transfer.who, (transfer.giver,)
        particular = bool(transfer.source or transfer.giver) and not transfer.some_kept
        things = self._naming.items(transfer.things, particular=particular)
        price = f" for {amount_of(transfer.price)}" if transfer.price else ""
        if not who:
            self._say(giver, f"parted with {things}")
        elif who == giver:
            self._say(who, f"turned out to have {things}")
        elif transfer.giver in self._naming.pcs:
            verb = "passed" if who[0] in self._naming.pcs else "handed"
            self._say(giver, f"{verb} {things} to {self._naming.names(who)}{price}")
        elif transfer.giver:
            just_named = price and isinstance(self._previous, Transfer) and self._previous.who == giver
            source = "" if just_named else f" from {self._naming.names(giver)}"
            self._say(who, f"{'bought' if price else 'got'} {things}{source}{price}")
        elif transfer.how:
            self._say(who, f"{self._did(transfer.how)}{self._in(transfer)} and got {things}")
        else:
            verb = "took" if transfer.source else "had" if transfer.kit else "got"
            self._say(who, f"{verb} {things}{self._in(transfer)}")

    def _payment(self, payment: Payment) -> None:
        amount, who = amount_of(payment), payment.who
        if payment.payer:
            self._say((payment.payer,), f"paid {amount} to {self._naming.names(who)}")
        else:
            self._say(who, f"{'gained' if payment.amount > 0 else 'parted with'} {amount}{' each' * (len(who) > 1)}")

    def _fight(self, fight: FightBegan) -> None:
        self._fights += 1
        if fight.implied:
            return
        foes = f" with {self._naming.names(fight.who, counted=True)}" if fight.who and not fight.just_named else ""
        length = f"{number(fight.rounds)}-round " if fight.rounds else ""
        kind = f"{ordinal(self._fights)} fight" if self._fights > 1 else f"{length}fight"
        article = "an" if re.match("e|8|18-", kind) else "a"
        began = "The fight went on" if fight.resumed else f"It came to {article} {kind}"
        self.prose.state(f"{began}{self._in(fight)}{foes}")

    def _fall(self, fall: Fall) -> None:
        fell, previous = self._past(fall.who, fall.phrase) + ", but got up again" * fall.rose, self._previous
        names_its_foes = isinstance(previous, FightBegan) and not (previous.implied or previous.just_named)
        just_named = names_its_foes and previous and {*previous.who} == {*fall.who}
        if just_named and not (fall.why or fall.by):
            each = "all " if len(fall.who) > 2 else "both " * (len(fall.who) - 1)
            self.prose.extend(f", who {each * fell.startswith('went')}{fell}")
        elif fall.by:
            self._say((fall.by,), f"brought down {self._naming.names(fall.who)}{', who got up again' * fall.rose}")
        elif fall.why:
            self._say(fall.why.who, f"{self._did(fall.why)}, who {fell}")
        else:
            self._say(fall.who, fell)

    def _wounds(self, wounds: Wounds) -> None:
        (first, level), *others = [(name, _level(*left)) for name, left in wounds.left.items()]
        told = f"was left on {level} hp" if wounds.in_a_fight else f"was hurt and left on {level} hp"
        rest = [f"{self._naming.names((name,))} on {level}" for name, level in others]
        if rest:
            self.prose.state(", ".join([f"{self._naming.names((first,))} {told}", *rest[:-1], f"and {rest[-1]}"]))
        else:
            self._say((first,), told)


def _pause(previous: Episode | None, episode: Episode) -> Pause:
    if previous is None or isinstance(episode, Ending | Fall | Wounds):
        return Pause.NONE
    begins_a_fight = isinstance(episode, FightBegan) and not episode.implied
    if begins_a_fight or (isinstance(previous, Wounds) and previous.in_a_fight):
        return Pause.SCENE
    return Pause.ROUND if episode.when.round > previous.when.round else Pause.NONE


def _grouped(facts: Iterable[Fact]) -> list[Fact]:
    alike: dict[tuple[str, bool], Names] = {}
    for who, phrase in facts:
        alike[phrase, bool(who)] = alike.get((phrase, bool(who)), ()) + who
    return [Fact(who, phrase) for (phrase, _), who in alike.items()]


def amount_of(payment: Payment) -> str:
    return f"{abs(payment.amount)} {typed(words(payment.pool))}"


def _room(name: str) -> str:
    return typed(in_a_sentence(the_room(name)))


def _level(value: int, most: int | None) -> str:
    return str(value) if most is None else f"{value} of {most}"
