"""Read the columns of numbers and dates that come with ratings."""

from ...errors import InputError
from ...manifest.sections import NA_MARKERS, Annotations
from ...warehouse.quoting import identifier, literal, literals
from ..files.columns import StoredTable

ZONE_HOURS = {"PST": -8, "PDT": -7, "UTC": 0, "GMT": 0}
"""The zones that Mechanical Turk and `date` write."""
TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
DAYS = {
    "day first": ("%d/%m/%y", "%d/%m/%Y", "%d.%m.%y", "%d.%m.%Y", "%d-%m-%Y"),
    "month first": ("%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"),
    "month by name": ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y", "%d-%b-%y"),
}


def _parsed(cell: str, patterns: list[str]) -> str:
    return f"epoch(try_strptime({cell}, [{', '.join(map(literal, patterns))}]))"


def without_gaps(name: str, spec: Annotations) -> str:
    """A column of numbers or dates, in which NA and its like can only be missing values."""
    cell, markers = f"stripped({identifier(name)})", literals([*spec.missing, *NA_MARKERS])
    return f"case when lower({cell}) not in ({markers.lower()}) then {cell} end"


def numbers_in(table: StoredTable, spec: Annotations, cell: str) -> str:
    """SQL for a column's numbers. "1,200" is read by the decimal mark that the column uses."""
    marked = f"select min(decimal_mark({cell})) from {table.sql} where contains({cell}, ',')"
    mark = spec.decimal_mark or (table.first_row(marked) or [None])[0] or "."
    return f"number_in({cell}, '{mark}')"


def order_key(table: StoredTable, spec: Annotations, *, is_portable: bool) -> str:
    """SQL for a number that sorts as the column does, by the one reading that fits every cell."""
    if not spec.order:
        return "cast(null as double)"
    cell = without_gaps(spec.order, spec)
    readings = {"numbers": numbers_in(table, spec, cell), "ISO": f"iso_seconds({cell})"}
    if spec.order_format:
        readings = {"as declared": _parsed(cell, [spec.order_format])}
    elif is_portable:
        readings = {"either": f"coalesce({', '.join(readings.values())})"}
    else:
        readings |= {
            name: _parsed(cell, [day + time for day in days for time in TIMES])
            for name, days in DAYS.items()
        }
        zones = " ".join(
            f"when contains({cell}, ' {zone} ') then {hours}" for zone, hours in ZONE_HOURS.items()
        )
        local = _parsed(f"regexp_replace({cell}, ' [A-Z]{{3}} ', ' ')", ["%a %b %d %H:%M:%S %Y"])
        readings["with a zone"] = f"({local} - 3600 * case {zones} end)"

    def fits(name: str) -> bool:
        return name in readings and not table.first_unreadable(cell, readings[name])

    chosen = next(filter(fits, readings), None)
    if chosen == "day first" and fits("month first"):
        raise InputError(
            f"{table.name}: the dates in {spec.order!r} could be day first or month first. "
            'Give an `order_format`, such as "%d/%m/%Y %H:%M"'
        )
    if chosen is None:
        stray = table.first_unreadable(cell, f"coalesce({', '.join(readings.values())})")
        raise InputError(
            f"{table.name}: {spec.order!r} must hold numbers, or dates all written one way"
            f"{f', and {stray}' if stray else ''}. "
            'For other dates give an `order_format`, such as "%d/%m/%Y %H:%M"'
        )
    return readings[chosen]
