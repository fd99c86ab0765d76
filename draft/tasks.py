"""A task's labels, scale and positive class, from every cell of its columns."""

import re
from collections import Counter
from typing import Any, NamedTuple

from ..errors import InputError, unknown
from ..loaders.files.columns import LEFT_OUT
from ..manifest.sections import NA_MARKERS
from ..warehouse.label_keys import label_keys
from . import names
from .columns import GAPS, NUMBER, YES, Column, as_cell, parsed, plain
from .evidence import Concord
from .profiles import Profile

MAX_LISTED = 200
MAX_STEPS = 11
MAX_CELLS = 20_000
POSITIVE = YES | {"positive", "pos", "present", "accept", "+1"}
NEGATION = re.compile(r"(not?|non|un|in|ir)[\W_]?.+|no|not|none|normal|neither|other|benign|ham")
UNLABELLED = {"unlabeled", "unlabelled", "hidden", "skip", "skipped"}
ORDERED = frozenset({"rating", "score", "star", "mos", "grade", "level", "similarity", "likert"})


class Cells(NamedTuple):
    """Where one section has a task's labels."""

    profile: Profile
    column: Column
    sources: list[str]
    """The columns to read, if the column stands for several."""
    condition: str = "true"


class Guess(NamedTuple):
    keys: dict[str, Any]
    doubts: dict[str, str]
    missing: list[str]


def _counts(cells: Cells) -> Counter[str]:
    """How often each cell occurs in the whole table, not just the sample."""
    table = cells.profile.table(cells.profile.sheet.sql)
    listed = ", ".join(map(table.column, cells.sources or [cells.column.name]))
    found = cells.profile.sheet.connection.execute(f"""
        select stripped(cell), count(*)
        from (select unnest([{listed}]) as cell from {table.sql}
            where {LEFT_OUT} is null and {cells.condition})
        where cell is not null group by cell order by 2 desc, 1 limit {MAX_CELLS}""").fetchall()
    counts: Counter[str] = Counter()
    for cell, n in found:
        counts[cell] += n
    return counts


def _values(counts: Counter[str], separator: str | None) -> tuple[Counter[str], bool]:
    """Each value in its commonest spelling, and whether a cell may hold none or several."""
    values, n_other = Counter(), 0
    for cell, n in counts.most_common():
        listed = parsed(cell) if cell.startswith("[") else None
        parts = (
            [as_cell(x) or "" for x in listed]
            if listed is not None
            else cell.split(separator)
            if separator
            else [cell]
        )
        n_other += n * (len(parts) != 1)
        values.update({part.strip(): n for part in parts if part.strip()})
    keys, spellings, merged = label_keys(values), {}, Counter()
    for value, n in values.most_common():
        usual = keys[value] if NUMBER.fullmatch(keys[value]) else value
        merged[spellings.setdefault(keys[value], usual)] += n
    return merged, n_other > 0.005 * counts.total()


def _number(label: str) -> float:
    return float(label.replace(",", "."))


def _gaps(values: Counter[str], is_gold: bool, has_names: bool) -> tuple[list[str], str]:
    """The values that stand for "no label", and any doubt about them."""
    numbers = sorted(_number(value) for value in values if NUMBER.fullmatch(value.lower()))
    words = [value for value in values if not NUMBER.fullmatch(value.lower())]
    is_numeric = len(numbers) > 1 and sum(values[word] for word in words) < 0.05 * values.total()
    gaps = [v for v in words if plain(v) in GAPS | UNLABELLED or (is_numeric and len(numbers) > 2)]
    markers = [value for value in gaps if value.lower() in map(str.lower, NA_MARKERS)]
    # In relation extraction, NA is the commonest class of all.
    if is_gold and not numbers and sum(map(values.__getitem__, markers)) > 0.2 * values.total():
        return [
            value for value in gaps if value not in markers
        ], f"{markers[0]} is taken for a class"
    doubt = (
        f"{', '.join(gaps[:3])} is taken for no label" if set(gaps) - {"-"} and not numbers else ""
    )
    if "-1" in values and (has_names or (words and numbers == [-1] and set(words) - set(gaps))):
        return [*gaps, "-1"], doubt
    # Beside codes that start at 0 or 1 it may be a class, as in -1, 0, 1.
    if (
        numbers[:1] == [-1]
        and len(numbers) > 2
        and values["-1"] < 0.03 * values.total()
        and numbers[-1] % 1 == 0
    ):
        return [*gaps, "-1"], "-1 is taken for no label, as it is rare"
    return gaps, doubt


def _positive(values: Counter[str], answer: str | None) -> tuple[str, str]:
    if answer is not None:
        keys = label_keys([*values, answer])
        for label in (label for label in values if keys[label] == keys[answer]):
            return label, ""
        raise InputError("--positive: " + unknown("label", answer, values))
    known = [label for label in values if label.lower() in POSITIVE]
    affirmed = [label for label in values if not NEGATION.fullmatch(label.lower())]
    if len(known) == 1 and set(values) != {"1", "2"}:
        return known[0], ""
    if len(affirmed) == 1:
        return affirmed[0], ""
    rarer = min(sorted(values), key=values.__getitem__)
    return rarer, f"{rarer} is taken for the positive label, as it is the rarer"


def _scale(name: str, labels: list[str], concord: Concord | None) -> tuple[str, str]:
    """For numbers: ratings on an ordered scale miss each other by little; codes do not."""
    is_whole = all(_number(label) % 1 == 0 for label in labels)
    is_named = names.has(name, ORDERED)
    # Raters do not choose among so many codes.
    is_named = is_named or bool(concord and len(labels) > 50)
    is_close = bool(concord and concord.numeric > concord.nominal + 0.04)
    if (len(labels) > MAX_STEPS and (is_named or is_close)) or (not is_whole and len(labels) > 2):
        return "interval", ""
    if len(labels) > 2 and (is_close or (is_named and not concord)):
        return "ordinal", ""
    if (
        len(labels) > 2
        and concord
        and concord.n_pairs < 3000
        and min(map(_number, labels)) == 1
        and len(labels) <= 7
    ):
        return "ordinal", "the numbers are taken for steps of a scale, not for codes"
    return ("ordinal" if is_named and len(labels) > 2 else "nominal"), ""


def guess_task(
    name: str,
    found: list[Cells],
    concord: Concord | None,
    class_names: dict[str, str],
    positive: str | None,
) -> Guess:
    """`found` has the main section's cells first. `class_names` says what each code stands for."""
    column, keys, doubts = found[0].column, dict[str, Any](name=name), {}
    separator = next(filter(None, (cells.column.separator for cells in found)), None)
    if "labels" in column.task_keys:
        labels = column.task_keys["labels"]
        values, is_multi, missing = (
            Counter(dict.fromkeys(labels, 1)),
            "multi" in column.task_keys,
            [],
        )
        keys |= column.task_keys
    else:
        values, is_multi = _values(sum(map(_counts, found), Counter()), separator)
        missing, doubts["labels"] = _gaps(values, concord is None, bool(class_names))
        values = Counter({value: n for value, n in values.items() if value not in missing})
        labels = sorted(values)
    is_numeric = all(NUMBER.fullmatch(label.lower()) for label in labels)
    if class_names and set(labels) <= set(class_names):
        values = Counter({label: values[code] for code, label in class_names.items()})
        labels, is_numeric, keys["map"] = list(class_names.values()), False, class_names
        positive = class_names.get(positive or "", positive)
    elif is_numeric:
        labels.sort(key=_number)
        if not is_multi and "labels" not in keys:
            keys["scale"], doubts["scale"] = _scale(column.name, labels, concord)
    if keys.get("scale") != "interval" and (is_multi or len(labels) <= MAX_LISTED):
        keys["labels"] = labels
    if keys.get("scale") == "nominal":
        del keys["scale"]
    if is_multi:
        keys |= {"multi": True} | ({"separator": separator} if separator not in (None, ";") else {})
    if len(labels) == 2 and not is_multi:
        positive = positive or keys.get("positive")
        keys["positive"], doubts["positive"] = _positive(values, positive)
    elif positive is not None:
        raise InputError(f"--positive is for a task with two labels, and {name} has {len(labels)}")
    is_needed = "labels" not in keys and keys.get("scale") != "interval"
    missing = [gap for gap in missing if is_needed or gap.lower() not in map(str.lower, NA_MARKERS)]
    order = ("name", "labels", "positive", "scale", "multi", "separator", "map", "one_hot", "empty")
    return Guess(
        {key: keys[key] for key in order if key in keys},
        {k: v for k, v in doubts.items() if v},
        missing,
    )
