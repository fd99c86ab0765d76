"""Find a warehouse, and open it for reading."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ..errors import InputError
from .quoting import literal
from .rows import one_row, records
from .sessions import MOST_MEMORY_MB, Connection, limit_memory, new_session, seal

FORMAT_VERSION = 2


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


def _attach(connection: Connection, path: Path, alias: str) -> None:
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
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} was written by a later labelaudit (warehouse format {version}; this one reads "
            f"up to {FORMAT_VERSION}): upgrade labelaudit to use it"
        )


def definitions(connection: Connection) -> str:
    """A checksum of the installed SQL, and of the views that the warehouse holds."""
    paths = sorted(Path(__file__).parents[1].glob("sql/**/*.sql"), key=str)
    installed = zlib.crc32(b"".join(path.read_bytes() for path in paths))
    # A view's SQL is reworded when it is stored, but a view that is replaced loses its comment.
    views = connection.execute(
        "select view_name, comment from duckdb_views() where database_name = 'warehouse'"
    )
    return f"{installed:x}-{zlib.crc32(repr(sorted(views.fetchall(), key=str)).encode()):x}"


@contextmanager
def attached(**paths: Path) -> Iterator[Connection]:
    """A sealed connection with each file under its alias, read-only and as it was stored."""
    with ExitStack() as stack:
        spills = ""
        # Spills may hold gated text, so their folder is private. Without one, nothing spills.
        with suppress(OSError):
            spills = stack.enter_context(TemporaryDirectory(prefix="labelaudit-"))
        connection = stack.enter_context(new_session())
        for alias, path in paths.items():
            _attach(connection, path, alias)
            connection.execute(f"use {alias}")
        limit_memory(connection, MOST_MEMORY_MB)
        connection.execute(f"set temp_directory = {literal(spills)}")
        seal(connection)
        yield connection


@contextmanager
def reading(warehouse: Path, query: str | None = None) -> Iterator[Connection]:
    """A warehouse with today's views. `query` says what will be read, if that is known."""
    with attached(warehouse=warehouse) as connection:
        if records(connection, "from release")[0].get("definitions") != definitions(connection):
            from .upgrade import overlay, recompute_claims

            overlay(connection, "warehouse", "memory", is_alone=True)
            recompute_claims(connection, query)
        yield connection
