"""Gold that stands beside ratings."""

from collections import Counter
from typing import NamedTuple

from . import names
from .columns import Column, plain
from .evidence import likeness
from .readings import Reading


class Gold(NamedTuple):
    column: Column
    codes: dict[str, str]
    """Its own spellings of the ratings' labels, if it has others."""
    likeness: float


def _codes(golds: list[str | None], verdicts: list[str | None]) -> dict[str, str]:
    """For each of gold's values, the label that raters most often give. {} unless one to one."""
    pairs = Counter((g, v) for g, v in zip(golds, verdicts, strict=True) if g and v)
    codes = {gold: verdict for (gold, verdict), _ in reversed(pairs.most_common())}
    n_same = sum(n for (gold, verdict), n in pairs.items() if codes[gold] == verdict)
    return codes if len(set(codes.values())) == len(codes) and n_same > 0.8 * pairs.total() else {}


def as_gold(
    column: Column, golds: list[str | None], verdicts: list[str | None], labels: Column
) -> Gold | None:
    """The column as gold, if it gives the ratings' own labels and tends to side with them."""
    own = names.leaf(column.name)
    is_named = names.label_rank(column.name) <= 1
    if (
        names.has(own, names.PREDICTION, names.SYSTEM, names.AVERAGE - {"median"}, names.BY_PRODUCT)
        or not column.could_be_labels
    ):
        return None
    if (
        labels.task_keys.get("one_hot")
        or column.separator
        and labels.separator not in (None, column.separator)
    ):
        return None
    golds, codes = [gold and plain(gold) for gold in golds], {}
    is_within = len(column.vocabulary - labels.vocabulary) <= max(
        1, len(labels.vocabulary) / 4
    ) and column.shares_scale(labels)
    if not is_within or (labels.numbers is None) != (column.numbers is None):
        if (
            not is_named
            or len(column.values) > len(labels.values)
            or not (codes := _codes(golds, verdicts))
        ):
            return None
        golds = [codes.get(gold or "") for gold in golds]
    found = likeness(golds, verdicts)
    if found.is_above_chance and found.best > (0.1 if is_named else 0.4):
        return Gold(column, codes, found.best)
    return None


def best_gold(found: list[Gold | None]) -> Gold | None:
    """A stated gold comes before a stored majority, which the audit works out for itself."""

    def rank(gold: Gold) -> tuple[object, ...]:
        name = gold.column.name
        is_majority = names.has(name, frozenset({"maj", "majority"}))
        return is_majority, not names.has(name, names.GOLD), names.label_rank(name), -gold.likeness

    return min(filter(None, found), key=rank, default=None)


def gold_beside(reading: Reading) -> Gold | None:
    """A column of the ratings' own table that has one label for each item."""
    profile = reading.profile
    if profile.sheet.keys.get("export") in ("label-studio", "prodigy"):
        return None
    taken = {*reading.item, *(reading.sources or (c.name for c in reading.labels))}
    own = [
        c
        for c in profile.own
        if c.name not in taken and c.could_be_labels and not c.name.endswith("._key")
    ]
    # One expert's opinion is not gold, unless its name says so.
    own = [
        c
        for c in own
        if names.has(c.name, names.GOLD)
        or not names.has(c.name, names.PERSON - {"annot", "expert"})
    ]
    is_inside = any(map(profile.is_inner, reading.item)) or "stack" in profile.shape
    own = [
        c for c in own if reading.describes_item(c) and (is_inside or not profile.is_inner(c.name))
    ]
    return best_gold([as_gold(c, list(c.cells), reading.verdicts, reading.labels[0]) for c in own])
