"""Readings with a column for each annotator."""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from os.path import commonprefix

import numpy as np

from ..text import first_few
from . import names
from .columns import NO, YES, Column
from .evidence import likeness
from .keys import row_key
from .profiles import Profile
from .readings import Answers, Ask, Reading, described
from .reshapes import alike_columns, series

NOT_RATINGS = names.GOLD | names.PREDICTION | names.SYSTEM | names.AVERAGE | names.SLICE
NOT_RATINGS |= names.BY_PRODUCT - {"n", "number"}
ABOUT_ITEMS = names.ITEM | {"option", "choice", "feature", "column"}
MAX_SERIES_TRIED = 6
UNMARKED = "blank"


def _of_columns(profile: Profile, raters: list[Column], answers: Answers) -> Reading:
    item, own = row_key(profile, answers), [column.name for column in raters]
    stem = re.sub(r"[\W\d_]+$", "", commonprefix(own))
    name = stem if names.label_rank(stem) <= 3 and not names.has(stem, names.PERSON) else "label"
    pooled = Column(names.leaf(name), [cell for column in raters for cell in column.cells])
    if len(pooled.values) == 1 and pooled.fill < 1:
        # Each annotator marks the items that they find to be positive, and leaves the rest.
        mark = next(cell for cell in pooled.cells if cell and cell.strip()).strip()
        keys = {"labels": [UNMARKED, mark], "empty": UNMARKED, "positive": mark}
        pooled = Column(
            pooled.name, [mark if code == 0 else UNMARKED for code in pooled.codes], keys
        )
    items = np.tile(profile.key(*item), len(raters))
    return Reading(profile, item, [pooled], {"annotators": own}, items, own)


def _named_raters(own: list[Column]) -> Iterator[tuple[list[Column], bool]]:
    """Sets of columns whose names run in a series, each with whether they name people."""
    patterns = series(own)
    raters = names.PERSON - names.SUBJECT_TOO
    people = alike_columns([c for c in own if names.has(names.leaf(c.name), raters)])
    if len(people) > 1 and sum(names.has(pattern, names.PERSON) for pattern in patterns) < 2:
        yield people, True
    for pattern, members in patterns.items():
        alike = alike_columns(list(members.values()))
        is_about_items = names.has(pattern, ABOUT_ITEMS) and names.label_rank(pattern) > 1
        is_about_items = is_about_items or names.counts(pattern, names.PART)
        if len(alike) < max(2, 0.8 * len(members)) or is_about_items:
            continue
        if names.has(pattern, names.PERSON):
            yield alike, True
        elif names.are_counted_off(list(members)):
            yield alike, len(names.leaf(pattern).strip("*_ ")) <= 1
    ids = [c for c in own if names.looks_like_people([c.name.lower()]) and c.is_discrete]
    if len(alike := alike_columns(ids)) > 1 and not names.has(alike[0].name, ABOUT_ITEMS):
        yield alike, True
    # An object keyed by item and then by annotator leaves most of its cells empty.
    sparse = alike_columns([column for column in own if column.fill < 0.7])
    if len(sparse) >= max(5, 0.8 * len(own)):
        yield sparse, False


def _are_about_texts(profile: Profile, raters: list[Column]) -> bool:
    """Beside text_1 and text_2, score_1 and score_2 rate different things."""
    if names.has(raters[0].name, names.PERSON):
        return False
    keys = [set(members) for members in series(raters).values()]
    shown = [
        c for c in profile.own if c.is_text and c.fill > 0.9 and not names.has(c.name, names.REMARK)
    ]
    # Two sentences may well have two annotators.
    return any(len(own) > 2 and set(own) in keys for own in series(shown).values())


def _with_namesakes(raters: list[Column], own: list[Column]) -> list[Column]:
    """label_2_F belongs with label_1_M and label_3_M, if no number comes twice."""

    def start_and_number(column: Column) -> tuple[str, str]:
        found = re.match(r"(\D*)(\d+)", column.name)
        return (found[1], found[2]) if found else (f"{column.name} alone", "")

    start, _ = start_and_number(raters[0])
    kin = [c for c in own if start_and_number(c)[0] == start and c.shares_scale(raters[0])]
    is_each_once = len({start_and_number(column)[1] for column in kin}) == len(kin)
    return kin if is_each_once and set(raters) <= set(kin) else raters


def _has_mean_beside(profile: Profile, raters: list[Column]) -> bool:
    """Under no header, a column that is the mean of the others says that they rate one thing."""
    if profile.sheet.has_names or any(column.numbers is None for column in raters):
        return False
    means = np.mean([column.row_numbers for column in raters], axis=0)
    others = (c for c in profile.own if c not in raters and c.numbers is not None)
    return any(np.mean(np.abs(c.row_numbers - means) < 0.051) > 0.95 for c in others)


def _bare_raters(profile: Profile, own: list[Column], answers: Answers) -> Iterator[Reading]:
    """Columns such as Alice and Bob. Several related tasks on one scale look much the same."""
    raters = alike_columns([c for c in own if names.label_rank(c.name) > 0 and c.is_discrete])
    shared = set.intersection(*(set(names.words(c.name)) for c in raters)) if raters else set()
    differing = [" ".join(w for w in names.words(c.name) if w not in shared) for c in raters]
    if len(raters) < 2 or not all(differing):
        return
    if any(
        names.label_rank(part) < 4 or names.has(part, names.VERSION, ABOUT_ITEMS)
        for part in differing
    ):
        return
    # As with empathy_bin and distress_bin, beside empathy and distress.
    if shared and any(part in profile.columns for part in differing):
        return
    reading = _of_columns(profile, raters, answers)
    pooled = reading.labels[0]
    is_agreed = reading.concord.is_above_chance and reading.concord.best > 0.3
    if pooled.task_keys or not (is_agreed or (len(raters) <= 4 and _some_agree(raters))):
        return
    golds = [c for c in profile.own if c not in raters and names.label_rank(c.name) <= 1]
    likenesses = [likeness(reading.verdicts, list(gold.cells)).nominal for gold in golds]
    has_own_words = pooled.numbers is None and not set(pooled.values) <= YES | NO
    if golds and max(likenesses) < 0.3:
        # A label that has nothing to do with them is the label.
        return
    is_summed_up = max(likenesses, default=0) > 0.9 or _has_mean_beside(profile, raters)
    if len(raters) > 2 and (is_summed_up or (has_own_words and is_agreed)):
        reading.doubts["annotators"] = "only their agreement says that these columns are people"
    else:
        _ask(reading, golds)
    yield reading


def _ask(reading: Reading, golds: list[Column]) -> None:
    columns = tuple(reading.sources)
    reading.is_strong = any(column.is_text for column in reading.profile.own)
    reading.ask = Ask(
        f"Are {first_few(columns, 6)} annotators of one question, or separate questions?",
        [
            ("annotators", {"annotator": columns}),
            ("separate questions", {"label": columns}),
            *((f"the label is {described(c)}", {"label": (c.name,)}) for c in golds[:2]),
        ],
    )


def _some_agree(raters: list[Column]) -> bool:
    """One contrary annotator can hide the agreement of the rest."""
    pairs = combinations(raters[:6], 2)
    return any(likeness(list(one.cells), list(two.cells)).best > 0.5 for one, two in pairs)


def _judged(reading: Reading, raters: list[Column], are_people: bool) -> Reading | None:
    name, found = raters[0].name, reading.concord
    is_said = names.has(name, names.PERSON - names.SUBJECT_TOO)
    is_label = names.label_rank(name) <= 2
    is_agreed = found.is_above_chance and (are_people or is_label or found.best > 0.15)
    if not (is_said or is_agreed or (are_people and _some_agree(raters))):
        return None
    if not are_people or names.has(name, frozenset({"worker", "turker"})):
        doubt = "if these are slots that many people filled, add anonymous = true"
        reading.doubts["annotators"] = doubt
    reading.is_strong = is_said or is_label or are_people or found.best > 0.3
    is_rating = is_said or names.has(name, frozenset({"rating", "annotation", "judgment"}))
    # Measurements such as R1 and R2 also run in a series, and agree.
    is_measured = not is_rating and not all(column.is_discrete for column in raters)
    # So do the numbers that we give to repeats of a name, as under a header of two rows.
    own = reading.profile.sheet.columns
    is_renamed = (
        name in own and name.removesuffix(f"_{own.index(name) + 1}") in own[: own.index(name)]
    )
    # Columns that disagree more than chance would are slots for several labels, or for ranks.
    is_contrary = found.best < -0.1 and not _some_agree(raters)
    # The answers on one form are one person's, and items that merely share a row agree a little.
    is_faint = not (is_said or are_people) and (found.best < 0.15 or name.startswith("Answer."))
    if is_measured or is_renamed or is_contrary or is_faint:
        _ask(reading, [])
    return reading


def wide_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    given = answers.columns("annotator", profile) or ()
    if not answers.fit(profile) or len(given) == 1 or answers.has_no_annotator:
        return
    if given:
        yield _of_columns(profile, [profile[name] for name in given], answers)
        return
    key = row_key(profile, answers)
    own = [c for c in profile.own if c.name not in key and not c.is_text]
    own = [c for c in own if not names.has(c.name.rpartition(".")[0], names.SYSTEM)]
    own = [c for c in own if not names.has(names.leaf(c.name), NOT_RATINGS, names.ID - {"no"})]
    proposed = ((_with_namesakes(c, own), are_people) for c, are_people in _named_raters(own))
    judged = (
        _judged(_of_columns(profile, raters, answers), raters, are_people)
        for raters, are_people in islice(proposed, MAX_SERIES_TRIED)
        if not _are_about_texts(profile, raters)
    )
    if found := list(filter(None, judged)):
        yield next((reading for reading in found if not reading.ask), found[0])
        return
    if not answers.label:
        yield from _bare_raters(profile, own, answers)
