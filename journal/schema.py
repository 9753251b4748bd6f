"""The tables of a journal. `docs/dev/file-format.md` describes them."""

APPLICATION_ID = int.from_bytes(b"Foot")
FORMAT = 3

CACHE_VERSIONS = {"snapshots": 6, "marks": 4}
"""The version of each cache. Raise one when its contents change: old rows are then ignored, with no new format."""

_APPEND_ONLY = """
CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table}
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table}
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table}
WHEN NEW.number <= (SELECT max(number) FROM {table})
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
"""

FORMAT_1 = f"""
PRAGMA page_size = 8192;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;

CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    parent INTEGER NOT NULL,
    start INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    stretch INTEGER NOT NULL,
    at TEXT NOT NULL,
    line TEXT NOT NULL,
    command TEXT NOT NULL,
    events TEXT NOT NULL,
    hash TEXT NOT NULL
);
{_APPEND_ONLY.format(table="entries")}

CREATE TABLE operations (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    branch TEXT NOT NULL,
    head INTEGER NOT NULL,
    undo INTEGER NOT NULL,
    redo INTEGER NOT NULL,
    prior INTEGER NOT NULL,
    written INTEGER NOT NULL,
    at TEXT NOT NULL,
    detail TEXT NOT NULL,
    hash TEXT NOT NULL
);
CREATE INDEX operations_by_branch ON operations (branch, number);
{_APPEND_ONLY.format(table="operations")}

CREATE VIEW events AS
SELECT number AS entry, event.key AS position, json_extract(event.value, '$.type') AS type, event.value AS data
FROM entries, json_each(entries.events) AS event;

CREATE TABLE snapshots (entry INTEGER PRIMARY KEY, board TEXT NOT NULL, hash TEXT NOT NULL);

CREATE TABLE marks (
    kind TEXT NOT NULL,
    term TEXT NOT NULL,
    entry INTEGER NOT NULL,
    piece TEXT NOT NULL,
    PRIMARY KEY (kind, term, entry, piece)
) WITHOUT ROWID;
"""

UPGRADES: dict[int, tuple[str, ...]] = {
    2: (
        "CREATE TABLE caches (name TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID",
        "INSERT INTO caches VALUES ('snapshots', 1), ('marks', 1)",
        "CREATE TABLE pictures (number INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, data BLOB NOT NULL)",
    ),
    3: (),
}
"""The statements that lead to each format from the one before. A new journal goes through them too.

They never rewrite an entry or an operation, so every hash still holds. `upcasts.py` deals with old events.
"""

ADDED_TABLE = {2: "caches"}
"""A table that each format added. Its presence shows whether a file's format number is right."""
