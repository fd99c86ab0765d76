"""Run SQL that a user or a manifest wrote, and explain what stops it."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from threading import Timer

import duckdb

from ..errors import InputError, nearest
from .quoting import identifier, literal
from .rows import column, one_row
from .sessions import Connection

MAX_QUERY_SECONDS = 300
LOAD_AGAIN = "needs more than this warehouse stored: load it again"
NO_ROW = "no row fits it"


@contextmanager
def time_limit(connection: Connection) -> Iterator[None]:
    """A stranger's query may never end."""
    timer = Timer(MAX_QUERY_SECONDS, connection.interrupt)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def holds_gated_text(connection: Connection) -> bool:
    return bool(one_row(connection, "select count(*) from gated_texts")[0])


def not_available(connection: Connection, query: str, *, ignoring: str = "") -> str | None:
    """Why a table that the query reads is empty or lacking, if one is."""
    (tree,) = one_row(connection, f"select json_serialize_sql({literal(query)})")
    named = set(re.findall(r'"table_name":"(\w+)"', tree.lower()))
    done = connection.execute("select analysis, if(has_run, null, note) from analyses").fetchall()
    obstacles = dict(done) | {ignoring: None}
    for name, needs in connection.execute("select name, needs from relations").fetchall():
        # A need that the warehouse has no record of is younger than the warehouse.
        for need in needs if name in named and needs else ():
            if note := obstacles.get(need, LOAD_AGAIN):
                return f"{name} {note}"
    return None


def columns_of(connection: Connection, name: str) -> list[str]:
    """A relation's columns. Those that a load recorded spare planning the view twice."""
    recorded = f"select unnest(columns) from relations where name = {literal(name)}"
    return column(connection, recorded) or column(connection, f"describe {identifier(name)}")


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


def one_number(connection: Connection, query: str) -> tuple[float | None, str | None]:
    """The number that a claim's query gives, or why it gives none."""
    if reason := not_available(connection, query):
        return None, reason
    is_gated = holds_gated_text(connection)
    try:
        with time_limit(connection):
            rows = select(connection, query, hide_values=is_gated).fetchmany(2)
    except duckdb.Error as error:
        raise InputError(explained(connection, error, is_gated)) from None
    if len(rows) != 1:
        return None, "several rows with different values fit it" if rows else NO_ROW
    if len(rows[0]) != 1:
        raise InputError("the query must return one column")
    (value,) = rows[0]
    if isinstance(value, str):
        (value,) = column(connection, f"select as_number({literal(value)})")
        if value is None:
            raise InputError("the query must return a number")
    if value is not None and not isinstance(value, int | float | Decimal):
        raise InputError("the query must return a number")
    if value is None or not math.isfinite(value):
        return None, "the value is undefined on this release"
    return float(value), None
