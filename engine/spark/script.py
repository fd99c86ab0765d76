"""Our SQL for one release as a Spark script, for people to run themselves."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from ...loaders.files.columns import Plan, Table
from ...loaders.files.reader import Reader
from ...loaders.labels.shapes import wanted_columns
from ...loaders.sources.release import Release
from ...manifest.sections import File, Predictions
from ...text import UNPRINTABLE
from ...warehouse.catalog import catalog, upstream
from ...warehouse.quoting import identifier, literal
from ...warehouse.sessions import new_session
from ..base_tables import create_base_tables, store_declarations
from .job import Job
from .sources import CSV_OPTIONS, locate, refuse_unsupported
from .translate import row_level_steps, translate

STATISTICS = {
    "base_rates",
    "baselines",
    "annotator_bias",
    "pair_agreement",
    "agreement",
    "lexicon_scores",
    "system_scores",
}


class Script(Job):
    """It reads no labels, so it takes the manifest's word for the files' columns."""

    def __init__(self, release: Release) -> None:
        super().__init__(release)
        database = "labelaudit_" + re.sub(r"[^A-Za-z0-9]", "_", release.manifest.name)
        self.statements = [
            "SET spark.sql.variable.substitute = false",
            "SET spark.sql.legacy.javaCharsets = true",
            f"CREATE DATABASE {database}",
            f"USE {database}",
        ]

    def add(self, name: str, query: str, *, is_table: bool) -> None:
        kind = f"TABLE {name} USING parquet" if is_table else f"TEMPORARY VIEW {name}"
        self.statements.append(f"CREATE {kind} AS\n{translate(query)}")

    def _source(self, kind: str, place: str, spec: File) -> str:
        if kind == "table":
            return place
        name, options = f"file_{len(self.statements)}", {"path": place}
        if kind == "csv":
            options |= CSV_OPTIONS | {
                "multiLine": "true",
                "sep": spec.separator or ",",
                "encoding": spec.encoding,
            }
        listed = ", ".join(f"{key} {translate(literal(value))}" for key, value in options.items())
        self.statements.append(f"CREATE TEMPORARY VIEW {name} USING {kind} OPTIONS ({listed})")
        return name

    def open_files(self, plan: Plan) -> Table:
        manifest, names = self.release.manifest, list(plan.wanted)
        if isinstance(plan.spec, Predictions):
            # A load also looks for the usual names of answers, and for later tasks' columns.
            stated = {"item_id", *wanted_columns(manifest, plan.spec)}
            names = [n for n in names if n in stated - {t.column for t in manifest.tasks[1:]}]
        table = Table(", ".join(plan.spec.path), f"{plan.name}_file", names, lambda query: None)
        table.keeps_own_columns = False
        query = plan.shape(table)
        table.columns = [name for name in dict.fromkeys(names) if identifier(name) in query]
        cast = ", ".join(f"as_text({c}) as {c}" for c in map(identifier, table.columns))
        kind, places = locate(self.release, plan.spec, plan.role)
        sources = [self._source(kind, place, plan.spec) for place in places]
        selects = (f"select {cast} from {source}" for source in sources)
        self.add(table.sql, " union all ".join(selects), is_table=False)
        return table


def script(release: Release) -> str:
    refuse_unsupported(release.manifest)
    written = Script(release)
    stored = written.add_labels()
    names = upstream(STATISTICS | {step.name for step in row_level_steps()}, through_tables=True)
    with new_session() as connection, TemporaryDirectory() as scratch:
        create_base_tables(connection)
        store_declarations(Reader(connection, release, Path(scratch)), stored)
        list(written.add_steps(connection, [f for f in catalog().values() if f.name in names]))
    text = ";\n\n".join(written.statements) + ";"
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
