"""What changed between two warehouses."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..checks.runner import validate
from ..errors import InputError
from ..warehouse.catalog import read_sql
from ..warehouse.opening import attached, reading
from ..warehouse.queries import LOAD_AGAIN, not_available
from ..warehouse.rows import column, one_row
from ..warehouse.sessions import Connection
from ..warehouse.upgrade import overlay
from .budgets import ITEM_CHANGES, RATING_CHANGES, ROW_CHANGES, Budget, n_spent

SQL = Path(__file__).parent / "sql"
INPUTS = "select role, sha256 from inputs order by all"
VALUES = ("columns", "licence", "rates", "floors", "agreement")


class Change(NamedTuple):
    section: str
    change: str
    subject: str
    old: Any = None
    new: Any = None


def _row_changes(connection: Connection, limit: int | None) -> list[Change]:
    """A count of each kind of change, then the changes. Each kind is left as the relation _KIND."""
    for name in ("rating_changes", *(f"rows/{kind}" for kind in ITEM_CHANGES)):
        file = read_sql(SQL / f"{name}.sql")
        connection.execute(f"create temp table _{file.name} as {file.query}")
    for kind, condition in RATING_CHANGES.items():
        connection.execute(f"create temp view _{kind} as from _rating_changes where {condition}")
    counts, listed = [], []
    for kind in ROW_CHANGES:
        if n_rows := one_row(connection, f"select count(*) from _{kind}")[0]:
            counts.append(Change("summary", "count", kind, None, n_rows))
            section, change = kind.split("_")
            query = (
                f"select subject, before, after from _{kind} order by all limit {limit or n_rows}"
            )
            listed += [
                Change(section, change, *row) for row in connection.execute(query).fetchall()
            ]
    return counts + listed


def _rows_of(connection: Connection, side: str, query: str) -> list[tuple[Any, ...]]:
    return connection.execute(f"use {side}; {query}").fetchall()


def _moved(connection: Connection, section: str) -> Iterator[Change]:
    query = read_sql(SQL / f"values/{section}.sql").query
    for side in ("old", "new"):
        connection.execute(f"use {side}")
        if reason := not_available(connection, query):
            yield Change("summary", "skipped", f"{section}, as {reason}")
            return
    old, new = (dict(_rows_of(connection, side, query)) for side in ("old", "new"))
    # The whole release comes before its slices.
    for subject in sorted(old.keys() | new.keys(), key=lambda name: (" in " in name, name)):
        before, after = old.get(subject), new.get(subject)
        is_close = (
            isinstance(before, float) and isinstance(after, float) and abs(before - after) < 1e-9
        )
        if before != after and not is_close:
            change = (
                "added" if subject not in old else "removed" if subject not in new else "changed"
            )
            yield Change(section, change, subject, before, after)


def _findings(old: Path, new: Path, has_same_inputs: bool) -> Iterator[Change]:
    sides = []
    for path in (old, new):
        with reading(warehouse=path) as connection:
            sides.append(validate(connection))
    # On the same files, a check that only one side's format allows has found nothing new.
    lacking = {f.check_id for side in sides for f in side if LOAD_AGAIN in f.message}
    ignored = lacking if has_same_inputs else set()
    before, after = (
        {f.key: f for f in side if f.status == "fail" and f.check_id not in ignored}
        for side in sides
    )
    unchecked_before, unchecked_after = (
        {f.key for f in side if f.status in ("skipped", "crashed")} for side in sides
    )
    for key, finding in after.items():
        if key not in before:
            change = "first checked" if {key, finding.check_id} & unchecked_before else "new"
            yield Change("findings", change, key, None, finding.message)
        elif finding.message != before[key].message:
            yield Change("findings", "changed", key, before[key].message, finding.message)
    for key, finding in before.items():
        if key not in after:
            change = "no longer checked" if {key, finding.check_id} & unchecked_after else "gone"
            yield Change("findings", change, key, finding.message, None)


def compare(old: Path, new: Path, budgets: list[Budget], limit: int | None) -> list[Change]:
    """The budgets' outcomes, then the changes. `limit` caps the items listed for each kind."""
    on_rows = [budget for budget in budgets if budget.kind in ROW_CHANGES]
    with attached(old_file=old, new_file=new) as connection:
        for side in ("old", "new"):
            connection.execute(f"attach ':memory:' as {side}")
            overlay(connection, f"{side}_file", side, is_alone=False)
        has_same_inputs = _rows_of(connection, "old", INPUTS) == _rows_of(connection, "new", INPUTS)
        if "spark" not in column(
            connection, "select engine from (from old.release union from new.release)"
        ):
            changes = _row_changes(connection, limit)
        elif on_rows:
            raise InputError("a budget on rows cannot be checked: the rows stayed in the cluster")
        else:
            changes = [
                Change("summary", "skipped", "items and labels, which stayed in the cluster")
            ]
        changes += [change for section in VALUES for change in _moved(connection, section)]
        spent = {budget: n_spent(connection, budget) for budget in on_rows}
    changes += _findings(old, new, has_same_inputs)
    n_new = sum(change.change in ("new", "first checked") for change in changes)
    judged = []
    for budget in budgets:
        n_found = spent.get(budget, n_new)
        outcome = "exceeded" if n_found > budget.most else "kept"
        judged.append(Change("budget", outcome, budget.text, budget.most, n_found))
    return judged + changes
