"""`footfall serve`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from ..journals import opened
from ..options import JournalOption, RememberedDice
from ..output import console, show, show_json, show_notice

if TYPE_CHECKING:
    from ..web.addresses import Listener

PORT = 7410


def serve(
    port: Annotated[
        int, typer.Option(ge=0, le=65_535, metavar="N", description="For the GM's page. 0 picks one.")
    ] = PORT,
    share: Annotated[bool, typer.Option("--share", description="Open the players' page to the local network.")] = False,
    players_url: Annotated[
        str | None, typer.Option(metavar="URL", description="The address of a tunnel to the players' page.")
    ] = None,
    new_link: Annotated[bool, typer.Option("--new-link", description="Shut out the players' old link.")] = False,
    dice: RememberedDice = None,
    journal: JournalOption = None,
    json: Annotated[bool, typer.Option("--json", description="Print only the two links, in JSON.")] = False,
) -> None:
    """Open the table in a browser: the GM's page, and a live page for players."""
    from ..web import server
    from ..web.addresses import listeners
    from ..web.gm.session import save_dice, saved_dice

    with opened(journal) as campaign:
        path = campaign.path

    def announce() -> None:
        if json:
            show_json({"gm": gm.link, "players": players.link})
        else:
            _show_links(gm, players, is_shared=share or bool(players_url))
        sys.stdout.flush()

    with listeners(path, port, share=share, players_url=players_url, new_link=new_link) as (gm, players):
        if dice:
            save_dice(path, dice)
        for notice in server.serve(path, gm, players, saved_dice(path), announce):
            show_notice(notice)


def _show_links(gm: "Listener", players: "Listener", *, is_shared: bool) -> None:
    from ..terminal.render.qr_code import qr_code

    def show_link(link: str, remark: str = "") -> None:
        console().print(Text.assemble("  ", (link, "cyan"), remark), soft_wrap=True)

    console().print(qr_code(players.link), soft_wrap=True)
    console().print(Text("Players' page:", "bold"))
    show_link(players.link)
    if players.other_links:
        show("If that does not open, try this computer's other addresses:")
    for link, adapter in players.other_links.items():
        show_link(link, f"  ({adapter})")
    console().print(Text("Your page, with all the secrets:", "bold"))
    show_link(gm.link)
    if not is_shared:
        show("Both open only on this computer. For phones and a TV on your network, use `footfall serve --share`.")
    players_port = players.socket.getsockname()[1]
    show(f"A tunnel to the players' page leads to port {players_port}. Ctrl-C stops, and every line is already saved.")
