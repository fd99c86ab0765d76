"""Open a warehouse for reading, and run users' SQL on it safely."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from .errors import InputError, nearest
from .interrupts import SESSIONS
from .quoting import identifier, literal

FORMAT_VERSION = 1
MOST_MEMORY_MB = 3000
Connection = duckdb.DuckDBPyConnection


def new_session(threads: int | None = None, memory_limit: str | None = None) -> Connection:
    """A private DuckDB instance that downloads nothing and sees no Python variables."""
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        "temp_directory": "",
    }
    for setting, value in (
        ("threads", threads or os.environ.get("LABELAUDIT_THREADS")),
        ("memory_limit", memory_limit or os.environ.get("LABELAUDIT_MEMORY_LIMIT")),
    ):
        if value:
            config[setting] = value
    try:
        connection = duckdb.connect(config=config)
    except duckdb.Error as error:
        raise InputError(f"bad threads or memory limit: {error}") from None
    SESSIONS.add(connection)
    connection.execute("set enable_progress_bar = false")
    return connection


def limit_memory(connection: Connection, megabytes: int) -> bool:
    """Set a default limit, unless the user has set one. Spilling to disk costs little."""
    if os.environ.get("LABELAUDIT_MEMORY_LIMIT"):
        return False
    if hasattr(os, "sysconf"):
        megabytes = min(megabytes, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 21)
    connection.execute(f"set memory_limit = '{megabytes}MiB'")
    return True


def seal(connection: Connection) -> None:
    """From here on, no SQL can touch a file outside the attached databases."""
    connection.execute("set enable_external_access = false; set lock_configuration = true")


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


def one_row(connection: Connection, query: str) -> tuple[Any, ...]:
    row = connection.execute(query).fetchone()
    if row is None:
        raise InputError("the warehouse is damaged: a table that cannot be empty is empty")
    return row


def column(connection: Connection, query: str) -> list[Any]:
    return [row[0] for row in connection.execute(query).fetchall()]


def records(connection: Connection, query: str) -> list[dict[str, Any]]:
    result = connection.execute(query)
    names = [described[0] for described in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def holds_gated_text(connection: Connection) -> bool:
    return bool(one_row(connection, "select count(*) from gated_texts")[0])


def not_available(connection: Connection, query: str) -> str | None:
    """Why a table that the query reads was left empty, if one was."""
    (tree,) = one_row(connection, f"select json_serialize_sql({literal(query)})")
    named = set(re.findall(r'"table_name":"(\w+)"', tree.lower()))
    skipped = connection.execute("""
        select r.name, a.note from relations as r, analyses as a
        where not a.has_run and list_contains(r.needs, a.analysis) order by a.analysis != 'rows'
    """).fetchall()
    return next((f"{name} {note}" for name, note in skipped if name in named), None)


def select(connection: Connection, query: str, *, hide_values: bool = False) -> Connection:
    """Run one read-only statement that a user or a manifest wrote.

    DuckDB's errors can quote the data, so `hide_values` keeps only those raised before any is read.
    """
    kinds = duckdb.StatementType
    try:
        statements = connection.extract_statements(query)
        if len(statements) != 1:
            raise InputError("give exactly one SQL statement")
        inner = re.sub(r"(?i)^\s*(explain(\s+analy[sz]e)?|pivot\b.*)", "", query, flags=re.DOTALL)
        if statements[0].type != kinds.SELECT and not (
            inner != query
            and all(s.type == kinds.SELECT for s in connection.extract_statements(inner))
        ):
            raise InputError("only SELECT is allowed: the warehouse is read-only")
        return connection.execute(query)
    except duckdb.Error as error:
        raise InputError(explained(connection, error, hide_values)) from None


def explained(connection: Connection, error: duckdb.Error, hide_values: bool) -> str:
    if isinstance(error, duckdb.PermissionException):
        return "SQL cannot read or write files here"
    message = str(error).split("\n\nLINE ")[0].strip()
    if missing := re.match(r'Catalog Error: Table with name "?(.+?)"? does not exist', message):
        names = column(connection, "select name from relations where topic != 'macros'")
        hint = nearest(missing[1], names) or " `labelaudit sql --list` shows them."
        return f"no table or view named {missing[1]!r}.{hint}"
    if hide_values and not isinstance(error, duckdb.ParserException):
        return f"{type(error).__name__}; details are withheld, as the warehouse holds gated text"
    return message


def listing(connection: Connection, name: str | None) -> Connection:
    """The tables and views with their columns, or what the columns of one mean."""
    if name:
        select(connection, f"describe {identifier(name)}")
        return connection.execute(f"""
            select column_name as "column", lower(data_type) as type, comment
            from duckdb_columns() where lower(table_name) = lower({literal(name)})
            and database_name = current_database() order by column_index""")
    return connection.execute("""
        select name, array_to_string(columns, ', ') as columns from relations
        where topic not in ('macros', 'rows', 'details')
        order by topic in ('counts', 'tables'), topic != 'files', topic, name""")
