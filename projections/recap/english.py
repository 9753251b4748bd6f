"""The English grammar that recaps need: tenses and plurals of a rule's phrase, articles, and numbers.

It works on words that a rule or the GM supplied, which can be anything, so it guesses from their spelling.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ..board.stacks import stack_text

_IRREGULAR_FORMS = """
    awake awoke, bear bore, beat beat, become became, begin began, bend bent, bet bet, bid bid, bind bound, bite bit,
    bleed bled, blow blew, break broke, bring brought, build built, burst burst, buy bought, can could, cast cast,
    catch caught, choose chose, cling clung, come came, cost cost, creep crept, cut cut, deal dealt, dig dug, do did,
    draw drew, drink drank, drive drove, eat ate, fall fell, feed fed, feel felt, fight fought, find found, flee fled,
    fling flung, fly flew, forbid forbade, forget forgot, freeze froze, get got, give gave, go went, grind ground,
    grow grew, hang hung, have had, hear heard, hide hid, hit hit, hold held, hurt hurt, keep kept, kneel knelt,
    know knew, lay laid, lead led, leap leapt, leave left, lend lent, let let, lie lay, light lit, lose lost,
    make made, may might, mean meant, meet met, mislead misled, mistake mistook, overcome overcame,
    overhear overheard, overtake overtook, pay paid, put put, quit quit, read read, ride rode, ring rang, rise rose,
    run ran, say said, see saw, seek sought, sell sold, send sent, set set, shake shook, shed shed, shine shone,
    shoot shot, shrink shrank, shut shut, sing sang, sink sank, sit sat, slay slew, sleep slept, slide slid,
    sling slung, slink slunk, slit slit, speak spoke, speed sped, spend spent, spin spun, spit spat, split split,
    spread spread, spring sprang, stand stood, steal stole, stick stuck, sting stung, stride strode, strike struck,
    swear swore, sweep swept, swim swam, swing swung, take took, teach taught, tear tore, tell told, think thought,
    throw threw, thrust thrust, tread trod, understand understood, undo undid, wake woke, wear wore, weave wove,
    weep wept, will would, win won, withdraw withdrew, write wrote, panic panicked, mimic mimicked, cannot could_not
"""
_IRREGULAR = {now: then.replace("_", " ") for now, then in map(str.split, _IRREGULAR_FORMS.split(","))}
_ONLY_PAST = """
    blew chose drank drew drove flew forgot froze gave hid overcame overtook ran rang rode sang sank shook slew spoke
    stole swam swore threw took tore withdrew woke wrote
"""
"""Past tenses that are never participles. Those that could describe the scene, as in "went badly", are left out."""
_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were"}
_OPENING_VERBS = re.compile(r"^[a-z]+s\b(?: and [a-z]+s$)?")
_FIRST_VERB = re.compile(r"got (?:past|up|away)\b|\S*")
"""The verb that opens a phrase. "Got away" is taken whole, since it is another verb than "got"."""
_AUXILIARIES = {"is", "are", "has", "does", "will", "can", "cannot", "may"}
_DOUBLES = re.compile(r"^(?:qu|squ|[^aeiou])*[aeiou][bdgklmnprtvz]$|(?:trol|[dmrb]mit|efer|ccur|pel|quip|nap|nbar)$")
"""Matches a verb whose last letter is doubled before an ending, as in "slipped" and "patrolling"."""
_CLAUSES = re.compile(r"(, and |, but |; )")
_DETERMINED = re.compile(r"(the|an?|some|one|two|three|his|her|its|their|my|our|your|no|every) ", re.IGNORECASE)
_ARTICLE = re.compile(r"(The|An?|Some) ")
_OWNED_OR_NUMBERED = re.compile(r"\S+( \S+)?['’]s? |\d|\W")
_UNCOUNTABLE = re.compile(r"(?i)\b(water|dust|gold|silver|oil|food|bread|ale|wine|mail|ammo|sheep|fish|\w*[aiou])$")
_PLURALS = [
    (re.compile(ending, re.IGNORECASE), plural)
    for ending, plural in (
        (r"(?<!hu)(?<!sha)(?<!talis)(m)an$", r"\1en"),
        (r"(l|ie|ea|oa)f$|(i)fe$", r"\1\2ves"),
        (r"([^aeiou])y$", r"\1ies"),
        (r"(ss|us|x|ch|sh)$", r"\1es"),
        (r"s?$", "s"),
    )
]
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


# Verbs


class PastPredicate(NamedTuple):
    """All that follows a subject, in the past tense. The verb is held apart so that a sentence can share or move it."""

    verb: str
    rest: str = ""
    """What follows the verb, with its own leading space or comma."""

    @classmethod
    def of(cls, phrase: str, *, several: bool = False) -> "PastPredicate":
        """A phrase in the present tense, such as a rule gives, put into the past."""
        told = past(phrase, several=several)
        end = verb.end() if (verb := _FIRST_VERB.match(told)) else 0
        return cls(told[:end], told[end:])

    def plus(self, words: str) -> "PastPredicate":
        return PastPredicate(self.verb, self.rest + words)

    def __str__(self) -> str:
        return self.verb + self.rest


def plural(phrase: str) -> str:
    """The phrase with its verb in the plural: "is spotted" becomes "are spotted"."""
    return _OPENING_VERBS.sub(lambda verbs: " and ".join(map(plain_verb, verbs[0].split(" and "))), phrase)


def plain_verb(verb: str) -> str:
    """The verb without the ending of the third person singular: "tries" becomes "try"."""
    if verb in _PLURAL_VERBS:
        return _PLURAL_VERBS[verb]
    if verb.endswith("ies") and len(verb) > 4:
        return f"{verb[:-3]}y"
    return verb[:-2] if verb.endswith(("sses", "shes", "ches", "xes", "oes", "zzes")) else verb[:-1]


@lru_cache(maxsize=1024)
def past(phrase: str, *, several: bool = False) -> str:
    """A phrase in the past tense: "is spotted" becomes "was spotted", and "looks and listens" "looked and listened"."""
    words = phrase.split(" ")
    verb = 1 if len(words) > 1 and words[0].endswith("ly") else 0
    for index, word in enumerate(words):
        carries_on = index > verb and words[index - 1] in ("and", "but") and (index == verb + 2 or _is_verb(word))
        if index == verb or carries_on:
            words[index] = _past_verb(word, several)
    return " ".join(words)


def past_sentence(sentence: str) -> str:
    """A phrase that has its own subject, such as "The noise carries nowhere", in the past tense."""
    return "".join(part if index % 2 else _past_clause(part) for index, part in enumerate(_CLAUSES.split(sentence)))


def _past_clause(clause: str) -> str:
    words = clause.split(" ")
    first = 2 if _DETERMINED.match(clause) else 1
    later = range(first, len(words))
    verb = next((i for i in later if words[i] in _AUXILIARIES), None)
    if verb is None and words[first:] and words[first - 1].endswith("s") and not _has_verb_ending(words[first]):
        return " ".join([*words[:first], _past_of(words[first]), *words[first + 1 :]])  # a plural subject
    verb = verb or next((i for i in later if _has_verb_ending(words[i])), None)
    return clause if verb is None else " ".join([*words[:verb], past(" ".join(words[verb:]))])


def _has_verb_ending(word: str) -> bool:
    return word.isalpha() and word.islower() and word.endswith("s") and not word.endswith("ss")


def _is_verb(word: str) -> bool:
    return word in _AUXILIARIES or (_has_verb_ending(word) and plain_verb(word) in _IRREGULAR)


def _past_verb(word: str, several: bool) -> str:
    if word in ("is", "are"):
        return "were" if several or word == "are" else "was"
    if word.endswith(","):
        return f"{_past_verb(word[:-1], several)},"
    if word in _AUXILIARIES or _has_verb_ending(word):
        return _past_of(plain_verb(word) if word.endswith("s") else word)
    return word


def _past_of(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if verb.endswith("e"):
        return f"{verb}d"
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ied"
    return f"{verb}{verb[-1]}ed" if _DOUBLES.search(verb) else f"{verb}ed"


def trying(phrase: str) -> str:
    """The phrase as an attempt: "sneaks" becomes "tries to sneak"."""
    verb, space, rest = phrase.partition(" ")
    return (
        f"tries to {plain_verb(verb)}{space}{rest}"
        if _has_verb_ending(verb) and verb not in ("tries", "is")
        else phrase
    )


def participle(phrase: str) -> str:
    """The phrase with a present participle: "dashes" becomes "dashing"."""
    verb, space, rest = phrase.partition(" ")
    stem = "be" if verb == "is" else plain_verb(verb)
    stem = stem + stem[-1] if _DOUBLES.search(stem) else re.sub("(?<=..[^eoy])e$|(?<=^.[^eoi])e$", "", stem)
    return f"{re.sub('ie$', 'y', stem)}ing{space}{rest}"


def attempted(phrase: str) -> str:
    """The past participle of what a phrase attempts: "distracted" for "tries to distract". It is empty for others."""
    return _past_of(phrase.removeprefix("tries to ")) if re.fullmatch(r"tries to \w+", phrase) else ""


def is_past_verb(word: str) -> bool:
    return word in _IRREGULAR.values() or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))


def is_only_past(word: str) -> bool:
    """Whether a verb can only say what somebody did. "Took" does, but "captured" can be what was done to them."""
    return word in _ONLY_PAST.split()


def succeeded(phrase: str) -> str:
    """The phrase for an attempt that worked: "picks a lock" for "picks at a lock". It is empty for other phrases."""
    attempt = re.fullmatch(r"(\w+) at( .*)?", phrase)
    return attempt[1] + (attempt[2] or "") if attempt else ""


def staying(state: str) -> str:
    """The words for having remained in a state: "stayed unseen", but "kept creeping"."""
    return f"{'kept' if state.endswith('ing') else 'stayed'} {state}"


def is_past_participle(state: str) -> bool:
    """Whether a state can also be told as something done to a piece, as "alarmed" can: "Vex alarmed the Cook"."""
    return re.fullmatch(r"\w+ed", state) is not None


# Nouns


def with_pronoun(sentence: str, *, after: str) -> str:
    """A rule's sentence with "it" for its subject, if the phrase before ends with the same noun.

    After "picks at a lock", "The lock holds" becomes "it holds".
    """
    subject = re.fullmatch(r"The (\w+) (.*)", sentence)
    return f"it {subject[2]}" if subject and after.endswith(subject[1]) else sentence


def has_determiner(text: str) -> bool:
    """Whether the text begins with a word such as "the", "some" or "her"."""
    return bool(_DETERMINED.match(text))


def in_a_sentence(name: str) -> str:
    """The text with no capital on its opening article, to stand within a sentence: "the Margrave's ledger"."""
    return name[0].lower() + name[1:] if _ARTICLE.match(name) else name


def the(thing: str) -> str:
    """A thing with "the" in front, unless it needs none: "the rope", but "a golden pear" and "Rusk's key"."""
    bare = has_determiner(thing) or _OWNED_OR_NUMBERED.match(thing) or not thing[:1].isascii()
    return in_a_sentence(thing) if bare else f"the {thing}"


def definite(thing: str) -> str:
    """A thing that has been mentioned before: "the golden pear" for "A golden pear"."""
    return a_to_the(the(thing))


def a_to_the(name: str) -> str:
    """The name with "the" in place of an opening "a" or "an". Any other name stays as it is."""
    return re.sub("^an? ", "the ", name)


def indefinite(thing: str) -> str:
    """A thing with "a" or "an" in front. One that may be a plural, a substance or a proper name takes "the"."""
    countable = plural_of(thing) not in ("", thing) and thing[1:].islower()
    if not countable or the(thing) != f"the {thing}" or has_determiner(thing):
        return the(thing)
    return f"{'an' if re.match('(?i)[aeio]|u[^nsrt]|un[^i]|urn|hour', thing) else 'a'} {thing}"


def several_of(thing: str, count: int) -> str:
    """A count of things, such as "three Healing potions". If the plural cannot be guessed, it is "Holy water x3"."""
    many = plural_of(thing)
    return f"{number(count)} {many}" if many else stack_text(thing, count)


def plural_of(name: str) -> str:
    """A name's plural, such as "Potions of healing". It is empty if the plural cannot be guessed."""
    head, of, rest = re.sub("^(the|an?) ", "", name, flags=re.IGNORECASE).partition(" of ")
    if not re.fullmatch(r"[A-Za-z'’ -]+[a-z]", head) or _UNCOUNTABLE.search(head):
        return ""
    plurals = (ending.sub(plural, head, 1) for ending, plural in _PLURALS if ending.search(head))
    return f"{next(plurals)}{of}{rest}"


# Numbers and punctuation


def with_full_stop(text: str) -> str:
    """The text with a full stop, unless it ends a sentence already, perhaps inside quotation marks."""
    return text if text.rstrip("\"”'’").endswith((".", "!", "?", "…")) else f"{text}."


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def a_or_an(count: int) -> str:
    """The article that stands before a number: "an eight-round fight", "an 11th fight"."""
    return "an" if count in (11, 18) or str(count)[0] == "8" else "a"


def number(count: int) -> str:
    """A number in words up to twelve, and in figures beyond."""
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else str(count)


def ordinal(count: int) -> str:
    suffix = "th" if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
    return {2: "second", 3: "third", 4: "fourth", 5: "fifth"}.get(count, f"{count}{suffix}")
