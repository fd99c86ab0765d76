"""The built-in checks: one SQL file each, in a folder named after its topic, and their suites.

A header's `Expect` is a bound on the query's `value` column. With a `Frame`, it is instead an
expectation's type and arguments, for the rows of that query; their `key` names the finding.
"""

import json
from functools import cache
from pathlib import Path

from ..warehouse.catalog import SqlFile, read_sql
from ..warehouse.rows import Rows, column, records
from ..warehouse.sessions import Connection
from .expectations import GX_SEVERITIES, Suite
from .findings import SEVERITIES

SQL = Path(__file__).parent / "sql"
# Allows for rounding, so that a figure exactly on its threshold passes.
SLACK = 1e-13


@cache
def built_in_checks() -> dict[str, SqlFile]:
    """By id, most important first."""
    files = map(read_sql, sorted(SQL.glob("*/*.sql")))
    return {f"{f.topic}.{f.name}": f for f in sorted(files, key=lambda f: int(f.keys["Rank"]))}


def measured_query(check: SqlFile) -> str:
    """An expectation has one severity, so values lowered to info get a column of their own."""
    if "as severity" not in check.query:
        return check.query
    return (
        "select *, if(severity = 'info', null, value) as main_value,\n"
        f"if(severity = 'info', value, null) as info_value from (\n{check.query}\n)"
    )


def built_in_suite(connection: Connection, check: SqlFile, rows: Rows) -> Suite:
    kind, argument = check.keys["Expect"].split(maxsplit=1)
    severity, query = check.keys["Severity"], measured_query(check)
    if "Frame" in check.keys:
        frame, kwargs = read_sql(SQL / check.topic / check.keys["Frame"]), json.loads(argument)
        if "Allowed" in frame.keys:
            kwargs["value_set"] = column(connection, frame.keys["Allowed"])
        found = (row.get("severity", severity) for row in rows)
        levels = [(kwargs, min(found, key=SEVERITIES.index, default=severity))]
        query = frame.query
    else:
        bound = float(records(connection, "from settings")[0].get(argument, argument))
        edge = {"max_value": bound + SLACK} if kind == "<=" else {"min_value": bound - SLACK}
        split = {"main_value": severity, "info_value": "info"}
        columns = {"value": severity} if query == check.query else split
        levels = [({"column": name, **edge}, level) for name, level in columns.items()]
        kind = "expect_column_values_to_be_between"
    return {
        "name": f"{check.topic}.{check.name}",
        "expectations": [
            {"type": kind, "kwargs": kwargs, "severity": GX_SEVERITIES[level]}
            for kwargs, level in levels
        ],
        "meta": {"about": check.question, "sql": query, "may_be_empty": True},
    }
