"""Findings for people: the one-screen verdict, and the full list."""

import textwrap
from collections import Counter
from pathlib import Path

from ..checks.definitions import built_in_checks
from ..checks.findings import Finding
from ..checks.guesses import HARMLESS_KEYS, reading_notes
from ..text import counted
from ..warehouse.rows import one_row, records
from ..warehouse.sessions import Connection
from .terminal import screen_width, shown

MAX_FINDING_LINES = 28
MAX_MESSAGE = 300
MAX_FILES = 3
MAX_MARKS = 3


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
    floors = records(
        connection,
        """
        select * from floors where dimension = 'all' and metric != 'macro_f1'
        and task = (select task from tasks where task_no = 0) order by metric desc""",
    )
    scores = [
        f"{f['metric'].replace('f1', 'F1')} {shown(f['floor'])} ({f['predictor']})" for f in floors
    ]
    text += f". Floors on {floors[0]['task']}: {', '.join(scores)}." if scores else "."
    return text + _left_out(connection)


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


def tally(findings: list[Finding]) -> str:
    """Each check counted once, under its worst finding."""
    worst = {f.check_id: f.severity if f.status == "fail" else f.status for f in reversed(findings)}
    counts = Counter(worst.values())
    parts = [counted(counts["error"], "error"), counted(counts["warning"], "warning")]
    if counts["info"]:
        parts.append(counted(counts["info"], "note"))
    parts += [
        f"{counts[status]} {word}"
        for status, word in (
            ("crashed", "crashed"),
            ("accepted", "accepted"),
            ("pass", "passed"),
            ("skipped", "skipped"),
        )
        if counts[status]
    ]
    return f"{len(worst)} checks: {', '.join(parts)}."


def folded(findings: list[Finding]) -> list[tuple[Finding, list[Finding]]]:
    """The leading findings of each failed check, each with the rest that it stands for."""
    by_check: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.status in ("fail", "crashed"):
            by_check.setdefault(finding.check_id, []).append(finding)
    leading = []
    for check_id, own in by_check.items():
        check = built_in_checks().get(check_id)
        n_shown = min(int(check.keys.get("Shown", 1)) if check else 1, len(own))
        leading += [(finding, []) for finding in own[: n_shown - 1]]
        leading.append((own[n_shown - 1], own[n_shown:]))
    return leading


def _wrapped(text: str, label: str = "") -> list[str]:
    lines = textwrap.wrap(
        label + shown(text),
        min(screen_width(), 100),
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )
    return [line.replace("\xa0", " ") for line in lines]


def _label(finding: Finding) -> str:
    words = {
        "error": "ERROR",
        "warning": "WARN",
        "info": "NOTE",
        "crashed": "CRASH",
        "skipped": "skip",
        "accepted": "known",
    }
    word = finding.severity if finding.status == "fail" else finding.status
    return f"{words.get(word, word):6}"


def _pointer(finding: Finding, n_more: int = 0) -> str:
    more = f"{n_more:,} more: " if n_more else ""
    # No-break spaces keep the command on one line.
    return f"[{more}{finding.see or 'validate'}]".replace(" ", "\xa0")


def verdict(connection: Connection, findings: list[Finding], path: Path) -> str:
    (name,) = one_row(connection, "select name from release")
    lines = [line for note in how_read(connection) for line in _wrapped(note)]
    lines += [*([""] if lines else []), *_wrapped(f"{name}: {overview(connection)}"), ""]
    entries, body = folded(findings), []
    for place, (finding, rest) in enumerate(entries):
        message = finding.message[:MAX_MESSAGE] + ("..." if finding.message[MAX_MESSAGE:] else "")
        entry = _wrapped(f"{message} {_pointer(finding, len(rest))}", _label(finding))
        if len(body) + len(entry) > MAX_FINDING_LINES:
            others = dict.fromkeys(finding.check for finding, _ in entries[place:])
            body += _wrapped(", ".join(others) + " [validate]", "Also  ")
            break
        body += entry
    n_unchecked = sum(
        f.status == "skipped" and f.check_id == "paper.claims" != f.key for f in findings
    )
    closing = tally(findings)
    if n_unchecked:
        closing += f" {counted(n_unchecked, 'claim')} cannot be checked."
    is_here = path.resolve().parent == Path.cwd()
    written = path.name if is_here else f"{path}, which other commands take as --db"
    closing += (
        f" Wrote {written}. The words in [ ] are `labelaudit` commands that show more; "
        "`validate` lists every finding and is the gate for CI."
    )
    return "\n".join([*lines, *(body or ["No check failed."]), "", *_wrapped(closing)])


def listing(findings: list[Finding], max_per_check: int = 10) -> str:
    """Every finding that is not a pass, with what was expected and found."""
    lines, seen = [], Counter()
    totals = Counter((finding.check_id, finding.status) for finding in findings)
    for finding in (finding for finding in findings if finding.status != "pass"):
        group = (finding.check_id, finding.status)
        seen[group] += 1
        if seen[group] <= max_per_check:
            lines += _wrapped(finding.key, _label(finding)) + _wrapped(finding.message, " " * 6)
            if finding.status == "fail" and finding.expected:
                lines += _wrapped(
                    f"Expected {finding.expected}; found {finding.found}. {_pointer(finding)}",
                    " " * 6,
                )
        elif seen[group] == max_per_check + 1:
            lines.append(
                f"      ... and {totals[group] - max_per_check:,} more; --format csv prints "
                "them all."
            )
    return "\n".join([*lines, "", *_wrapped(tally(findings))])
