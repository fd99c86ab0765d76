"""Write suites and their results as Great Expectations JSON."""

import json
import re
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..warehouse.queries import not_available
from ..warehouse.rows import column
from ..warehouse.sessions import Connection
from .definitions import built_in_checks
from .expectations import GX_SEVERITIES, Judge, Suite


def _file_suites(connection: Connection) -> list[Suite]:
    if reason := not_available(connection, "from file_suites"):
        return [
            {
                "name": "files",
                "expectations": [],
                "meta": {"left_out": [f"everything, as {reason}"]},
            }
        ]
    suites = list(map(json.loads, column(connection, "select suite from file_suites")))
    for one in (one for suite in suites for one in suite["expectations"]):
        check = built_in_checks()[one["meta"]["check"]]
        one.setdefault("severity", GX_SEVERITIES[check.keys["Severity"]])
    return suites


def _is_ours(path: Path) -> bool:
    """Each export records its own file name, so a user's renamed copy is theirs."""
    try:
        return json.loads(path.read_bytes())["meta"]["labelaudit_export"] == path.name
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return False


def export_suites(connection: Connection, judge: Judge, folder: Path) -> list[str]:
    """Replace the folder's earlier export. Returns what the files' suites had to leave out."""
    files: dict[Path, dict[str, Any]] = {}
    file_suites = _file_suites(connection)
    for suite, results in [*judge.runs, *((suite, None) for suite in file_suites)]:
        if not suite["expectations"]:
            continue
        stem = re.sub(r"[^a-z0-9_.-]", "_", suite["name"].lower())[:100]
        name, n_uses = f"{stem}.json", 1
        while folder / "suites" / name in files:
            n_uses += 1
            name = f"{stem}-{n_uses}.json"
        mark = {"labelaudit_export": name}
        files[folder / "suites" / name] = suite | {"meta": suite["meta"] | mark}
        if results is not None:
            files[folder / "results" / name] = results.to_json_dict() | {"meta": mark}
    for path in files:
        if path.is_symlink() or (path.exists() and not _is_ours(path)):
            raise InputError(f"{path} was not written by labelaudit, so nothing was exported")
    for part in (folder / "suites", folder / "results"):
        part.mkdir(parents=True, exist_ok=True)
        for earlier in filter(_is_ours, list(part.glob("*.json"))):
            earlier.unlink()
    for path, content in files.items():
        path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
    return [
        f"Left out of {s['name']}: {why}." for s in file_suites for why in s["meta"]["left_out"]
    ]
