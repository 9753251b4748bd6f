"""A rule system of coin tosses, whose verbs use the contract in the ways that could mislead odds or simulation."""

import msgspec

from footfall.engine.contract import Choice, Gauge, LostTo, Pool, Score, Sheet, System, verb
from footfall.engine.dice import parse_dice

COIN = parse_dice("1d2")
HEADS = 2
FREEZE = Choice("Freeze?", ("freeze",))


class Memo(msgspec.Struct, frozen=True):
    heard_by: tuple[str, ...] = ()
    beat_the_first: bool = False


def toss(scene):
    return [scene.roll(npc, "Coin", COIN) for npc in scene.npcs]


def light_if(scene, lit):
    if lit:
        scene.set_state(scene.actor, "lit")


def defer_who_heard(scene):
    tails = Score(scene.actor, "tails", 1)
    contests = [scene.contest(tails, coin, wins_ties=True, rule="") for coin in toss(scene)]
    scene.defer_memo(scene.actor, Memo, heard_by=LostTo(contests), beat_the_first=contests[0])


@verb(by=("pc",))
def creep(scene):
    """Each guard's coin is looked at only after the choice is offered, and any heads raises the alarm."""
    coins = toss(scene)
    scene.offer(scene.actor, FREEZE)
    scene.adjust_meter("alarm", sum(coin.meets(HEADS) for coin in coins), "")
    light_if(scene, scene.board.meters["alarm"].value == 4)


@verb(by=("pc",))
def gamble(scene):
    """Offers a choice, and then asks for exactly two heads."""
    coins = toss(scene)
    scene.offer(scene.actor, FREEZE)
    light_if(scene, sum(coin.meets(HEADS) for coin in coins) == 2)


@verb(by=("pc",))
def listen(scene):
    """Only notes who heard."""
    defer_who_heard(scene)


@verb(by=("pc",))
def recount(scene):
    """Defers a memo, and reads it on the same line."""
    defer_who_heard(scene)
    memo = scene.recall(scene.actor, Memo)
    scene.adjust_meter("alarm", len(memo.heard_by), "")
    light_if(scene, memo.beat_the_first)


@verb(by=("pc",))
def revise(scene):
    """Defers a memo, changes one of its fields, and reads both."""
    defer_who_heard(scene)
    scene.update_memo(scene.actor, Memo, beat_the_first=False)
    memo = scene.recall(scene.actor, Memo)
    light_if(scene, memo.beat_the_first or len(memo.heard_by) == 1)


@verb(by=("pc",))
def overwrite(scene):
    """Defers a memo, and replaces it."""
    defer_who_heard(scene)
    scene.remember(scene.actor, Memo())
    light_if(scene, scene.recall(scene.actor, Memo).heard_by)


@verb(by=("pc",))
def pry(scene):
    """Reads a deferred memo without `recall`, which breaks the contract."""
    defer_who_heard(scene)
    light_if(scene, msgspec.json.decode(scene.actor.memo, type=Memo).heard_by)


@verb(by=("pc",))
def peek(scene):
    """Reads a score's field in place of asking for its total."""
    light_if(scene, toss(scene)[0].value == HEADS)


@verb(by=("pc",))
def compare(scene):
    """Finds the best score among the others by equality."""
    coins = toss(scene)
    scene.adjust_meter("alarm", coins.index(scene.best(coins)), "")


@verb(by=("pc",))
def echo(scene):
    """Says the same words as two different effects."""
    if toss(scene)[0].meets(HEADS):
        scene.resolve(scene.actor, "is heard")
        scene.resolve(None, f"{scene.actor.name} is heard")


@verb(by=("pc",), answers=True)
def freeze(scene):
    """Takes the choice away."""
    scene.offer(scene.actor, None)


def toss_on_joining(scene, piece):
    if piece.kind == "npc" and scene.roll(piece, "Coin", COIN).meets(HEADS):
        scene.adjust_meter("arrivals", 1, "")


SYSTEM = System(
    name="coins",
    title="Coins",
    verbs=(creep, gamble, listen, recount, revise, overwrite, pry, peek, compare, echo, freeze),
    sheets={"pc": Sheet(states={"dark": "dark", "lit": "lit"}, first_state="dark")},
    meters=(Pool("alarm", "", Gauge(0, 4)), Pool("arrivals", "", Gauge(0))),
    on_join=toss_on_joining,
)


def install(folder, monkeypatch):
    """Register this system's entry point as an installer would, until the test ends."""
    record = folder / "site" / "coins-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: coins\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[footfall.rules]\ncoins = coins:SYSTEM\n")
    monkeypatch.syspath_prepend(record.parent)
