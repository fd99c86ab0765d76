"""Findings for people: the one-screen verdict, and the full list."""

import textwrap
from collections import Counter
from pathlib import Path

from ..checks.definitions import built_in_checks
from ..checks.findings import Finding
from ..text import counted
from ..warehouse.rows import one_row
from ..warehouse.sessions import Connection
from .overview import coverage, how_read, overview
from .terminal import screen_width, shown

MAX_FINDING_LINES = 28
MAX_MESSAGE = 300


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


def _header(finding: Finding, key: str) -> str:
    check = built_in_checks().get(finding.check_id)
    return check.keys.get(key, "") if check else ""


def _causes(finding: Finding) -> set[str]:
    """What a finding is about, where another check may trace its own to the same fault."""
    subject = finding.key.partition(":")[2]
    if _header(finding, "Names"):
        return {f"annotator {subject}"}
    if finding.check_id == "paper.claims":
        return {f"claim {subject}"}
    is_of_claims = finding.check_id == "paper.claims_agree"
    return {f"claim {claim}" for claim in subject.split("/")} if is_of_claims else set()


def folded(findings: list[Finding]) -> list[tuple[Finding, list[Finding]]]:
    """The leading findings of each failed check, each with the rest that it stands for."""
    entries: list[tuple[Finding, list[Finding]]] = []
    by_check: dict[str, list[list[Finding]]] = {}
    by_cause: dict[str, list[Finding]] = {}
    for finding in (finding for finding in findings if finding.status in ("fail", "crashed")):
        causes, own = _causes(finding), by_check.setdefault(finding.check_id, [])
        if known := sorted(causes & by_cause.keys()):
            rest = by_cause[known[0]]
        elif len(own) >= int(_header(finding, "Shown") or 1):
            rest = own[-1]
        else:
            entries.append((finding, []))
            own.append(entries[-1][1])
            by_cause |= dict.fromkeys(causes, own[-1])
            continue
        rest.append(finding)
        by_cause |= dict.fromkeys(causes - by_cause.keys(), rest)
    return entries


def _minor_line(finding: Finding) -> str:
    """How the line of housekeeping words a finding, if it belongs there."""
    return (
        _header(finding, "Minor")
        if finding.status == "fail" and finding.severity != "error"
        else ""
    )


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
    minor = dict.fromkeys(filter(None, (_minor_line(finding) for finding, _ in entries)))
    entries = [entry for entry in entries if not _minor_line(entry[0])]
    for place, (finding, rest) in enumerate(entries):
        message = finding.message[:MAX_MESSAGE] + ("..." if finding.message[MAX_MESSAGE:] else "")
        entry = _wrapped(f"{message} {_pointer(finding, len(rest))}", _label(finding))
        if len(body) + len(entry) > MAX_FINDING_LINES:
            minor = {counted(len(entries) - place, "more finding"): None} | minor
            break
        body += entry
    if minor:
        body += _wrapped(f"{'; '.join(minor)}. [validate]", "Also  ")
    n_unchecked = sum(
        f.status == "skipped" and f.check_id == "paper.claims" != f.key for f in findings
    )
    closing = f"{coverage(findings)} {tally(findings)}"
    if n_unchecked:
        closing += f" {counted(n_unchecked, 'claim')} cannot be checked."
    is_here = path.resolve().parent == Path.cwd()
    written = path.name if is_here else f"{path}, which other commands take as --db"
    closing += (
        f" Wrote {written}. The words in [ ] are `labelaudit` commands that show more; "
        "`validate` lists every finding and is the gate for CI."
    )
    return "\n".join(
        [*lines, *(body or ["Nothing was found in what could be checked."]), "", *_wrapped(closing)]
    )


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
