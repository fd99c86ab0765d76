"""Changes as tables for a terminal."""

from ..reports import terminal
from .compare import Change

MOST_SHOWN = {"rates": 8, "floors": 8, "agreement": 8}


def _section_table(section: str, changes: list[Change]) -> str:
    if section == "summary":
        return terminal.table(
            ["change", "count"], [(c.subject.replace("_", " "), c.new) for c in changes]
        )
    if section == "findings":
        return terminal.table([section, ""], [(c.change, c.new or c.old) for c in changes])
    if all(change.old is None and change.new is None for change in changes):
        return terminal.table([section, ""], [change[1:3] for change in changes])
    headings = ["allowed", "found"] if section == "budget" else ["old", "new"]
    return terminal.table([section, "", *headings], [change[1:] for change in changes])


def summary(changes: list[Change]) -> str:
    """The changes by section, for a terminal."""
    sections: dict[str, list[Change]] = {}
    for change in changes:
        sections.setdefault(change.section, []).append(change)
    blocks = []
    for section, own in sections.items():
        most = MOST_SHOWN.get(section, 20)
        more = f"\n... and {len(own) - most:,} more" if len(own) > most else ""
        blocks.append(_section_table(section, own[:most]) + more)
    return (
        "\n\n".join([*blocks, "--format csv lists every change."]) if blocks else "Nothing changed."
    )
