"""The statements that take a release from its files to the count tables, in Spark's SQL."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from sqlglot import exp, parse_one

from ...loaders.files.columns import LEFT_OUT, TAGS, Plan, StoredTable, Table
from ...loaders.labels.adapters import adapter_views
from ...loaders.labels.predictions import NO_ANNOTATIONS, predictions_query
from ...loaders.labels.store import Stored, store_labels
from ...loaders.sources.release import Release
from ...manifest.model import FIRST_PREDICTIONS
from ...warehouse.catalog import SqlFile
from ...warehouse.quoting import identifier
from ...warehouse.sessions import Connection
from .translate import small_tables

# Rows on Spark have no order, so each stands for a record of its own and has no line.
ORIGINS = """
    select rowid as row_no, {} as file_no, -1 - rowid as record, false as lacks_path from {}"""


class Job(ABC):
    """A cluster runs these statements, and a script prints them."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self.adapters: dict[str, str] = {}

    @abstractmethod
    def add(self, name: str, query: str, *, is_table: bool) -> None: ...

    @abstractmethod
    def open_files(self, plan: Plan) -> Table:
        """Make a view of a section's files, with every column as text."""

    def store(self, plan: Plan) -> StoredTable:
        files = self.open_files(plan)
        cells = ", ".join(f"coalesce({identifier(name)}, '')" for name in files.columns)
        is_blank = f"case when not is_filled(concat({cells})) then 'blank' end"
        shaped = plan.shape(files.adding({}, TAGS | {LEFT_OUT: is_blank}))
        selected = parse_one(shaped, read="duckdb", into=exp.Select).named_selects
        names = [name for name in selected if identifier(name) not in TAGS]
        listed = ", ".join(map(identifier, names))
        self.add_numbered(plan.name, f"select {listed} from ({shaped}) where {LEFT_OUT} is null")
        stored = StoredTable(files.name, plan.name, names, files.first_row)
        if plan.gives != "gathered rows":
            file_no = self.account_for(plan, files, shaped)
            stored.origins = ORIGINS.format(file_no, plan.name)
        return stored

    def account_for(self, plan: Plan, files: Table, shaped: str) -> int:
        """Count a section's rows for the ledger, which takes its files as one. Gives its number."""
        return 0

    def add_numbered(self, name: str, query: str) -> None:
        numbered = f"select *, monotonically_increasing_id() as rowid from ({query})"
        self.add(name, numbered, is_table=True)

    def add_labels(self) -> Stored:
        stored = store_labels(self.release, self.store)
        if not stored.annotations:
            self.add_numbered("annotations", NO_ANNOTATIONS)
        self.add_numbered("predictions", predictions_query(stored))
        for number, table in enumerate(stored.predictions, FIRST_PREDICTIONS):
            own = f"from predictions where source_no = {number}"
            table.origins = table.origins and table.origins.replace(f"from {table.sql}", own)
        self.adapters = adapter_views(self.release.manifest, stored, is_portable=True)
        return stored

    def add_steps(self, connection: Connection, steps: list[SqlFile]) -> Iterator[SqlFile]:
        """Add the manifest's small tables, then each step, yielding it once it is made."""
        for name, query in (*small_tables(connection, steps), *self.adapters.items()):
            self.add(name, query, is_table=False)
        for file in steps:
            if file.layer != "tables":
                self.add(file.name, file.query, is_table=file.build != "view")
                yield file
