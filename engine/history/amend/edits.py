"""The edits that an amend applies, and the ways in which people give them."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product, zip_longest
from typing import Literal

from msgspec import Struct

from ....journal.errors import Refusal
from ....journal.shell import for_shell

_SPELLED = re.compile(r"(?:(drop|before|after)\s+)?#?(\d{1,12})(?:\s+(.+))?", re.IGNORECASE)
_MOST_COMPARISONS = 400

How = Literal["replace", "drop", "before", "after"]

OPTIONS: dict[How, str] = {"drop": "--drop", "before": "--before", "after": "--then"}
"""The option of `amend` that makes each kind of edit. A replacement needs no option."""

_Pair = tuple[int | None, int | None]
"""The indexes of an old line and of the new line that it became. One is None if the line was added or deleted."""


class Edit(Struct, frozen=True):
    """One change to an entry. A replacement that has only keys, such as "roll=3", patches the old line."""

    entry: int
    how: How
    line: str = ""

    @classmethod
    def read(cls, text: str) -> "Edit":
        """Parse "N LINE", "drop N", "before N LINE" or "after N LINE"."""
        match = _SPELLED.fullmatch(text.strip())
        how = (match[1] or "replace").lower() if match else ""
        if not match or how not in ("replace", "drop", "before", "after") or (how == "drop") == bool(match[3]):
            raise Refusal(f"“{text}” is not an edit.", 'Write "N LINE", "drop N", "before N LINE" or "after N LINE".')
        return cls(int(match[2]), how, match[3] or "")

    @property
    def inserts(self) -> bool:
        return self.how in ("before", "after")

    def __str__(self) -> str:
        return f"{'' if self.how == 'replace' else self.how} {self.entry} {self.line}".strip()


def as_edits(given: str | Sequence[Edit | str]) -> list[Edit]:
    return [
        Edit.read(edit) if isinstance(edit, str) else edit for edit in ([given] if isinstance(given, str) else given)
    ]


def edits_between(old: Sequence[tuple[int, str]], new: Sequence[str]) -> Iterator[Edit]:
    """Yield the edits that turn numbered lines into the lines that came back from an editor."""
    above = None
    for was, now in _pairs([line for _, line in old], new):
        if was is not None:
            above, line = old[was]
            if now is None:
                yield Edit(above, "drop")
            elif new[now] != line:
                yield Edit(above, "replace", new[now])
        elif now is not None:
            yield Edit(above, "after", new[now]) if above else Edit(old[0][0], "before", new[now])


def _pairs(old: Sequence[str], new: Sequence[str]) -> Iterator[_Pair]:
    """Pair each new line with the old line that is most like it, since a changed line keeps its pieces and dice."""

    def likeness(pair: tuple[int, int]) -> float:
        return SequenceMatcher(None, old[pair[0]].split(), new[pair[1]].split()).ratio()

    def match(olds: range, news: range) -> Iterator[_Pair]:
        if not 0 < len(olds) * len(news) <= _MOST_COMPARISONS:
            yield from zip_longest(olds, news)
            return
        was, now = max(product(olds, news), key=likeness)
        yield from match(range(olds.start, was), range(news.start, now))
        yield was, now
        yield from match(range(was + 1, olds.stop), range(now + 1, news.stop))

    for tag, i, i_end, j, j_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        olds, news = range(i, i_end), range(j, j_end)
        yield from zip(olds, news, strict=True) if tag == "equal" else match(olds, news)


def command_for(edits: Sequence[Edit], *, dry_run: bool = False) -> str:
    """Return the `footfall amend` command that makes these edits or, with `dry_run`, only reports on them."""
    first, *others = edits
    parts = ["footfall amend", str(first.entry), OPTIONS.get(first.how), first.line and for_shell(first.line)]
    for edit in others:
        if edit.inserts and edit.entry == first.entry:
            parts += [OPTIONS[edit.how], for_shell(edit.line)]
        else:
            parts += ["--also", for_shell(str(edit))]
    return " ".join(filter(None, parts)) + " --dry-run" * dry_run
