"""Make the tables that Python fills, and store the manifest's own statements in them."""

import re

from ..loaders.files.reader import Reader
from ..loaders.labels.store import Stored
from ..loaders.metadata.declarations import declared_tables
from ..loaders.metadata.lexicons import lexicon_terms
from ..warehouse.catalog import SQL, macros, read_sql
from ..warehouse.rows import insert
from ..warehouse.sessions import Connection


def create_base_tables(connection: Connection) -> None:
    connection.execute(f"begin; {macros()}")
    for file in sorted(SQL.glob("tables/*.sql")):
        connection.execute(read_sql(file).query)
    connection.execute("commit")
    names = re.findall(r"create macro \"?(\w+)", macros())
    insert(connection, "relations", ({"name": name, "topic": "macros"} for name in names))


def store_declarations(reader: Reader, stored: Stored) -> None:
    """Fill the small tables that the row-level SQL reads."""
    sources = [stored.items, stored.annotations, *stored.predictions]
    tables = declared_tables(reader.release.manifest, [one and one.name for one in sources])
    for name, rows in (tables | {"lexicon_terms": lexicon_terms(reader)}).items():
        insert(reader.connection, name, rows)
