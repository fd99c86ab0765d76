"""What changed between two warehouses."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..checks.findings import SEVERITIES, Finding
from ..checks.runner import validate
from ..errors import InputError
from ..warehouse.opening import attached, reading
from ..warehouse.queries import LOAD_AGAIN, not_available
from ..warehouse.rows import column, one_row
from ..warehouse.sessions import Connection
from ..warehouse.upgrade import overlay
from .budgets import Budget, n_spent
from .ids import match_ids, spelt_as_after
from .kinds import OTHER_CHANGES, OTHER_FACTS, ROW_CHANGES, SECTION_CHANGES, SIDES
from .tables import make_fact_changes, make_row_changes, query

NEW_FINDINGS = ("new", "first checked", "grew")
VERSIONS = (
    "select distinct split_part(definitions, '-', 1) from (from old.release union from new.release)"
)
NEEDS_ROWS = (*ROW_CHANGES, "inputs_changed", "columns_changed", "ids_respelt")
VALUES = ("columns", "licence", "rates", "floors", "agreement")


class Change(NamedTuple):
    section: str
    change: str
    subject: str
    old: Any = None
    new: Any = None


def _counted(connection: Connection, kinds: Sequence[str], limit: int | None) -> list[Change]:
    """A count of each kind of change, then the changes."""
    counts, listed = [], []
    for kind in kinds:
        if n_rows := one_row(connection, f"select count(*) from _{kind}")[0]:
            counts.append(Change("summary", "count", kind, None, n_rows))
            section, change = kind.rsplit("_", 1)
            rows = connection.execute(
                f"select subject, before, after from _{kind} order by all limit {limit or n_rows}"
            )
            listed += [Change(section, change, *row) for row in rows.fetchall()]
    return counts + listed


def _moved(connection: Connection, section: str) -> Iterator[Change]:
    values = query(f"values/{section}")
    for side in SIDES:
        connection.execute(f"use {side}")
        if reason := not_available(connection, values):
            yield Change("summary", "skipped", f"{section}, as {reason}")
            return
    old, new = (dict(connection.execute(f"use {side}; {values}").fetchall()) for side in SIDES)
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


def _movement(before: Finding, after: Finding) -> str | None:
    """Messages are reworded from one labelaudit to the next, so they decide nothing."""
    step = (after.value or 0) - (before.value or 0)
    has_moved = abs(step) > 1e-9
    gained = lost = frozenset()
    if before.subjects is not None and after.subjects is not None:
        gained, lost = after.subjects - before.subjects, before.subjects - after.subjects
    is_graver = SEVERITIES.index(after.severity) < SEVERITIES.index(before.severity)
    if gained or is_graver or (has_moved and step * after.worse_direction >= 0):
        return "grew"
    return "changed" if has_moved or lost or before.severity != after.severity else None


def _findings(old: Path, new: Path, has_same_inputs: bool, is_respelt: bool) -> Iterator[Change]:
    sides = []
    for path in (old, new):
        with reading(warehouse=path) as connection:
            sides.append(validate(connection, checks_inputs=False))
    if is_respelt:
        sides[0] = spelt_as_after(*sides)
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
        elif change := _movement(before[key], finding):
            yield Change("findings", change, key, before[key].message, finding.message)
    for key, finding in before.items():
        if key not in after:
            change = "no longer checked" if {key, finding.check_id} & unchecked_after else "gone"
            yield Change("findings", change, key, finding.message, None)
    for finding in sides[1]:
        if finding.status == "crashed":
            yield Change("findings", "crashed", finding.key, None, finding.message)


def _n_listed(changes: list[Change], budget: Budget) -> int:
    if budget.kind in SECTION_CHANGES:
        return sum(change.section == SECTION_CHANGES[budget.kind] for change in changes)
    if crashed := [change.subject for change in changes if change.change == "crashed"]:
        raise InputError(f"{budget.text} cannot be checked: {crashed[0]} could not run")
    return sum(change.change in NEW_FINDINGS for change in changes)


def compare(
    old: Path, new: Path, budgets: list[Budget], limit: int | None, say: Callable[[str], None]
) -> list[Change]:
    """The budgets' outcomes, then the changes. `limit` caps the items listed for each kind."""
    with attached(old_file=old, new_file=new) as connection:
        for side in SIDES:
            connection.execute(f"attach ':memory:' as {side}")
            overlay(connection, f"{side}_file", side, is_alone=False)
        engines = column(connection, "select engine from (from old.release union from new.release)")
        match_ids(connection)
        changes, kinds = [], OTHER_CHANGES
        if "spark" not in engines:
            make_row_changes(connection)
            kinds = ROW_CHANGES + kinds
        elif any(b.kind in NEEDS_ROWS for b in budgets):
            raise InputError("a budget on rows cannot be checked: the rows stayed in the cluster")
        else:
            changes = [
                Change("summary", "skipped", "items and labels, which stayed in the cluster")
            ]
        for facts in OTHER_FACTS:
            make_fact_changes(connection, facts)
        inputs = [Change("inputs", *row) for row in connection.execute(query("inputs")).fetchall()]
        changes += _counted(connection, kinds, limit) + inputs
        changes += [change for section in VALUES for change in _moved(connection, section)]
        spent = {budget: n_spent(connection, budget) for budget in budgets if budget.kind in kinds}
        is_upgrade = len(column(connection, VERSIONS)) > 1
    is_respelt = any(change.change == "respelt" for change in changes)
    changes += _findings(old, new, has_same_inputs=not inputs, is_respelt=is_respelt)
    if is_upgrade and changes:
        # Versions may read one file differently, and that is no change in the data.
        if not inputs and "spark" not in engines:
            changes, spent = [], dict.fromkeys(spent, 0)
        say(
            "Note: different versions of labelaudit loaded these, and may read a file differently. "
            "Load the earlier one again to compare like with like."
        )
    judged = []
    for budget in budgets:
        n_found = spent[budget] if budget in spent else _n_listed(changes, budget)
        outcome = "exceeded" if n_found > budget.most else "kept"
        judged.append(Change("budget", outcome, budget.text, budget.most, n_found))
    return judged + changes
