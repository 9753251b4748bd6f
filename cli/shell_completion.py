"""Shell completion of names from the journal. If no journal can be read, it silently offers nothing."""

from collections.abc import Callable, Iterable
from pathlib import Path

import typer

from ..engine import Campaign, FootfallError, join_arguments, unquoted
from .journals import journal_path


def line_words(ctx: typer.Context, incomplete: str) -> list[str]:
    """Complete the next word of a line that is given as several arguments."""
    from ..engine.session import Shorthand, candidates

    given: list[str] = ctx.params.get("line") or []
    # Bash cuts `cover=to` into three words, and wants only the last one finished.
    earlier = f"{join_arguments(given)} ".replace(" = ", "=").lstrip()

    def words(campaign: Campaign) -> Iterable[str]:
        line = earlier + incomplete
        start, found = candidates(Shorthand(campaign.board()), line)
        return (line[len(earlier) : start] + _one_word(word) for word in found)

    return _offered(ctx, incomplete, words)


def branch_names(ctx: typer.Context, incomplete: str) -> list[str]:
    return _offered(ctx, incomplete, Campaign.branches)


def piece_names(ctx: typer.Context, incomplete: str) -> list[str]:
    return _offered(ctx, incomplete, lambda campaign: map(_one_word, campaign.status().pieces))


def _offered(ctx: typer.Context, incomplete: str, read: Callable[[Campaign], Iterable[str]]) -> list[str]:
    """The words from `read` that begin with what was typed.

    That part keeps its letter case, since shells drop a word that does not begin with it exactly.
    """
    journal = ctx.params.get("journal") or ctx.find_root().params.get("journal")
    try:
        with Campaign.open(journal_path(journal and Path(journal))) as campaign:
            campaign.on_notice = lambda _: None
            words = [word for word in read(campaign) if word.isprintable()]
    except FootfallError:
        return []
    return [incomplete + word[len(incomplete) :] for word in words if word.lower().startswith(incomplete.lower())]


def _one_word(name: str) -> str:
    """Spell a name as one word, `Guard2` or its first word, because no way of quoting suits every shell."""
    first, *more = unquoted(name).split() or [""]
    return first + more[0] if len(more) == 1 and more[0].isdecimal() else first
