"""Run the row-level SQL on Spark, and bring back only the count tables."""

import re
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...loaders.files.columns import LEFT_OUT, Plan, Table
from ...loaders.files.delimited import find_dialect
from ...loaders.files.headers import HEAD_ROWS, as_wanted, column_names
from ...loaders.files.one_file import Relation
from ...loaders.files.reader import Reader
from ...loaders.labels.store import Stored
from ...loaders.sources.folders import Located
from ...loaders.sources.release import Release
from ...manifest.sections import File
from ...warehouse.quoting import identifier
from ...warehouse.rows import Rows, insert
from .job import Job
from .session import checkpoints_to_storage, start_session
from .sources import CSV_OPTIONS, locate, refuse_unsupported
from .translate import comes_back, row_level_steps, translate


class Cluster(Job):
    def __init__(self, release: Release, session: Any) -> None:
        super().__init__(release)
        self.session = session
        self.has_storage = checkpoints_to_storage(session)
        self.inputs: Rows = []
        self.reading = "the release"
        self.reader: Reader

    def add(self, name: str, query: str, *, is_table: bool) -> None:
        frame = self.session.sql(translate(query))
        if is_table:
            frame = frame.checkpoint() if self.has_storage else frame.localCheckpoint()
        frame.createOrReplaceTempView(name)

    def _first_row(self, query: str) -> Any:
        return self.session.sql(translate(query)).first()

    def _csv(self, places: list[str], spec: File, wanted: Collection[str]) -> Any:
        # Spark can split only a file whose line ends are single bytes.
        is_wide = spec.encoding.startswith(("utf-16", "utf-32"))
        whole_lines = {"sep": "\x01", "quote": "", "encoding": spec.encoding, "multiLine": is_wide}
        lines = self.session.read.options(**whole_lines).csv(places[0], "line string")
        head = [f"{row[0] or ''}\n" for row in lines.head(HEAD_ROWS)]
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
            multiLine=may_span or is_wide,
            ignoreLeadingWhiteSpace=dialect.is_spaced,
            enforceSchema=False,
        ).csv(places)

    def open_files(self, plan: Plan) -> Table:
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
        names = as_wanted(
            column_names(Located(self.reading, Path()), frame.columns, wanted), wanted
        )
        cells = [
            f"spark_to_json(c{place})" if "<" in kind else f"as_text(c{place})"
            for place, (_, kind) in enumerate(frame.dtypes)
        ]
        frame.toDF(*(f"c{place}" for place in range(len(names)))).createOrReplaceTempView("_typed")
        listed = (f"nullif({c}, '') as {identifier(n)}" for c, n in zip(cells, names, strict=True))
        self.add("_file", f"select {', '.join(listed)} from _typed", is_table=False)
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


@contextmanager
def connected(release: Release, master: str | None) -> Iterator[Cluster]:
    refuse_unsupported(release.manifest)
    cluster = None
    try:
        with warnings.catch_warnings(action="ignore"):
            cluster = Cluster(release, start_session(master))
            yield cluster
    except Exception as error:
        if not type(error).__module__.startswith(("pyspark", "py4j", "grpc")):
            raise
        causes = re.findall(r"\[[A-Z_.]{8,}\].*|\w+(?:Exception|Error): .*", str(error)) or [
            str(error).strip()
        ]
        where = f"Spark failed on {cluster.reading}" if cluster else "Spark did not start"
        raise InputError(f"{where}: {causes[-1].splitlines()[0][:300]}") from None
    finally:
        if cluster:
            cluster.session.stop()
