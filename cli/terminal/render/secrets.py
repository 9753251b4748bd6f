"""What players have not been told, each with the line that reveals it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from ....engine.queries import Secret
from ....journal.text import counted
from ...output import plain

ENTRIES_SHOWN = 10

_HEADINGS = {
    "piece": "Unseen",
    "disguise": "Disguises",
    "item": "Items",
    "pool": "Pools",
    "condition": "Conditions",
    "meter": "Meters",
    "door": "Doors",
    "area": "Areas",
    "title": "Titles",
    "note": "Notes",
    "entry": "Done in secret",
}


def secrets_lines(secrets: Sequence[Secret], *, everything: bool = False) -> Iterator[Text]:
    if not secrets:
        yield Text("Nothing is being kept from players.")
    for kind, group in groupby(secrets, lambda secret: secret.kind):
        yield Text(_HEADINGS[kind], "bold")
        yield from secret_rows(list(group), everything=everything)


def secret_rows(secrets: Sequence[Secret], *, everything: bool = False) -> Iterator[Text]:
    """A row for each secret. A hidden piece can act hundreds of times, so only its latest entries are shown."""
    earlier = [] if everything else [secret.line for secret in secrets if secret.kind == "entry"][:-ENTRIES_SHOWN]
    left_out = set(earlier)
    for secret in secrets:
        if secret.line not in left_out:
            where = plain(f" (“{secret.encounter}”)" if secret.encounter else "", "dim")
            yield Text.assemble("  ", plain(secret.text), where, "  ", plain(f"`{secret.line}`", "cyan"))
    if earlier:
        yield Text(f"  `footfall secrets --all` also shows {counted(len(earlier), 'earlier one')}.", "dim")
