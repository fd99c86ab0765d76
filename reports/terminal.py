"""Rows as a table that fits a terminal."""

import re
import shutil
import textwrap
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from ..text import visible

MAX_ROWS = 50
MAX_CELL = 400
MAX_WORD = 28


def screen_width() -> int:
    return max(shutil.get_terminal_size((80, 24)).columns, 40)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def shown(value: Any) -> str:
    """A value for people to read, on one line: three decimals, and a half rounded up."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return (
            f"{value:.1e}"
            if 1e-12 < abs(value) < 5e-4
            else f"{round(value * (1 + 1e-12), 3) + 0:.3f}"
        )
    return visible(re.sub(r"[\t\n]", " ", str(value)))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    """Aligned columns, with the widest text wrapped; if that cannot fit, a block for each row."""
    headings = [shown(heading) for heading in headings]
    cells = [[shown(value) for value in row] for row in rows]
    cells = [[c if len(c) <= MAX_CELL else c[:MAX_CELL] + "..." for c in row] for row in cells]
    places = range(len(headings))
    is_numeric = [any(is_number(row[place]) for row in rows) for place in places]
    widths = [max(_width(row[place]) for row in (headings, *cells)) for place in places]
    longest_words = [
        max((_width(word) for row in (headings, *cells) for word in row[p].split()), default=0)
        for p in places
    ]
    least = [min(w, max(12, min(longest_words[p], MAX_WORD))) for p, w in enumerate(widths)]
    gap = 2 if sum(widths) + 2 * len(widths) - 2 <= screen_width() else 1
    room = screen_width() - gap * (len(widths) - 1)
    if sum(least) > room and cells:
        indent = " " * (max(map(len, headings)) + 2)
        return "\n\n".join(
            "\n".join(
                textwrap.fill(
                    f"{name:{len(indent)}}{cell}",
                    max(screen_width(), len(indent) + 20),
                    subsequent_indent=indent,
                )
                for name, cell in zip(headings, row, strict=True)
            )
            for row in cells
        )
    while sum(widths) > max(room, sum(least)):
        widths[max((p for p in places if widths[p] > least[p]), key=widths.__getitem__)] -= 1
    lines = []
    for row in (headings, ["-" * width for width in widths], *cells):
        wrapped = [
            [cell]
            if _width(cell) <= width
            else textwrap.wrap(cell, max(width * len(cell) // _width(cell), 1))
            for cell, width in zip(row, widths, strict=True)
        ]
        for parts in zip_longest(*wrapped, fillvalue=""):
            pads = [" " * (width - _width(part)) for part, width in zip(parts, widths, strict=True)]
            padded = [pads[p] + parts[p] if is_numeric[p] else parts[p] + pads[p] for p in places]
            lines.append((" " * gap).join(padded).rstrip())
    return "\n".join(lines)


def compact(title: str, wanted: str, columns: list[str], rows: Sequence[Sequence[Any]]) -> str:
    """A report's chosen columns. Keys that never vary go into the title, and empty columns go."""
    headings = {
        name: heading or name for name, _, heading in (c.partition(":") for c in wanted.split())
    }
    values = {name: [row[place] for row in rows] for place, name in enumerate(columns)}
    keys = [key for key in ("task", "dimension", "slice") if key in columns]
    fixed = {key: values[key][0] for key in keys if len(set(values[key])) == 1}
    title += "".join(f", {key} {value}" for key, value in fixed.items() if value != "all")
    varying = [key for key in keys if key not in fixed]
    if "dimension" in varying:
        pairs = zip(values["dimension"], values["slice"], strict=True)
        values["slice"] = [s if d == "all" else f"{d}={s}" for d, s in pairs]
        varying = [*varying[: varying.index("dimension")], "slice"]
    kept = {key: key for key in varying} | {
        name: heading
        for name, heading in headings.items()
        if any(v is not None for v in values[name])
    }
    for name in {"computed", "confidence"} & kept.keys():
        values[name] = [int(v) if v is not None and v % 1 == 0 else v for v in values[name]]
    body = table(list(kept.values()), list(zip(*(values[name] for name in kept), strict=True)))
    return textwrap.fill(shown(title), screen_width()) + "\n\n" + (body if rows else "No rows.")
