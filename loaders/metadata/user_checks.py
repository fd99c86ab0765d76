"""A user's own SQL checks and Great Expectations suites."""

import json
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...warehouse.rows import Rows
from ..files.decoding import lines
from ..sources.folders import Located
from ..sources.release import Release


def _text(path: Path) -> str:
    return "".join(lines(Located(path.name, path), "utf-8"))


def declared_checks(release: Release) -> Rows:
    return [
        {
            "name": check.name,
            "query": check.sql or _text(release.file(check.path or "", "check")),
            "suite": check.suite and _text(release.file(check.suite, "suite")),
            "severity": check.severity,
        }
        for check in release.manifest.checks
    ]


def check_from_file(path: Path) -> dict[str, Any]:
    """A .sql check, or a .json suite whose `meta.sql` selects the rows that it runs on."""
    check = {"name": path.stem, "query": _text(path), "suite": None, "severity": "error"}
    if path.suffix.lower() != ".json":
        return check
    try:
        return check | {
            "query": str(json.loads(check["query"])["meta"]["sql"]),
            "suite": check["query"],
        }
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f'{path}: expected a suite as JSON, with "meta": {{"sql": "..."}}'
        ) from None
