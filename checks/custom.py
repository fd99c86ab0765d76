"""Run a user's own SQL check or Great Expectations suite."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import duckdb

from ..errors import InputError
from ..warehouse.queries import explained, holds_gated_text, not_available, select, time_limit
from ..warehouse.sessions import Connection
from .expectations import GX_SEVERITIES, Judge, Suite
from .findings import Finding

MAX_SUITE_ROWS = 1_000_000
N_EXAMPLES = 3
OUR_SEVERITIES = {theirs: ours for ours, theirs in GX_SEVERITIES.items()}
# pandas evaluates a row condition as Python, and a suite may be a stranger's.
UNSAFE_KEYS = {"row_condition", "condition_parser", "unexpected_rows_query"}


def _sql_outcome(result: Connection, is_gated: bool) -> tuple[int, str]:
    """How many rows the check returned, and the first few item ids among them."""
    names = [described[0] for described in result.description]
    first = result.fetchmany(N_EXAMPLES)
    n_rows = len(first)
    while batch := result.fetchmany(100_000):
        n_rows += len(batch)
    found = "1 row" if n_rows == 1 else f"{n_rows:,} rows"
    # Other columns may hold item text, so only ids are quoted. With gated text, so may item_id.
    if first and "item_id" in names and not is_gated:
        found += ", such as " + ", ".join(str(row[names.index("item_id")])[:60] for row in first)
    return n_rows, found


def _suite(check: dict[str, Any]) -> Suite:
    try:
        written = json.loads(check["suite"])
        found = [
            {
                "type": one.get("type") or one["expectation_type"],
                "kwargs": dict(one["kwargs"]),
                "severity": one.get("severity") or GX_SEVERITIES[check["severity"]],
            }
            for one in written["expectations"]
        ]
        may_be_empty = (written.get("meta") or {}).get("may_be_empty") is True
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("the suite is not JSON with a list of `expectations`") from None
    if not found:
        raise InputError("the suite has no expectations")
    if any(one["kwargs"].get(key) for one in found for key in UNSAFE_KEYS):
        raise InputError("row conditions and queries are not run; filter in the check's SQL")
    meta = {"sql": check["query"], "may_be_empty": may_be_empty}
    return {"name": f"custom.{check['name']}", "expectations": found, "meta": meta}


def _measured(numbers: dict[str, Any]) -> tuple[float | None, str | None]:
    """An outcome's number, alone and in words."""
    if (count := numbers.get("unexpected_count")) is not None:
        return float(count), f"{count:g} unexpected"
    number = numbers.get("observed_value")
    return (None, None) if number is None else (float(number), f"{number:g}")


def _suite_findings(
    judge: Judge, check: dict[str, Any], frame: Any, is_gated: bool
) -> Iterator[Finding]:
    name, suite, seen = check["name"], _suite(check), Counter()
    is_untested = frame.empty and not suite["meta"]["may_be_empty"]
    try:
        outcomes = judge.run(suite, frame)
    except Exception as error:
        cause = type(error).__name__ if is_gated else error
        raise InputError(f"the suite cannot be run: {cause}") from None
    for expectation, outcome in zip(suite["expectations"], outcomes, strict=True):
        subject = f"{expectation['type']}({expectation['kwargs'].get('column', '')})"
        seen[subject] += 1
        key = f"custom.{name}:{subject}" + (f"#{seen[subject]}" if seen[subject] > 1 else "")
        value, found = _measured(outcome.numbers)
        if outcome.crash:
            status, message = "crashed", "crashed" if is_gated else f"crashed: {outcome.crash}"
        elif is_untested and "table" not in expectation["type"]:
            status, message = "skipped", "was not checked: there are no rows"
        else:
            status, message = ("pass", "holds") if outcome.is_success else ("fail", "fails")
        message = f"{name}: {subject} {message}" + (f" ({found})." if found else ".")
        severity = OUR_SEVERITIES[expectation["severity"]]
        yield Finding("custom", name, severity, status, key, subject, found, message, value)


def custom_findings(connection: Connection, judge: Judge, check: dict[str, Any]) -> list[Finding]:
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
        return list(_suite_findings(judge, check, frame, is_gated))
    except duckdb.Error as error:
        return [finding("crashed", message=f"{name}: {explained(connection, error, is_gated)}")]
    except InputError as error:
        return [finding("crashed", message=f"{name}: {error}")]
