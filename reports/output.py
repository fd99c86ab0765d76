"""Print a query's rows, or rows in hand, in the format that was asked for."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from ..warehouse import Connection, column, one_row
from . import terminal
from .canned import REPORTS, report_query


def _remaining(result: Connection) -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(10_000):
        yield from batch


def _print_more(n_more: int, things: str = "rows") -> None:
    if n_more > 0:
        print(f"... and {n_more:,} more {things}; --format csv prints them all.")


def _count_of_many_pairs(connection: Connection) -> int:
    """The pairs of annotators on the only primary task; 0 if there are few, or several tasks."""
    tasks = column(
        connection,
        "select if(n_annotators > 50, task_no, null) from tasks join task_sizes using (task_no) where is_primary",
    )
    if len(tasks) != 1 or tasks[0] is None:
        return 0
    query = f"select distinct rater_a, rater_b from pair_counts where task_no = {tasks[0]} and slice_no = 1"
    return one_row(connection, f"select count(*) from ({query})")[0]


def print_rows(
    columns: Sequence[str],
    rows: Iterator[Sequence[Any]],
    output_format: str,
    max_rows: int = terminal.MAX_ROWS,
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
    n_pairs = (
        _count_of_many_pairs(connection)
        if report.view.startswith("pair_") and not (by or tasks)
        else 0
    )
    # The first screen of many pairs nearly always needs only the first few annotators.
    first_few = [report_query(connection, name, also=f"rater_a <= {n}") for n in (2, 60) if n_pairs]
    for attempt in (*first_few, query):
        result = connection.execute(f"{attempt} limit {terminal.MAX_ROWS + 1}")
        columns, rows = [described[0] for described in result.description], result.fetchall()
        if len(rows) > terminal.MAX_ROWS:
            break
    is_cut = len(rows) > terminal.MAX_ROWS
    print(terminal.compact(report.title, report.shown, columns, rows[: terminal.MAX_ROWS]))
    if is_cut and n_pairs:
        place = columns.index("annotator_a")
        _print_more(
            n_pairs - len({row[place : place + 2] for row in rows[: terminal.MAX_ROWS]}), "pairs"
        )
    elif is_cut:
        unsorted = query.split("\norder by ")[0]
        _print_more(
            one_row(connection, f"select count(*) from ({unsorted})")[0] - terminal.MAX_ROWS
        )
    if report.then:
        print()
        is_sliced = REPORTS[report.then].view == "group_agreement"
        print_report(
            connection, report.then, by if is_sliced else (), tasks if is_sliced else (), "table"
        )
