"""Run a user's own SQL check or Great Expectations suite."""

import json
from functools import partial
from typing import Any

import duckdb

from ..analyses.claims import time_limit
from ..errors import InputError
from ..warehouse import Connection, explained, holds_gated_text, not_available, select
from .expectations import run_suite
from .findings import Finding

MAX_SUITE_ROWS = 1_000_000
N_EXAMPLES = 3
# pandas evaluates a row condition as Python, and a suite may be a stranger's.
UNSAFE_KEYS = {"row_condition", "condition_parser", "unexpected_rows_query"}


def _sql_outcome(result: Connection, is_gated: bool) -> tuple[int, str]:
    """How many rows the check returned, and the first few ids or values among them."""
    names = [described[0] for described in result.description]
    first = result.fetchmany(N_EXAMPLES)
    n_rows = len(first)
    while batch := result.fetchmany(100_000):
        n_rows += len(batch)
    found = f"{n_rows:,} row{'s' * (n_rows != 1)}"
    # Any column could hold item text, which a shared page must not quote, nor anything if gated.
    if first and "item_id" in names and not is_gated:
        found += ", such as " + ", ".join(str(row[names.index("item_id")])[:60] for row in first)
    return n_rows, found


def _suite_findings(check: dict[str, Any], frame: Any, is_gated: bool) -> list[Finding]:
    name, findings = check["name"], []
    try:
        expectations = json.loads(check["suite"])["expectations"]
        expectations = [
            {"type": e.get("type") or e["expectation_type"], "kwargs": dict(e["kwargs"])}
            for e in expectations
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("the suite is not JSON with a list of `expectations`") from None
    if not expectations:
        raise InputError("the suite has no expectations")
    if any(one["kwargs"].get(key) for one in expectations for key in UNSAFE_KEYS):
        raise InputError("row conditions and queries are not run; filter in the check's SQL")
    try:
        outcomes = run_suite(name, expectations, frame)
    except Exception as error:
        raise InputError(
            f"the suite cannot be run: {type(error).__name__ if is_gated else error}"
        ) from None
    for outcome in outcomes:
        kind, kwargs = outcome.configuration.type, outcome.configuration.kwargs
        subject = f"{kind}({kwargs.get('column', '')})"
        n_alike = sum(finding.key.split(":", 1)[1].startswith(subject) for finding in findings)
        key = f"custom.{name.replace(':', '')}:{subject}" + (f"#{n_alike + 1}" if n_alike else "")
        finding = partial(Finding, "custom", name, check["severity"], key=key, expected=subject)
        number = outcome.result.get("unexpected_count", outcome.result.get("observed_value"))
        value = (
            float(number) if hasattr(number, "__float__") and not isinstance(number, str) else None
        )
        found = (
            f"{number} unexpected"
            if "unexpected_count" in outcome.result
            else value and f"{value:g}"
        )
        if outcome.crash:
            findings.append(
                finding(
                    "crashed", message=f"{subject}: " + ("crashed" if is_gated else outcome.crash)
                )
            )
        elif frame.empty and "table" not in kind:
            findings.append(finding("skipped", message=f"Not checked: {name} has no rows."))
        else:
            status = "pass" if outcome.is_success else "fail"
            message = f"{name}: {subject} {'holds' if outcome.is_success else 'fails'}" + (
                f" ({found})." if found else "."
            )
            findings.append(finding(status, found=found or None, value=value, message=message))
    return findings


def custom_findings(connection: Connection, check: dict[str, Any]) -> list[Finding]:
    name, is_gated = check["name"], holds_gated_text(connection)
    finding = partial(Finding, "custom", name, check["severity"], key=f"custom.{name}")
    if reason := not_available(connection, check["query"]):
        return [finding("skipped", message=f"Not checked: {reason}.")]
    try:
        with time_limit(connection):
            result = select(connection, check["query"], hide_values=is_gated)
            if not check["suite"]:
                n_rows, found = _sql_outcome(result, is_gated)
                status, message = "fail" if n_rows else "pass", f"{name} returned {found}."
                return [
                    finding(status, expected="no rows", found=found, value=n_rows, message=message)
                ]
            import pandas as pd

            names = [described[0] for described in result.description]
            frame = pd.DataFrame(result.fetchmany(MAX_SUITE_ROWS + 1), columns=names)
        if len(frame) > MAX_SUITE_ROWS:
            raise InputError(f"a suite runs on at most {MAX_SUITE_ROWS:,} rows; reduce them in SQL")
        return _suite_findings(check, frame, is_gated)
    except duckdb.Error as error:
        return [finding("crashed", message=f"{name}: {explained(connection, error, is_gated)}")]
    except InputError as error:
        return [finding("crashed", message=f"{name}: {error}")]
