import sqlite3
from contextlib import closing

import pytest

from footfall.journal.recovery.pages import readings


@pytest.mark.parametrize(("size", "reserved"), [(512, 0), (4096, 12), (8192, 0)])
def test_it_reads_the_rows_that_sqlite_wrote(tmp_path, size, reserved):
    path = tmp_path / "rows.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA page_size = {size}; VACUUM")
    blank = bytearray(path.read_bytes())
    blank[20], blank[105:107] = reserved, (size - reserved).to_bytes(2)
    path.write_bytes(blank)
    rows = [(n * 1000, n**7, "é" + "long " * n * 23) for n in range(1, 200)]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE t (number INTEGER PRIMARY KEY, value, text)")
        connection.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)

    with path.open("rb") as file:
        assert sorted(row for _, row in readings(file)[0].rows()) == rows
