"""Turn the checks' rows into findings, with Great Expectations giving each verdict."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from ..errors import InputError
from ..loaders.metadata.user_checks import check_from_file
from ..warehouse.catalog import SqlFile
from ..warehouse.queries import explained, holds_gated_text, not_available
from ..warehouse.rows import Rows, one_row, records
from ..warehouse.sessions import Connection
from .custom import custom_findings
from .definitions import built_in_checks, built_in_suite, measured_query
from .expectations import Judge, judging
from .export import export_suites
from .findings import SEVERITIES, STATUSES, Finding
from .freshness import CHECK_ID, freshness_findings
from .guesses import without_accusations
from .naming import namer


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
        None if row.get("subjects") is None else frozenset(filter(None, row["subjects"])),
        -1 if check.keys["Expect"].startswith(">=") else 1,
    )


def _measure(connection: Connection, check: SqlFile) -> Rows | Finding:
    """The check's rows, or the finding that says why it is skipped."""
    applies = check.keys.get("Applies", "true")
    # Without the rows, a check that applies can still run: it only lacks their examples.
    reason = not_available(connection, f"select {applies}")
    if reason := reason or not_available(connection, check.query, ignoring="rows"):
        return _finding(check, "skipped", f"Not checked: {reason}.")
    if not one_row(connection, f"select {applies}")[0]:
        return _finding(check, "skipped", f"Not checked: {check.keys['Skipped']}.")
    return records(connection, measured_query(check))


def _judge(connection: Connection, judge: Judge, check: SqlFile, rows: Rows) -> Iterator[Finding]:
    import pandas as pd

    suite = built_in_suite(connection, check, rows)
    if "Frame" in check.keys:
        frame = connection.execute(suite["meta"]["sql"]).df()
        in_frame, in_rows = list(frame["key"]), [row["key"] for row in rows]
    else:
        columns = [one["kwargs"]["column"] for one in suite["expectations"]]
        frame = pd.DataFrame(rows, columns=columns, dtype=float)
        in_frame = in_rows = range(len(rows))
    outcomes = judge.run(suite, frame)
    if crashes := [outcome.crash for outcome in outcomes if outcome.crash]:
        yield _finding(check, "crashed", crashes[0])
        return
    failed = {in_frame[place] for outcome in outcomes for place in outcome.unexpected_rows}
    for name, row in zip(in_rows, rows, strict=True):
        if name in failed or row["value"] is None:
            yield _finding(check, "fail" if name in failed else "skipped", row["message"], row)
    is_tested = not rows or any(row["value"] is not None for row in rows)
    if is_tested and all(outcome.is_success for outcome in outcomes):
        yield _finding(check, "pass", check.question.split(". ")[0].rstrip(".") + ".")


def _findings(connection: Connection, judge: Judge, check: SqlFile) -> list[Finding]:
    try:
        rows = _measure(connection, check)
        return [rows] if isinstance(rows, Finding) else list(_judge(connection, judge, check, rows))
    except duckdb.Error as error:
        message = explained(connection, error, holds_gated_text(connection))
        return [_finding(check, "crashed", message)]


def validate(
    connection: Connection,
    check_files: Sequence[Path] = (),
    export_to: Path | None = None,
    say: Callable[[str], object] = warnings.warn,
    *,
    checks_inputs: bool = True,
) -> list[Finding]:
    """Every check's findings, worst first. `say` is told what an export leaves out."""
    checks = built_in_checks()
    try:
        own = records(connection, "from user_checks") + [
            check_from_file(path) for path in check_files
        ]
        one_row(connection, "from settings")
        findings = freshness_findings(connection) if checks_inputs else []
    except (duckdb.Error, ValueError):
        raise InputError("the warehouse is damaged; load the release again") from None
    with judging() as judge:
        findings += [f for check in checks.values() for f in _findings(connection, judge, check)]
        findings += [f for check in own for f in custom_findings(connection, judge, check)]
        findings = without_accusations(connection, findings)
    named = namer(connection)
    findings = [replace(finding, message=named(finding.message)) for finding in findings]
    if export_to:
        for note in export_suites(connection, judge, export_to):
            say(note)
    ranks = {name: rank for rank, name in enumerate([CHECK_ID, *checks])}
    return sorted(
        findings,
        key=lambda f: (
            STATUSES.index(f.status),
            SEVERITIES.index(f.severity),
            ranks.get(f.check_id, len(ranks)),
        ),
    )
