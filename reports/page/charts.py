"""The page's charts, as inline SVG.

Each is narrow enough for a phone. Colours are from Okabe and Ito's palette, and no meaning rests on
colour alone.
"""

import io
import re
import textwrap
import warnings
from collections.abc import Callable
from itertools import cycle, groupby
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..terminal import shown

Rows = list[dict[str, Any]]
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#555555"
LINES = [
    (BLUE, "-"),
    (ORANGE, "--"),
    ("#009E73", "-."),
    ("#CC79A7", ":"),
    ("#000000", "-"),
    ("#E69F00", "--"),
]
STYLE: Any = {
    "svg.fonttype": "none",
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
}
MAX_NAMED = 16
BACKING = {"facecolor": "white", "linewidth": 0, "pad": 0.5}


def _name(text: str) -> str:
    return "\n".join(textwrap.wrap(shown(text), 24, max_lines=2, placeholder="..."))


def _forest(
    axes: Axes, names: list[str], values: list[float], rows: Rows, is_marked: list[bool]
) -> None:
    """One value on each line, with its interval if the row has one."""
    axes.get_figure().set_figheight(1.0 + 0.33 * len(names))  # pyright: ignore
    for place, (value, row) in enumerate(zip(values, rows, strict=True)):
        colour, marker = (ORANGE, "D") if is_marked[place] else (BLUE, "o")
        if row.get("ci_low") is not None:
            axes.hlines(place, row["ci_low"], row["ci_high"], color=colour)
        axes.plot(value, place, marker, color=colour, markersize=5)
        axes.annotate(
            shown(value),
            (value, place),
            (0, 5),
            textcoords="offset points",
            ha="center",
            size=7.5,
            bbox=BACKING,
        )
    axes.set_yticks(range(len(names)), map(_name, names))
    axes.set_ylim(len(names) - 0.5, -0.8)
    axes.margins(x=0.15)
    axes.locator_params(axis="x", nbins=4)


def floors(axes: Axes, rows: Rows) -> None:
    rows = rows if len(rows) <= MAX_NAMED else rows[: MAX_NAMED // 2] + rows[-MAX_NAMED // 2 :]
    names = [row["system"] + ("" if row["is_complete"] else " (partial)") for row in rows]
    _forest(axes, names, [row["value"] for row in rows], rows, [row["margin"] < 0 for row in rows])
    places = range(len(rows))
    axes.vlines(
        [row["floor"] for row in rows],
        [p - 0.5 for p in places],
        [p + 0.5 for p in places],
        color=GREY,
        linestyle="--",
        linewidth=1,
    )
    axes.set_xlabel(rows[0]["metric"].replace("_", " ").replace("f1", "F1"))


def base_rates(axes: Axes, rows: Rows) -> None:
    rows = rows[:MAX_NAMED]
    has_one_label = len({row["label"] for row in rows}) == 1
    names = [
        f"{row['slice'] if has_one_label else row['label']} (n={row['n_items']:,})" for row in rows
    ]
    _forest(
        axes, names, [row["rate"] for row in rows], rows, [bool(row["has_too_few"]) for row in rows]
    )
    axes.set_xlim(left=0)
    axes.set_xlabel(f"share {_name(rows[0]['label'])}" if has_one_label else "share of items")


def bias(axes: Axes, rows: Rows) -> None:
    if len(rows) <= MAX_NAMED:
        is_marked = [
            row["verdict"].startswith("runs") and abs(row["bias"]) > row["max_bias"] for row in rows
        ]
        _forest(
            axes, [row["annotator"] for row in rows], [row["bias"] for row in rows], rows, is_marked
        )
    else:
        axes.hist([row["bias"] for row in rows], bins=40, color=BLUE)
        axes.set_ylabel("annotators")
    axes.axvline(0, color=GREY, linestyle="--", linewidth=1)
    axes.set_xlabel(f"rate less that of {rows[0]['reference']}")


def kappa_and_ac1(axes: Axes, rows: Rows) -> None:
    most = max(row["n_pairs"] for row in rows)
    sizes = [28 if len(rows) < 100 else 3 + 30 * row["n_pairs"] / most for row in rows]
    axes.scatter(
        [row["gwet_ac1"] for row in rows],
        [row["cohen_kappa"] for row in rows],
        sizes,
        color=BLUE,
        alpha=0.7,
        linewidths=0,
    )
    widest = max(rows, key=lambda row: (row["gwet_ac1"] - row["cohen_kappa"]) * row["n_items"])
    point = (widest["gwet_ac1"], widest["cohen_kappa"])
    if len(rows) < 100:
        axes.plot(*point, "D", color=ORANGE)
        axes.annotate(
            _name(widest["example"]),
            point,
            (0.98, 0.02),
            textcoords="axes fraction",
            ha="right",
            va="bottom",
            size=7.5,
            arrowprops={"arrowstyle": "-", "color": ORANGE},
        )
    axes.axline((0, 0), (1, 1), color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="Gwet's AC1", ylabel="Cohen's kappa")


def _curves(x: str, y: str, x_label: str, y_label: str) -> Callable[[Axes, Rows], None]:
    def draw(axes: Axes, rows: Rows) -> None:
        lines, names = [], []
        for (name, own), (colour, style) in zip(
            groupby(rows, lambda row: row["annotator"]), cycle(LINES)
        ):
            points = [(row[x], row[y]) for row in own if row[y] is not None]
            lines += axes.plot(
                *zip(*points, strict=True),
                linestyle=style,
                color=colour,
                marker="." if len(points) < 15 else "",
            )
            names.append(_name(name))
        axes.get_figure().legend(lines, names, loc="outside upper center", ncols=3)  # pyright: ignore
        axes.set(xlabel=x_label, ylabel=y_label)

    return draw


confidence = _curves("confidence", "accuracy", "stated confidence", "accuracy")
running_bias = _curves("position", "bias", "ratings made", "positive rate less the reference's")


def svg(draw: Callable[[Axes, Rows], None], rows: Rows, salt: str) -> str:
    # A glyph that our font lacks is drawn by the reader's browser, so the warning does not apply.
    with (
        matplotlib.rc_context(STYLE | {"svg.hashsalt": salt}),
        warnings.catch_warnings(action="ignore"),
    ):
        figure = Figure(figsize=(4, 3), layout="constrained")
        draw(figure.subplots(), rows)
        out = io.StringIO()
        figure.savefig(
            out, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    box = re.search(r'viewBox="[^"]*"[^>]*>', out.getvalue())
    assert box is not None
    # Group ids repeat from chart to chart, and nothing refers to them.
    body = re.sub(r'<g id="[^"]*"', "<g", out.getvalue()[box.end() :])
    return f'<svg {box[0].split(" xmlns")[0]} aria-hidden="true">{body}'
