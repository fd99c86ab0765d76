"""Decide whether findings fail a run, given those that a maintainer has accepted."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import tomli_w
from pydantic import Field, StringConstraints, model_validator

from ..errors import InputError
from ..manifest.toml_files import Section, read_toml
from ..text import first_few
from . import freshness
from .findings import SEVERITIES, Finding, digest

FORMAT_VERSION = 2
MOST_SUBJECTS = 1000
# These count faulty rows. Where their subjects are unknown, their examples stand in for them.
ROW_SUITES = ("schema", "keys")


class Acceptance(Section):
    key: str
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    value: float | None = None
    found: str | None = None
    tolerance: Annotated[float, Field(ge=0)] = 0.0
    subjects: str | None = None


class Accepted(Section):
    format_version: Annotated[int, Field(ge=1)] = 1
    checks_run: list[str] = []
    unchecked: list[str] = []
    accepted: list[Acceptance] = []

    @model_validator(mode="before")
    @classmethod
    def _refuse_later_format(cls, keys: dict[str, Any]) -> dict[str, Any]:
        version = keys.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(
                f"it was written by a later labelaudit (format {version}; this one reads up to "
                f"{FORMAT_VERSION}): upgrade labelaudit to use it"
            )
        return keys


def _digest_of_all(subjects: frozenset[str]) -> str:
    return "all:" + digest(ascii(sorted(subjects)))


def _recorded(finding: Finding) -> dict[str, Any]:
    """What an acceptance keeps of a finding."""
    found = subjects = None
    if finding.subjects is None:
        found = finding.found if finding.suite in ROW_SUITES else None
    elif len(finding.subjects) > MOST_SUBJECTS:
        subjects = _digest_of_all(finding.subjects)
    else:
        subjects = " ".join(sorted(map(digest, finding.subjects)))
    return {"value": finding.value, "found": found, "subjects": subjects}


def write_accepted(path: Path, findings: list[Finding], reason: str) -> None:
    """Accept what fails now. Reasons and tolerances that the file already has are kept."""
    if not reason.strip():
        raise InputError("--accept needs a reason")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    before = {one.key: one for one in read_toml(path, Accepted).accepted} if path.exists() else {}
    # Stale files cannot be accepted, and whether they can be checked depends on the machine.
    findings = [finding for finding in findings if finding.check_id != freshness.CHECK_ID]
    accepted = Accepted(
        format_version=FORMAT_VERSION,
        checks_run=sorted({f.check_id for f in findings if f.status in ("pass", "fail")}),
        unchecked=sorted(f.key for f in findings if f.status == "skipped" and f.key != f.check_id),
        accepted=[
            before.get(f.key, Acceptance(key=f.key, reason=reason)).model_copy(update=_recorded(f))
            for f in findings
            if f.status == "fail"
        ],
    )
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_text(tomli_w.dumps(accepted.model_dump(exclude_none=True)), encoding="utf-8")
        draft.replace(path)


def _uncovered(finding: Finding, known: Acceptance) -> str | None:
    if known.subjects is None or finding.subjects is None:
        return None
    if known.subjects.startswith("all:"):
        is_same = known.subjects == _digest_of_all(finding.subjects)
        return None if is_same else "It was accepted for another set of rows."
    covered = set(known.subjects.split())
    new = sorted(subject for subject in finding.subjects if digest(subject) not in covered)
    if not new:
        return None
    if finding.suite == "custom":
        return f"It was not accepted for {len(new):,} of these rows."
    return f"It was not accepted for {first_few(new, 5)}."


def _movement(finding: Finding, known: Acceptance) -> str | None:
    has_values = known.value is not None and finding.value is not None
    if has_values and abs((finding.value or 0) - (known.value or 0)) > known.tolerance + 1e-9:
        return f"It moved from the accepted {known.value:g} to {finding.value:g}."
    if known.found not in (None, finding.found) and not known.tolerance:
        return f"It was accepted for other rows: {known.found}."
    return None


def apply_accepted(findings: list[Finding], path: Path) -> list[Finding]:
    """Mark accepted findings. One that moved, and a check that no longer runs, become errors."""
    file = read_toml(path, Accepted)
    acceptances = {one.key: one for one in file.accepted}
    used_to_run = {*file.checks_run, *(key.split(":")[0] for key in acceptances)}
    # Format 1 had slice columns among the shortcuts, which so ran on a release with no text too.
    moved = {key.replace(".shortcuts:", ".base_rates:", 1): one for key, one in acceptances.items()}
    acceptances = moved | acceptances
    ran = {finding.check_id for finding in findings if finding.status != "skipped"}
    if "discovery.base_rates" in ran - used_to_run:
        used_to_run.discard("discovery.shortcuts")
    judged = []
    for finding in findings:
        known = acceptances.get(finding.key)
        if finding.status == "fail" and known:
            notes = (_movement(finding, known), _uncovered(finding, known))
            if note := " ".join(filter(None, notes)):
                finding = replace(finding, severity="error", message=f"{finding.message} {note}")
            else:
                finding = replace(
                    finding,
                    status="accepted",
                    message=f"{finding.message} Accepted: {known.reason}",
                )
        elif (
            finding.status == "skipped"
            and finding.check_id in used_to_run
            and finding.key not in file.unchecked
        ):
            message = f"This used to run and is now skipped. {finding.message}"
            finding = replace(finding, status="fail", severity="error", message=message)
        judged.append(finding)
    for gone in sorted(set(file.checks_run) - {finding.check_id for finding in findings}):
        suite, _, check = gone.partition(".")
        judged.append(
            Finding(
                suite, check, "error", "fail", gone, message="This check used to run and is gone."
            )
        )
    return sorted(judged, key=lambda f: (f.status != "crashed", f.status != "fail"))


def is_blocking(finding: Finding, fail_on: str) -> bool:
    blocking = SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on in SEVERITIES else ()
    return finding.status == "fail" and finding.severity in blocking


def exit_status(findings: list[Finding], fail_on: str) -> int:
    if any(finding.status == "crashed" for finding in findings):
        return 2
    return int(any(is_blocking(finding, fail_on) for finding in findings))
