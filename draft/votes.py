"""Readings with a column of vote counts for each label."""

import re
from collections.abc import Iterator
from os.path import commonprefix

import numpy as np

from ..loaders.labels.shapes import MAX_VOTES
from . import names
from .columns import Column
from .keys import row_key
from .profiles import Profile
from .readings import Answers, Reading

MAX_CLASSES = 30
MAX_COLUMNS = 100
MAX_VOTES_TRIED = 400_000
MAX_ROWS = 5000
VOTING = frozenset({"vote", "annotator", "rater", "label", "annotation", "judgment"})
_COUNT = re.compile(r"^(?!.*total).*\b(votes|vote count|(n|num|count) (annotators|raters) \w+)\b")
OTHER_COUNTS = frozenset({"pct", "percent", "prob", "word", "char", "token", "like", "retweet"})


def _may_count_votes(column: Column) -> bool:
    name = column.name
    if not column.is_whole or name.startswith("_") or names.has(name, OTHER_COUNTS):
        return False
    is_small = 0 <= np.nanmin(column.row_numbers) <= np.nanmax(column.row_numbers) <= MAX_VOTES
    return bool(is_small) and not (names.is_id(name) and len(column.values) > 20)


def _summing(whole: list[Column]) -> list[Column]:
    """Neighbouring columns that add up to another column, or else to a constant."""
    votes = np.nan_to_num(np.array([column.row_numbers[:MAX_ROWS] for column in whole]))
    constant: list[Column] = []
    for size in range(min(len(whole), MAX_CLASSES), 1, -1):
        for start in range(len(whole) - size + 1):
            run, sums = whole[start : start + size], votes[start : start + size].sum(axis=0)
            usual = np.median(sums)
            if usual < 2 or min(len(run[0].values), len(run[-1].values)) < 2:
                continue
            for place in np.flatnonzero((votes == sums).mean(axis=1) > 0.99):
                if whole[place] not in run:
                    return run
            if not constant and np.mean(sums == usual) > 0.9:
                constant = run
    return constant


def _named_counts(whole: list[Column]) -> list[Column]:
    """With no total, each must be named as a count, and be zero for some item."""
    named = [c for c in whole if _COUNT.search(" ".join(names.words(c.name)))]
    is_split = all("0" in column.values or column.fill < 1 for column in named)
    return named if is_split and any(np.nanmax(c.row_numbers) > 1 for c in named) else []


def _classes(columns: list[str]) -> list[str]:
    """What the names do not share: votes_yes and votes_no count yes and no."""
    start = re.sub(r"[^\W_]+$", "", commonprefix(columns))
    end = re.sub(r"^[^\W_]+", "", commonprefix([name[::-1] for name in columns])[::-1])
    return [name.removeprefix(start).removesuffix(end) or name for name in columns]


def count_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    if (answers.annotator and not answers.has_no_annotator) or not answers.fit(profile):
        return
    whole = list(filter(_may_count_votes, profile.columns.values()))[:MAX_COLUMNS]
    summing = _summing(whole)
    columns = summing or _named_counts(whole)
    if len(columns) < 2:
        return
    item, spelt = row_key(profile, answers), [column.name for column in columns]
    classes = _classes(spelt)
    votes = np.nan_to_num(np.array([column.row_numbers for column in columns])).astype(int)
    n_rows = max(int(np.searchsorted(votes.sum(axis=0).cumsum(), MAX_VOTES_TRIED)), 1)
    votes = votes[:, :n_rows]
    cells = np.repeat(np.repeat(classes, votes.shape[1]), votes.ravel()).tolist()
    items = np.repeat(np.tile(profile.key(*item)[:n_rows], len(columns)), votes.ravel())
    counts = {"counts": dict(zip(classes, spelt, strict=True))}
    reading = Reading(profile, item, [Column("label", cells)], counts, items, spelt)
    totals = votes.sum(axis=0)
    is_named = any(names.has(name, VOTING) for name in spelt)
    # Ranks and percentages also add up to a constant.
    is_ranking = votes.min() >= 1 and votes.max() == len(columns)
    is_percent = np.median(totals) == 100 and not is_named
    # A panel keeps to about one size, which the parts of any other count do not.
    is_panel = is_named or np.mean(totals == np.median(totals)) > 0.5
    if reading.concord.is_above_chance and is_panel and not (is_ranking or is_percent):
        if not summing:
            reading.doubts["counts"] = "the columns add up to no stated total"
        yield reading
