"""`Recap`, the options of a recap."""

from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from ...journal.errors import Refusal
from ...journal.text import listed

Format = Literal["md", "html", "json", "csv"]
FORMATS: tuple[Format, ...] = get_args(Format)


class Recap(Struct, frozen=True):
    """What to make a recap of, and for whom. The default is the latest session, in Markdown, safe for players."""

    format: Format = "md"
    gm: bool = False
    branch: str | None = None
    session: int | None = None
    encounter: int | None = None
    whole: bool = False
    brief: bool = False
    previously: bool = False
    templates: Path | str | None = None
    """A folder of templates that take the place of the built-in ones."""
    full: bool = False
    """Whether to tell every round in place of the story."""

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
        """Whether the rounds must be narrated. The built-in Markdown story does without them, which is much quicker."""
        return self.full or self.templates is not None or not (self.format == "md" or self.short)

    @property
    def needs_summaries(self) -> bool:
        """Whether the turning points and the PCs' summaries are shown. Beside the story they would only repeat it."""
        return self.full or self.templates is not None or self.format == "json"

    @property
    def needs_reminder(self) -> bool:
        """Whether the text of `--previously` is shown or could be used."""
        return self.previously or self.templates is not None or self.format == "json"

    @property
    def short(self) -> bool:
        return self.brief or self.previously
