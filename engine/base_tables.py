"""Make the tables that Python fills, and store the manifest's own statements in them."""

from ..loaders.files.reader import Reader
from ..loaders.labels.store import Stored
from ..loaders.metadata.declarations import declared_tables
from ..loaders.metadata.lexicons import lexicon_terms
from ..loaders.metadata.mappings import apply_map_files
from ..warehouse.catalog import catalog, macros
from ..warehouse.rows import insert
from ..warehouse.sessions import Connection


def create_base_tables(connection: Connection) -> None:
    tables = [file.query for file in catalog().values() if file.layer == "tables"]
    connection.execute(";".join(["begin", *macros().values(), *tables, "commit"]))
    insert(connection, "relations", ({"name": name, "topic": "macros"} for name in macros()))


def store_declarations(reader: Reader, stored: Stored) -> None:
    """Fill the small tables that the row-level SQL reads."""
    apply_map_files(reader)
    sources = [stored.items, stored.annotations, *stored.predictions]
    tables = declared_tables(reader.release.manifest, [one and one.name for one in sources])
    for name, rows in (tables | {"lexicon_terms": lexicon_terms(reader)}).items():
        insert(reader.connection, name, rows)
