"""All that players can get from a campaign, for comparing two of them byte for byte."""

import msgspec
from rich.console import Console

from footfall.cli.terminal.render.board import board
from footfall.cli.web.players import PlayersView
from footfall.projections.recap import Recap


def for_players(campaign, words=("duke", "z")):
    status, console = campaign.status(players=True), Console(width=100)
    with console.capture() as drawn:
        console.print(board(status, 100))
    recaps = [Recap(format=form) for form in ("md", "html", "json", "csv")]
    recaps += [Recap(brief=True), Recap(previously=True), Recap(whole=True)]
    return {
        "status": msgspec.json.encode(status),
        "board": drawn.get(),
        "log": msgspec.json.encode([step.json() for step in campaign.log(players=True)]),
        "replay": msgspec.json.encode([status for _, status in campaign.replay(players=True)]),
        "page": PlayersView().frame(campaign.audience()),
        "last": [step.text for step in campaign.log(players=True, last=3)],
        "find": [step.text for word in (*words, *status.pieces) for step in campaign.find(word, players=True)],
        **{repr(recap): campaign.recap(recap) for recap in recaps},
    }
