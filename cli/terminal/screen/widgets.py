"""The two parts of the screen: rows that are already laid out, and the input line."""

from collections.abc import Callable, Iterable

from rich.highlighter import Highlighter
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from ....engine import LONGEST_LINE
from ....engine.session import Candidates
from ....projections.text.escaping import escape_controls
from ..render.fitting import Row

_EDITING = {key: b.action for b in Input.BINDINGS if isinstance(b, Binding) for key in b.key.split(",")}


class Rows(Widget):
    """A widget that shows rows that are already laid out. It repaints only those that have changed."""

    def __init__(self, on_resize: Callable[[], None]) -> None:
        super().__init__()
        self._resized, self._rows = on_resize, list[Row]()

    def show(self, rows: list[Row]) -> None:
        changed = [y for y, row in enumerate(rows) if self._rows[y : y + 1] != [row]]
        self._rows = rows
        if changed:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def render_line(self, y: int) -> Strip:
        row = self._rows[y] if y < len(self._rows) else []
        styled = [Segment(text, style or Style.null()) for text, style, _ in row]
        return Strip(styled).adjust_cell_length(self.size.width, Style.null())

    def on_resize(self) -> None:
        self._resized()


class _FaultHighlighter(Highlighter):
    """Highlights the word for which a line was refused."""

    span: tuple[int, int] | None = None

    def highlight(self, text: Text) -> None:
        if self.span:
            text.stylize("bold underline red", *self.span)


class LineInput(Input):
    """The input line. It finishes each key before the next, which Textual's bindings do not promise a fast typist.

    `takes_key` is offered every key first, and `edited` is called after each.
    """

    def __init__(
        self,
        takes_key: Callable[[str], bool],
        edited: Callable[[], None],
        pasted_lines: Callable[[], None],
        history: Iterable[str],
    ) -> None:
        self.fault = _FaultHighlighter()
        super().__init__(highlighter=self.fault, compact=True, select_on_focus=False, max_length=LONGEST_LINE + 1)
        self.cursor_blink = False
        self._takes_key, self._edited, self._pasted_lines = takes_key, edited, pasted_lines
        self._history = dict.fromkeys(history)
        self._choices: list[tuple[str, int]] = []
        """The lines that Tab or an arrow key is cycling through, each with its cursor position."""
        self._chosen, self._choosing = 0, ""

    def put(self, text: str, cursor: int | None = None) -> None:
        self.value = escape_controls(text)
        self.cursor_position = len(self.value) if cursor is None else cursor
        self._choosing = ""

    def remember(self, line: str) -> None:
        self._history.pop(line, None)
        self._history[line] = None

    def recall(self, direction: int) -> None:
        """Cycle through the earlier lines that begin with what was typed, and back to the typed text."""
        if self._choosing != "history":
            begun = (line for line in reversed(self._history) if line.lower().startswith(self.value.lower()))
            self._choices, self._chosen = [(line, len(escape_controls(line))) for line in (self.value, *begun)], 0
        self._choose("history", max(min(self._chosen + direction, len(self._choices) - 1), 0))

    def complete(self, direction: int, candidates_for: Callable[[str], Candidates]) -> None:
        """Cycle through the completions. If there is only one, take it and add a space."""
        if self._choosing != "word" or len(self._choices) == 1:
            before, after = self.value[: self.cursor_position], self.value[self.cursor_position :]
            start, words = candidates_for(before)
            if not words:
                return
            ending = " " * (len(words) == 1 and not words[0].endswith(("=", ".")) and not after.startswith(" "))
            heads = (before[:start] + word + ending for word in words)
            self._choices, self._chosen = [(head + after, len(head)) for head in heads], min(-direction, 0)
        self._choose("word", (self._chosen + direction) % len(self._choices))

    def _choose(self, what: str, index: int) -> None:
        self.put(*self._choices[index])
        self._choosing, self._chosen = what, index

    async def on_key(self, event: events.Key) -> None:
        event.stop().prevent_default()
        before = self.value
        if event.key not in ("tab", "shift+tab", "up", "down"):
            self._choosing = ""
        if not self._takes_key(event.key):
            if event.is_printable:
                self.replace(event.character or "", *self.selection)
            elif event.key in _EDITING:
                await self.run_action(_EDITING[event.key])
            if self.value != before:
                self.fault.span = None
        self._edited()

    def on_paste(self, event: events.Paste) -> None:
        event.stop().prevent_default()
        first, *more = event.text.strip("\r\n").splitlines() or [""]
        self.replace(escape_controls(first)[: LONGEST_LINE + 1], *self.selection)
        self.fault.span, self._choosing = None, ""
        if more:
            self._pasted_lines()
        self._edited()
