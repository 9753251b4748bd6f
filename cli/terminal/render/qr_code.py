"""A link as a QR code, for a phone to read off the terminal."""

from io import StringIO

import segno
from rich.text import Text


def qr_code(link: str) -> Text:
    """The block characters draw the code's light parts, so the colours are fixed to suit a light terminal too."""
    segno.make_qr(link).terminal(drawn := StringIO(), compact=True, border=2)
    return Text(drawn.getvalue().rstrip("\n"), "bright_white on black")
