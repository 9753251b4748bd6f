"""Footfall's exceptions. Every failure that a user can meet has a cause and a hint."""


class FootfallError(Exception):
    """Something could not be done, and nothing was changed."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.cause} {self.hint}".strip()


class Refusal(FootfallError):
    """Input that cannot be played.

    `word` is the part of `line` at fault, and `place` says where in a script that is.
    """

    def __init__(self, cause: str, hint: str = "", *, word: str = "") -> None:
        super().__init__(cause, hint)
        self.word = word
        self.line = ""
        self.place = ""

    def __str__(self) -> str:
        return f"{self.place}: {super().__str__()}" if self.place else super().__str__()


class Misuse(FootfallError):
    """A mistake in the calling program: a call after `close`, from another thread, or from within another call."""


class FileError(FootfallError):
    """A file is missing, of the wrong kind, locked, read-only or on a full disk."""


class Damage(FileError):
    """A journal or an export whose bytes are not the ones that were written."""
