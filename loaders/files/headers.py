"""Find the header among rows of cells, and name the columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, islice

from ...errors import InputError
from ...manifest.sections import File
from ...text import counted, fold
from ..sources.folders import Located

MAX_COLUMNS = 20_000
HEAD_ROWS = 60
SURVEY_MARK = "ImportId"
"""Qualtrics ends its header with a row of cells such as {"ImportId": "QID1"}."""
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


def given_header(file: Located, spec: File, width: int) -> Row:
    """What stands for the header of a file that has none."""
    if not isinstance(spec.header, list):
        return 0, [f"column_{place}" for place in range(1, width + 1)]
    if len(spec.header) != width:
        raise InputError(
            f"{file.name} has {counted(width, 'column')}, but `header` names {len(spec.header)}"
        )
    return 0, spec.header


def without_further_headers(rows: Iterable[Row], spec: File) -> tuple[int, Iterable[Row]]:
    """How many rows under the names still belong to the header, and the rows after those."""
    rest = iter(rows)
    first = list(islice(rest, max(spec.header_rows - 1, 2)))
    marked = [
        place
        for place, (_, cells) in enumerate(first, 1)
        if any(cell.startswith(f'{{"{SURVEY_MARK}"') for cell in cells)
    ]
    n_further = min(max([spec.header_rows - 1, *marked]), len(first))
    return n_further, chain(first[n_further:], rest)


def column_names(file: Located, header: list[str], wanted: Collection[str]) -> list[str]:
    """Distinct names for a header's cells. One without a name is column_N."""
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{file.name}: over the limit of {MAX_COLUMNS:,} columns")
    folded = {fold(name) for name in wanted}
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = cell.replace("\ufeff", "").strip() or f"column_{place}"
        # A manifest that also names the later one, as NAME_7, knows that there are two.
        if fold(name) in names and fold(name) in folded and fold(f"{name}_{place}") not in folded:
            raise InputError(f"{file.name}: two columns are named {name!r}")
        while fold(name) in names:
            name = f"{name}_{place}"
        names[fold(name)] = name
    return list(names.values())
