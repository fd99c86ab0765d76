"""The statements that take a release from its files to the count tables, in Spark's SQL."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp, parse_one

from ...loaders.files.columns import Plan, Table
from ...loaders.labels.adapters import adapter_views
from ...loaders.labels.predictions import NO_ANNOTATIONS, predictions_query
from ...loaders.labels.store import Stored, store_labels
from ...loaders.sources.release import Release
from ...warehouse.catalog import SqlFile
from ...warehouse.sessions import Connection
from .translate import small_tables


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

    def store(self, plan: Plan) -> Table:
        files = self.open_files(plan)
        query = plan.shape(files)
        self.add_numbered(plan.name, query)
        names = parse_one(query, read="duckdb", into=exp.Select).named_selects
        return replace(files, sql=plan.name, columns=names)

    def add_numbered(self, name: str, query: str) -> None:
        numbered = f"select *, monotonically_increasing_id() as rowid from ({query})"
        self.add(name, numbered, is_table=True)

    def add_labels(self) -> Stored:
        stored = store_labels(self.release, self.store)
        if not stored.annotations:
            self.add_numbered("annotations", NO_ANNOTATIONS)
        self.add_numbered("predictions", predictions_query(stored))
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
