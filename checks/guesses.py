"""A guess never accuses anyone: while the reading is unsure, no finding names a person."""

from dataclasses import replace

from ..warehouse.queries import not_available
from ..warehouse.quoting import literal
from ..warehouse.rows import Rows, records
from ..warehouse.sessions import Connection
from .definitions import built_in_checks
from .findings import Finding

HARMLESS_KEYS = ("positive", "slices", "text")
"""No judgement of an annotator rests on these."""


def reading_notes(connection: Connection, kind: str) -> Rows:
    query = f"select key, note from reading_notes where kind = {literal(kind)}"
    return [] if not_available(connection, query) else records(connection, query)


def without_accusations(connection: Connection, findings: list[Finding]) -> list[Finding]:
    """A check that would name an annotator becomes one that could not be made."""
    marks = [
        mark for mark in reading_notes(connection, "unsure") if mark["key"] not in HARMLESS_KEYS
    ]
    if not marks:
        return findings
    guessed = f"`{marks[0]['key']}`" if marks[0]["key"] else "the manifest"
    message = f"Not checked: it would name an annotator, and {guessed} is still marked as unsure."
    checks, kept, withheld = built_in_checks(), [], {}
    for finding in findings:
        check = checks.get(finding.check_id)
        if check and "Names" in check.keys and finding.key != finding.check_id:
            own = Finding(
                finding.suite, finding.check, finding.severity, "skipped", finding.check_id
            )
            if finding.status == "fail":
                withheld[finding.check_id] = replace(own, message=message)
            elif not any(f.check_id == own.key and f.status == "pass" for f in findings):
                withheld.setdefault(finding.check_id, replace(own, message=message))
        else:
            kept.append(finding)
    return [*kept, *withheld.values()]
