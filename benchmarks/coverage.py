"""How often do the 95% intervals cover the truth? python benchmarks/coverage.py [STUDIES] [SEED]

Each design is one load, in which each simulated study is a slice. The truth is the same statistic
on one very large study. The exit status is 1 if an interval covers under 90% or over 99%.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import labelaudit
import numpy as np
import pandas as pd
import tomli_w

N_POPULATION = 2_000_000
# Coverage is judged only where at least this many studies were given an interval.
MIN_GIVEN = 100
INTERVALS = """
    select metric as name, ci_low, ci_high from system_intervals where dimension = 'study'
    union all
    select 'rate', ci_low, ci_high from base_rates where dimension = 'study' and label = '1'
    union all
    select coefficient, ci_low, ci_high from agreement
    where dimension = 'study' and coefficient in ('observed', 'krippendorff_alpha')"""


class Design(NamedTuple):
    n_items: int
    rates: tuple[float, ...]
    group_size: int = 1
    # The chances that an item takes its group's label, and its group's luck with each rater.
    shared_label: float = 0
    shared_luck: float = 0


DESIGNS = {
    "binary, 200 items": Design(200, (0.7, 0.3)),
    "8% positive, 100 items": Design(100, (0.92, 0.08)),
    "5 classes, 100 items": Design(100, (0.2,) * 5),
    "30 classes, 100 items": Design(100, (1 / 30,) * 30),
    "40 groups of 10, alike in label and errors": Design(400, (0.7, 0.3), 10, 0.9, 0.8),
    "40 groups of 10, alike in label only": Design(400, (0.7, 0.3), 10, 1, 0),
    "4 classes, 50 groups of 6": Design(300, (0.4, 0.2, 0.2, 0.2), 6, 0.9, 0.8),
}


def draw(design: Design, n_items: int, rng: np.random.Generator) -> pd.DataFrame:
    """Gold, one system and two annotators."""
    group = np.arange(n_items) // design.group_size

    def uniform(shared: float) -> np.ndarray:
        return np.where(
            rng.random(n_items) < shared, rng.random(n_items)[group], rng.random(n_items)
        )

    n_labels = len(design.rates)
    gold = np.searchsorted(np.cumsum(design.rates)[:-1], uniform(design.shared_label))
    frame = pd.DataFrame({"group": group, "label": gold})
    for name, accuracy in {"system": 0.8, "a": 0.85, "b": 0.85}.items():
        wrong = (gold + rng.integers(1, n_labels, n_items)) % n_labels
        frame[name] = np.where(uniform(design.shared_luck) < accuracy, gold, wrong)
    return frame


def truths(frame: pd.DataFrame, n_labels: int) -> dict[str, float]:
    cells = np.bincount(frame["label"] * n_labels + frame["system"], minlength=n_labels**2)
    matrix = cells.reshape(n_labels, n_labels) / len(frame)
    gold, said, hits = matrix.sum(1), matrix.sum(0), matrix.diagonal()
    f1, b, q = 2 * hits / (gold + said), gold[1], said[1]
    observed = float(np.mean(frame["a"] == frame["b"]))
    chance = np.sum((np.bincount(frame["a"]) / len(frame)) ** 2)
    return {
        "rate": b,
        "accuracy": hits.sum(),
        "precision": hits[1] / q,
        "recall": hits[1] / b,
        "false_positive_rate": (q - hits[1]) / (1 - b),
        "f1": f1[1],
        "macro_f1": f1.mean(),
        "bias": q - b,
        "lift": hits[1] / b / q,
        "floor_margin": f1[1] - 2 * b / (1 + b) if n_labels == 2 else f1.mean() - 1 / n_labels,
        "rate_matched_margin": f1[1] - 2 * b * q / (b + q),
        "observed": observed,
        "krippendorff_alpha": (observed - chance) / (1 - chance),
    }


def measure(design: Design, n_studies: int, seed: int, folder: Path) -> pd.DataFrame:
    """For each statistic, the studies that got an interval and the share of those that cover."""
    rng, n_labels = np.random.default_rng(seed), len(design.rates)
    frame = draw(design, n_studies * design.n_items, rng)
    frame["study"] = frame.index // design.n_items
    frame.to_csv(folder / "gold.csv", index_label="item_id")
    ratings = frame[["a", "b"]].melt(var_name="annotator", value_name="label", ignore_index=False)
    ratings.to_csv(folder / "ratings.csv", index_label="item_id")
    task = {"name": "label", "labels": [str(n) for n in range(n_labels)]}
    manifest = {
        "name": "coverage",
        "gold": {"path": "gold.csv", "slices": ["study"]},
        "annotations": {"path": "ratings.csv"},
        "predictions": [{"path": "gold.csv", "systems": ["system"]}],
        "tasks": [task | ({"positive": "1"} if n_labels == 2 else {})],
        "design": {"text_group": "group"} if design.group_size > 1 else {},
    }
    (folder / "labelaudit.toml").write_text(tomli_w.dumps(manifest), encoding="utf-8")
    found = labelaudit.load(folder, db=folder / "coverage.duckdb").sql(INTERVALS).dropna()
    truth = found["name"].map(truths(draw(design, N_POPULATION, rng), n_labels))
    found["covers"] = (found["ci_low"] <= truth) & (truth <= found["ci_high"])
    return pd.DataFrame(found.groupby("name")["covers"].agg(given="size", coverage="mean"))


def main(n_studies: int = 400, seed: int = 0) -> int:
    is_off = False
    for name, design in DESIGNS.items():
        with TemporaryDirectory() as folder:
            found = measure(design, n_studies, seed, Path(folder))
        print(f"\n{name}\n{found.round(3).to_string(index_names=False)}", flush=True)
        is_off |= not found.query(f"given >= {MIN_GIVEN}")["coverage"].between(0.9, 0.99).all()
    return int(is_off)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
