"""Find a canned report, and write its query."""

from collections.abc import Sequence

from ..errors import InputError, unknown
from ..warehouse.queries import columns_of, not_available
from ..warehouse.quoting import identifier, literals
from ..warehouse.rows import column
from ..warehouse.sessions import Connection
from .definitions import REPORTS

# These have a row for each thing that a paper or manifest names, so no slice is hidden by default.
ALL_SLICES = ("results", "rebuilt", "omissions", "selection")
HIDDEN = (
    "task_no",
    "question_no",
    "slice_no",
    "item_no",
    "label_no",
    "result_no",
    "rater_a",
    "rater_b",
    "turn",
    "source_no",
    "file_no",
)
OTHER_NAMES = {
    "license": "licence",
    "licenses": "licence",
    "rates": "base-rates",
    "lexicon": "lexicons",
}


def find_report(name: str) -> str:
    """A report by its own name or its view's."""
    wanted = name.strip().lower().replace("_", "-")
    by_view = {report.view.replace("_", "-"): own for own, report in reversed(REPORTS.items())}
    if found := (OTHER_NAMES | by_view | {own: own for own in REPORTS}).get(wanted):
        return found
    raise InputError(unknown("report", name, REPORTS))


def _chosen(kind: str, asked: Sequence[str], known: list[str]) -> list[str]:
    """The known names that were asked for. A multi-valued column stands for its categories."""
    chosen = []
    for name in asked:
        folded = name.strip().casefold()
        matches = [
            k
            for k in known
            if folded in (k.casefold(), "*") or k.casefold().startswith(f"{folded}:")
        ]
        if not matches:
            raise InputError(unknown(kind, name, known))
        chosen += matches
    return chosen


def report_query(
    connection: Connection, name: str, by: Sequence[str] = (), tasks: Sequence[str] = ()
) -> str:
    report = REPORTS[name]
    if reason := not_available(connection, f"from {report.view}"):
        raise InputError(reason)
    columns = columns_of(connection, report.view)
    for option, asked, key in (("--by", by, "dimension"), ("--task", tasks, "task")):
        if asked and key not in columns:
            raise InputError(f"the {name} report has no {key}, so {option} does not apply")
    where, order = [report.where], []

    def keep(key: str, names: list[str]) -> None:
        where.append(f"{key} in ({literals(names)})")
        if len(names) > 1:
            order.append(f"list_position([{literals(names)}], {key})")

    if "task" in columns:
        known = connection.execute("select task, is_primary from tasks order by task_no").fetchall()
        usual = [task for task, is_primary in known if is_primary or name in ALL_SLICES]
        keep("task", _chosen("task", tasks, [task for task, _ in known]) or usual)
    if "dimension" in columns:
        known = column(connection, "select dimension from dimensions order by dimension_no")
        names = _chosen("dimension", by, known) or (known if name in ALL_SLICES else ["all"])
        if name == "floors" and not by:
            where.append("(dimension = 'all' or origin != 'scored')")
            names = known
        keep("dimension", names)
        if names != ["all"]:
            order.append("slice")
    selected = ", ".join(
        c if c.isidentifier() else identifier(c) for c in columns if c not in HIDDEN
    )
    clauses = {
        "select": selected,
        "from": report.view,
        "where": "\n  and ".join(filter(None, where)),
        "order by": ", ".join(filter(None, [*order, report.order])),
    }
    return "\n".join(f"{word} {clause}" for word, clause in clauses.items() if clause)


def why_empty(connection: Connection, name: str) -> str | None:
    """What a release lacks that a report needs, if that is known."""
    view = REPORTS[name].view
    is_pairwise = view.startswith("pair_") or view == "group_agreement"
    if is_pairwise or view.startswith(("annotator_", "group_", "running_")):
        if not column(connection, "from raters where not is_system limit 1"):
            return "these figures need ratings with annotator ids, which this release lacks"
        if is_pairwise and column(connection, "from task_sizes where not has_pairs"):
            return "a task's annotator pairs are past the limit; see max_annotator_pairs"
        if view.startswith("annotator_") and not column(
            connection, "from annotator_counts limit 1"
        ):
            return "the task is continuous; see `labelaudit report shifts`"
    elif view.startswith(("system_", "selection_")) and not column(
        connection, "from system_confusion limit 1"
    ):
        return "no labels were predicted; give --predictions to `load` or `audit`"
    return None
