"""Guess what each column of a stranger's file is, from its name and a sample of its values."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from ..sections import fold

ITEM = (
    r"(item|example|case|sample|instance|doc|document|text|sentence|post|tweet|comment|task|hit"
    r"|pair|question|image|q)?_?(id|idx|index|uid|uuid|key)|item|example|doc"
)
ANNOTATOR = (
    r"(annotator|worker|rater|coder|judge|labell?er|reviewer|participant|assessor|ann|user)"
    r"_?(id|name)?"
)
GOLD = r".*(gold|truth|final|adjudicated|consensus|expert).*"
LABEL = (
    r"(.*_)?(label|class|answer|rating|category|judge?ment|annotation|response|target|vote|choice"
    r"|score|y)"
)
DERIVED = r".*(maj|count|total|agree|pred|confidence).*"
SYSTEM = r"system|model"
SLICE = r"batch|source|split|round|domain|language|lang|year|topic|genre|group|site"
MAX_LABELS = 60


def is_named(column: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[\s.-]+", "_", fold(column))))


def is_number(value: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\d+([.,]\d+)?", value))


def label_key(value: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", fold(value))


@dataclass
class Sample:
    """The first rows of one file, by column."""

    name: str
    columns: dict[str, list[str]]

    @cached_property
    def n_rows(self) -> int:
        return len(next(iter(self.columns.values())))

    @cached_property
    def values(self) -> dict[str, Counter[str]]:
        return {
            name: Counter(label_key(c) for c in cells if c.strip())
            for name, cells in self.columns.items()
        }

    def named(self, pattern: str) -> list[str]:
        return [name for name in self.columns if is_named(name, pattern) and self.values[name]]

    def is_key(self, *names: str) -> bool:
        """Nearly unique will do: repeats are for the audit to report."""
        return (
            len(set(zip(*(self.columns[name] for name in names), strict=True)))
            >= 0.95 * self.n_rows
        )

    @cached_property
    def texts(self) -> list[str]:
        """Columns of running text, the longest first."""
        words = {
            name: sum((value.count(" ") + 1) * n for value, n in counts.items()) / counts.total()
            for name, counts in self.values.items()
            if counts and (len(counts) > 0.15 * counts.total() or is_named(name, "text"))
        }
        found = [name for name, n_words in words.items() if n_words >= 3 or is_named(name, "text")]
        return sorted(found, key=lambda name: (not is_named(name, "text"), -words[name]))

    @cached_property
    def categorical(self) -> list[str]:
        return [
            name
            for name, counts in self.values.items()
            if 0 < len(counts) <= MAX_LABELS
            and name not in self.texts
            and name != self.item
            and (len(counts) < counts.total() or self.n_rows < 10)
        ]

    @cached_property
    def annotator(self) -> str | None:
        """A column that names people, each on several rows."""
        people = [name for name in self.named(ANNOTATOR) if name not in self.texts]
        return (
            min(people, key=lambda name: is_named(name, "user.*"), default=None)
            if self._has_repeats(people)
            else None
        )

    def _has_repeats(self, people: list[str]) -> bool:
        # A `user` beside a unique id is the text's author, not its annotator.
        is_author = all(is_named(name, "user.*") for name in people)
        return bool(people) and not (is_author and any(map(self.is_key, self.named(ITEM))))

    @cached_property
    def item(self) -> str | None:
        others = [name for name in self.columns if name != self.annotator and self.values[name]]
        ids = self.named(ITEM) + [name for name in others if is_named(name, r".*_(id|no)")]
        if self.annotator:
            fits = [
                n for n in (*ids, *others) if not self.is_key(n) and self.is_key(n, self.annotator)
            ]
            return next(iter(fits + ids), None)
        fits = [
            name for name in (*ids, *others[:1]) if self.is_key(name) and name not in self.texts
        ]
        return next(iter(fits + ids), None)

    @cached_property
    def raters(self) -> list[str]:
        """The largest set of columns that draw on one set of labels: one for each annotator."""
        candidates = [n for n in self.categorical if not is_named(n, f"{GOLD}|{DERIVED}|{SLICE}")]
        numbered = [name for name in candidates if re.search(r"\d", name)]
        candidates = (
            numbered if len(numbered) > 1 else [n for n in candidates if not is_named(n, "label")]
        )

        def are_alike(a: str, b: str) -> bool:
            ours, theirs = self.values[a].keys(), self.values[b].keys()
            return 2 * len(ours & theirs) > min(len(ours), len(theirs))

        best = max(
            ([b for b in candidates if are_alike(a, b)] for a in candidates), key=len, default=[]
        )
        return best if len(best) > 1 and not self.annotator and not self.vote_counts else []

    @cached_property
    def vote_counts(self) -> list[str]:
        """Columns of whole numbers that add up to another on every row."""
        whole = [
            name
            for name in self.categorical
            if all(c.isdecimal() and len(c) < 7 for c in self.columns[name])
        ]
        for total in (
            name for name in whole if is_named(name, r"count|total|n|n_?(votes|annotators|raters)")
        ):
            others = [name for name in whole if name != total][:10]
            for names in (
                group for size in range(len(others), 1, -1) for group in combinations(others, size)
            ):
                rows = zip(*(self.columns[name] for name in (total, *names)), strict=True)
                if all(int(row[0]) == sum(map(int, row[1:])) for row in rows):
                    return list(names)
        return []

    def label(self, also_in: "Sample | None" = None) -> tuple[str | None, bool]:
        """The likeliest label column, and whether its name says so."""
        taken = {self.item, self.annotator, *self.raters, *self.vote_counts, *self.texts}
        free = [name for name in self.columns if name not in taken and self.values[name]]
        for pattern in (f"{LABEL}" if self.annotator else GOLD, "label", LABEL):
            named = [n for n in free if is_named(n, pattern) and not is_named(n, DERIVED)]
            if named := [n for n in named if not (self.annotator and is_named(n, GOLD))]:
                return named[0], True
        few = [
            name
            for name in free
            if name in self.categorical and not is_named(name, f"{SLICE}|{DERIVED}")
        ]
        if also_in:
            few = [name for name in few if fold(name) in map(fold, also_in.columns)] or few
        varied = [
            name
            for name in few
            if len(self.values[name]) > 1 and self.values[name].total() > self.n_rows / 2
        ]
        return min(varied or few, key=lambda name: len(self.values[name]), default=None), False

    def slices(self, taken: set[str | None]) -> list[str]:
        found = [
            name
            for name in self.categorical
            if name not in taken
            and 1 < len(self.values[name]) <= 30
            and not is_named(name, f"{DERIVED}|{GOLD}")
            and self.values[name].total() > self.n_rows / 2
        ]
        if self.item and not self.is_key(self.item):
            ids = self.columns[self.item]
            found = [
                n
                for n in found
                if len(set(zip(ids, self.columns[n], strict=True))) == len(set(ids))
            ]
        return found[:10]
