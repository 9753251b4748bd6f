"""Wording the story's episodes in the past tense. `prose.py` joins the results into sentences and paragraphs."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from ....journal.text import listed
from ...board.rooms import the_room
from ...formatting import words
from ...text.clause import Clause, Names
from ..english import (
    PastPredicate,
    a_or_an,
    attempted,
    in_a_sentence,
    number,
    ordinal,
    participle,
    past,
    past_sentence,
    staying,
    succeeded,
    trying,
    with_pronoun,
)
from ..passages import typed
from .endings import as_ending
from .episodes import (
    COMES_UPON,
    THE_PARTY,
    Calm,
    Discovery,
    Ending,
    Episode,
    Fall,
    FightBegan,
    Happening,
    HiddenAgain,
    Journey,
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
from .prose import Pause, Placed, Prose

_MOST_FINDERS = 2
"""If more NPCs than this find a PC, the story does not name them."""


def worded(episodes: Iterable[Episode], naming: StoryNames) -> list[Placed]:
    """The passages that tell these episodes."""
    writer = _StoryWriter(naming)
    for episode in episodes:
        writer.tell(episode)
    return writer.prose.finish()


class _StoryWriter:
    """Words one episode after another, and remembers what the reader has been told."""

    def __init__(self, naming: StoryNames) -> None:
        self.prose = Prose()
        self._naming = naming.afresh()
        self._previous: Episode | None = None
        self._room = ""
        """The last room that the story named."""
        self._setbacks = Counter[tuple[str, str]]()
        """How often the story has said that each PC fell to each state. An empty state counts narrow escapes."""
        self._in_the_clear = set(naming.pcs) - naming.exposed
        """The PCs whom the reader believes to be hidden."""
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
                stayed = f"{self._naming.names(who)} {staying(state)}"
                told = {"trouble": f"For {number(rounds)} rounds, {stayed}", "the end": f"{stayed} throughout"}
                self.prose.state(told.get(until, stayed))
            case Passing(phrase=phrase, others=others):
                self._say(who, f"{past(phrase)} past", f" {self._naming.names(others)}{self._in(episode)}")
            case Journey(through=through, where=where, arrives_as=manner):
                way = f"went through {listed(map(_room, through))} to" if through else "reached"
                if where != self._room or through:
                    self._say(who, way, f" {_room(where)}{manner and f' {manner}'}")
                self._room = where
            case Discovery(things=things):
                found = listed(dict.fromkeys(map(self._naming.thing, things)))
                self._say(who or (THE_PARTY,), "found", f" {found}{self._in(episode)}")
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
                self._say(who, "got up", " again")
            case Wounds():
                self._wounds(episode)
            case Ending(outcome=outcome):
                self.prose.state(as_ending(outcome))
            case _:
                raise TypeError(episode)

    # The parts of a sentence

    def _say(self, who: Names, verb: str, rest: str) -> None:
        subject = "Afterwards, " * isinstance(self._previous, Ending) + self._naming.names(who)
        self.prose.say(subject, PastPredicate(verb, rest))

    def _past(self, who: Names, phrase: str) -> PastPredicate:
        return PastPredicate.of(phrase, several=self._naming.are_several(who))

    def _did(self, clause: Clause, who: Names | None = None) -> PastPredicate:
        """A clause without its subject, in the past tense. The verb agrees with `who`, if that is given."""
        did = self._past(who or clause.who, clause.phrase)
        if not clause.others:
            return did
        return did.plus(f"{clause.link and f' {clause.link}'} {self._naming.names(clause.others, counted=True)}")

    def _whole(self, clause: Clause) -> str:
        """A clause with its subject, in the past tense."""
        if not clause.who:
            return in_a_sentence(past_sentence(clause.phrase))
        return f"{self._naming.names(clause.who)} {self._did(clause)}"

    def _in(self, episode: Episode) -> str:
        """The words " in the Hall" if the episode takes the story to another room, and otherwise nothing."""
        if episode.where in ("", self._room):
            return ""
        self._room = episode.where
        return f" in {_room(episode.where)}"

    # Each kind of episode

    def _happening(self, happening: Happening) -> None:
        deed, results = happening.deed, _grouped(happening.results)
        if deed is None:
            for result in results:
                if result.who:
                    self._say(result.who, *self._did(result).plus(self._in(happening)))
                else:
                    self.prose.state(self._whole(result))
            return
        if results and (achieved := self._achieved(deed, results[0])):
            deed, results = replace(deed, phrase=achieved), results[1:]
        told = self._did(deed).plus(place := self._in(happening))
        for index, result in enumerate(results):
            told = told.plus(self._result(deed, result, is_first=not index, follows_objects=not place))
        self._say(deed.who, *told)

    def _achieved(self, attempt: Clause, result: Clause) -> str:
        """One phrase for an attempt and its success, such as "distracted" or "picks a lock". Empty if there is none."""
        if result.who != attempt.others:
            return ""
        if result.state and result.state == attempted(attempt.phrase):
            return result.state
        is_about_things = all(name in self._naming.things for name in result.who)
        return succeeded(attempt.phrase) if result.success and is_about_things else ""

    def _result(self, deed: Clause, result: Clause, *, is_first: bool, follows_objects: bool) -> str:
        """The words that add a result to its deed's sentence, such as ", but it stayed locked"."""
        joiner = "but" if result.success is False else "and"
        if not result.who:
            result = replace(result, phrase=with_pronoun(result.phrase, after=deed.phrase))
        if not is_first:
            return f"; {self._whole(result)}"
        if result.who == deed.who:
            return f" {joiner} {self._did(result)}"
        if result.who and result.who == deed.others:
            if result.who[0] in self._naming.things:
                return f", {joiner} it {self._did(result)}"
            if follows_objects:
                return f", who {self._did(result)}"
        return f", {joiner} {self._whole(result)}"

    def _setback(self, setback: Setback) -> None:
        who, why, escape, previous = setback.who, setback.why, setback.escape, self._previous
        key = "" if escape else setback.state
        again = all(self._setbacks[name, key] for name in who)
        self._setbacks.update((name, key) for name in who)
        self._in_the_clear.difference_update(() if escape else who)
        if escape and again and setback.again and setback.weight != Weight.FEATURED:
            another = f"{'yet ' * (self._setbacks[who[0], key] > 3)}another narrow escape"
            more = f"{number(setback.times)} more narrow escapes" if setback.times > 1 else another
            self._say(who, "had", f" {more}{self._in(setback) if setback.times == 1 else ''}")
            return
        fell = self._past(who, "is").plus(f" {setback.state}{' again' * again}{self._by(setback)}")
        got_away = f", but {self._did(escape, who)}" if escape else ""
        if why is None:
            self._say(who, *fell.plus(self._in(setback) + got_away))
        elif why.who[0] in who:
            self._say(who, *self._caught_in_the_act(replace(why, who=who), fell, setback).plus(got_away))
        elif isinstance(previous, Setback) and (previous.why, previous.when) == (why, setback.when):
            self.prose.extend(f"; {self._naming.names(who)} {fell}{got_away}")
        else:
            self.prose.state(f"As {self._whole(why)}, {self._naming.names(who)} {fell}{self._in(setback)}{got_away}")

    def _by(self, setback: Setback) -> str:
        """Who found the PC, as in " by Cook".

        It is empty if the sentence names them already, or if the state has several words, which "by" could not follow.
        """
        known = {*setback.why.who, *setback.why.others} if setback.why else set[str]()
        is_news = set(setback.by) - known and len(setback.by) <= _MOST_FINDERS and " " not in setback.state
        return f" by {self._naming.names(setback.by)}" if is_news else ""

    def _caught_in_the_act(self, deed: Clause, fell: PastPredicate, setback: Setback) -> PastPredicate:
        """A setback that the PC's own deed brought on. A PC who was caught only "tried to" get past or hide."""
        if setback.escape:
            doing = self._did(replace(deed, phrase=participle(deed.phrase)))
            return fell.plus(f" {'on' if deed.phrase == COMES_UPON else 'while'} {doing}{self._in(setback)}")
        if deed.others and deed.link in ("past", "from"):
            return self._did(replace(deed, phrase=trying(deed.phrase))).plus(f"{self._in(setback)}, but {fell}")
        return self._did(deed).plus(f"{self._in(setback)} and {fell}")

    def _recovery(self, recovery: HiddenAgain) -> None:
        who = tuple(name for name in recovery.who if name not in self._in_the_clear)
        if not who:
            return
        lost = self._naming.names(recovery.lost)
        if recovery.how:
            self._say(who, *self._did(recovery.how))
        elif lost:
            self._say(who, "gave", f" {lost} the slip")
        else:
            self._say(who, *self._past(who, "is").plus(f" {recovery.state or 'in the clear'} again"))
        self._in_the_clear.update(who)

    def _transfer(self, transfer: Transfer) -> None:
        who, giver = transfer.who, (transfer.giver,)
        particular = bool(transfer.source or transfer.giver) and not transfer.some_kept
        things = self._naming.items(transfer.things, particular=particular)
        price = f" for {amount_of(transfer.price)}" if transfer.price else ""
        if not who:
            self._say(giver, "parted", f" with {things}")
        elif who == giver:
            self._say(who, "turned out", f" to have {things}")
        elif transfer.giver in self._naming.pcs:
            verb = "passed" if who[0] in self._naming.pcs else "handed"
            self._say(giver, verb, f" {things} to {self._naming.names(who)}{price}")
        elif transfer.giver:
            just_named = price and isinstance(self._previous, Transfer) and self._previous.who == giver
            source = "" if just_named else f" from {self._naming.names(giver)}"
            self._say(who, "bought" if price else "got", f" {things}{source}{price}")
        elif transfer.how:
            self._say(who, *self._did(transfer.how).plus(f"{self._in(transfer)} and got {things}"))
        else:
            verb = "took" if transfer.source else "had" if transfer.kit else "got"
            self._say(who, verb, f" {things}{self._in(transfer)}")

    def _payment(self, payment: Payment) -> None:
        amount, who = amount_of(payment), payment.who
        if payment.payer:
            self._say((payment.payer,), "paid", f" {amount} to {self._naming.names(who)}")
        else:
            self._say(who, "gained" if payment.amount > 0 else "parted with", f" {amount}{' each' * (len(who) > 1)}")

    def _fight(self, fight: FightBegan) -> None:
        self._fights += 1
        if fight.implied:
            return
        foes = f" with {self._naming.names(fight.who, counted=True)}" if fight.who and not fight.just_named else ""
        if fight.resumed:
            began = "The fight went on"
        elif self._fights > 1:
            began = f"It came to {a_or_an(self._fights)} {ordinal(self._fights)} fight"
        elif fight.rounds:
            began = f"It came to {a_or_an(fight.rounds)} {number(fight.rounds)}-round fight"
        else:
            began = "It came to a fight"
        self.prose.state(f"{began}{self._in(fight)}{foes}")

    def _fall(self, fall: Fall) -> None:
        fell, previous = self._past(fall.who, fall.phrase).plus(", but got up again" * fall.rose), self._previous
        names_its_foes = isinstance(previous, FightBegan) and not (previous.implied or previous.just_named)
        just_named = names_its_foes and previous and {*previous.who} == {*fall.who}
        if just_named and not (fall.why or fall.by):
            each = "all " if len(fall.who) > 2 else "both " * (len(fall.who) - 1)
            self.prose.extend(f", who {each * (fell.verb == 'went')}{fell}")
        elif fall.by:
            self._say((fall.by,), "brought down", f" {self._naming.names(fall.who)}{', who got up again' * fall.rose}")
        elif fall.why:
            self._say(fall.why.who, *self._did(fall.why).plus(f", who {fell}"))
        else:
            self._say(fall.who, *fell)

    def _wounds(self, wounds: Wounds) -> None:
        (first, level), *others = [(name, _level(*left)) for name, left in wounds.left.items()]
        told = PastPredicate("was", f"{'' if wounds.in_a_fight else ' hurt and'} left on {level} hp")
        rest = [f"{self._naming.names((name,))} on {level}" for name, level in others]
        if rest:
            self.prose.state(", ".join([f"{self._naming.names((first,))} {told}", *rest[:-1], f"and {rest[-1]}"]))
        else:
            self._say((first,), *told)


def _pause(previous: Episode | None, episode: Episode) -> Pause:
    """The break in the play between two episodes. An ending, a fall or a wound stays with what led to it."""
    if previous is None or isinstance(episode, Ending | Fall | Wounds):
        return Pause.NONE
    begins_a_fight = isinstance(episode, FightBegan) and not episode.implied
    if begins_a_fight or (isinstance(previous, Wounds) and previous.in_a_fight):
        return Pause.SCENE
    return Pause.ROUND if episode.when.round > previous.when.round else Pause.NONE


def _grouped(results: Iterable[Clause]) -> list[Clause]:
    """The results, with those that say the same of several pieces made into one."""
    alike: dict[tuple[str, bool], Clause] = {}
    for result in results:
        key = result.phrase, bool(result.who)
        alike[key] = replace(alike[key], who=alike[key].who + result.who) if key in alike else result
    return list(alike.values())


def amount_of(payment: Payment) -> str:
    return f"{abs(payment.amount)} {typed(words(payment.pool))}"


def _room(name: str) -> str:
    return typed(in_a_sentence(the_room(name)))


def _level(value: int, most: int | None) -> str:
    return str(value) if most is None else f"{value} of {most}"
