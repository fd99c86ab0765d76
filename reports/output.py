"""Print a query's rows, or rows in hand, in the format that was asked for."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..warehouse.rows import one_row
from ..warehouse.sessions import Connection
from . import terminal
from .canned import report_query
from .definitions import REPORTS
from .terminal import MAX_ROWS


def _remaining(result: Connection) -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(10_000):
        yield from batch


def _names(result: Connection) -> list[str]:
    return [described[0] for described in result.description]


def _print_more(n_more: int) -> None:
    if n_more > 0:
        print(f"... and {n_more:,} more rows; --format csv prints them all.")


def print_rows(
    columns: Sequence[str], rows: Iterator[Sequence[Any]], output_format: str, most: int = MAX_ROWS
) -> None:
    if output_format == "table":
        print(terminal.table(columns, list(islice(rows, most))))
        _print_more(sum(1 for _ in rows))
    else:
        from .formats import WRITERS

        WRITERS[output_format](columns, rows, sys.stdout)


def print_result(result: Connection, output_format: str) -> None:
    print_rows(_names(result), _remaining(result), output_format)


def print_report(
    connection: Connection, name: str, by: Sequence[str], tasks: Sequence[str], output_format: str
) -> None:
    report, query = REPORTS[name], report_query(connection, name, by, tasks)
    if output_format != "table":
        print_result(connection.execute(query), output_format)
        return
    result = connection.execute(f"{query} limit {MAX_ROWS + 1}")
    columns, rows = _names(result), result.fetchall()
    print(terminal.compact(report.title, report.shown, columns, rows[:MAX_ROWS]))
    if len(rows) > MAX_ROWS:
        unsorted = query.split("\norder by ")[0]
        _print_more(one_row(connection, f"select count(*) from ({unsorted})")[0] - MAX_ROWS)
    if report.then:
        print()
        print_report(connection, report.then, (), (), "table")
