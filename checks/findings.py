"""The row that every check yields."""

import hashlib
from dataclasses import dataclass

SEVERITIES = ("error", "warning", "info")
STATUSES = ("crashed", "fail", "accepted", "skipped", "pass")
COLUMNS = (
    "suite", "check", "severity", "status", "key", "expected", "found", "message", "value", "see",
)  # fmt: skip


def digest(text: str) -> str:
    """A short stand-in for text that is too long to keep, or must not be shown."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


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
    subjects: frozenset[str] | None = None
    """All the systems, people or items that it stands for, where the key does not name them."""
    worse_direction: int = 1
    """1 if a higher value is worse, -1 if a lower one is, and 0 if either may be."""

    @property
    def row(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in COLUMNS)

    @property
    def check_id(self) -> str:
        return f"{self.suite}.{self.check}"
