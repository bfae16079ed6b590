"""Results kept on disk between runs, in the user's own cache folder.

An entry is sealed with a secret that only this installation of this code can compute, and the seal is checked before
the entry is unpickled. So one that is damaged, comes from another version, or was copied from another machine is a
miss. Trouble with the database is a miss too: the cache may save time, and can do nothing else.
"""

import os
import sqlite3
import sys
import zlib
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from hmac import compare_digest
from pathlib import Path

MAX_BYTES = 200_000_000
"""Room for the steps of about a hundred books. Past it, the older half of the entries is dropped."""
BUSY_SECONDS = 0.5
"""How long to wait while another process writes. Judging the step again would seldom take longer."""

_SEAL_BYTES = 32
_IS_OVER = """SELECT (page_count - freelist_count) * page_size > ?
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def user_cache() -> Path | None:
    """The folder to use, if any. No project's settings can choose it, and nor does the working directory."""
    from platformdirs import user_cache_path

    if os.environ.get("PROOFCHECK_NO_CACHE"):
        return None
    folder = Path(os.environ.get("PROOFCHECK_CACHE_DIR") or user_cache_path("proofcheck", appauthor=False))
    return folder if folder.is_absolute() else None


@cache
def source_digest() -> str:
    """Changes with any edit of proofcheck's own code or data, whether or not the version number does."""
    digest = blake2b()
    for folder, inside, names in os.walk(Path(__file__).parents[2]):
        inside[:] = sorted(set(inside) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith((".py", ".html", ".tex", ".toml")):
                digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()


def _installation() -> bytes:
    """A digest of the code, of Python, and of the version and time of installing of every library."""
    libraries = set()
    for folder in sys.path:
        with suppress(OSError), os.scandir(folder) as entries:
            libraries |= {(each.name, each.stat().st_mtime_ns) for each in entries if each.name.endswith(".dist-info")}
    return blake2b(repr((source_digest(), sys.version, sys.prefix, sorted(libraries))).encode()).digest()


class Cache:
    """Bytes by key. Make it in the process that uses it, since a connection does not survive a fork."""

    def __init__(self, folder: Path) -> None:
        self._path, self._secret = folder / "verdicts.sqlite", _installation()
        self._database: sqlite3.Connection | None = None

    def get(self, key: bytes) -> bytes | None:
        match self._query("SELECT value FROM entries WHERE key = ?", self._seal(key)):
            case (bytes(value),) if compare_digest(value[:_SEAL_BYTES], self._seal(key, value[_SEAL_BYTES:])):
                return zlib.decompress(value[_SEAL_BYTES:])
        return None

    def put(self, key: bytes, content: bytes) -> None:
        packed = zlib.compress(content, 1)
        self._query("REPLACE INTO entries VALUES (?, ?)", self._seal(key), self._seal(key, packed) + packed)
        if self._query(_IS_OVER, MAX_BYTES) == (1,):
            self._query("DELETE FROM entries WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM entries)")

    def _seal(self, key: bytes, content: bytes = b"") -> bytes:
        return blake2b(blake2b(key).digest() + content, key=self._secret, digest_size=_SEAL_BYTES).digest()

    def _query(self, statement: str, *values: object) -> object:
        """The first row, if there is one. A damaged database is deleted, and the next query starts a new one."""
        try:
            self._database = self._database or self._connect()
            return self._database.execute(statement, values).fetchone()
        except (sqlite3.Error, OSError, UnicodeError) as error:
            self._database = None
            if isinstance(error, UnicodeError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                with suppress(OSError):
                    self._path.unlink()
            return None

    def _connect(self) -> sqlite3.Connection:
        # Entries quote the user's documents, so nobody else may read them.
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o600))
        database = sqlite3.connect(self._path, timeout=BUSY_SECONDS, isolation_level=None)
        database.execute("PRAGMA synchronous = OFF")  # After a power cut, a torn entry fails its seal.
        database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)")
        return database
