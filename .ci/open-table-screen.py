"""Start `footfall play` on a terminal device, in this Python's environment, and play one line there."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from terminal import footfall_in_terminal

with footfall_in_terminal("play", size=(100, 30)) as terminal:
    terminal.row_with("F1 help")
    terminal.type("start Cellar rules=none\r")
    terminal.row_with("Cellar · ")
