"""The row that every check yields."""

from dataclasses import dataclass

SEVERITIES = ("error", "warning", "info")
STATUSES = ("crashed", "fail", "accepted", "skipped", "pass")


@dataclass
class Finding:
    suite: str
    check: str
    severity: str
    status: str
    key: str
    expected: str | None = None
    found: str | None = None
    message: str = ""
    value: float | None = None
    see: str | None = None

    @property
    def check_id(self) -> str:
        return f"{self.suite}.{self.check}"
