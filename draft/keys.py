"""The columns that might say which item a row is about."""

import math
from itertools import combinations

import numpy as np

from . import names
from .columns import Column
from .evidence import constancy
from .profiles import Key, Profile
from .readings import Answers
from .reshapes import series

MAX_PARTS = 9
MAX_EXTRA_PARTS = 3
MIN_ITEM_FILES = 10


def _ids(profile: Profile) -> list[str]:
    own = [c for c in profile.own if c.fill > 0.98 and not (c.is_text or c.nested or c.is_time)]
    own = [c for c in own if not names.is_person(c.name, names.PERSON | names.MAYBE_PERSON)]
    named = [c.name for c in own if names.is_id(c.name) or c.name == "_key"]
    named.sort(key=lambda name: not names.only(name, names.ID, names.ITEM))
    return named + [c.name for c in own if c.name == "column_1" and c.uniqueness > 0.3]


def row_key(profile: Profile, answers: Answers) -> Key:
    """With a row for each item: an id that tells them apart, or else their position."""
    if given := answers.columns("item", profile):
        return given
    ids, texts = _ids(profile), [c.name for c in profile.own if c.is_text]
    for key in [*((name,) for name in ids), *((*profile.file_key, name) for name in ids)]:
        # A few repeats of an id are for the audit to report, unless their texts differ.
        is_unique = profile.uniqueness(*key) >= (0.98 if names.is_id(key[-1]) else 1)
        if is_unique and profile.n_keys(*key, *texts) == profile.n_keys(*key):
            return key
    systems = [c.name for c in profile.own if c.fill == 1 and names.is_system(c.name)]
    for key in combinations(dict.fromkeys([*ids[:4], *systems]), 2):
        if profile.uniqueness(*key) == 1:
            return key
    return (*profile.position, *(f"{name}._key" for name in profile.shape.get("explode", ())))


def rated_texts(profile: Profile, who: str | None) -> list[Column]:
    """The texts that were rated, as against what a rater wrote, or what describes them."""

    ids = [c.name for c in profile.own if who and c.uniqueness < 0.6 and _is_id_of_item((c.name,))]
    ids = [name for name in ids if profile.uniqueness(name, who or "") > 0.9]
    has_systems = any(names.has(c.name, names.SYSTEM) and len(c.values) > 1 for c in profile.own)

    def is_raters_own(text: Column) -> bool:
        # Within an item, what raters write is often theirs alone; what they are shown is shared.
        for name in () if has_systems else ids[:1]:
            sizes = np.bincount(profile.key(name, text.name))
            if np.mean(sizes == 1) > 0.3 and constancy(text.codes, profile.key(name)) < 0.5:
                return True
        is_comment = names.has(text.name, names.PERSON, frozenset({"comment", "answer"}))
        if names.has(names.leaf(text.name), names.REMARK, frozenset({"url", "link"})) or (
            is_comment and text.uniqueness > 0.8
        ):
            return True
        is_as_few = bool(who) and len(text.values) <= len(profile[who].values)
        return is_as_few and constancy(text.codes, profile[who or ""].codes) > 0.98

    own = [c for c in profile.own if c.is_text and c.fill > 0.9]
    # A column that mostly says "none" is one that raters may fill in.
    return [c for c in own if c.counts.max() < 0.3 * c.n_filled and not is_raters_own(c)]


def key_parts(profile: Profile, who: str | None, answers: Answers) -> list[str]:
    """With several rows for an item: the columns that might be part of its key, likeliest first."""

    def may_be_part(column: Column) -> bool:
        name, is_id = column.name, names.is_id(column.name)
        if len(column.values) < 2 or column.fill < 0.8 or column.uniqueness > 0.9:
            return False
        if (
            column.is_time
            or column.nested
            or names.is_person(name, names.PERSON - names.SUBJECT_TOO)
        ):
            return False
        if name.endswith("._key"):
            # A place in a list of ratings is no item; a place in a list of records may be.
            outer = name.removesuffix("._key")
            return "stack" in profile.shape or profile[outer].nested is dict or not column.is_whole
        is_aside = names.has(names.leaf(name), names.TIME, names.REMARK - names.HEADING)
        is_label = names.label_rank(name) <= 2 and not column.is_text
        is_measure = column.numbers is not None and not column.is_whole
        return is_id or not (is_aside or is_label or is_measure)

    # The answers to q1, q2 and q3 are no part of a key.
    runs = series([c for c in profile.own if c.is_discrete and profile.sheet.has_names]).values()
    answered = [
        c.name for run in runs if len(run) > 2 for c in run.values() if not names.is_id(c.name)
    ]
    taken = (who, *answered, *(answers.columns("label", profile) or ()))
    own = [c for c in profile.own if c.name not in taken and may_be_part(c)]
    own.sort(key=lambda c: (not names.is_id(c.name), not c.is_text, -len(c.values)))
    later = [
        c for c in own[MAX_PARTS:] if names.has(c.name, names.SYSTEM, names.QUESTION, names.ID)
    ]
    found = [c.name for c in own[:MAX_PARTS] + later[:MAX_EXTRA_PARTS]]
    found += [name for name in profile.file_key if name != who]
    # Annotators' files are matched by position only if they have nothing better, and are as long.
    has_key = any(names.is_id(c.name) or c.is_text for c in own)
    is_in_step = len({part.n_rows for part in profile.sheet.parts}) == 1 and not has_key
    return (
        [*found, "_row"]
        if profile.is_reshaped or (who in profile.file_key and is_in_step)
        else found
    )


def _is_id_of_item(key: Key) -> bool:
    """An id that says so stays a candidate, as its few repeats may be the release's own fault."""
    return len(key) == 1 and names.is_id(key[0]) and names.only(key[0], names.ID, names.ITEM)


def rating_keys(profile: Profile, who: str, answers: Answers) -> list[Key]:
    """The shortest keys that each annotator rated once, and on which the rated texts depend."""
    parts, contents = key_parts(profile, who, answers), rated_texts(profile, who)
    texts = tuple(c.name for c in contents if c.uniqueness < 0.9)

    def constancy_of_texts(key: Key) -> float:
        return min((constancy(text.codes, profile.key(*key)) for text in contents), default=1)

    def fits(key: Key, least: float) -> bool:
        if (
            math.prod(len(profile[name].values) + 1 for name in (*key, who))
            < least * profile.n_rows / 3
        ):
            return False
        # A handful of files, each with a row for each person, are languages or rounds.
        if set(key) <= set(profile.file_key) and profile.n_keys(*key) < MIN_ITEM_FILES:
            return False
        is_rated_once = profile.uniqueness(*key, who) >= least
        return is_rated_once and profile.uniqueness(*key) < 0.97 and constancy_of_texts(key) >= 0.9

    # A longer key must do far better, or any column could be added to hide repeats.
    found = [key for key in combinations(parts, 1) if fits(key, 0.9)]
    others = [name for name in parts if (name,) not in found]
    wholes = [*((name, *texts) for name in others if names.is_id(name)), texts] if texts[1:] else []
    if found and all(profile[name].is_text for (name,) in found):
        # Two systems may give one text, so ids that tell them apart come first.
        ids = [name for name in others if names.is_id(name) or names.is_system(name)]
        found += [key for key in combinations(ids, 2) if fits(key, 0.97)]
    for keys in (combinations(others, 2), combinations(others[:7], 3), wholes):
        is_settled = any(constancy_of_texts(key) > 0.995 for key in found)
        # A place in a stack is as unique as an id, so the pairs must be tried beside it.
        if not is_settled or all(key[0].endswith("._key") for key in found):
            found += [key for key in keys if fits(key, 0.97)]
    found = found or [key for key in (*combinations(parts, 1), *wholes) if fits(key, 0.7)]
    for measure in (constancy_of_texts, lambda key: profile.uniqueness(*key, who)):
        best = max(map(measure, found), default=0)
        found = [key for key in found if measure(key) >= best - 0.005 or _is_id_of_item(key)]
    return found
