"""What a warehouse records about how it was made."""

import os
from collections.abc import Collection, Iterator
from concurrent.futures import Future
from pathlib import Path

from ..analyses import OPTIONAL
from ..errors import InputError
from ..loaders.sources.folders import sha256, stamp, within
from ..loaders.sources.release import Release
from ..manifest.model import Manifest
from ..warehouse.opening import FORMAT_VERSION
from ..warehouse.rows import Rows

NOT_ANALYSED = "was skipped: run `labelaudit audit`, or `load --analyse`"
NO_ROWS = "was skipped: it needs the release's rows, which stayed in the cluster"
Place = tuple[Path, str, str | None]
"""A folder, a path within it, and the pattern that matched that path."""


def input_rows(release: Release, hashes: dict[Path, Future[str]]) -> Rows:
    """Each file that was read. `hashes` has those that were started early."""
    rows = []
    for (role, name), path in release.used.items():
        found = hashes[path].result() if path in hashes else sha256(path)
        expected = release.manifest.sha256.get(name, found).lower()
        if found != expected:
            raise InputError(f"{name} has SHA-256 {found}, but the manifest expects {expected}")
        rows.append({"role": role, "name": name, "n_bytes": path.stat().st_size, "sha256": found})
    for name in release.manifest.sha256.keys() - {row["name"] for row in rows}:
        raise InputError(f"[sha256] names {name!r}, which the manifest does not read")
    return rows


def _matches(release: Release) -> Iterator[tuple[Path, Place]]:
    """Each file that a name or pattern of the manifest stands for, with its place."""
    remote = release.manifest.remote
    for searched, name in sorted(release.searches):
        folder = searched.resolve()
        pattern = (
            os.path.relpath(Path(name).resolve(), folder) if Path(name).is_absolute() else name
        )
        if remote and not within(folder, pattern):
            pattern = Path(remote.folder, pattern).as_posix()
        for found in within(folder, pattern):
            yield found.path, (folder, found.name, pattern)


def place_rows(release: Release, warehouse_folder: Path, started_ns: int) -> Rows:
    """Where each file that was read can be found again."""
    places: dict[Path, list[Place]] = {}
    for path, place in _matches(release):
        places.setdefault(path, []).append(place)
    return [
        {
            "role": role,
            "name": name,
            "folder": str(folder),
            "path": inner,
            "pattern": pattern,
            # A file that was written to during the load may not be the one that was hashed.
            "stamp": stamp(path) if path.stat().st_ctime_ns < started_ns else None,
            "warehouse_folder": str(warehouse_folder.resolve()),
        }
        for (role, name), path in release.used.items()
        for folder, inner, pattern in places.get(path, [(path.parent.resolve(), path.name, None)])
    ]


def _interpreted_columns(manifest: Manifest) -> Rows:
    items = manifest.item_file
    names = {
        "items": [
            *items.text,
            *items.slice_columns,
            *(t.column for t in manifest.tasks_in("gold")),
        ],
        "annotations": [task.column for task in manifest.tasks_in("annotations")],
    }
    return [{"table_name": table, "column_name": name} for table in names for name in names[table]]


def load_tables(
    release: Release, engine: str, analyses: Collection[str], *, has_gated_text: bool
) -> dict[str, Rows]:
    manifest = release.manifest
    has_rows = engine == "duckdb"
    ran = {"rows": has_rows} | {name: name in analyses for name in OPTIONAL}
    reason = NOT_ANALYSED if has_rows else NO_ROWS
    about = {"name": manifest.name, "title": manifest.title, "credit": manifest.credit}
    build = {"format_version": FORMAT_VERSION, "engine": engine, "has_gated_text": has_gated_text}
    return {
        "release": [about | build | {"version": release.version}],
        "interpreted_columns": _interpreted_columns(manifest),
        "analyses": [
            {"analysis": name, "has_run": has_run, "note": None if has_run else reason}
            for name, has_run in ran.items()
        ],
        "load_notes": [
            {"kind": kind, "file": file, "n_rows": n_rows, "note": note}
            for (kind, file), (n_rows, note) in release.notes.items()
        ],
    }
