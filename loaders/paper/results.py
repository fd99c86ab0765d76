"""A paper's results tables, one row for each printed cell."""

import re
from decimal import Decimal

from ...errors import InputError, unknown
from ...manifest.printed import Printed, parse_printed
from ...manifest.sections import Results
from ...text import fold
from ...warehouse.rows import Rows
from ..files.reader import Reader
from .metrics import METRICS

RATES = {name for name, metric in METRICS.items() if metric.is_rate}
DESCRIPTORS = {
    "system": ("model", "method", "classifier"),
    "setting": ("prompt", "variant"),
    "task": (),
    "dimension": (),
    "slice": (),
    "n": (),
    "aggregation": (),
    "source": (),
}
ALIASES = {name: metric.aliases.split() for name, metric in METRICS.items()} | DESCRIPTORS
KNOWN = {alias: name for name, own in ALIASES.items() for alias in (name.replace("_", ""), *own)}
BLANKS = {"", "-", "--", "---", "–", "—", "n/a", "na", "nan"}
SPREAD = re.compile(r"±|\+/?-|\d%?\s*\(\s*[\d.,]+%?\s*\)")
SUMMARY_ROWS = {"total", "average", "avg", "mean", "median", "overall"}
POOLED = {"pooled", "single", "none"}


def _column_name(header: str, spec: Results) -> str:
    declared = {fold(own): name for name, own in spec.columns.items()}
    plain = re.sub(r"[^a-z0-9]", "", header.lower().replace("₁", "1"))
    return declared.get(fold(header)) or KNOWN.get(plain, header)


def _number(place: str, name: str, cell: str) -> Printed:
    # A spread or a significance mark may follow the number.
    number = re.split(r"±|\+/?-|\(", cell)[0].rstrip(" *†‡")
    try:
        printed = parse_printed(number, may_group=name not in RATES)
    except ValueError:
        raise InputError(f"{place}: {name} is {cell!r}, which is not a number") from None
    if name == "n" and (printed.value % 1 or not 0 <= printed.value < 1e18):
        raise InputError(f"{place}: n is {cell!r}, which is not a count")
    return printed


def _factors(rows: list[dict[str, Printed]], marked: set[str], spec: Results) -> dict[str, Decimal]:
    """What to multiply each column by. One that could be in percent or not is left out."""
    columns: dict[str, list[Printed]] = {}
    for row in rows:
        for name, printed in row.items():
            cells = columns.setdefault(name, [])
            if not printed.is_percent:
                cells.append(printed)
    rates = {name: cells for name, cells in columns.items() if name in RATES and cells}
    percents = set(rates) if spec.unit == "percent" else set()
    unsure = set()
    if not spec.unit:
        large = {
            n
            for n, cells in rates.items()
            if 2 * sum(abs(c.value) > 1 for c in cells) >= len(cells)
        }
        percents = marked | large
        units = {cell.half_unit for name in percents for cell in rates.get(name, [])}
        alike = {
            n for n, cells in rates.items() if {c.half_unit for c in cells} <= units
        } - percents
        # A small column with the same decimals as a percent column: 0.8 beside 76.0 is a
        # percentage too, but 0.49 beside 76.00 could be a fraction.
        unsure = {name for name in alike if rates[name][0].half_unit < Decimal("0.05")}
        percents |= alike
    return {
        name: Decimal("0.01") if name in percents & RATES else Decimal(1)
        for name in columns.keys() - unsure
    }


def _table(reader: Reader, spec: Results, first_number: int) -> Rows:
    manifest = reader.release.manifest
    tasks = {fold(name): name for task in manifest.tasks for name in task.names}
    wanted = [*KNOWN, *KNOWN.values(), *spec.columns.values()]
    read = reader.rows(spec, "results", wanted)
    headers = {header: _column_name(header, spec) for _, row, _ in read for header in row}
    names = list(headers.values())
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{read[0][0]}: two columns both mean {repeated!r}")
    if "system" not in names:
        if names[0] in KNOWN.values():
            raise InputError(f"{read[0][0]}: the table has no 'system' column")
        headers[next(iter(headers))] = "system"
    described, numbers, system = [], [], ""
    for place, row, account in read:
        cells = {headers[h]: cell for h, cell in row.items() if cell.lower() not in BLANKS}
        scores = {name: cell for name, cell in cells.items() if name not in DESCRIPTORS}
        # A system's name often stands only on the first of its rows.
        system = cells.get("system", system)
        if not scores:
            account.left_out["missing"] += 1
            continue
        if not system:
            raise InputError(f"{place}: the row names no system")
        task = cells.get("task") or spec.task or next(iter(tasks.values()))
        if fold(task) not in tasks:
            raise InputError(f"{place}: " + unknown("task", task, tasks.values()))
        if ("dimension" in cells) != ("slice" in cells) and cells.get("slice", "all") != "all":
            raise InputError(f"{place}: a row that names a slice must name its dimension")
        try:
            dimension = manifest.dimension(cells.get("dimension", "all"))
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        is_mean = any(SPREAD.search(cell) for cell in scores.values())
        is_mean = is_mean or fold(system).rstrip(".") in SUMMARY_ROWS
        aggregation = fold(cells.get("aggregation") or ("mean" if is_mean else spec.aggregation))
        described.append(
            (
                scores,
                {
                    "result_no": first_number + len(described),
                    "source": cells.get("source") or spec.source or place.rsplit(", ", 1)[0],
                    "system": ", ".join(filter(None, [system, cells.get("setting")])),
                    "task": tasks[fold(task)],
                    "dimension": dimension,
                    "slice": cells.get("slice", "all"),
                    "n": int(_number(place, "n", cells["n"]).value) if "n" in cells else None,
                    "aggregation": "pooled" if aggregation in POOLED else aggregation,
                },
            )
        )
        numbers.append({n: _number(place, n, c) for n, c in scores.items() if n in METRICS})
    factors = _factors(numbers, {n for h, n in headers.items() if "%" in h}, spec)
    rows = []
    for (scores, shared), parsed in zip(described, numbers, strict=True):
        for name, cell in scores.items():
            rows.append(shared | {"metric": name, "printed": cell})
            if (printed := parsed.get(name)) and name in factors:
                factor = 1 if printed.is_percent else factors[name]
                rows[-1]["value"] = float(printed.value * factor)
                rows[-1]["half_unit"] = float(printed.half_unit * factor)
    return rows


def printed_results(reader: Reader) -> Rows:
    rows: Rows = []
    for spec in reader.release.manifest.results:
        if reader.release.describes_another_version(spec.version):
            note = f"results table describes version {spec.version}, and was left out"
            reader.release.notes["skipped", spec.source or "results"] = (1, note)
        else:
            rows += _table(reader, spec, rows[-1]["result_no"] + 1 if rows else 0)
    return rows
