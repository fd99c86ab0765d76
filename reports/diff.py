"""What changed between two warehouses, and whether that is within a budget."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..checks.runner import validate
from ..engine.catalog import read_sql
from ..errors import InputError, unknown
from ..quoting import literal
from ..warehouse import Connection, column, one_row, reading
from . import terminal

SQL = Path(__file__).parent / "sql"
ITEM_CHANGES = (
    "items_added", "items_removed", "labels_flipped", "labels_added", "labels_removed",
    "texts_changed", "slices_changed",
)  # fmt: skip
RATING_CHANGES = {
    "annotations_changed": "before is not null and after is not null",
    "annotations_added": "before is null",
    "annotations_removed": "after is null",
}
ROW_CHANGES = (*ITEM_CHANGES, *RATING_CHANGES)
VALUES = ("columns", "licence", "rates", "floors", "agreement")
MOST_SHOWN = {"rates": 8, "floors": 8, "agreement": 8}


class Change(NamedTuple):
    section: str
    change: str
    subject: str
    old: Any = None
    new: Any = None


class Budget(NamedTuple):
    text: str
    kind: str
    slice: str | None
    most: int


def parse_budget(text: str) -> Budget:
    found = re.fullmatch(r"\s*([\w-]+)(?:\[(.+?)=(.+)\])?\s*=\s*(\d{1,18})\s*", text)
    if not found:
        raise InputError(f"--max {text!r}: write KIND=N, or 'labels_flipped[split=test]=0'")
    kind, kinds = found[1].replace("-", "_"), (*ROW_CHANGES, "new_findings")
    if kind not in kinds:
        raise InputError(unknown("kind of change", kind, kinds))
    if found[2] and kind not in ROW_CHANGES:
        raise InputError(f"{kind} cannot be limited to a slice")
    where = found[2] and f"{found[2].strip()}={found[3].strip()}"
    return Budget(text, kind, where, int(found[4]))


def _spent(connection: Connection, budget: Budget) -> int:
    """Changes of the budget's kind, on items that are in its slice in either version."""
    gone = column(connection, "select task from old.tasks anti join new.tasks using (task)")
    if gone and budget.kind in ("labels_flipped", "annotations_changed"):
        raise InputError(
            f"{budget.text} cannot be checked: the new version has no task {gone[0]!r}"
        )
    where, name = "", "concat(dimension, '=', slice)"
    if budget.slice:
        slices = column(
            connection,
            f"select distinct {name} from (from old.slices union from new.slices) order by 1",
        )
        if budget.slice.lower() not in map(str.lower, slices):
            raise InputError(unknown("slice", budget.slice, slices))
        where = f"""where item_id in (
            select item_id from (from old.item_slices union all from new.item_slices)
            where lower({name}) = lower({literal(budget.slice)}))"""
    return one_row(connection, f"select count(*) from _{budget.kind} {where}")[0]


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


def _moved(connection: Connection, section: str) -> Iterator[Change]:
    query = read_sql(SQL / f"values/{section}.sql").query
    old, new = (
        dict(connection.execute(f"use {side}; {query}").fetchall()) for side in ("old", "new")
    )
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


def _findings(old: Path, new: Path) -> Iterator[Change]:
    sides = []
    for path in (old, new):
        with reading(warehouse=path) as connection:
            sides.append(validate(connection))
    before, after = ({f.key: f for f in side if f.status == "fail"} for side in sides)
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
    with reading(old=old, new=new) as connection:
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
        spent = {budget: _spent(connection, budget) for budget in on_rows}
    changes += _findings(old, new)
    n_new = sum(change.change in ("new", "first checked") for change in changes)
    judged = []
    for budget in budgets:
        n_found = spent.get(budget, n_new)
        outcome = "exceeded" if n_found > budget.most else "kept"
        judged.append(Change("budget", outcome, budget.text, budget.most, n_found))
    return judged + changes


def _section_table(section: str, changes: list[Change]) -> str:
    if section == "summary":
        return terminal.table(
            ["change", "count"], [(c.subject.replace("_", " "), c.new) for c in changes]
        )
    if section == "findings":
        return terminal.table([section, ""], [(c.change, c.new or c.old) for c in changes])
    if all(change.old is None and change.new is None for change in changes):
        return terminal.table([section, ""], [change[1:3] for change in changes])
    headings = ["allowed", "found"] if section == "budget" else ["old", "new"]
    return terminal.table([section, "", *headings], [change[1:] for change in changes])


def summary(changes: list[Change]) -> str:
    """The changes by section, for a terminal."""
    sections: dict[str, list[Change]] = {}
    for change in changes:
        sections.setdefault(change.section, []).append(change)
    blocks = []
    for section, own in sections.items():
        most = MOST_SHOWN.get(section, 20)
        blocks.append(
            _section_table(section, own[:most])
            + f"\n... and {len(own) - most:,} more" * (len(own) > most)
        )
    return (
        "\n\n".join([*blocks, "--format csv lists every change."]) if blocks else "Nothing changed."
    )
