"""Lay today's views over the tables of a warehouse that another labelaudit wrote.

Only the stored tables have a format version. The views go into a database in memory, so the file
is never written to.
"""

import re
from pathlib import Path

from ..errors import InputError
from .catalog import SQL, catalog, kept, macros, upstream
from .comments import OWN_TABLES, relation_row
from .queries import LOAD_AGAIN, one_number
from .quoting import identifier, literal
from .rows import column, insert, one_row
from .sessions import Connection


def _upgrades(connection: Connection, stored: str) -> dict[str, str]:
    """For each table that the file's format had otherwise, a query that gives today's form."""
    (version,) = one_row(connection, f"select format_version from {stored}.release")
    path = Path(SQL, "upgrades", f"format_{version}.sql")
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    queries = re.findall(r"create view (\w+) as\s(.*?);", text, re.DOTALL)
    return {name: query.replace("stored.", f"{stored}.") for name, query in queries}


def overlay(connection: Connection, stored: str, into: str, *, is_alone: bool) -> None:
    """Make today's relations in the database `into`, over the tables of `stored`.

    A warehouse that is alone in its session gets the tables that are unchanged through the search
    path. That keeps their `rowid`, and whatever the user added to the file.
    """
    queries = _upgrades(connection, stored)
    held = column(connection, f"select name from (show tables from {stored}.main)")
    connection.execute(";".join([f"use {into}", *macros().values(), catalog()["relations"].query]))
    lacking, listed = set(), []
    for name in (*OWN_TABLES, *(name for name in catalog() if name in kept())):
        file, row = catalog().get(name), relation_row(name)
        if file and file.build == "view":
            queries[name] = file.query
            is_lacking = bool(file.reads & lacking)
        else:
            is_lacking = name not in queries and name not in held
        if is_lacking:
            lacking.add(name)
            row["needs"] = ["a later format"]
            # It must not fall through to an earlier view of the same name.
            queries[name] = f"select 1 where error({literal(f'{name} {LOAD_AGAIN}')})"
        elif not is_alone and name != "relations":
            queries.setdefault(name, f"from {stored}.{name}")
        listed.append(row)
    views = (f"create view {n} with (defer_binding) as {query}\n" for n, query in queries.items())
    connection.execute(";".join(views))
    insert(connection, "relations", listed)
    if is_alone:
        schemas = f"select schema_name from duckdb_schemas() where database_name = '{stored}'"
        own = sorted(column(connection, schemas), key=lambda name: name != "main")
        path = ",".join([f"{into}.main", *(f"{stored}.{identifier(name)}" for name in own)])
        connection.execute(f"set search_path = {literal(path)}")


def recompute_claims(connection: Connection, query: str | None) -> None:
    """If the query reads claims, take their numbers from today's views, not those of the load."""
    words = set(re.findall(r"\w+", query.lower())) if query else {"claims"}
    if "claims" not in upstream(words, through_tables=False):
        return
    connection.execute(
        "create table _claims as from claims; create or replace view claims as from _claims"
    )
    computed = connection.execute("select claim_no, query from claims where computed is not null")
    for claim_no, own_query in computed.fetchall():
        try:
            value, note = one_number(connection, own_query)
        except InputError:
            value, note = None, f"its query {LOAD_AGAIN}"
        connection.execute(
            f"update _claims set computed = {literal(value)}, note = {literal(note)} "
            f"where claim_no = {literal(claim_no)}"
        )
