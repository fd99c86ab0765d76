"""Turn the checks' rows into findings, with Great Expectations giving each verdict."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import duckdb

from ..errors import InputError
from ..loaders.metadata.user_checks import check_from_file
from ..warehouse.catalog import SqlFile
from ..warehouse.queries import explained, holds_gated_text, not_available
from ..warehouse.rows import one_row, records
from ..warehouse.sessions import Connection
from .custom import custom_findings
from .definitions import built_in_checks
from .expectations import library, run_suite
from .findings import SEVERITIES, STATUSES, Finding

# So that a figure which lies on its threshold passes, whichever way a double rounded.
SLACK = 1e-13
Measured = list[dict[str, Any]] | Finding


def _finding(
    check: SqlFile, status: str, message: str, row: dict[str, Any] | None = None
) -> Finding:
    row = row or {}
    key = f"{check.topic}.{check.name}" + (f":{row['key']}" if row else "")
    value = None if row.get("value") is None else float(row["value"])
    return Finding(
        check.topic,
        check.name,
        row.get("severity", check.keys["Severity"]),
        status,
        key,
        row.get("expected"),
        row.get("found"),
        message,
        value,
        row.get("see", check.keys["See"]),
    )


def _measure(connection: Connection, check: SqlFile) -> Measured:
    """The check's rows, or the finding that says why it has none."""
    applies = check.keys.get("Applies", "true")
    try:
        # Without the rows, a check that applies can still run: it only lacks their examples.
        reason = not_available(connection, f"select {applies}")
        if reason := reason or not_available(connection, check.query, ignoring="rows"):
            return _finding(check, "skipped", f"Not checked: {reason}.")
        if not one_row(connection, f"select {applies}")[0]:
            return _finding(check, "skipped", f"Not checked: {check.keys['Skipped']}.")
        return records(connection, check.query)
    except duckdb.Error as error:
        return _finding(
            check, "crashed", explained(connection, error, holds_gated_text(connection))
        )


def _expectation(check: SqlFile, settings: dict[str, Any]) -> dict[str, Any]:
    relation, limit = check.keys["Expect"].split()
    bound = float(settings.get(limit, limit))
    edge = {"max_value": bound + SLACK} if relation == "<=" else {"min_value": bound - SLACK}
    return {"type": "expect_column_values_to_be_between", "kwargs": {"column": check.name, **edge}}


def _judge(
    suite: str, measured: list[tuple[SqlFile, list[dict[str, Any]]]], settings: dict[str, Any]
) -> Iterator[Finding]:
    import pandas as pd

    values = {
        check.name: pd.Series([row["value"] for row in rows], dtype=float)
        for check, rows in measured
    }
    outcomes = run_suite(
        suite, [_expectation(check, settings) for check, _ in measured], pd.DataFrame(values)
    )
    for (check, rows), outcome in zip(measured, outcomes, strict=True):
        if outcome.crash:
            yield _finding(check, "crashed", outcome.crash)
            continue
        failed = [rows[place] for place in outcome.result.get("unexpected_index_list") or []]
        unchecked = [row for row in rows if row["value"] is None]
        yield from (_finding(check, "fail", row["message"], row) for row in failed)
        yield from (_finding(check, "skipped", row["message"], row) for row in unchecked)
        if outcome.is_success and (not rows or len(unchecked) < len(rows)):
            yield _finding(check, "pass", check.question.split(". ")[0].rstrip(".") + ".")


def validate(connection: Connection, check_files: Sequence[Path] = ()) -> list[Finding]:
    """Every check's findings, worst first."""
    checks = built_in_checks()
    try:
        own = records(connection, "from user_checks") + [
            check_from_file(path) for path in check_files
        ]
        (settings,) = records(connection, "from settings")
    except (duckdb.Error, ValueError):
        raise InputError("the warehouse is damaged; load the release again") from None
    findings: list[Finding] = []
    # The queries run on while the library is imported, and while it judges the earlier suites.
    background = ThreadPoolExecutor(1)
    try:
        suites: dict[str, list[tuple[SqlFile, Future[Measured]]]] = {}
        for check in sorted(checks.values(), key=lambda check: check.topic):
            pending = background.submit(_measure, connection, check)
            suites.setdefault(check.topic, []).append((check, pending))
        library()
        for suite, members in suites.items():
            measured = [(check, pending.result()) for check, pending in members]
            findings += [one for _, one in measured if isinstance(one, Finding)]
            if with_rows := [(check, rows) for check, rows in measured if isinstance(rows, list)]:
                findings += _judge(suite, with_rows, settings)
    finally:
        background.shutdown(cancel_futures=True)
    for check in own:
        findings += custom_findings(connection, check)
    ranks = {name: rank for rank, name in enumerate(checks)}
    return sorted(
        findings,
        key=lambda f: (
            STATUSES.index(f.status),
            SEVERITIES.index(f.severity),
            ranks.get(f.check_id, len(ranks)),
        ),
    )
