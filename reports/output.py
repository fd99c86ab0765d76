"""Print a query's rows, or rows in hand, in the format that was asked for."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..warehouse.rows import column, one_row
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


def _print_more(n_more: int, things: str = "rows") -> None:
    if n_more > 0:
        print(f"... and {n_more:,} more {things}; --format csv prints them all.")


def print_rows(
    columns: Sequence[str], rows: Iterator[Sequence[Any]], output_format: str, most: int = MAX_ROWS
) -> None:
    if output_format == "table":
        print(terminal.table(columns, list(islice(rows, most))))
        _print_more(sum(1 for _ in rows))
    else:
        from .formats import WRITERS

        WRITERS[output_format](columns, rows, sys.stdout)


def print_result(result: Connection, output_format: str, most: int = MAX_ROWS) -> None:
    print_rows(_names(result), _remaining(result), output_format, most)


def _print_screen(connection: Connection, name: str, query: str, *, if_full: bool) -> list[Any]:
    """Print a report's first rows. Returns them if there are more, and otherwise none."""
    result = connection.execute(f"{query} limit {MAX_ROWS + 1}")
    columns, rows = _names(result), result.fetchall()
    is_full = len(rows) > MAX_ROWS
    if is_full or not if_full:
        print(terminal.compact(REPORTS[name].title, REPORTS[name].shown, columns, rows[:MAX_ROWS]))
    return [dict(zip(columns, row, strict=True)) for row in rows[:MAX_ROWS]] if is_full else []


def _print_first_pairs(connection: Connection, name: str) -> bool:
    """Among many annotators, the first few fill a screen,
    and the other pairs need only counting."""
    tasks = column(
        connection,
        """
        select if(n_annotators > 50, task_no, null)
        from tasks join task_sizes using (task_no) where is_primary""",
    )
    for n_first in (2, 60) if len(tasks) == 1 and tasks[0] is not None else ():
        query = report_query(connection, name, also=f"rater_a <= {n_first}")
        if rows := _print_screen(connection, name, query, if_full=True):
            (n_pairs,) = one_row(
                connection,
                f"""
                select count(distinct (cast(rater_a as bigint) << 31) + rater_b) from pair_counts
                where task_no = {tasks[0]} and slice_no = 1""",
            )
            _print_more(
                n_pairs - len({(r["annotator_a"], r["annotator_b"]) for r in rows}), "pairs"
            )
            return True
    return False


def print_report(
    connection: Connection, name: str, by: Sequence[str], tasks: Sequence[str], output_format: str
) -> None:
    report, query = REPORTS[name], report_query(connection, name, by, tasks)
    if output_format != "table":
        print_result(connection.execute(query), output_format)
        return
    if (
        report.view.startswith("pair_")
        and not (by or tasks)
        and _print_first_pairs(connection, name)
    ):
        return
    if _print_screen(connection, name, query, if_full=False):
        unsorted = query.split("\norder by ")[0]
        _print_more(one_row(connection, f"select count(*) from ({unsorted})")[0] - MAX_ROWS)
    if report.then:
        print()
        print_report(connection, report.then, (), (), "table")
