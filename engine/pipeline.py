"""One load, from a release to a finished warehouse."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from ..analyses import OPTIONAL, run_analyses
from ..errors import InputError
from ..loaders.files.reader import Reader
from ..loaders.labels.adapters import adapter_views
from ..loaders.labels.annotators import read_people, store_annotator_attributes
from ..loaders.labels.file_suites import file_suites
from ..loaders.labels.gated_text import store_gated_text
from ..loaders.labels.predictions import NO_ANNOTATIONS, predictions_query
from ..loaders.labels.scorers import store_scorers
from ..loaders.labels.store import Stored, store_labels
from ..loaders.metadata.licences import licence_tables
from ..loaders.metadata.user_checks import declared_checks
from ..loaders.paper.results import printed_results
from ..loaders.sources.folders import sha256
from ..loaders.sources.release import DATA_ROLES, Release
from ..manifest.sections import Predictions
from ..warehouse.comments import describe
from ..warehouse.opening import definitions
from ..warehouse.quoting import literal
from ..warehouse.rows import insert
from ..warehouse.sessions import MOST_MEMORY_MB, Connection, limit_memory, new_session
from . import accounting
from .base_tables import create_base_tables, store_declarations
from .edits import store_checksums
from .layers import build_layers
from .provenance import input_rows, load_tables, place_rows
from .replacing import replacing

if TYPE_CHECKING:
    from .spark.cluster import Cluster

LARGE_INPUT_BYTES = 50 << 20
LEAST_MEMORY_MB = 800


@dataclass
class Options:
    predictions: Sequence[Path] = ()
    gated_text: Path | None = None
    analyse: bool = False
    threads: int | None = None
    memory_limit: str | None = None
    engine: str = "duckdb"
    master: str | None = None
    progress: Callable[[str], None] = lambda step: None
    reading_notes: Sequence[dict[str, str | None]] = ()


def _create(path: Path, options: Options, n_input_bytes: int) -> Connection:
    connection = new_session(options.threads, options.memory_limit)
    megabytes = min(max(LEAST_MEMORY_MB, n_input_bytes >> 20), MOST_MEMORY_MB)
    if not options.memory_limit and limit_memory(connection, megabytes):
        connection.execute("set variable may_lift_memory_limit = true")
    # Any DuckDB client can read storage version 1.0. Version 1.3 stores text a third faster,
    # which matters only for large inputs.
    version = "v1.0.0" if n_input_bytes < LARGE_INPUT_BYTES else "v1.3.0"
    # A failed load is thrown away whole, so it needs no write-ahead log.
    connection.execute(f"""
        set temp_directory = {literal(path.parent / "spills")};
        set disabled_compression_methods = 'fsst,zstd';
        set max_vacuum_tasks = 0;
        attach {literal(path)} as warehouse (storage_version '{version}',
            recovery_mode no_wal_writes);
        use warehouse""")
    create_base_tables(connection)
    return connection


def _store_rows(reader: Reader, options: Options) -> tuple[Stored, dict[str, str]]:
    connection, manifest = reader.connection, reader.release.manifest
    stored = store_labels(reader.release, reader.store, connection)
    if not stored.annotations:
        connection.execute(f"create table annotations as {NO_ANNOTATIONS}")
    connection.execute(f"create table predictions as {predictions_query(stored)}")
    store_scorers(reader, stored)
    if options.gated_text:
        store_gated_text(reader, stored, str(options.gated_text))
    return stored, adapter_views(manifest, stored, is_portable=False)


def _fill(
    reader: Reader, hashes: dict[Path, Future[str]], options: Options, cluster: "Cluster | None"
) -> None:
    connection, release = reader.connection, reader.release
    options.progress("reading files")
    stored, adapters = cluster.open(reader) if cluster else _store_rows(reader, options)
    store_declarations(reader, stored)
    people = read_people(reader)
    analyses = OPTIONAL if options.analyse and not cluster else ()
    tables = licence_tables(release) | {
        "printed_results": printed_results(reader),
        "reading_notes": list(options.reading_notes),
        "user_checks": declared_checks(release),
        "file_suites": [] if cluster else file_suites(reader),
    }
    tables["inputs"] = input_rows(release, hashes) + (cluster.inputs if cluster else [])
    tables["files"] = [
        {"file_no": a.file_no, "file": a.file.name} for a in reader.accounts.values()
    ]
    for name, rows in tables.items():
        insert(connection, name, rows)
    for step in build_layers(connection, adapters, analyses):
        options.progress(step.replace("_", " "))
        if step == "coded_cells":
            accounting.raise_refusal(reader)
    if cluster:
        cluster.collect_counts(reader, options.progress)
    accounting.refuse_without_labels(reader)
    accounting.store_fault_lines(reader)
    store_annotator_attributes(reader, stored, people)
    tables = load_tables(release, options.engine, analyses, has_gated_text=bool(options.gated_text))
    for name, rows in (tables | {"file_rows": accounting.file_rows(reader)}).items():
        insert(connection, name, rows)
    # From here on, the manifest's own SQL runs.
    connection.execute("set enable_external_access = false")
    describe(connection)
    connection.execute(f"update release set definitions = {literal(definitions(connection))}")
    run_analyses(connection, release, analyses, options.progress)


def load(release: Release, target: Path | None, options: Options) -> Path:
    """Build the release's warehouse, and return where it is."""
    manifest = release.manifest
    target = target or Path(f"{manifest.name}.duckdb")
    given = [*options.predictions, *filter(None, [options.gated_text])]
    release.named_by_user.update(map(str, given))
    manifest.predictions += [Predictions(path=[str(path)]) for path in options.predictions]
    engine = nullcontext()
    if options.engine == "spark":
        from .spark.cluster import connected

        if options.gated_text:
            raise InputError("--gated-text is not available with --engine spark")
        engine = connected(release, options.master)
    sections = {role: getattr(manifest, role) for role in DATA_ROLES if options.engine != "spark"}
    paths = {f.path for role, spec in sections.items() if spec for f in release.files(spec, role)}
    with (
        replacing(target, manifest.name, is_private=bool(options.gated_text)) as path,
        _create(path.absolute(), options, sum(p.stat().st_size for p in paths)) as connection,
        engine as cluster,
        ThreadPoolExecutor(1) as background,
    ):
        started_ns = time.time_ns()
        # Large files are hashed while DuckDB reads them.
        hashes = {one: background.submit(sha256, one) for one in paths}
        try:
            _fill(Reader(connection, release, path.parent), hashes, options, cluster)
            options.progress("writing")
            insert(connection, "input_places", place_rows(release, path.parents[1], started_ns))
            store_checksums(connection)
            connection.execute("use memory; checkpoint warehouse; detach warehouse")
        except duckdb.OutOfMemoryException:
            raise InputError(
                "out of memory or disk. Raise --memory-limit, or lower --threads"
            ) from None
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise InputError(f"could not build {target}: {str(error).splitlines()[0]}") from None
    return target
