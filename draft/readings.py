"""A way of reading one sheet as items, labels and annotators, and the user's answers about it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .columns import Column
from .evidence import Concord, concord, constancy, majority
from .profiles import Key, Profile

NOBODY = "none"


class Answers(NamedTuple):
    """What the user has settled. Columns and files may be several."""

    label: tuple[str, ...] = ()
    item: tuple[str, ...] = ()
    annotator: tuple[str, ...] = ()
    positive: str | None = None
    files: tuple[str, ...] = ()
    encoding: str | None = None

    @property
    def has_no_annotator(self) -> bool:
        return [name.lower() for name in self.annotator] == [NOBODY]

    def fit(self, profile: Profile) -> bool:
        """Whether a table has the columns that --item and --annotator name."""
        return all(self.columns(option, profile) is not None for option in ("item", "annotator"))

    def columns(self, option: str, profile: Profile) -> Key | None:
        """The columns that an answer names: () without one, and None if the table lacks any."""
        given = () if option == "annotator" and self.has_no_annotator else getattr(self, option)
        listed = (
            part for name in given for part in ([name] if profile.find(name) else name.split(","))
        )
        found = tuple(profile.find(name.strip()) or "" for name in listed)
        return found if all(found) else None


class Ask(NamedTuple):
    """What the data leaves open, with each candidate and the answers that choose it."""

    question: str
    candidates: list[tuple[str, dict[str, Key]]]


@dataclass(eq=False)
class Reading:
    profile: Profile
    item: Key
    labels: list[Column]
    """The main task's column first. In a wide file it stands for every annotator's column."""
    rated: dict[str, Any] | None = None
    """The keys of [annotations] that say who gave the labels. None if they are gold."""
    items: np.ndarray | None = None
    """The item of each cell of the labels, where that is not the item of each row."""
    sources: list[str] = field(default_factory=list)
    """The columns that the main task's column stands for."""
    doubts: dict[str, str] = field(default_factory=dict)
    is_strong: bool = True
    """Whether more speaks for it than that nothing else fits."""
    is_said: bool = True
    """Whether the names of its columns or files say what the data suggests."""
    is_featured: bool = False
    """Whether the release's README, or its name, points to these files."""
    ask: Ask | None = None

    @property
    def label_items(self) -> np.ndarray:
        return self.profile.key(*self.item) if self.items is None else self.items

    @cached_property
    def concord(self) -> Concord:
        return concord(self.label_items, self.labels[0])

    def concord_on(self, column: Column) -> Concord:
        is_main = self.items is not None or column is self.labels[0]
        return self.concord if is_main else concord(self.label_items, column)

    @property
    def n_items(self) -> float:
        return self.profile.n_keys(*self.item) / self.profile.sheet.share_sampled

    @property
    def n_labels(self) -> float:
        n_seen = (
            np.count_nonzero(np.bincount(self.label_items)) if "counts" in (self.rated or {}) else 0
        )
        share = n_seen / self.n_items if n_seen else self.profile.sheet.share_sampled
        return self.labels[0].n_filled / share

    @property
    def n_questions(self) -> int:
        own = (c.task_keys["labels"] if "multi" in c.task_keys else [c] for c in self.labels)
        return sum(map(len, own))

    @property
    def label_columns(self) -> set[str]:
        """The names of all the columns that hold its labels."""
        marks = (c.task_keys.get("one_hot", {}).values() for c in self.labels)
        return {*self.sources, *(c.name for c in self.labels), *(n for own in marks for n in own)}

    @property
    def has_annotators(self) -> bool:
        return bool(self.rated and self.rated.keys() & {"annotator", "annotators"})

    @property
    def is_guessed(self) -> bool:
        """Whether its items or its annotators are in doubt."""
        return bool(self.ask or self.doubts.keys() - {"label"})

    @cached_property
    def verdicts(self) -> list[str | None]:
        """For each row, the commonest label of its item."""
        codes = majority(self.label_items, self.labels[0])
        values = [*self.labels[0].values, None]
        return [
            values[codes[item] if item < len(codes) else -1]
            for item in self.profile.key(*self.item)
        ]

    def describes_item(self, column: Column) -> bool:
        return constancy(column.codes, self.profile.key(*self.item)) >= 0.98


def described(column: Column) -> str:
    """A column's name and its commonest values, for a question."""
    if column.is_text or column.task_keys:
        return column.name
    order = np.argsort(-column.counts, kind="stable")[:4]
    shown = ", ".join(column.values[place][:20] for place in order)
    return f"{column.name} ({shown}{', ...' if len(column.values) > 4 else ''})"


def each_row_an_item(label: str) -> tuple[str, dict[str, Key]]:
    """The plainest answer to a question about ratings."""
    answers = {"label": (label,), "item": ("_row",), "annotator": (NOBODY,)}
    return f"each row is an item, labelled in {label}", answers
