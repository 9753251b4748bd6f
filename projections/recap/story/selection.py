"""Choosing the episodes that a chapter tells, and merging those that repeat each other."""

from collections.abc import Hashable, Iterator
from itertools import zip_longest

from msgspec.structs import replace

from ....journal.text import fold_text
from ...text.clause import Clause
from .episodes import (
    APPEARS,
    SIGHTS,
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
)
from .naming import is_named_in

_MOST_NOTABLE = 8
"""The most notable episodes that a chapter tells beside its key ones."""
_FEWEST_TOLD = 5
"""Minor episodes are added until a chapter has this many episodes in all."""
_A_LONG_CALM = 3
"""The fewest rounds without trouble that are worth telling, if trouble then came."""


def chosen(episodes: list[Episode]) -> list[Episode]:
    """The episodes that one chapter tells, in order."""
    named = {name for one in episodes if one.weight > Weight.MINOR for name in (*one.who, *_objects(one))}
    fresh = [one for one in episodes if one.weight >= Weight.KEY or _came_across(one) not in named]
    joined = _joined(list(_not_in_a_note(fresh)))
    _promote_mentioned_items(joined)
    told = [episode for episode in joined if episode.weight >= Weight.KEY]
    told += _first_and_last([episode for episode in joined if episode.weight == Weight.NOTABLE], _MOST_NOTABLE)
    minor = [e for e in joined if e.weight == Weight.MINOR and not (told and type(e) is Transfer and e.kit)]
    told += _first_and_last(minor, _FEWEST_TOLD - len(told))
    kept = set(map(id, told))
    return list(_without_overlap([episode for episode in joined if id(episode) in kept]))


def _came_across(episode: Episode) -> str | None:
    """The name of what was found or sighted, if that is all that the episode says."""
    match episode:
        case Discovery(things=(name, *_)):
            return name
        case Happening(deed=Clause(phrase=phrase, others=(name, *_))) if phrase == SIGHTS:
            return name
        case _:
            return None


def _not_in_a_note(episodes: list[Episode]) -> Iterator[Episode]:
    """Leave out a lesser episode if a note just before or after it names all who are concerned, and so tells it."""
    notes = {episode.when.order: fold_text(episode.text) for episode in episodes if isinstance(episode, Note)}
    for episode in episodes:
        if notes and episode.weight < Weight.KEY and isinstance(episode, Happening | Passing):
            concerned = {*episode.who, *_objects(episode)}
            beside = " ".join(notes.get(episode.when.order + step, "") for step in (-1, 1))
            if concerned and all(is_named_in(beside, name) for name in concerned):
                continue
        yield episode


def _promote_mentioned_items(episodes: list[Episode]) -> None:
    """Make the passing of an item notable if a note or the outcome mentions that item."""
    said = [one.text if isinstance(one, Note) else one.outcome for one in episodes if isinstance(one, Note | Ending)]
    spoken = fold_text(" ".join(said))
    for one in episodes:
        if isinstance(one, Transfer) and one.giver and any(is_named_in(spoken, thing) for thing in one.things):
            one.weight = max(one.weight, Weight.NOTABLE)


def _first_and_last(episodes: list[Episode], room: int) -> list[Episode]:
    """At most `room` of the episodes, half from the beginning and half from the end."""
    if len(episodes) <= room:
        return episodes
    return [*episodes[: room - room // 2], *episodes[len(episodes) - room // 2 :]] if room > 0 else []


def _objects(episode: Episode) -> tuple[str, ...]:
    match episode:
        case Happening(deed=Clause() as deed) | Setback(why=Clause() as deed):
            return deed.others
        case Passing(others=others):
            return others
        case Transfer(source=source):
            return (source,)
        case _:
            return ()


def _joined(episodes: list[Episode]) -> list[Episode]:
    """Merge each episode into an earlier one like it, unless that would move it past another about the same piece."""
    joined: list[Episode] = []
    alike: dict[Hashable, int] = {}
    latest: dict[str, int] = {}
    for episode in episodes:
        key = _likeness(episode) if episode.weight != Weight.FEATURED else None
        index = alike.get((episode.when.part, type(episode), key), -1) if key else -1
        in_the_way = not _repeats(episode) and any(latest.get(name, -1) > index for name in episode.who)
        if index < 0 or in_the_way:
            index = alike[episode.when.part, type(episode), key] = len(joined)
            joined.append(episode)
        else:
            _merge(joined[index], episode)
        if episode.weight > Weight.MINOR:
            latest.update((name, max(index, latest.get(name, -1))) for name in episode.who)
    return joined


def _repeats(episode: Episode) -> bool:
    """Whether the episode is a further narrow escape. All of a PC's further escapes are told as one."""
    return type(episode) is Setback and episode.again and episode.escape is not None


def _likeness(episode: Episode) -> Hashable:
    """What two episodes of one kind must share to be merged. It is None for an episode that is never merged."""
    match episode:
        case Happening(deed=None, results=(result,)):
            return result.phrase, episode.where
        case Happening(deed=Clause() as deed, results=()):
            return (SIGHTS, episode.where, None) if deed.phrase == SIGHTS else deed.what
        case Setback() if _repeats(episode):
            return episode.who[0]
        case Setback(state=state, why=why, by=by, escape=escape, again=again):
            cause = why and (why.what if why.who == episode.who else why)
            return state, cause, by, escape and escape.what, again, episode.when.round
        case HiddenAgain(how=None, lost=lost):
            return lost, episode.when.round
        case Passing(phrase=phrase, others=others):
            return phrase, others
        case Discovery():
            return episode.who, episode.where, episode.weight
        case Transfer(giver=giver, kit=kit, how=None, source=source):
            return episode.who, giver, kit, episode.where, bool(source)
        case Payment(payer=payer, pool=pool, amount=amount):
            return (episode.who, payer, pool) if payer else (pool, amount)
        case Rise():
            return episode.when.round
        case Fall(phrase=phrase, why=None, by=by, rose=rose, of_the_party=side):
            return by or phrase, rose, side
        case _:
            return None


def _merge(first: Episode, later: Episode) -> None:
    first.weight = max(first.weight, later.weight)
    match first, later:
        case Setback(), Setback() if first.who == later.who:
            first.times += later.times
        case Happening(deed=Clause() as deed), Happening(deed=Clause(others=others)) if deed.phrase == SIGHTS:
            first.deed = replace(deed, others=deed.others + others)
        case Discovery(), Discovery():
            first.things += later.things
        case Transfer(), Transfer():
            for thing, count in later.things.items():
                first.things[thing] = first.things.get(thing, 0) + count
        case Payment(payer=payer), Payment() if payer:
            first.amount += later.amount
        case _:
            first.who = tuple(dict.fromkeys(first.who + later.who))
    if isinstance(first, Happening) and first.deed:
        first.deed = replace(first.deed, who=first.who)
    elif isinstance(first, Happening):
        first.results = (replace(first.results[0], who=first.who),)


def _without_overlap(episodes: list[Episode]) -> Iterator[Episode]:
    """Where two neighbouring episodes would say much the same, leave one out or fold it into the other."""
    last_there = {one.where: one for one in episodes if one.weight > Weight.MINOR}
    paid: Payment | None = None
    for episode, following in zip_longest(episodes, episodes[1:]):
        if episode is paid or (episode.weight != Weight.FEATURED and _is_taken_in(episode, following)):
            continue
        is_a_mere_way = isinstance(episode, Journey) and not (episode.through or episode.arrives_as)
        if is_a_mere_way and last_there[episode.where] is not episode:
            continue
        if isinstance(episode, Transfer) and isinstance(following, Payment) and _pays_for(following, episode):
            episode.price = paid = following
        yield episode


def _is_taken_in(episode: Episode, following: Episode | None) -> bool:
    """Whether the following episode makes this one needless. It may change the following one to say more."""
    match episode, following:
        case Journey(), Journey() if set(episode.who) == set(following.who):
            following.through, following.arrives_as = (*episode.through, episode.where), episode.arrives_as
        case Calm(), Journey() if episode.arrives_as and {*following.who} <= {*episode.who}:
            following.arrives_as = episode.arrives_as
        case Payment(), Transfer() if _pays_for(episode, following):
            following.price = episode
        case Setback(why=Clause(link="", others=others)), FightBegan(who=foes, rounds=0) if others == foes:
            following.implied = episode.when == following.when
            return False
        case Happening(results=(Clause(phrase=phrase),)), FightBegan(who=foes) if phrase == APPEARS:
            return {*episode.who} <= {*foes}
        case Happening(deed=None, results=results), FightBegan(who=foes):
            following.just_named = len(foes) > 1 and {name for result in results for name in result.who} == {*foes}
            return False
        case Calm(until="trouble", rounds=rounds), _:
            return rounds < _A_LONG_CALM
        case _:
            return isinstance(episode, Calm) and episode.until != "the end" and isinstance(following, Note)
    return True


def _pays_for(payment: Payment, goods: Transfer) -> bool:
    return goods.price is None and payment.who == (goods.giver,) and goods.who == (payment.payer,)
