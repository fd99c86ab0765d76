"""Our SQL for one release as a Spark script, for people to run themselves."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...loaders.files.columns import Table
from ...loaders.files.reader import Reader
from ...loaders.labels.adapters import adapter_views
from ...loaders.labels.predictions import predictions_query
from ...loaders.labels.store import store_labels
from ...loaders.sources.release import Release
from ...manifest.sections import File
from ...text import UNPRINTABLE
from ...warehouse.catalog import catalog, upstream
from ...warehouse.quoting import literal
from ...warehouse.sessions import new_session
from ..base_tables import create_base_tables, store_declarations
from .cluster import NO_ANNOTATIONS
from .sources import CSV_OPTIONS, locate, refuse_unsupported
from .translate import row_level_steps, small_tables, translate

STATISTICS = {
    "base_rates",
    "baselines",
    "annotator_bias",
    "pair_agreement",
    "agreement",
    "lexicon_scores",
    "system_scores",
}


@dataclass
class Script:
    """Collects the statements that a cluster would run. It reads no labels."""

    release: Release
    statements: list[str] = field(default_factory=list)
    notes: dict[tuple[str, str], tuple[int, str]] = field(default_factory=dict)

    def count(self, query: str) -> int:
        return 0

    def add(self, name: str, query: str, *, is_table: bool) -> None:
        opening = (
            f"CREATE TABLE {name} USING parquet" if is_table else f"CREATE TEMPORARY VIEW {name}"
        )
        self.statements.append(f"{opening} AS\n{translate(query)}")

    def add_numbered(self, name: str, query: str) -> None:
        self.add(
            name, f"select *, monotonically_increasing_id() as rowid from ({query})", is_table=True
        )

    def store(
        self, name: str, spec: File, role: str, wanted: Any, shape: Callable[[Table], str]
    ) -> Table:
        kind, places = locate(self.release, spec, role)
        sources = []
        for place in places:
            sources.append(place if kind == "table" else f"file_{len(self.statements)}")
            options = {"path": place} | (
                CSV_OPTIONS | {"multiLine": "true", "sep": spec.separator or ","}
                if kind == "csv"
                else {}
            )
            listed = ", ".join(
                f"{key} {translate(literal(value))}" for key, value in options.items()
            )
            self.statements += [
                f"CREATE TEMPORARY VIEW {sources[-1]} USING {kind} OPTIONS ({listed})"
            ] * (kind != "table")
        manifest = self.release.manifest
        unused = {task.column for task in manifest.tasks[1:]} if role == "predictions" else set()
        table = Table(
            ", ".join(spec.path),
            "_file",
            [n for n in dict.fromkeys(wanted) if n not in unused],
            lambda query: None,
        )
        table.keeps_own_columns = False
        query = shape(table)
        used = [column for column in table.columns if (table.find(column) or "") in query]
        cast = ", ".join(
            f"cast({table.find(column)} as varchar) as {table.find(column)}" for column in used
        )
        text = " union all ".join(f"select {cast} from {source}" for source in sources)
        self.add_numbered(name, f"with _file as ({text}) {query}")
        return Table(
            table.name,
            name,
            ["item_id", *(c for c in used if role == "predictions")],
            table.first_row,
        )


def script(release: Release) -> str:
    manifest = release.manifest
    refuse_unsupported(manifest)
    database = "labelaudit_" + re.sub(r"[^A-Za-z0-9]", "_", manifest.name)
    written = Script(
        release,
        [
            "SET spark.sql.variable.substitute = false",
            f"CREATE DATABASE {database}",
            f"USE {database}",
        ],
    )
    stored = store_labels(written)
    if not stored.annotations:
        written.add_numbered("annotations", NO_ANNOTATIONS)
    written.add_numbered("predictions", predictions_query(stored))
    names = upstream(STATISTICS | {step.name for step in row_level_steps()}, through_tables=True)
    steps = [file for file in catalog().values() if file.name in names]
    with new_session() as connection, TemporaryDirectory() as scratch:
        create_base_tables(connection)
        store_declarations(Reader(connection, release, Path(scratch)), stored)
        views = [
            *small_tables(connection, steps),
            *adapter_views(manifest, stored, is_portable=True).items(),
        ]
    for name, query in views:
        written.add(name, query, is_table=False)
    for file in steps:
        if file.topic != "tables":
            written.add(file.name, file.query, is_table=file.is_table)
    text = ";\n\n".join(written.statements) + ";"
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
