"""Numbers as papers print them, with their precision."""

import re
from decimal import Decimal
from typing import NamedTuple

NUMBER = re.compile(r"([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d\d?)?)([%km]?)")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?[%km]?")
FACTORS = {"": 1, "%": Decimal("0.01"), "k": 1000, "m": 10**6}
RELATIONS = {
    ">=": ">=",
    "≥": ">=",
    "at least": ">=",
    "<=": "<=",
    "≤": "<=",
    "at most": "<=",
    ">": ">",
    "over": ">",
    "more than": ">",
    "<": "<",
    "under": "<",
    "fewer than": "<",
    "~": "~",
    "≈": "~",
    "less than": "<",
    "approximately": "~",
    "around": "~",
    "about": "~",
}
ABOUT = 0.05


class Printed(NamedTuple):
    value: Decimal
    half_unit: Decimal
    is_percent: bool


def parse_printed(text: str, *, may_group: bool = True) -> Printed:
    """Read "0.50", ".5", "85%", "1K", "1,201" or "0,31". `may_group` allows thousands commas."""
    plain = "".join(text.lower().replace("−", "-").replace("–", "-").split())
    is_grouped = may_group and GROUPED.fullmatch(plain)
    match = NUMBER.fullmatch(plain.replace(",", "" if is_grouped else "."))
    if not match:
        raise ValueError(f"{text!r} is not a number")
    number, factor = Decimal(match[1]), FACTORS[match[2]]
    half_unit = Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)
    return Printed(number * factor, half_unit * factor, match[2] == "%")


def parse_claimed(text: str, tolerance: float | None) -> tuple[float | None, float | None, bool]:
    """The least and greatest value that a claim allows, and whether those are excluded."""
    text = re.sub(r"^(.+)\+$", r">= \1", text.strip().lower())
    prefix = next((prefix for prefix in RELATIONS if text.startswith(prefix)), "")
    printed = parse_printed(text.removeprefix(prefix))
    relation, value = RELATIONS.get(prefix, ""), printed.value
    if relation.startswith(">"):
        return float(value), None, relation == ">"
    if relation.startswith("<"):
        return None, float(value), relation == "<"
    reach = printed.half_unit
    if tolerance is not None:
        reach = Decimal(str(tolerance))
    elif relation == "~":
        reach = max(reach, abs(value) * Decimal(str(ABOUT)))
    return float(value - reach), float(value + reach), False
