"""The Python API: the command line's operations, with pandas frames in and out."""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from .errors import InputError
from .reports import canned
from .reports.definitions import REPORTS
from .warehouse.opening import attached, find, reading
from .warehouse.queries import not_available, select
from .warehouse.quoting import literal
from .warehouse.sessions import new_session

UNREADABLE_TYPES = (pd.CategoricalDtype, pd.IntervalDtype, pd.PeriodDtype, pd.SparseDtype)
PathLike = str | Path
Names = str | Sequence[str]


def _listed(names: Any) -> list[Any]:
    return [names] if isinstance(names, str | int | Path) else list(names)


@dataclass(frozen=True)
class Warehouse:
    """One release's warehouse. It holds no connection, so there is nothing to close."""

    path: Path

    def sql(self, query: str) -> pd.DataFrame:
        """The rows of one read-only query."""
        with reading(self.path, query) as connection:
            if reason := not_available(connection, query):
                raise InputError(reason)
            try:
                return select(connection, query).df()
            except duckdb.Error as error:
                raise InputError(str(error)) from None

    def report(self, name: str, by: Names = (), task: Names = ()) -> pd.DataFrame:
        """A canned report, with all its columns."""
        name = canned.find_report(name)
        with reading(self.path, REPORTS[name].view) as connection:
            query = canned.report_query(connection, name, _listed(by), _listed(task))
            return connection.execute(query).df()

    def validate(
        self,
        accepted: PathLike | None = None,
        checks: Sequence[PathLike] = (),
        export_suites: PathLike | None = None,
    ) -> pd.DataFrame:
        """Every check's findings, worst first. `export_suites` is a folder to write suites to."""
        from .checks import gate, runner
        from .checks.findings import COLUMNS

        folder = Path(export_suites) if export_suites else None
        with reading(warehouse=self.path) as connection:
            findings = runner.validate(connection, list(map(Path, _listed(checks))), folder)
        if accepted:
            findings = gate.apply_accepted(findings, Path(accepted))
        return pd.DataFrame([finding.row for finding in findings], columns=list(COLUMNS))


def open(db: PathLike | None = None) -> Warehouse:
    """An existing warehouse; by default, the only one in the current folder."""
    path = find(Path(db) if db else None).absolute()
    with attached(warehouse=path):
        return Warehouse(path)


def _answers(**given: Any) -> dict[str, Any]:
    positive = given.pop("positive")
    if isinstance(positive, bool):
        positive = str(positive).lower()
    listed = {name: list(map(str, _listed(own))) for name, own in given.items()}
    return listed | {"positive": None if positive is None else str(positive)}


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def load(
    source: PathLike | pd.DataFrame,
    *,
    label: Names = (),
    item: Names = (),
    annotator: Names = (),
    positive: str | int | None = None,
    files: Names = (),
    encoding: str | None = None,
    data: PathLike | None = None,
    db: PathLike | None = None,
    predictions: PathLike | Sequence[PathLike] = (),
    gated_text: PathLike | None = None,
    ref: str | None = None,
    analyse: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> Warehouse:
    """Build a warehouse from a folder, file, frame, web address, manifest or built-in name.

    With no manifest, it raises a Question if the data can be read in several ways.
    """
    from .draft.opening import Request, opened
    from .engine import pipeline

    answers = _answers(
        label=label, item=item, annotator=annotator, positive=positive, files=files
    ) | {"encoding": encoding}
    with tempfile.TemporaryDirectory() as folder:
        shown_as = None
        if isinstance(source, pd.DataFrame):
            source, shown_as = _saved(source, Path(folder, "frame.parquet")), ""
        request = Request(
            source, answers, None, Path(data) if data else None, ref, False, _say, shown_as
        )
        release, reading_notes, _ = opened(request)
        options = pipeline.Options(
            [Path(path) for path in _listed(predictions)],
            Path(gated_text) if gated_text else None,
            analyse,
            threads,
            memory_limit,
            reading_notes=reading_notes,
        )
        return Warehouse(pipeline.load(release, Path(db) if db else None, options).absolute())


def init(
    source: PathLike,
    *,
    label: Names = (),
    item: Names = (),
    annotator: Names = (),
    positive: str | int | None = None,
    files: Names = (),
    encoding: str | None = None,
    ref: str | None = None,
) -> Path:
    """Write down, as a manifest, how `load` would read a release. Returns the manifest's path."""
    from .draft.opening import Request, write_draft

    answers = _answers(
        label=label, item=item, annotator=annotator, positive=positive, files=files
    ) | {"encoding": encoding}
    return write_draft(Request(source, answers, ref=ref, say=_say))[0]


def _storable(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame whose every column DuckDB can read."""
    # A named index is a column that the user moved there, unless it is a column as well.
    moved = [name for name in frame.index.names if name is not None and name not in frame.columns]
    flat = frame.reset_index(moved) if moved else frame
    names = [
        " ".join(map(str, n)).strip() if isinstance(n, tuple) else str(n) for n in flat.columns
    ]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise InputError(f"the frame has two columns named {min(repeated)!r}")
    columns = {}
    for name, (_, values) in zip(names, flat.reset_index(drop=True).items(), strict=True):
        if isinstance(values.dtype, UNREADABLE_TYPES):
            values = values.astype(object).map(str, na_action="ignore").astype("string")
        columns[name] = values
    return pd.DataFrame(columns)


def _saved(frame: pd.DataFrame, path: Path) -> Path:
    with new_session() as connection:
        connection.register("frame", _storable(frame))
        connection.execute(f"copy frame to {literal(path)}")
    return path


def from_frames(
    manifest: Mapping[str, Any],
    *,
    gold: pd.DataFrame | None = None,
    annotations: pd.DataFrame | None = None,
    predictions: pd.DataFrame | None = None,
    db: PathLike | None = None,
    analyse: bool = False,
) -> Warehouse:
    """Build a warehouse from frames. `manifest` has a manifest's keys, without their paths."""
    from .engine import pipeline
    from .loaders.sources.release import Release
    from .manifest.model import Manifest
    from .manifest.toml_files import validated

    keys = dict(manifest)
    with tempfile.TemporaryDirectory() as folder:
        for role, frame in {
            "gold": gold,
            "annotations": annotations,
            "predictions": predictions,
        }.items():
            if frame is not None:
                _saved(frame, Path(folder, f"{role}.parquet"))
                given = keys.get(role) or {}
                sections = [
                    {"path": f"{role}.parquet", **one}
                    for one in (given if isinstance(given, list) else [given])
                ]
                if role != "predictions" or len(sections) == 1:
                    sections[0]["path"] = f"{role}.parquet"
                keys[role] = sections if role == "predictions" else sections[0]
        # Other files that the manifest names, such as results tables, are in the current folder.
        release = Release(validated(Manifest, keys, "manifest"), Path(), Path(folder))
        path = pipeline.load(release, Path(db) if db else None, pipeline.Options(analyse=analyse))
    return Warehouse(path.absolute())
