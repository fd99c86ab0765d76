"""Decide whether findings fail a run, given those that a maintainer has accepted."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import tomli_w
from pydantic import Field, StringConstraints

from ..errors import InputError
from ..manifest.toml_files import Section, read_toml
from .findings import SEVERITIES, Finding

# These count faulty rows, so the same count on other rows is another finding.
ROW_SUITES = ("schema", "keys")


class Acceptance(Section):
    key: str
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    value: float | None = None
    found: str | None = None
    tolerance: Annotated[float, Field(ge=0)] = 0.0


class Accepted(Section):
    format_version: Literal[1] = 1
    checks_run: list[str] = []
    unchecked: list[str] = []
    accepted: list[Acceptance] = []


def write_accepted(path: Path, findings: list[Finding], reason: str) -> None:
    """Accept what fails now. Reasons and tolerances that the file already has are kept."""
    if not reason.strip():
        raise InputError("--accept needs a reason")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    before = {one.key: one for one in read_toml(path, Accepted).accepted} if path.exists() else {}
    accepted = Accepted(
        checks_run=sorted({f.check_id for f in findings if f.status in ("pass", "fail")}),
        unchecked=sorted(f.key for f in findings if f.status == "skipped" and f.key != f.check_id),
        accepted=[
            before.get(f.key, Acceptance(key=f.key, reason=reason)).model_copy(
                update={"value": f.value, "found": f.found if f.suite in ROW_SUITES else None}
            )
            for f in findings
            if f.status == "fail"
        ],
    )
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_text(tomli_w.dumps(accepted.model_dump(exclude_none=True)), encoding="utf-8")
        draft.replace(path)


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
    judged = []
    for finding in findings:
        known = acceptances.get(finding.key)
        if finding.status == "fail" and known:
            if note := _movement(finding, known):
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
