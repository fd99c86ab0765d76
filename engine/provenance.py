"""What a warehouse records about how it was made."""

from collections.abc import Collection
from concurrent.futures import Future
from pathlib import Path

from ..analyses import OPTIONAL
from ..errors import InputError
from ..loaders.sources.folders import sha256
from ..loaders.sources.release import Release
from ..warehouse.opening import FORMAT_VERSION
from ..warehouse.rows import Rows

NOT_ANALYSED = "was skipped: run `labelaudit audit`, or `load --analyse`"
NO_ROWS = "was skipped: it needs the release's rows, which stayed in the cluster"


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
        "analyses": [
            {"analysis": name, "has_run": has_run, "note": None if has_run else reason}
            for name, has_run in ran.items()
        ],
        "load_notes": [
            {"kind": kind, "file": file, "n_rows": n_rows, "note": note}
            for (kind, file), (n_rows, note) in release.notes.items()
        ],
    }
