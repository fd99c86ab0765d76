"""Run a user's own SQL check or Great Expectations suite."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import duckdb

from ..errors import InputError
from ..warehouse.queries import explained, holds_gated_text, not_available, select, time_limit
from ..warehouse.sessions import Connection
from .expectations import GX_SEVERITIES, Judge, Suite
from .findings import Finding, digest

MAX_SUITE_ROWS = 1_000_000
N_EXAMPLES = 3
OUR_SEVERITIES = {theirs: ours for ours, theirs in GX_SEVERITIES.items()}
# pandas evaluates a row condition as Python, and a suite may be a stranger's.
UNSAFE_KEYS = {"row_condition", "condition_parser", "unexpected_rows_query"}
is_id = re.compile(r"(?i)(^|[\W_])(id|no|item|annotator|rater|system)$").search


def _subject(names: Sequence[str], row: Sequence[Any]) -> str:
    """What a row is about: its text and ids, as other numbers are measurements that may move.

    Any cell may hold gated text, so only a digest is kept.
    """
    cells = zip(names, row, strict=True)
    naming = [cell for name, cell in cells if isinstance(cell, str | list) or is_id(name)]
    return digest(ascii(list(map(str, naming or row))))


def _sql_outcome(result: Connection, is_gated: bool) -> tuple[int, str, frozenset[str]]:
    """How many rows the check returned, the first few item ids among them, and their subjects."""
    names = [described[0] for described in result.description]
    first = batch = result.fetchmany(N_EXAMPLES)
    n_rows, subjects = 0, set()
    while batch:
        n_rows += len(batch)
        subjects.update(_subject(names, row) for row in batch)
        batch = result.fetchmany(100_000)
    found = "1 row" if n_rows == 1 else f"{n_rows:,} rows"
    # Other columns may hold item text, so only ids are quoted. With gated text, so may item_id.
    if first and "item_id" in names and not is_gated:
        found += ", such as " + ", ".join(str(row[names.index("item_id")])[:60] for row in first)
    return n_rows, found, frozenset(subjects)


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
        finding = Finding("custom", name, severity, status, key, subject, found, message, value)
        if outcome.unexpected_rows:
            rows = frame.iloc[outcome.unexpected_rows].itertuples(index=False)
            finding.subjects = frozenset(_subject(frame.columns, row) for row in rows)
        if "unexpected_count" not in outcome.numbers:
            finding.worse_direction = 0
        yield finding


def custom_findings(connection: Connection, judge: Judge, check: dict[str, Any]) -> list[Finding]:
    name, is_gated = check["name"], holds_gated_text(connection)
    finding = partial(Finding, "custom", name, check["severity"], key=f"custom.{name}")
    if reason := not_available(connection, check["query"]):
        return [finding("skipped", message=f"Not checked: {reason}.")]
    try:
        with time_limit(connection):
            result = select(connection, check["query"], hide_values=is_gated)
            if not check["suite"]:
                n_rows, found, subjects = _sql_outcome(result, is_gated)
                status, message = "fail" if n_rows else "pass", f"{name} returned {found}."
                measured = {"found": found, "value": n_rows, "subjects": subjects}
                return [finding(status, expected="no rows", message=message, **measured)]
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
