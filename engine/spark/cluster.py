"""Run the row-level SQL on Spark, and bring back only the count tables."""

import os
import re
import shutil
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import reduce
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...loaders.files.columns import LEFT_OUT, Plan, Table
from ...loaders.files.delimited import find_dialect
from ...loaders.files.headers import HEAD_ROWS, column_names
from ...loaders.files.one_file import Relation
from ...loaders.files.reader import Reader
from ...loaders.labels.store import Stored
from ...loaders.sources.folders import Located
from ...loaders.sources.release import Release
from ...manifest.sections import File
from ...warehouse.quoting import identifier
from ...warehouse.rows import Rows, insert
from .job import Job
from .sources import CSV_OPTIONS, locate, refuse_unsupported
from .translate import comes_back, row_level_steps, translate


class Cluster(Job):
    def __init__(self, release: Release, session: Any) -> None:
        super().__init__(release)
        self.session = session
        self.inputs: Rows = []
        self.reading = "the release"
        self.reader: Reader

    def add(self, name: str, query: str, *, is_table: bool) -> None:
        frame = self.session.sql(translate(query))
        (frame.localCheckpoint() if is_table else frame).createOrReplaceTempView(name)

    def _first_row(self, query: str) -> Any:
        return self.session.sql(translate(query)).first()

    def _csv(self, places: list[str], spec: File, wanted: Collection[str]) -> Any:
        head = [f"{row[0]}\n" for row in self.session.read.text(places[0]).head(HEAD_ROWS)]
        dialect, (line, _) = find_dialect(Located(self.reading, Path()), head, spec, wanted)
        if line > 1:
            raise InputError(f"{self.reading}: for Spark, the header must be the first line")
        # A file whose cells span lines cannot be split among executors, so that is asked for only
        # where it is likely. Elsewhere such a cell stops the load.
        may_span = bool(getattr(spec, "text", None)) or any('"' in text for text in head)
        return self.session.read.options(
            **CSV_OPTIONS,
            sep=dialect.separator,
            encoding=spec.encoding,
            multiLine=may_span,
            ignoreLeadingWhiteSpace=dialect.is_spaced,
            enforceSchema=False,
        ).csv(places)

    def open_files(self, plan: Plan) -> Table:
        from pyspark.sql import functions

        spec, role, wanted = plan.spec, plan.role, plan.wanted
        self.reading = ", ".join(spec.path)
        kind, places = locate(self.release, spec, role)
        if kind == "table":
            frame = reduce(lambda a, b: a.unionByName(b), map(self.session.table, places))
        else:
            frame = (
                self._csv(places, spec, wanted)
                if kind == "csv"
                else self.session.read.parquet(*places)
            )
        names = column_names(Located(self.reading, Path()), frame.columns, wanted)
        cells = []
        for place, (name, (_, stored)) in enumerate(zip(names, frame.dtypes, strict=True)):
            cell = functions.col(f"c{place}")
            cell = functions.to_json(cell) if "<" in stored else cell.cast("string")
            if stored in ("double", "float"):
                cell = functions.regexp_replace(cell, r"\.0$|^NaN$", "")
            cells.append(functions.nullif(cell, functions.lit("")).alias(name))
        numbered = frame.toDF(*(f"c{place}" for place in range(len(names))))
        numbered.select(*cells).createOrReplaceTempView("_file")
        for key in [key for key in self.release.used if key[0] == role]:
            del self.release.used[key]
        self.inputs += [{"role": role, "name": name} for name in spec.path]
        if not self._first_row("select 1 from _file"):
            raise InputError(f"{self.reading} has no rows of {role}")
        return Table(self.reading, "_file", names, self._first_row)

    def account_for(self, plan: Plan, files: Table, shaped: str) -> int:
        account = self.reader.new_account(Located(files.name, Path(files.name)), Relation("", []))
        counts = self.session.sql(
            translate(f"select {LEFT_OUT}, count(*) from ({shaped}) group by 1")
        )
        for outcome, n_rows in counts.collect():
            account.n_records += n_rows
            account.left_out.update({outcome: n_rows} if outcome else {})
        return account.file_no

    def open(self, reader: Reader) -> tuple[Stored, dict[str, str]]:
        """Read the release on the cluster. The warehouse gets its tables' columns and no rows."""
        self.reader, connection = reader, reader.connection
        stored = self.add_labels()
        self.reading = "the release"
        for name in ("items", "annotations", "predictions"):
            columns = self.session.table(name).columns[:-1]
            typed = (
                f"{identifier(c)} {'integer' if c == 'source_no' else 'varchar'}" for c in columns
            )
            connection.execute(f"create table {name} ({', '.join(typed)})")
        return stored, self.adapters

    def collect_counts(self, reader: Reader, progress: Callable[[str], None]) -> None:
        connection = reader.connection
        for file in self.add_steps(connection, row_level_steps()):
            progress(f"Spark: {file.name.replace('_', ' ')}")
            frame = self.session.table(file.name)
            if file.name == "repeated_ratings" and not frame.where("rests_on_file_order").isEmpty():
                raise InputError(
                    "an item has conflicting labels from one rater, and rows on Spark have no "
                    "order. Give [annotations] an `order` column that tells them apart, or remove "
                    "the repeats"
                )
            if file.name == "refusals" and (refusal := frame.first()):
                raise InputError(f"{refusal.file}: {refusal.message}")
            if comes_back(file):
                connection.execute(f"delete from {file.name}")
                rows = frame.toLocalIterator()
                while batch := list(islice(rows, 50_000)):
                    insert(connection, file.name, (row.asDict() for row in batch))


def start_session(master: str | None) -> Any:
    if not find_spec("pyspark"):
        raise InputError(
            '--engine spark needs the spark extra: in a clone, run pip install ".[spark]"'
        )
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=home and str(Path(home, "bin"))):
        raise InputError(
            "--engine spark needs Java 17 or later: install it, and set JAVA_HOME or PATH"
        )
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    # It would print the whole query plan before each error that we explain in a line.
    PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True
    settings: dict[str, Any] = {
        "spark.ui.showConsoleProgress": False,
        "spark.log.level": "OFF",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.runSQLOnFiles": False,
        # With it on, Spark's optimiser fails on a union of checkpointed results.
        "spark.sql.constraintPropagation.enabled": False,
        # Otherwise "${x}" in users' text would be read as a variable.
        "spark.sql.variable.substitute": False,
        # Otherwise a ragged row would pass if the columns at fault were not read.
        "spark.sql.csv.parser.columnPruning.enabled": False,
    }
    if master:
        settings["spark.master"] = master
    if master and master.startswith("local"):
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings |= dict.fromkeys(("spark.driver.host", "spark.driver.bindAddress"), "127.0.0.1")
        settings |= {"spark.ui.enabled": False, "spark.sql.shuffle.partitions": os.cpu_count() or 2}
    builder: Any = SparkSession.builder
    return builder.appName("labelaudit").config(map=settings).getOrCreate()


@contextmanager
def connected(release: Release, master: str | None) -> Iterator[Cluster]:
    refuse_unsupported(release.manifest)
    cluster = None
    try:
        with warnings.catch_warnings(action="ignore"):
            cluster = Cluster(release, start_session(master))
            yield cluster
    except Exception as error:
        if not type(error).__module__.startswith(("pyspark", "py4j")):
            raise
        causes = re.findall(r"\[[A-Z_.]{8,}\].*|\w+(?:Exception|Error): .*", str(error)) or [
            str(error).strip()
        ]
        where = f"Spark failed on {cluster.reading}" if cluster else "Spark did not start"
        raise InputError(f"{where}: {causes[-1].splitlines()[0][:300]}") from None
    finally:
        if cluster:
            cluster.session.stop()
