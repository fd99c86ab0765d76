"""Seeded synthetic studies of many designs, clean or with one planted fault."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

N_CLASSES = {"binary": 2, "rare": 2, "classes": 5, "ordered": 5, "sets": 4}
GOLDS = ("none", "truth", "majority", "any vote")
CULPRIT, ACCOMPLICE = 0, 1


@dataclass
class Design:
    kind: str
    n_annotators: int
    n_items: int
    per_item: int
    gold: str
    has_teams: bool
    """Whether half the annotators rate one batch, and half the other, at another base rate."""
    has_tie_breaker: bool
    is_clustered: bool
    is_timed: bool
    predictions: str
    has_text: bool
    fault: str = "none"

    @property
    def n_each(self) -> float:
        return self.n_items * self.per_item / self.n_annotators


def drawn_design(rng: np.random.Generator, most_items: int) -> Design:
    def pick(*choices: Any) -> Any:
        return choices[rng.integers(len(choices))]

    kind = pick(*N_CLASSES)
    n_items = min(pick(50, 200, 500, 1000, 1000, 3000, 3000, 10_000, 50_000), most_items)
    n_annotators = min(pick(2, 3, 3, 4, 5, 8, 20, 100, 500), n_items // 5)
    has_teams = n_annotators >= 6 and rng.random() < 0.4
    per_item = min(pick(2, 3, 3, 5), n_annotators // (1 + has_teams))
    is_binary = N_CLASSES[kind] == 2
    return Design(
        kind,
        n_annotators,
        n_items,
        per_item,
        # With two ratings, any positive vote is the fault of ties that all go one way.
        pick(*GOLDS[: 4 if is_binary and per_item > 2 else 3]),
        has_teams,
        has_tie_breaker=per_item == 2 and kind != "sets" and rng.random() < 0.6,
        is_clustered=rng.random() < 0.25,
        is_timed=is_binary and rng.random() < 0.4,
        predictions=pick("none", "all", "test"),
        has_text=rng.random() < 0.4,
    )


@dataclass
class Study:
    """A label is a class's number. A set of labels is a number too, with a bit for each."""

    design: Design
    rng: np.random.Generator
    truth: np.ndarray = field(init=False)
    batch: np.ndarray = field(init=False)
    raters: np.ndarray = field(init=False)
    """A row for each item, and a column for each of its ratings. -1 is nobody."""
    said: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        d, rng = self.design, self.rng
        self.cluster = np.arange(d.n_items) // (5 if d.is_clustered else 1)
        n_clusters = self.cluster[-1] + 1
        self.batch = rng.integers(2, size=n_clusters)[self.cluster]
        self.is_test = (rng.random(n_clusters) < 0.3)[self.cluster]
        is_as_cluster = rng.random(d.n_items) < 0.6
        self.truth = np.where(
            is_as_cluster,
            self.guesses()[self.cluster * 5 if d.is_clustered else self.cluster],
            self.guesses(),
        )
        self.hardness = rng.choice([0.5, 1.0, 2.5], n_clusters, p=[0.5, 0.35, 0.15])[self.cluster]
        pool = d.n_annotators // 2 if d.has_teams else d.n_annotators
        self.raters = np.array([rng.choice(pool, d.per_item, replace=False) for _ in self.truth])
        self.raters += pool * self.batch[:, None] * d.has_teams
        words = rng.zipf(1.2, (d.n_items, 14 * d.has_text)) % 5000
        self.texts = np.array([" ".join(f"w{n}" for n in own) for own in words], dtype=object)
        slips = rng.uniform(0.04, 0.14, d.n_annotators)
        self.said = np.column_stack([self.noisy(slips[own]) for own in self.raters.T])

    @property
    def n_classes(self) -> int:
        return N_CLASSES[self.design.kind]

    def guesses(self) -> np.ndarray:
        """A draw from the base rates for each item."""
        kind, rng, n = self.design.kind, self.rng, self.design.n_items
        tilt = 1 + 0.6 * self.batch * self.design.has_teams
        if kind == "sets":
            return sum(
                (rng.random(n) < rate * tilt) << bit
                for bit, rate in enumerate((0.4, 0.3, 0.2, 0.1))
            )  # pyright: ignore
        if self.n_classes == 2:
            return (rng.random(n) < (0.06 if kind == "rare" else 0.35) * tilt).astype(int)
        return rng.choice(
            5,
            n,
            p=[0.35, 0.25, 0.2, 0.12, 0.08] if kind == "classes" else [0.1, 0.2, 0.35, 0.25, 0.1],
        )

    def noisy(self, slips: np.ndarray | float) -> np.ndarray:
        """The truth as someone sees it who slips at these rates, and more often on hard items."""
        draws = self.rng.random(len(self.truth))
        if self.design.kind != "ordered":
            return np.where(draws < slips * self.hardness, self.guesses(), self.truth)
        steps = self.rng.choice([-1, 1], len(draws)) * (draws < 3 * slips * self.hardness)
        return np.clip(self.truth + steps, 0, 4)

    def break_ties(self) -> None:
        is_tied = self.said[:, 0] != self.said[:, 1]
        self.raters = np.column_stack(
            [self.raters, np.where(is_tied, self.design.n_annotators, -1)]
        )
        self.said = np.column_stack([self.said, self.truth])

    def gold(self) -> np.ndarray:
        """Ties under the majority are settled by an expert who is always right."""
        is_given = self.raters >= 0
        if self.design.gold == "any vote":
            return (self.said * is_given).max(axis=1)
        if self.design.gold != "majority":
            return self.truth.copy()

        def majority(said: np.ndarray, truth: np.ndarray, n_classes: int) -> np.ndarray:
            votes = [
                ((said == k) & is_given).sum(axis=1) + 0.5 * (truth == k) for k in range(n_classes)
            ]
            return np.argmax(votes, axis=0)

        if self.design.kind != "sets":
            return majority(self.said, self.truth, self.n_classes)
        return sum(majority(self.said >> b & 1, self.truth >> b & 1, 2) << b for b in range(4))  # pyright: ignore

    def spelt(self, label: int) -> str:
        if self.design.kind == "sets":
            return ";".join(f"c{bit}" for bit in range(4) if label >> bit & 1)
        return f"c{label}"


def _write(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> dict[str, Any]:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return {"path": path.name}


def save(study: Study, gold: np.ndarray, predicted: np.ndarray, folder: Path) -> None:
    d, spelt = study.design, study.spelt
    items = range(d.n_items)
    task: dict[str, Any] = {"name": "label", "labels": [f"c{k}" for k in range(study.n_classes)]}
    task |= {"sets": {"multi": True}, "ordered": {"scale": "ordinal"}, "classes": {}}.get(
        d.kind, {"positive": "c1"}
    )
    manifest: dict[str, Any] = {"name": "study", "tasks": [task]}
    described = _write(
        folder / "items.csv",
        ["item_id", "batch", "split", "passage", "text", "label"],
        (
            (
                n,
                study.batch[n],
                "test" if study.is_test[n] else "train",
                study.cluster[n],
                study.texts[n],
                spelt(gold[n]),
            )
            for n in items
        ),
    )
    manifest["items" if d.gold == "none" else "gold"] = described | {
        "slices": ["batch", "split"],
        "text": ["text"] * d.has_text,
    }
    manifest["annotations"] = _write(
        folder / "ratings.csv",
        ["item_id", "annotator", "label", "turn"],
        (
            (n, f"p{who:03}", spelt(label), n)
            for n in items
            for who, label in zip(study.raters[n], study.said[n], strict=True)
            if who >= 0
        ),
    ) | ({"order": "turn"} if d.is_timed else {})
    if d.is_clustered:
        manifest["design"] = {"text_group": "passage"}
    if d.predictions != "none":
        scored = (n for n in items if d.predictions == "all" or study.is_test[n])
        rows = ((n, spelt(predicted[n])) for n in scored)
        manifest["predictions"] = [_write(folder / "model.csv", ["item_id", "label"], rows)]
    (folder / "labelaudit.toml").write_text(tomli_w.dumps(manifest), encoding="utf-8")
