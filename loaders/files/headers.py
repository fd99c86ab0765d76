"""Find the header among rows of cells, and name the columns."""

import re
from collections import Counter
from collections.abc import Collection

from ...errors import InputError
from ...text import fold
from ..sources.folders import Located

MAX_COLUMNS = 20_000
HEAD_ROWS = 60
Row = tuple[int, list[str]]
"""A line number, and the cells that start on it."""


def _letters(name: str) -> str:
    """A name without what joins its words. One that opens with such a mark keeps it, as `_row`."""
    return re.sub(r"(?<=[^\W_])[ _.-]+(?=[^\W_])", "", fold(name))


def as_wanted(names: list[str], wanted: Collection[str]) -> list[str]:
    """Rename "Item Id" to a wanted `item_id`, where no other column could be that one."""
    by_letters: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        by_letters.setdefault(_letters(name), []).append(place)
    renamed, exact = list(names), set(map(fold, wanted))
    for name in wanted:
        places = by_letters.get(_letters(name), [])
        if len(places) == 1 and fold(names[places[0]]) not in exact:
            renamed[places[0]] = name
    return renamed


def find_header(rows: list[Row], wanted: Collection[str]) -> tuple[int, int]:
    """The header's place among a file's first rows, and how many wanted columns it has."""
    folded = {_letters(name) for name in wanted} - {""}
    scores = [len(folded.intersection(map(_letters, cells))) for _, cells in rows]
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    best = max(scores, default=0)
    if best:
        # A title can be one wanted word, and so can a later value: prefer the first wide row.
        matches = [place for place, score in enumerate(scores) if score == best]
        return next((place for place in matches if widths[place] > 1), matches[0]), best
    usual = Counter(width for width in widths if width).most_common(1)
    enough = max(usual[0][0] - 1, min(usual[0][0], 2)) if usual else 0
    return next((place for place, width in enumerate(widths) if width >= enough), 0), 0


def column_names(file: Located, header: list[str], wanted: Collection[str]) -> list[str]:
    """Distinct names for a header's cells. One without a name is column_N."""
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{file.name}: over the limit of {MAX_COLUMNS:,} columns")
    folded = {fold(name) for name in wanted}
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = cell.replace("\ufeff", "").strip() or f"column_{place}"
        if fold(name) in names and fold(name) in folded:
            raise InputError(f"{file.name}: two columns are named {name!r}")
        while fold(name) in names:
            name = f"{name}_{place}"
        names[fold(name)] = name
    return list(names.values())
