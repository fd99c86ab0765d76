"""Rows of cells from a Markdown or LaTeX table pasted out of a paper."""

import re
from collections.abc import Iterable

from .headers import Row

GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
RULES = re.compile(
    r"\\(?:toprule|midrule|bottomrule|hline|hdashline|addlinespace|cmidrule|cline|rowcolor|cellcolor"
    r"|color|textcolor|cite[pt]?|footnote|label|vspace|hspace|phantom)\*?"
    r"(?:\[[^\]]*\])?(?:\([^)]*\))?(?:\{[^{}]*\})?"
)
SYMBOLS = {r"\pm": "±", r"\%": "%", r"\&": "&", r"\_": "_", r"\#": "#", "~": " ", r"\ ": " "}


def markdown_rows(lines: Iterable[str]) -> list[Row]:
    rows = []
    for number, line in enumerate(lines, 1):
        if "|" in line and not re.fullmatch(r"[\s|:-]+", line):
            cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
            rows.append((number, [_markdown_text(cell) for cell in cells]))
    return rows


def _markdown_text(cell: str) -> str:
    cell = re.sub(r"(?<=\d)<sub>±?", " ±", cell)
    plain = re.sub(r"<sup>.*?</sup>|</?(?:b|i|u|ins|em|strong|sub)>|[*`]", "", cell).strip()
    return re.sub(r"\\(.)", r"\1", re.sub(r"^(_{1,2})(.+?)\1$", r"\2", plain))


def latex_rows(lines: Iterable[str]) -> list[Row]:
    source = re.sub(r"(?<!\\)%.*", "", "".join(lines))
    opening = re.search(
        r"\\begin\{(?:tabular[x*]?|longtable)\}(?:\[\w*\])?(?:" + GROUP + ")+", source
    )
    start = opening.end() if opening else 0
    body = re.split(r"\\end\{(?:tabular|longtable)", source[start:])[0]
    rows: list[Row] = []
    number = source.count("\n", 0, start) + 1
    for row in re.split(r"(?:\\\\|\\tabularnewline)(?:\[[^\]]*\])?", body):
        number += row.count("\n")
        parts = re.split(r"(?<!\\)&", RULES.sub("", row))
        cells = []
        for part in parts:
            spanning = re.search(r"\\multicolumn\{(\d{1,3})\}" + GROUP, part)
            cells.append(_latex_text(part.replace(spanning[0], "") if spanning else part))
            cells += [""] * (int(spanning[1]) - 1 if spanning else 0)
        # A row of one cell is a heading across the table.
        if len(parts) > 1:
            rows.append((number, cells))
    return rows


def _latex_text(cell: str) -> str:
    text = re.sub(
        r"\\multirow(?:\[\w\])?\{[^{}]*\}(?:\{[^{}]*\}|\*)|\^(?:\{[^{}]*\}|\\?\w+|\*)", "", cell
    )
    # A subscript on a number is its spread; on a name, as in F_1, it is part of the name.
    text = re.sub(r"(?<=\d)[}$]*(?:_|\\textsubscript)(?![^{]*\\pm)(?!\{[^}]*\\pm)", " ±", text)
    text = re.sub(r"(?<!\\)_|\\[,;!]", "", text)
    for command, symbol in SYMBOLS.items():
        text = text.replace(command, symbol)
    return " ".join(re.sub(r"\\[a-zA-Z]+\*?|[{}$]", "", text).split())
