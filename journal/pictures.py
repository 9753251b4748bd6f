"""The pictures of maps. Each is stored once, by its hash, outside the events, so that no replay reads one."""

from collections.abc import Container, Iterator
from hashlib import sha256

from .database import Database

_SINCE_FORMAT = 2


def hash_of(picture: bytes) -> str:
    return sha256(picture).hexdigest()


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, hash: str) -> bytes | None:
        """The image file with this hash. None if it is lost or altered, since a map still works without it."""
        data = self._database.value("SELECT data FROM pictures WHERE hash = ?", hash) if self._has_table() else None
        return data if isinstance(data, bytes) and hash_of(data) == hash else None

    def add(self, picture: bytes) -> None:
        """Store a picture inside the caller's transaction, replacing any damaged copy of it."""
        if self.get(hash := hash_of(picture)) is None:
            self._database.rows("REPLACE INTO pictures (hash, data) VALUES (?, ?)", hash, picture)

    def hashes(self) -> set[str]:
        """The hashes of the stored pictures. The pictures themselves are not read."""
        return {hash for (hash,) in self._database.rows("SELECT hash FROM pictures")} if self._has_table() else set()

    def sound(self, besides: Container[str] = ()) -> Iterator[bytes]:
        """Yield each undamaged picture whose hash is not in `besides`, one at a time."""
        return filter(None, (self.get(hash) for hash in sorted(self.hashes(), key=str) if hash not in besides))

    def take_from(self, other: "Pictures") -> None:
        """Add the pictures that only another journal has, inside the caller's transaction."""
        for picture in other.sound(besides=self.hashes()):
            self.add(picture)

    def _has_table(self) -> bool:
        return self._database.format() >= _SINCE_FORMAT
