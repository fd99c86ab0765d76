"""Find input files that have changed since their warehouse was loaded."""

import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..loaders.metadata.licences import statements_in
from ..loaders.sources.folders import sha256, stamp, within
from ..loaders.sources.release import DATA_ROLES
from ..manifest.model import Manifest
from ..manifest.toml_files import read_toml
from ..text import first_few
from ..warehouse.queries import not_available
from ..warehouse.rows import Rows, one_row, records
from ..warehouse.sessions import Connection
from .findings import Finding
from .guesses import reading_notes

CHECK_ID = "inputs.unchanged"
PLACES = "from input_places inner join inputs using (role, name) order by name, pattern"
_finding = partial(Finding, *CHECK_ID.split("."), "error", see='sql "from inputs"')


def _holds_release(folder: Path, files: Rows, release: str) -> bool:
    """Whether a folder other than the one that was loaded from has taken its place."""
    manifests = [folder / file["path"] for file in files if file["role"] == "manifest"]
    data = [folder / file["path"] for file in files if file["role"] != "manifest"]
    try:
        is_another = any(read_toml(p, Manifest).name != release for p in manifests if p.is_file())
    except InputError:
        is_another = False
    return not is_another and any(path.is_file() for path in data or manifests)


def _find_folder(files: Rows, warehouse_folder: Path, release: str) -> Path | None:
    """The files' folder: where it would be had it moved with the warehouse, else where it was."""
    before, start = Path(files[0]["folder"]), Path(files[0]["warehouse_folder"])
    if before.anchor == start.anchor:
        moved = (warehouse_folder / os.path.relpath(before, start)).resolve()
        if moved != before and _holds_release(moved, files, release):
            return moved
    return before if any((before / file["path"]).is_file() for file in files) else None


def _states(folder: Path, files: Rows) -> Iterator[tuple[str, str]]:
    """Each file that is not as it was loaded. Nothing that is read from a file is passed on."""
    checksum = cache(sha256)
    for file in files:
        path = folder / file["path"]
        if not path.is_file():
            yield file["name"], "is gone" if file["pattern"] else "absent"
        elif stamp(path) != file["stamp"] and (
            path.stat().st_size != file["n_bytes"] or checksum(path) != file["sha256"]
        ):
            yield file["name"], "has changed"
    loaded = {Path(file["path"]) for file in files}
    for pattern in {file["pattern"] for file in files} - {None}:
        for found in within(folder, pattern):
            if Path(found.name) not in loaded:
                yield found.name, "is new"
    if any(file["role"] in DATA_ROLES and file["pattern"] for file in files):
        names = [entry.file for entry in statements_in(folder)]
        yield from ((name, "is new") for name in names if name and Path(name) not in loaded)


def _why_unknowable(connection: Connection) -> str | None:
    if one_row(connection, "select engine from release")[0] == "spark":
        return "the files were read by Spark"
    has_manifest = one_row(connection, "select count(*) from inputs where role = 'manifest'")[0]
    if not has_manifest and not reading_notes(connection, "read"):
        return "the warehouse was built from frames"
    return not_available(connection, PLACES)


def freshness_findings(connection: Connection) -> list[Finding]:
    if reason := _why_unknowable(connection):
        return [_finding("skipped", CHECK_ID, message=f"Not checked: {reason}.")]
    release, warehouse = one_row(
        connection,
        "select name, path from release, duckdb_databases() where database_name = 'warehouse'",
    )
    by_folder: dict[str, list[dict[str, Any]]] = {}
    for file in records(connection, PLACES):
        by_folder.setdefault(file["folder"], []).append(file)
    states: dict[str, str] = {}
    for files in by_folder.values():
        own = {file["name"]: "absent" for file in files}
        try:
            if folder := _find_folder(files, Path(warehouse).resolve().parent, release):
                own = dict(_states(folder, files))
        except (OSError, InputError, ValueError, TypeError):
            # Unreadable files, or a damaged record of them, prove nothing either way.
            pass
        states |= own
    findings = [
        _finding(
            "fail",
            f"{CHECK_ID}:{name}",
            "the files that were loaded",
            f"that {name} {state}",
            f"{name} {state} since the load, so the warehouse is out of date. Load it again.",
        )
        for name, state in sorted(states.items())
        if state != "absent"
    ]
    if absent := [name for name, state in states.items() if state == "absent"]:
        message = f"Not checked: {first_few(absent, 3)} cannot be found or read from here."
        findings.append(_finding("skipped", CHECK_ID, message=message))
    return findings or [_finding("pass", CHECK_ID, message="The input files are those loaded.")]
