"""Maps' pictures. Each is stored once, by its hash, outside the events, so that no replay reads one."""

from hashlib import sha256

from .database import Database

_SINCE_FORMAT = 2


def hash_of(picture: bytes) -> str:
    return sha256(picture).hexdigest()


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, hash: str) -> bytes | None:
        """The image file that `Picture.hash` names. None if it is lost or altered: a map is whole without it."""
        data = self._database.value("SELECT data FROM pictures WHERE hash = ?", hash) if self._has_table() else None
        return data if isinstance(data, bytes) and hash_of(data) == hash else None

    def add(self, picture: bytes) -> None:
        """Inside the caller's transaction. It takes the place of a damaged copy."""
        if self.get(hash := hash_of(picture)) is None:
            self._database.rows("REPLACE INTO pictures VALUES (?, ?)", hash, picture)

    def hashes(self) -> list[str]:
        rows = self._database.rows("SELECT hash FROM pictures ORDER BY hash") if self._has_table() else []
        return [hash for (hash,) in rows]

    def _has_table(self) -> bool:
        return self._database.format() >= _SINCE_FORMAT
