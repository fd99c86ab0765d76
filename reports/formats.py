"""Write rows as CSV, JSON, Markdown or LaTeX, keeping users' text as text."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, TextIO

from ..text import visible
from .terminal import shown

Rows = Iterable[Sequence[Any]]
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
LATEX |= {character: "\\" + character for character in "&%$#_{}"}


@lru_cache(maxsize=1 << 16)
def _spreadsheet_text(text: str) -> str:
    """A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first."""
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]", text) and not re.fullmatch(r"[+-]?[\d.,]+%?", text)
    return ("'" if is_formula else "") + visible(text.replace("\r\n", "\n"))


def write_csv(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_spreadsheet_text, columns))
    plain = {int, float, type(None)}
    writer.writerows(
        [value if type(value) in plain else _spreadsheet_text(str(value)) for value in row]
        for row in rows
    )


def _json_value(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, dict):
        return {str(key): _json_value(inner) for key, inner in value.items()}
    return [_json_value(inner) for inner in value] if isinstance(value, list | tuple) else value


def write_json(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    encode = json.JSONEncoder(
        allow_nan=False, default=lambda v: float(v) if isinstance(v, Decimal) else str(v)
    ).encode
    # An object cannot hold one key twice.
    keys = [
        f"{name}_{place}" if name in columns[:place] else name for place, name in enumerate(columns)
    ]
    opening = "[\n"
    for row in rows:
        record = dict(zip(keys, row, strict=True))
        try:
            out.write(opening + encode(record))
        except (ValueError, TypeError):
            out.write(opening + encode(_json_value(record)))
        opening = ",\n"
    out.write("[]\n" if opening == "[\n" else "\n]\n")


def _markdown_text(value: Any) -> str:
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", shown(value))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def write_markdown(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    out.write(f"| {' | '.join(map(_markdown_text, columns))} |\n|{' --- |' * len(columns)}\n")
    out.writelines(f"| {' | '.join(map(_markdown_text, row))} |\n" for row in rows)


def write_latex(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    escapes = str.maketrans(LATEX)

    def line(row: Sequence[Any]) -> str:
        return " & ".join(shown(value).translate(escapes) for value in row) + " \\\\\n"

    out.write(f"\\begin{{tabular}}{{{'l' * len(columns)}}}\n\\hline\n{line(columns)}\\hline\n")
    out.writelines(map(line, rows))
    out.write("\\hline\n\\end{tabular}\n")


WRITERS: dict[str, Callable[[Sequence[str], Rows, TextIO], None]] = {
    "csv": write_csv,
    "json": write_json,
    "markdown": write_markdown,
    "latex": write_latex,
}
