"""Guess what each column of a stranger's file is, from its values first and its name second."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from typing import Any

from ..text import fold
from ..warehouse.quoting import identifier
from ..warehouse.rows import column, one_row
from ..warehouse.sessions import Connection

ITEM = (
    r"(item|example|case|sample|instance|doc|document|text|sentence|post|tweet|comment|task|hit"
    r"|pair|question|image|q)?_?(id|idx|index|uid|uuid|key)|item|example|doc"
)
ANNOTATOR = r"(annotator|worker|rater|coder|judge|labell?er|turker|assessor|ann)_?(id|name)?"
PERSON = r"(user|participant|reviewer|person|who|.*_by)_?(id|name)?"
GOLD = r".*(gold|truth|final|adjudicated|consensus|expert).*"
LABELS = ("label", r"(.*_)?(label|class|answer|rating|judge?ment|annotation|vote|choice)s?")
DERIVED = r"(.*_)?(maj|majority|count|total|agreement|pred\w*|conf|confidence|time\w*|order)(_.*)?"
SLICE = r"batch|source|split|round|domain|language|lang|year|topic|genre|group|site"
MAX_LABELS = 60
MAX_TRIED = 8


def is_named(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[\s.-]+", "_", fold(name))))


def are_alike(ours: set[str], theirs: set[str]) -> bool:
    """Whether two columns draw on one set of values."""
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


@dataclass(eq=False)
class Profile:
    """One file, stored as a table, and what its columns look like."""

    connection: Connection
    path: Any
    table: str
    all_columns: list[str]
    counted: dict[tuple[str, ...], int] = field(default_factory=dict)

    def _one(self, value: str) -> Any:
        return one_row(self.connection, f"select {value} from {self.table}")[0]

    def n_distinct(self, *names: str) -> int:
        if names not in self.counted:
            self.counted[names] = self._one(
                f"count(distinct ({', '.join(map(identifier, names))}))"
            )
        return self.counted[names]

    def is_key(self, *names: str) -> bool:
        """Nearly unique will do: repeats are for the audit to report."""
        return self.n_distinct(*names) >= 0.95 * self.n_rows

    def varies_within_items(self, name: str) -> bool:
        return bool(self.item) and self.n_distinct(self.item, name) > self.n_distinct(self.item)

    def named(self, pattern: str) -> list[str]:
        return [name for name in self.values if is_named(name, pattern)]

    @cached_property
    def n_rows(self) -> int:
        return self._one("count(*)")

    @cached_property
    def values(self) -> dict[str, set[str]]:
        """For each column that has any, up to 200 of its values."""
        query = (
            "select label_key(v) from (select distinct {} as v from {}) where is_filled(v) order "
            "by hash(label_key(v)) limit 200"
        )
        found = {
            name: set(column(self.connection, query.format(identifier(name), self.table)))
            for name in self.all_columns
        }
        return {name: values for name, values in found.items() if values}

    @cached_property
    def texts(self) -> list[str]:
        """Columns of running text, the longest first."""
        words = {
            name: sum(v.count(" ") + 1 for v in own) / len(own) for name, own in self.values.items()
        }
        found = [
            name
            for name, n_words in words.items()
            if is_named(name, "text|sentence")
            or (n_words >= 3 and self.n_distinct(name) > min(10, self.n_rows / 2))
        ]
        return sorted(found, key=lambda name: (not is_named(name, "text"), -words[name]))

    def is_numeric(self, name: str) -> bool:
        return all(re.fullmatch(r"[+-]?\d+([.,]\d+)?", value) for value in self.values[name])

    @cached_property
    def _keys(self) -> tuple[str | None, str | None]:
        """The item and annotator columns. In a long file, only the two together are unique."""
        ids = sorted(
            self.values,
            key=lambda n: (
                not is_named(n, ITEM),
                not is_named(n, r".*_(id|no)"),
                -self.n_distinct(n),
            ),
        )
        has_own_id = any(map(self.is_key, self.named(ITEM)))
        people = self.named(ANNOTATOR) + ([] if has_own_id else self.named(PERSON))
        if not people and not has_own_id and len(ids) > 2:
            people = [
                n
                for n in self.values
                if n not in self.texts and not is_named(n, f"{LABELS[1]}|{ITEM}")
            ]
        for who, item in product(people[:MAX_TRIED], ids[:MAX_TRIED]):
            is_smaller = is_named(who, f"{ANNOTATOR}|{PERSON}") or self.n_distinct(
                who
            ) < self.n_distinct(item)
            if who != item and is_smaller and not self.is_key(item) and self.is_key(item, who):
                return item, who
        item = next((n for n in ids if is_named(n, ITEM) or self.is_key(n)), None)
        # With one rating on each item, or many repeats, only the name can tell.
        return item, next(
            (n for n in self.named(ANNOTATOR) if n not in self._alike_columns(item)), None
        )

    @property
    def item(self) -> str | None:
        return self._keys[0]

    @property
    def annotator(self) -> str | None:
        return self._keys[1]

    def _answers(self, item: str | None) -> list[str]:
        """Columns that could hold labels."""
        return [
            name
            for name, own in self.values.items()
            if name != item
            and name not in self.texts
            and not is_named(name, f"{DERIVED}|{SLICE}|{ITEM}|column_1")
            and (len(own) <= MAX_LABELS or self.is_numeric(name))
        ]

    def _alike_columns(self, item: str | None) -> list[str]:
        """The largest set of columns that draw on one set of labels."""
        stems = {name: re.sub(r"\d+", "", fold(name)) for name in self._answers(item)}
        series = [name for name, stem in stems.items() if list(stems.values()).count(stem) > 1]
        names = series or [name for name in stems if not is_named(name, f"{GOLD}|label|class")]

        def goes_with(a: str, b: str) -> bool:
            is_scored_alike = bool(series) and stems[a] == stems[b] and self.is_numeric(a)
            return is_scored_alike or are_alike(self.values[a], self.values[b])

        best = max(([b for b in names if goes_with(a, b)] for a in names), key=len, default=[])
        return best if len(best) > 1 else []

    @cached_property
    def raters(self) -> list[str]:
        """In a wide file, the column of each annotator."""
        return [] if self.annotator or self.vote_counts else self._alike_columns(self.item)

    @cached_property
    def vote_counts(self) -> list[str]:
        """Columns of numbers that add up to another on every row."""
        numbers = {
            n: f"as_number({identifier(n)})"
            for n in self.values
            if self.is_numeric(n) and n != self.item
        }
        for total in set(self.named(r"count|total|n|n_?(votes|annotators|raters)")) & set(numbers):
            others = [name for name in numbers if name != total][:6]
            for size in range(len(others), 1, -1):
                for names in combinations(others, size):
                    if self._one(
                        f"bool_and({numbers[total]} = {' + '.join(numbers[n] for n in names)})"
                    ):
                        return list(names)
        return []

    def label_candidates(self) -> list[str]:
        """The likeliest label columns first. A rating varies within an item; a slice does not."""
        taken = {self.annotator, *self.raters, *self.vote_counts}
        free = [name for name in self._answers(self.item) if name not in taken]
        patterns = (*LABELS, GOLD) if not self.annotator else LABELS
        return sorted(
            free,
            key=lambda name: (
                bool(self.annotator) and not self.varies_within_items(name),
                is_named(name, GOLD) == bool(self.annotator),
                *(not is_named(name, pattern) for pattern in patterns),
                len(self.values[name]) == 1,
                len(self.values[name]),
            ),
        )

    def slices(self, taken: set[str | None]) -> list[str]:
        return [
            name
            for name, own in self.values.items()
            if name not in {*taken, *self.texts, self.item}
            and 1 < len(own) <= min(30, self.n_rows / 2)
            and not is_named(name, f"{DERIVED}|{GOLD}")
            and self._one(f"count({identifier(name)})") > self.n_rows / 2
            and not (self.annotator and self.varies_within_items(name))
        ][:10]

    def shares_items_with(self, other: "Profile") -> bool:
        if not (self.item and other.item):
            return False
        theirs = f"select {identifier(other.item)} from {other.table}"
        return bool(self._one(f"bool_or({identifier(self.item)} in ({theirs}))"))
