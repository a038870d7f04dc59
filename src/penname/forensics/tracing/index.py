"""Sources saved for reuse, in one SQLite file. Each batch is a transaction, so a kill is safe."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from penname import defaults
from penname.errors import InputError
from penname.forensics.tracing.embedded import Embedded, Id, embed
from penname.progress import Report, silent
from penname.text.atomic import replacing

FORMAT = 1
_APPLICATION = int.from_bytes(b"penn")
_SCHEMA = f"""
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE encoder (name TEXT NOT NULL);
    CREATE TABLE sources (
        digest BLOB UNIQUE NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL,
        spans BLOB NOT NULL, vectors BLOB NOT NULL
    );
"""


def index(
    sources: Mapping[Id, str], path: str | Path, *, device: str = "auto", report: Report = silent
) -> int:
    """Add sources to the index at `path`, making it if need be. Returns how many were new.

    A source whose text has changed is added beside its old text, which may be what was copied.
    """
    if not (path := Path(path)).exists():
        with replacing(path) as scratch, _connected(scratch) as database, database:
            database.executescript(_SCHEMA)
            database.execute("INSERT INTO encoder VALUES (?)", [defaults.SENTENCES])
    with _opened(path) as database:
        held = {digest for (digest,) in database.execute("SELECT digest FROM sources")}
        new = [source for source in sources.items() if _digest(*source) not in held]
        done = 0
        for batch in embed(new, device):
            with database:
                database.executemany(
                    "INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?, ?)", map(_record, batch)
                )
            report(done := done + len(batch), len(new))
    return len(new)


def is_index(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and int.from_bytes(header[68:]) == _APPLICATION


def read_index(path: Path) -> list[Embedded]:
    sources = []
    with _opened(path) as database:
        query = "SELECT id, text, spans, vectors FROM sources ORDER BY rowid"
        for name, text, raw_spans, raw_vectors in database.execute(query):
            spans = np.frombuffer(raw_spans, "<i4").reshape(-1, 2)
            vectors = np.frombuffer(raw_vectors, "<f2").reshape(len(spans), -1)
            sources.append(Embedded(json.loads(name), text, spans, vectors))
    return sources


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    if not is_index(path):
        raise InputError(f"{path} is not a penname index. Give an index, or a new file's name.")
    with _connected(path) as database:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found != FORMAT:
            raise InputError(f"The index {path} has format {found}, not {FORMAT}. Upgrade penname.")
        if database.execute("SELECT name FROM encoder").fetchone() != (defaults.SENTENCES,):
            raise InputError(f"The index {path} was made with another encoder. Upgrade penname.")
        yield database


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            yield database
    except sqlite3.Error as error:
        raise InputError(f"The index in {path.parent} cannot be used: {error}.") from error


def _digest(name: Id, text: str) -> bytes:
    return hashlib.sha256(json.dumps([name, text]).encode()).digest()


def _record(source: Embedded) -> tuple[bytes, str, str, bytes, bytes]:
    arrays = source.spans.astype("<i4").tobytes(), source.vectors.astype("<f2").tobytes()
    return _digest(source.id, source.text), json.dumps(source.id), source.text, *arrays
