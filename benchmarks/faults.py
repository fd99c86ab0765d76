"""The faults that the scoreboard plants, where each can be told, and which checks find it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from simulated import ACCOMPLICE, CULPRIT, Design, Study, drawn_design, save


class Fault(NamedTuple):
    checks: tuple[str, ...]
    fits: Callable[[Design], bool]
    culprits: tuple[int, ...] = ()


def _has_witnesses(d: Design) -> bool:
    """Between two people, only an independent gold can say who is off."""
    return d.n_each >= 150 and (d.n_annotators > 2 or d.gold == "truth")


def _is_scored(d: Design) -> bool:
    return d.predictions != "none" and d.n_items >= 500 and d.kind != "sets"


FAULTS = {
    "guesses": Fault(
        ("better_than_chance",),
        lambda d: _has_witnesses(d) and (d.kind != "rare" or d.n_each >= 500),
        (CULPRIT,),
    ),
    "leans": Fault(("annotator_bias", "scale_shift"), _has_witnesses, (CULPRIT,)),
    "never gives a label": Fault(
        ("missed_positives", "annotator_bias"),
        lambda d: _has_witnesses(d) and d.n_each >= 500 and d.kind in ("rare", "classes", "sets"),
        (CULPRIT,),
    ),
    "swaps two labels": Fault(
        ("swapped_labels",),
        lambda d: _has_witnesses(d) and d.kind in ("binary", "classes"),
        (CULPRIT,),
    ),
    "copies a colleague": Fault(
        ("identical_annotators",),
        lambda d: 3 <= d.n_annotators <= 5 and d.per_item >= 3 and d.n_items >= 1000,
        (CULPRIT, ACCOMPLICE),
    ),
    "drifts": Fault(
        ("drift",), lambda d: _has_witnesses(d) and d.is_timed and d.n_each >= 300, (CULPRIT,)
    ),
    "gold copies one annotator": Fault(
        ("gold_origin",),
        lambda d: 3 <= d.n_annotators == d.per_item and d.gold != "none" and d.n_items >= 500,
        (CULPRIT,),
    ),
    "ties all go one way": Fault(
        ("gold_ties", "gold_origin"),
        lambda d: (
            d.kind == "rare"
            and d.per_item == 2
            and d.gold != "none"
            and d.n_items >= 1000
            and not d.has_tie_breaker
        ),
    ),
    "gold is corrupted": Fault(
        ("overruled",),
        lambda d: d.gold != "none" and d.kind in ("binary", "classes") and d.n_items >= 200,
    ),
    "predictions are permuted": Fault(
        ("misaligned",), lambda d: _is_scored(d) and d.kind != "rare"
    ),
    "predictions are shifted": Fault(
        ("misaligned",), lambda d: _is_scored(d) and d.predictions == "all"
    ),
    "a class is missing from training": Fault(
        ("missing_class",), lambda d: d.kind == "classes" and d.n_items >= 500
    ),
    "a mark gives the label away": Fault(
        ("shortcuts",), lambda d: d.has_text and d.kind in ("binary", "rare") and d.n_items >= 1000
    ),
    "test items are in training": Fault(
        ("duplicates",), lambda d: d.has_text and d.n_items >= 200 and not d.is_clustered
    ),
}


NOTED = ("ties all go one way",)
"""For these a note will do: they are a warning only where they make up much of a label."""


def _misrate(study: Study) -> None:
    d, rng, said = study.design, study.rng, study.said
    is_own, is_hit = study.raters == CULPRIT, rng.random(said.shape)
    last = study.n_classes - 1
    leaning = {"ordered": np.minimum(said + 1, last), "sets": said | 4}.get(
        d.kind, np.full_like(said, 1)
    )
    is_late = np.arange(d.n_items)[:, None] > d.n_items / 2
    colleague = np.where(study.raters == ACCOMPLICE, said, -1).max(axis=1, keepdims=True)
    match d.fault:
        case "guesses":
            changed = np.broadcast_to(study.guesses()[:, None], said.shape)
        case "leans":
            changed = np.where(is_hit < (0.7 if d.kind == "ordered" else 0.35), leaning, said)
        case "never gives a label":
            changed = said & 7 if d.kind == "sets" else np.where(said == last, 0, said)
        case "swaps two labels":
            changed = np.where(said < 2, 1 - said, said)
        case "copies a colleague":
            changed = np.where(colleague >= 0, colleague, said)
        case "drifts":
            changed = np.where(is_late & (is_hit < 0.5), 1, said)
        case _:
            changed = said
    study.said = np.where(is_own, changed, said)


def build(seed: int, fault: str, most_items: int, folder: Path) -> Design:
    """Write a study of the first design that the seed gives in which the fault can be told."""
    rng = np.random.default_rng([seed, ["none", *FAULTS].index(fault)])
    design = drawn_design(rng, most_items)
    while fault in FAULTS and not FAULTS[fault].fits(design):
        design = drawn_design(rng, most_items)
    design.fault = fault
    study = Study(design, rng)
    _misrate(study)
    if design.has_tie_breaker:
        study.break_ties()
    gold, predicted = study.gold(), study.noisy(0.2)
    match fault:
        case "gold copies one annotator":
            gold = study.said[study.raters == CULPRIT]
        case "ties all go one way":
            gold = study.said.max(axis=1)
        case "gold is corrupted":
            gold = np.where(rng.random(len(gold)) < 0.25, (gold + 1) % study.n_classes, gold)
        case "predictions are permuted":
            predicted = (predicted + 1) % study.n_classes
        case "predictions are shifted":
            predicted = np.roll(predicted, 1)
        case "a class is missing from training":
            study.is_test |= (gold == 4) | (study.said == 4).any(axis=1)
        case "a mark gives the label away":
            study.texts[rng.random(len(gold)) < np.where(gold == 1, 0.7, 0.1)] += "?"
        case "test items are in training":
            copies = np.flatnonzero(study.is_test)[::8]
            study.texts[copies] = study.texts[~study.is_test][: len(copies)]
    save(study, gold, predicted, folder)
    return design
