"""The GM's choice of real dice, which is kept for each journal from one `footfall serve` to the next."""

from pathlib import Path

import msgspec

from ....engine import FileError, Physical
from ....journal.files import replacing, reporting
from ..addresses import state_file


def keep_dice(journal: Path, dice: Physical) -> None:
    with replacing(state_file(journal, "dice")) as draft:
        draft.write_bytes(msgspec.json.encode(dice))


def kept_dice(journal: Path) -> Physical:
    path = state_file(journal, "dice")
    try:
        with reporting(path, "read"):
            return msgspec.json.Decoder[Physical](Physical).decode(path.read_bytes()) if path.exists() else "none"
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise FileError(f"{path} held your choice of real dice, and is damaged.", "Choose with --dice.") from None
