"""Print a query's rows, or rows in hand, in the format that was asked for."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from ..warehouse import Connection, one_row
from . import terminal
from .canned import REPORTS, report_query


def _remaining(result: Connection) -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(10_000):
        yield from batch


def _print_more(n_more: int) -> None:
    if n_more > 0:
        print(f"... and {n_more:,} more rows; --format csv prints them all.")


def print_rows(
    columns: Sequence[str], rows: Iterator[Sequence[Any]], output_format: str, max_rows: int = terminal.MAX_ROWS
) -> None:
    if output_format != "table":
        from .formats import WRITERS

        WRITERS[output_format](columns, rows, sys.stdout)
        return
    first = [row for _, row in zip(range(max_rows), rows, strict=False)]
    print(terminal.table(columns, first))
    _print_more(sum(1 for _ in rows))


def print_result(result: Connection, output_format: str, max_rows: int = terminal.MAX_ROWS) -> None:
    columns = [described[0] for described in result.description]
    print_rows(columns, _remaining(result), output_format, max_rows)


def print_report(
    connection: Connection, name: str, by: Sequence[str], tasks: Sequence[str], output_format: str
) -> None:
    report, query = REPORTS[name], report_query(connection, name, by, tasks)
    if output_format != "table":
        print_result(connection.execute(query), output_format)
        return
    result = connection.execute(f"{query} limit {terminal.MAX_ROWS + 1}")
    columns, rows = [described[0] for described in result.description], result.fetchall()
    n_rows, n_tasks = len(rows), 0
    if n_rows > terminal.MAX_ROWS:
        task = "task" if "task" in columns else "1"
        n_rows, n_tasks = one_row(connection, f"select count(*), count(distinct {task}) from ({query})")
    print(terminal.compact(report.title, report.shown, columns, rows[: terminal.MAX_ROWS], n_tasks <= 1))
    _print_more(n_rows - terminal.MAX_ROWS)
    if report.then:
        print()
        is_sliced = REPORTS[report.then].view == "group_agreement"
        print_report(connection, report.then, by if is_sliced else (), tasks if is_sliced else (), "table")
