"""The Textual application: which key does what, and when to paint."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import App, ComposeResult
from textual.containers import Horizontal

from ....engine import FootfallError, word_span
from ....engine.session import Preview, Quit, Reply, TableSession
from ..render.fitting import Row, row, rule
from ..render.frame.layout import MapSize
from .hints import hint_line, odds_line, prompt
from .panes import Panes
from .replies import Replies
from .widgets import LineInput, Rows

POLL_SECONDS = 0.1

_COMMAND_KEYS = {"ctrl+z": "undo", "ctrl+y": "redo", "ctrl+n": "next", "f3": "dice"}
_NEXT_MAP_SIZE: dict[MapSize, MapSize] = {"beside": "large", "large": "hidden", "hidden": "beside"}


class TableScreen(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = """
    Screen > Rows { height: 1fr; }
    Horizontal { height: 1; }
    Horizontal > Rows { width: 2; }
    LineInput, LineInput:focus { width: 1fr; background: ansi_default; background-tint: transparent; }
    LineInput > .input--cursor, LineInput > .input--selection {
        background: ansi_default; color: ansi_default; text-style: reverse;
    }
    """

    def __init__(self, session: TableSession, preview: Preview | None = None) -> None:
        super().__init__(ansi_color=True)  # use the terminal's own colours, whether it is light or dark
        self.theme = "ansi-dark"
        self._session, self._preview, self._replies = session, preview, Replies()
        self._panes, self._table = Panes(session, self._replies), list[Row]()
        self._reading = session.read("")
        self._held = ""
        """The text of the line that waits for a lock. It goes back into the input if that line is not played."""
        self._rows, self._prompt = Rows(self._paint), Rows(self._paint_hint)
        history = (step.line or "" for step in session.view.story)
        self.line = LineInput(self._takes_key, self._edited, self._pasted_lines, history)
        self._keys: dict[str, Callable[[], object]] = {
            "enter": self._enter,
            "escape": self._escape,
            "ctrl+c": self._interrupt,
            "ctrl+q": self.exit,
            "pageup": partial(self._page, 1),
            "pagedown": partial(self._page, -1),
            "f1": lambda: self._press(session.help, self.line.value),
            "f2": self._resize_map,
            **{key: partial(self._press, session.press, command) for key, command in _COMMAND_KEYS.items()},
        }
        self._typing_keys: dict[str, Callable[[], object]] = {
            "tab": partial(self.line.complete, 1, session.completions),
            "shift+tab": partial(self.line.complete, -1, session.completions),
            "up": partial(self.line.recall, 1),
            "down": partial(self.line.recall, -1),
        }

    def compose(self) -> ComposeResult:
        yield self._rows
        yield Horizontal(self._prompt, self.line)

    def on_mount(self) -> None:
        self.line.focus()
        self.set_interval(POLL_SECONDS, self._poll)

    # Keys

    def _takes_key(self, key: str) -> bool:
        """Act on a key if it is one of the screen's own, and return whether it was."""
        try:
            if key in self._typing_keys:
                self.line.fault.span = None
                self._typing_keys[key]()
                return True
            if key in self._keys:
                self._keys[key]()
            elif not self.line.value and self._session.answers_at_once(key):
                self._press(self._session.press, key)
            else:
                return False
        except FootfallError as error:
            self._replies.show_error(error)
        self._paint()
        return True

    def _attempt(self, action: Callable[[], Reply | None]) -> bool:
        """Show the action's reply, or its error, in place of the last. Returns whether it was done."""
        self._replies.clear()
        try:
            reply = action()
        except FootfallError as error:
            self._replies.show_error(error)
            return False
        self._replies.show(reply)
        if isinstance(reply, Quit):
            self.exit()
        return True

    def _enter(self) -> None:
        typed, waiting = self.line.value, self._session.waiting
        if typed.strip() and not self._session.asked:
            self.line.remember(typed.strip())
        if self._attempt(lambda: self._session.enter(typed)):
            self.line.put("")
            self._held = typed if self._session.waiting is not waiting else self._held
        self._point_at_fault(typed)

    def _retry(self) -> None:
        """Try again to play the line that waits for a lock. Whatever the GM is typing or reading stays as it is."""
        try:
            reply = self._session.retry()
        except FootfallError as error:
            self._replies.show_error(error)
            if typed := self._hand_back():
                self._point_at_fault(typed)
        else:
            if self._session.waiting:
                return
            self._replies.short, self._replies.fault, self._held = [], None, ""
            self._replies.show(reply)
        self._paint()

    def _hand_back(self) -> str:
        """Put the held line back into the input, and return it.

        If the GM has begun another, it stays in the history.
        """
        held, self._held = "" if self.line.value else self._held, ""
        if held:
            self.line.put(held)
        return held

    def _point_at_fault(self, typed: str) -> None:
        self.line.fault.span = span = self._replies.fault and word_span(self._replies.fault)
        if span:
            self.line.put(typed, span[1])

    def _press(self, action: Callable[[str], Reply | None], line: str) -> None:
        """Play the line that a key stands for. Whatever is being typed stays in the input."""
        waiting = self._session.asked
        self._attempt(lambda: action(line))
        if waiting:
            self._replies.short = [Text("Give the roll first, or abandon the line with Esc.")]

    def _escape(self) -> None:
        """Close or abandon one thing for each press of Esc, the most urgent first."""
        session, replies = self._session, self._replies
        if session.waiting:
            replies.clear()
            replies.show(session.abandon_waiting())
            self._hand_back()
        elif session.asked:
            self.line.put(session.asked.typed)
            replies.show(session.abandon_roll())
        elif replies.long:
            replies.long = ()
        elif self.line.value:
            self.line.put("")
            replies.short = []
        elif session.notices:
            session.dismiss_notices()
        else:
            self._attempt(lambda: session.step_back(-session.view.looking_back))
        self.line.fault.span = None

    def _interrupt(self) -> None:
        if self.line.value or self._session.asked or self._session.waiting or self._replies.long:
            self._escape()
        else:
            self.exit()

    def _page(self, back: int) -> None:
        if self._replies.long:
            self._panes.scroll_reply(-back)
        elif not self._session.asked:
            self._attempt(lambda: self._session.step_back(back))

    def _resize_map(self) -> None:
        self._panes.map_size = _NEXT_MAP_SIZE[self._panes.map_size]

    def _pasted_lines(self) -> None:
        self._replies.short = [Text("Only the first line was pasted. `include FILE` plays several.", "bold yellow")]
        self._paint()

    # Painting

    def _poll(self) -> None:
        trouble = self._session.trouble
        if self._session.waiting:
            self._retry()
        elif self._session.poll():
            if trouble and str(trouble) != str(self._session.trouble):
                self._replies.forget_error(trouble)
            self._paint()
        if self._preview and self._reading.question:
            self._preview.ask(self._reading.question)
            self._paint_hint()

    def _paint(self) -> None:
        width, height = self._rows.size
        if width:
            self._table = self._panes.rows(width, height - 2)
            self._edited()

    def _edited(self) -> None:
        self._reading = self._session.read(self.line.value)
        self._paint_hint()

    def _paint_hint(self) -> None:
        width = self._rows.size.width
        odds = odds_line(self._preview and self._preview.known(self._reading.question))
        hint = hint_line(self._session, self._reading, refused=self._replies.fault is not None)
        self._rows.show([*self._table, row(rule(odds or self._panes.key, width), width), row(hint, width)])
        before = prompt(self._session)
        self._prompt.styles.width = before.cell_len
        self._prompt.show([row(before, before.cell_len)])
