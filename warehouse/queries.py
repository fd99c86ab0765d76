"""Run SQL that a user or a manifest wrote, and explain what stops it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

import duckdb

from ..errors import InputError, nearest
from .quoting import identifier, literal
from .rows import column, one_row
from .sessions import Connection

MAX_QUERY_SECONDS = 300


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
