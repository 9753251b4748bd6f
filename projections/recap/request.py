"""`Recap`, the options of a recap."""

from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from ...journal.errors import Refusal
from ...journal.text import listed

Format = Literal["md", "html", "json", "csv"]
FORMATS: tuple[Format, ...] = get_args(Format)


class Recap(Struct, frozen=True):
    """By default: the latest session, in Markdown, safe for players."""

    format: Format = "md"
    gm: bool = False
    branch: str | None = None
    session: int | None = None
    encounter: int | None = None
    whole: bool = False
    brief: bool = False
    previously: bool = False
    templates: Path | str | None = None
    """A folder whose templates override ours."""
    full: bool = False
    """Every round, in place of the story."""

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise Refusal(f"There is no recap format “{self.format}”.", f"Choose {listed(FORMATS, 'or')}.")
        if (self.session is not None) + (self.encounter is not None) + self.whole > 1:
            raise Refusal(
                "A recap covers one session, one encounter or the whole campaign.",
                "Give only one of --session, --encounter and --all.",
            )
        if self.short and self.format in ("html", "csv"):
            raise Refusal("--brief and --previously make a short text, not a page or a table.", "Write to a .md file.")
        if self.short and self.full:
            raise Refusal("--brief and --previously make a short text, and --full a long one.", "Leave one out.")

    @property
    def needs_rounds(self) -> bool:
        """Only our own story in Markdown does without them, which is much quicker."""
        return self.full or self.templates is not None or not (self.format == "md" or self.short)

    @property
    def needs_summaries(self) -> bool:
        """The turning points and the party, which repeat what the story has told."""
        return self.full or self.templates is not None or self.format == "json"

    @property
    def needs_reminder(self) -> bool:
        return self.previously or self.templates is not None or self.format == "json"

    @property
    def short(self) -> bool:
        return self.brief or self.previously
