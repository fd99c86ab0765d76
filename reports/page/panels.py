"""The page's panels, and the page itself. It quotes no item text."""

from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...checks.findings import Finding
from ...text import visible
from ...warehouse.quoting import literal
from ...warehouse.rows import column, one_row, records
from ...warehouse.sessions import Connection
from .. import overview, verdict
from ..terminal import is_number, shown
from . import charts

MAX_TABLE_ROWS = 25
MAX_LISTED_ROWS = 200


class Panel(NamedTuple):
    title: str
    caption: str
    query: str
    draw: Callable[[Any, charts.Rows], None] | None = None


def _panels(connection: Connection) -> Iterator[Panel]:
    name, positive = one_row(
        connection, "select task, positive from tasks order by task_no limit 1"
    )
    task, whole = f"task = {literal(name)}", f"task = {literal(name)} and dimension = 'all'"
    label = f"label = {literal(positive)}" if positive else "true"
    dimensions = column(
        connection,
        """
        select dimension from dimensions where dimension_no > 0 and second_column is null
        order by dimension_no limit 3""",
    )
    yield Panel(
        "Systems against their floor",
        "The dashed line is the best trivial answer on the same items. Diamonds are under it.",
        f"""select system, metric, value, floor, margin, origin, is_complete
        from floor_comparisons
        where {whole} and metric = '{"f1" if positive else "macro_f1"}'
        order by value desc, system""",
        charts.floors,
    )
    for dimension in (positive and dimensions) or ["all"]:
        yield Panel(
            "Base rate" if dimension == "all" else f"Base rate by {dimension}",
            f"With 95% intervals; the chart shows at most {charts.MAX_NAMED} rows."
            + (" Diamonds have too few positives to score." if positive else ""),
            f"""select slice, label, n_items, rate, ci_low, ci_high, has_too_few
            from base_rates
            where {task} and dimension = {literal(dimension)} and {label}
            order by slice, label_no""",
            charts.base_rates,
        )
    yield Panel(
        "Annotator bias",
        "How much more often each annotator gives "
        + ("the positive label" if positive else "their most skewed label")
        + " than the reference does on the same items.",
        f"""select annotator, label, n_items, bias, ci_low, ci_high, reference, verdict, max_bias
        from annotator_bias, settings
        where {whole} and {label}
        qualify row_number() over (partition by annotator
            order by abs(bias) desc, bias desc, label) = 1
        order by abs(bias) desc, annotator""",
        charts.bias,
    )
    dimension = next(iter(dimensions), "all")
    yield Panel(
        "Kappa against AC1",
        "Pairs of annotators"
        + (f" within each {dimension}" if dimensions else "")
        + ". Far under the diagonal, their agreement rests on the common label.",
        f"""select
            avg(gwet_ac1) as gwet_ac1, avg(cohen_kappa) as cohen_kappa, count(*) as n_pairs,
            max(n_items) as n_items, min(concat(annotator_a, '
                and ', annotator_b, ', ', slice)) as example
        from pair_agreement, settings
        where {task} and dimension = {literal(dimension)} and n_items >= min_items
            and cohen_kappa is not null
        group by round(gwet_ac1 * 25), round(cohen_kappa * 25)
        order by avg(gwet_ac1 - cohen_kappa) desc, example""",
        charts.kappa_and_ac1,
    )
    yield Panel(
        "Calibration: accuracy by confidence",
        "For all annotators together, and for the five with the most ratings, where they made at "
        "least five.",
        f"""select annotator, confidence, n_ratings, accuracy
        from confidence_accuracy
        where {whole} and n_ratings >= 5 and annotator in (
            select annotator from confidence_accuracy where {whole}
            group by annotator order by sum(n_ratings) desc, annotator limit 6)
        order by annotator, confidence""",
        charts.confidence,
    )
    yield Panel(
        "Calibration: running bias",
        "The gap from gold, or from peers, as the work went on, for the six annotators who end "
        "furthest off.",
        f"""select annotator, position, bias
        from running_rates
        where {task} and position >= 10 and bias is not null and annotator in (
            select annotator from running_rates where {task}
            group by annotator order by abs(arg_max(bias, position)) desc, annotator limit 6)
        order by annotator, position""",
        charts.running_bias,
    )
    yield Panel(
        "Agreement",
        "All annotators together, with 95% intervals.",
        f"""select coefficient, value, ci_low, ci_high
        from agreement
        where {whole} and value is not null
        order by coefficient""",
    )
    yield Panel(
        "Claims",
        "What is printed, against what the files give. A claim that cannot be checked is not a "
        "mismatch.",
        """select concat(coalesce(about, claim), ' (' || nullif(source, '') || ')') as claim,
            printed, computed, status
        from claim_results
        order by status = 'match', status, claim""",
    )
    yield Panel(
        "Licence",
        "What each place says. Only statements within one scope can conflict.",
        """select scope, place, coalesce(spdx, stated) as licence, checked
        from licences
        order by scope, place""",
    )


def page(connection: Connection, findings: list[Finding]) -> str:
    panels = []
    for panel in _panels(connection):
        first, _, rest = panel.query.partition("\n")
        if rows := records(connection, panel.query):
            n_shown = MAX_TABLE_ROWS if panel.draw else MAX_LISTED_ROWS
            panels.append(
                panel._asdict()
                | {
                    "query": visible(f"{first}\n{dedent(rest)}"),
                    "svg": panel.draw and Markup(charts.svg(panel.draw, rows, panel.title)),
                    "rows": rows[:n_shown],
                    "n_more": max(len(rows) - n_shown, 0),
                }
            )
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shown"] = lambda v: shown(
        int(v) if isinstance(v, float) and v % 1 == 0 and v > 1 else v
    )
    environment.tests["numeric"] = is_number
    return environment.get_template("page.html").render(
        release=records(connection, "from release")[0],
        how_read=overview.how_read(connection),
        overview=overview.overview(connection),
        tally=verdict.tally(findings),
        leading=verdict.folded(findings),
        skipped=[finding for finding in findings if finding.status == "skipped"],
        panels=panels,
        inputs=records(connection, "from inputs"),
    )
