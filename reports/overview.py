"""What a verdict says around its findings: the release's size, its reading and the coverage."""

from ..checks.findings import Finding
from ..checks.guesses import HARMLESS_KEYS, reading_notes
from ..text import counted
from ..warehouse.quoting import literal
from ..warehouse.rows import one_row, records
from ..warehouse.sessions import Connection
from .terminal import shown

MAX_FILES = 3
MAX_MARKS = 3
# Each subject, the checks that cover it, and the input that they need.
SUBJECTS = (
    ("ids and labels", ("keys.keys_present",), ""),
    ("agreement", ("labels.agreement", "labels.group_agreement"), "several ratings of each item"),
    (
        "annotators",
        ("labels.annotator_bias", "labels.scale_shift"),
        "enough ratings with their ids",
    ),
    ("systems", ("floors.above_floor", "floors.full_coverage"), "--predictions"),
    ("the paper's numbers", ("paper.claims", "paper.tables_rebuild"), "[[claims]] or [[results]]"),
    ("duplicates", ("discovery.duplicates",), "the items' text"),
    ("the licence", ("licence.licence",), "a LICENSE file or [[licences]]"),
)


def _left_out(connection: Connection) -> str:
    """What the figures do not rest on. An empty cell that was not asked for is no loss."""
    files: dict[str, list[str]] = {}
    for row in records(
        connection,
        """from row_ledger where outcome not in ('used', 'not asked')
        order by sum(n_rows + n_cells) over (partition by file) desc, file, n_rows desc, outcome""",
    ):
        # A row with no label in use is counted whole; other cells are counted on their own.
        is_partial = row["n_cells"] > row["n_rows"]
        amount = counted(row["n_cells"], "label") if is_partial else counted(row["n_rows"], "row")
        files.setdefault(row["file"], []).append(f"{amount} ({row['outcome']})")
    listed = [f"{', '.join(amounts)} of {file}" for file, amounts in files.items()]
    if len(listed) > MAX_FILES:
        listed[MAX_FILES:] = [f"more of {counted(len(listed) - MAX_FILES, 'other file')}"]
    return f" Left out: {'; '.join(listed)} [report\xa0ledger]." if listed else ""


def _floors(connection: Connection) -> str:
    task, positive = one_row(connection, "select task, positive from tasks where task_no = 0")
    whole = f"dimension = 'all' and task = {literal(task)}"
    main = "f1" if positive else "macro_f1"
    floors = f"from floors where {whole} and metric in ('{main}', 'accuracy') order by metric desc"
    scores = []
    for row in records(connection, floors):
        kind, _, label = row["predictor"].partition(":")
        metric = row["metric"].replace("f1", "F1").replace("_", " ")
        answer = f'always "{label}"' if kind == "always" else "guessing"
        scores.append(f"{metric} {shown(row['floor'])} ({answer})")
    scores += [
        f'mean absolute error {shown(row["mean_absolute_error"])} (always "{row["median_label"]}")'
        for row in records(connection, f"from error_floors where {whole}")
    ]
    return f" Trivial scores on {task}: {', '.join(scores)}." if scores else ""


def overview(connection: Connection) -> str:
    """The release's size, and the trivial score on its first task."""
    n_items, n_ratings, n_annotators = one_row(
        connection,
        """
        select
            (select max(n_items) from rating_coverage where dimension = 'all'),
            max(n_ratings), max(n_annotators)
        from task_sizes""",
    )
    text = counted(n_items, "item")
    if n_ratings:
        text += f", {counted(n_ratings, 'rating')}"
    if n_ratings and n_annotators:
        text += f" by {counted(n_annotators, 'annotator')}"
    return f"{text}.{_floors(connection)}{_left_out(connection)}"


def how_read(connection: Connection) -> list[str]:
    """How files without a manifest were read, and what is still a guess."""
    lines = [row["note"] for row in reading_notes(connection, "read")]
    if marks := reading_notes(connection, "unsure"):
        listed = [row["note"].rstrip(".") or f"`{row['key']}`" for row in marks]
        more = f"; and {len(listed) - MAX_MARKS} more" if listed[MAX_MARKS:] else ""
        remedy = (
            "`labelaudit init` writes this reading as a manifest to correct"
            if lines
            else "Delete each UNSURE mark in the manifest once you have checked it"
        )
        names_nobody = any(row["key"] not in HARMLESS_KEYS for row in marks)
        lines.append(
            f"Unsure: {'; '.join(listed[:MAX_MARKS])}{more}. "
            f"{'So no finding names an annotator. ' if names_nobody else ''}{remedy}."
        )
    return lines


def coverage(findings: list[Finding]) -> str:
    """What the checks covered, and which input would cover the rest."""
    ran = {finding.check_id for finding in findings if finding.status != "skipped"}
    covered = [subject for subject, checks, _ in SUBJECTS if ran.intersection(checks)]
    lacking = [
        f"{subject} (needs {need})"
        for subject, checks, need in SUBJECTS
        if need and ran.isdisjoint(checks)
    ]
    rest = f" Not covered: {', '.join(lacking)}." if lacking else ""
    return f"Covered: {', '.join(covered) or 'nothing'}.{rest}"
