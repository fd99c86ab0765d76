"""Readings in which a row holds all of an item's ratings: a column for each rater, or vote counts."""

import re
from collections.abc import Iterator
from os.path import commonprefix

import numpy as np

from . import names
from .columns import NO, YES, Column
from .evidence import likeness
from .keys import row_key
from .profiles import Profile
from .readings import Answers, Ask, Reading, described
from .reshapes import alike_columns, series

NOT_RATINGS = (
    names.GOLD,
    names.PREDICTION,
    names.SYSTEM,
    names.BY_PRODUCT - {"n", "number"},
    names.AVERAGE,
    names.SLICE,
)
MAX_CLASSES = 30
MAX_VOTES = 1000


def _of_columns(profile: Profile, raters: list[Column], answers: Answers) -> Reading:
    item = row_key(profile, answers)
    stem = re.sub(r"[\W\d_]+$", "", commonprefix([c.name for c in raters]))
    name = stem if names.label_rank(stem) <= 3 and not names.has(stem, names.PERSON) else "label"
    pooled = Column(names.leaf(name), [cell for column in raters for cell in column.cells])
    own = [column.name for column in raters]
    items = np.tile(profile.key(*item), len(raters))
    return Reading(profile, item, [pooled], {"annotators": own}, items, own)


def _named_raters(own: list[Column]) -> Iterator[tuple[list[Column], bool]]:
    """Sets of columns whose names run in a series, each with whether they name people."""
    people = [
        c
        for c in own
        if names.has(names.leaf(c.name), names.PERSON) and not names.has(c.name, names.ID)
    ]
    patterns = series(own)
    if (
        len(alike := alike_columns(people)) > 1
        and sum(names.has(p, names.PERSON) for p in patterns) < 2
    ):
        yield alike, True
    for pattern, members in patterns.items():
        alike = alike_columns(list(members.values()))
        is_about_items = names.has(
            pattern, names.ITEM, frozenset({"option", "choice", "feature", "column"})
        )
        if len(alike) >= max(2, 0.8 * len(members)) and not (
            is_about_items and names.label_rank(pattern) > 1
        ):
            yield (
                alike,
                names.has(pattern, names.PERSON) or len(names.leaf(pattern).strip("*_ ")) == 1,
            )
    if (
        len(
            alike := alike_columns(
                [c for c in own if names.looks_like_people([c.name.lower()]) or c.name.isdecimal()]
            )
        )
        > 1
    ):
        yield alike, True


def wide_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    given = answers.columns("annotator", profile)
    if (
        given is None
        or len(given) == 1
        or answers.has_no_annotator
        or answers.columns("item", profile) is None
    ):
        return
    if given:
        yield _of_columns(profile, [profile[name] for name in given], answers)
        return
    key = row_key(profile, answers)
    own = [
        c
        for c in profile.own
        if c.name not in key and not c.is_text and not names.has(names.leaf(c.name), *NOT_RATINGS)
    ]
    for raters, are_people in _named_raters(own):
        reading = _of_columns(profile, raters, answers)
        is_label = all(names.label_rank(c.name) <= 2 for c in raters)
        if (
            reading.concord.is_above_chance
            and (are_people or is_label or reading.concord.best > 0.15)
        ) or (are_people and names.has(raters[0].name, names.PERSON)):
            if not are_people or names.has(raters[0].name, frozenset({"worker", "turker"})):
                reading.doubts["annotators"] = (
                    "if these are slots that many people filled, add anonymous = true"
                )
            yield reading
            return
    if not answers.label:
        yield from _bare_raters(profile, own, answers)


def _bare_raters(profile: Profile, own: list[Column], answers: Answers) -> Iterator[Reading]:
    """Columns such as Alice and Bob. Several related tasks on one scale look much the same."""
    raters = alike_columns(
        [c for c in own if names.label_rank(c.name) > 0 and not names.is_id(c.name)]
    )
    shared = set.intersection(*(set(names.words(c.name)) for c in raters)) if raters else set()
    differing = [" ".join(w for w in names.words(c.name) if w not in shared) for c in raters]
    if (
        len(raters) < 2
        or not all(differing)
        or any(names.label_rank(word) < 4 or names.has(word, names.VERSION) for word in differing)
    ):
        return
    reading = _of_columns(profile, raters, answers)
    if not reading.concord.is_above_chance or reading.concord.best < 0.3:
        return
    golds = [c for c in profile.own if c not in raters and names.label_rank(c.name) <= 1]
    is_their_majority = len(raters) > 2 and any(
        likeness(reading.verdicts, list(c.cells)).nominal > 0.9 for c in golds
    )
    has_own_words = (
        reading.labels[0].numbers is None and not set(reading.labels[0].values) <= YES | NO
    )
    if is_their_majority or (has_own_words and len(raters) > 2):
        reading.doubts["annotators"] = "only their agreement says that these columns are people"
    else:
        columns = tuple(c.name for c in raters)
        reading.ask = Ask(
            f"Are {', '.join(columns[:6])} annotators of one question, or separate questions?",
            [
                ("annotators", {"annotator": columns}),
                ("separate questions", {"label": columns}),
                *(
                    (f"neither: {described(c)} is the label", {"label": (c.name,)})
                    for c in golds[:2]
                ),
            ],
        )
    yield reading


def _vote_columns(profile: Profile) -> tuple[list[Column], bool]:
    """Neighbouring columns of whole numbers that add up to a constant or to another column."""
    whole = [
        c
        for c in profile.columns.values()
        if c.is_whole
        and c.numbers is not None
        and 0 <= np.nanmin(c.numbers) <= np.nanmax(c.numbers) <= MAX_VOTES
        if not c.name.startswith("_")
        and not c.name.endswith("._key")
        and not names.has(c.name, frozenset({"pct", "percent", "prob"}))
    ][:100]
    votes = np.nan_to_num(np.array([c.row_numbers for c in whole]))
    for size in range(min(len(whole), MAX_CLASSES), 1, -1):
        for start in range(len(whole) - size + 1):
            run = whole[start : start + size]
            if any(
                len(c.values) < 2 or names.is_id(c.name) and len(c.values) > 20
                for c in (run[0], run[-1])
            ):
                continue
            sums = votes[start : start + size].sum(axis=0)
            usual = np.median(sums)
            is_total = [
                c not in run and np.mean(own == sums) > 0.99
                for c, own in zip(whole, votes, strict=True)
            ]
            if usual >= 2 and (np.mean(sums == usual) > 0.9 or any(is_total)):
                return run, True
    counted = [
        c
        for c in whole
        if names.has(c.name, frozenset({"vote", "count"}))
        and not names.has(c.name, frozenset({"total", "word", "char", "token"}))
    ]
    is_split = len(counted) > 1 and all("0" in c.values or c.fill < 1 for c in counted)
    return (counted if is_split else []), False


def count_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    columns, do_sum = _vote_columns(profile)
    if not columns or answers.annotator or answers.columns("item", profile) is None:
        return
    item = row_key(profile, answers)
    spelt = [column.name for column in columns]
    start = re.sub(r"[^\W_]+$", "", commonprefix(spelt))
    end = re.sub(r"^[^\W_]+", "", commonprefix([name[::-1] for name in spelt])[::-1])
    classes = [name.removeprefix(start).removesuffix(end) or name for name in spelt]
    votes = np.nan_to_num(np.array([c.row_numbers for c in columns])).astype(int)[:, :5000]
    rows = np.tile(profile.key(*item)[:5000], len(columns))
    cells = np.repeat(np.repeat(classes, votes.shape[1]), votes.ravel()).tolist()
    counts = {"counts": dict(zip(classes, spelt, strict=True))}
    reading = Reading(
        profile, item, [Column("label", cells)], counts, np.repeat(rows, votes.ravel()), spelt
    )
    is_plausible = do_sum and (len(columns) > 2 or np.median(votes.sum(axis=0)) != 100)
    # Ranks also add up to a constant, but no two of them are ever equal.
    is_ranking = votes.min() >= 1 and votes.max() == len(columns)
    is_named = any(
        names.has(name, frozenset({"vote", "annotator", "rater", "label"})) for name in spelt
    )
    has_text_counts = any(
        names.has(name, frozenset({"word", "char", "token", "like", "retweet"})) for name in spelt
    )
    if (
        reading.concord.is_above_chance
        and not is_ranking
        and not has_text_counts
        and (is_plausible or is_named)
    ):
        if not do_sum:
            reading.doubts["counts"] = "the columns add up to no stated total"
        yield reading
