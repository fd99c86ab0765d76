"""Find a warehouse, and open it for reading."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from ..errors import InputError
from .quoting import literal
from .rows import one_row
from .sessions import MOST_MEMORY_MB, Connection, limit_memory, new_session, seal

FORMAT_VERSION = 1


def find(path: Path | None) -> Path:
    """The warehouse that was named, else the only one in the current folder."""
    if path:
        return path
    found = sorted(Path().glob("*.duckdb"))
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"several warehouses here ({', '.join(map(str, found))}); choose with --db"
        )
    raise InputError("no warehouse here. Build one with `labelaudit load`, or name it with --db")


def attach(connection: Connection, path: Path, alias: str = "warehouse") -> None:
    if not path.is_file():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"{path}: no such file")
    # DuckDB would also attach a CSV or SQLite file.
    with path.open("rb") as file:
        if file.read(12)[8:] != b"DUCK":
            raise InputError(f"{path} is not a labelaudit warehouse")
    try:
        connection.execute(f"attach {literal(path.absolute())} as {alias} (read_only)")
        (version,) = one_row(connection, f"select format_version from {alias}.release")
    except duckdb.Error as error:
        if "lock" in str(error).lower().replace("block", "") or "conflict" in str(error).lower():
            raise InputError(f"{path} is open for writing elsewhere; close it first") from None
        raise InputError(f"{path} is not a labelaudit warehouse, or is damaged") from None
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has warehouse format {version}; upgrade labelaudit to read it")


@contextmanager
def reading(**paths: Path) -> Iterator[Connection]:
    """A sealed, read-only connection with each warehouse under its alias; the last is current."""
    with ExitStack() as stack:
        # Spills may hold gated text, so their folder is private. Without one, nothing spills.
        spills = Path(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp")
        spills /= f"labelaudit-{os.urandom(8).hex()}"
        with suppress(OSError):
            spills.mkdir(mode=0o700)
            stack.callback(shutil.rmtree, spills, ignore_errors=True)
        connection = stack.enter_context(new_session())
        for alias, path in paths.items():
            attach(connection, path, alias)
            connection.execute(f"use {alias}")
        limit_memory(connection, MOST_MEMORY_MB)
        if spills.is_dir():
            connection.execute(f"set temp_directory = {literal(spills)}")
        seal(connection)
        yield connection
