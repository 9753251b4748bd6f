"""A journal may hold a state or a condition that its rule system never declared. Every recap still tells it."""

from random import Random

import pytest

from footfall.engine.play.writer import Writer
from footfall.journal import events as ev
from footfall.journal.commands import Command
from footfall.projections.recap import FORMATS, Recap


def commit_unchecked(campaign, *events):
    """One entry, written with no rule and so with no check of its words."""
    journal, board = campaign._journal, campaign.board()
    with journal.database.transaction():
        now = journal.operations.current()
        writer = Writer(journal, journal.entries.get(now.head), board, Random(0))
        writer.write("Vex creep", Command(writer.next_number, "creep", "tokens"), events)
        writer.flush()
        journal.operations.record("append", now.branch, writer.head.number, now.undo)


@pytest.fixture(params=[["sptoted"], ["sptoted", "detected"], ["spotted", "sptoted", "unseen"]], ids="-".join)
def campaign(table, request):
    """Vex goes through these states, one of them misspelt. Vex and G1 are left with undeclared conditions."""
    table.given('start "Vault" rules=tokens', "add pc Vex", "add npc G1", "Vex sneak past G1 roll=9")
    vex, guard = table.campaign.board().pieces
    for before, after in zip(["unseen", *request.param], request.param, strict=False):
        commit_unchecked(table.campaign, ev.Acted(vex, "creep", "creeps"), ev.StateChanged(vex, before, after))
    commit_unchecked(
        table.campaign, ev.ConditionChanged(vex, "soaked_through", True), ev.ConditionChanged(guard, "dazzled", True)
    )
    return table.campaign


@pytest.mark.parametrize("gm", [False, True])
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_tells_them(campaign, form, gm):
    text = campaign.recap(Recap(form, gm=gm, full=True))

    assert [words for words in ("is sptoted", "is soaked through", "G1 is dazzled") if words not in text] == []


@pytest.mark.parametrize("gm", [False, True])
@pytest.mark.parametrize("short", ["brief", "previously"])
def test_where_things_stand_has_the_conditions(campaign, short, gm):
    text = campaign.recap(Recap(gm=gm, **{short: True}))

    assert "and soaked through" in text
    assert "is dazzled" in text
