"""The key of a table that has a row for each item."""

from itertools import combinations

from . import names
from .profiles import Key, Profile
from .readings import Answers


def row_key(profile: Profile, answers: Answers) -> Key:
    """An id that tells the rows apart, or else their position, which cannot collide."""
    if given := answers.columns("item", profile):
        return given
    ids = [
        c.name
        for c in profile.own
        if c.fill > 0.98
        and not (c.is_text or c.nested or c.is_time)
        and not names.is_person(c.name, names.PERSON | names.MAYBE_PERSON)
        and (
            names.is_id(c.name) or c.name == "_key" or (c.name == "column_1" and c.uniqueness > 0.3)
        )
    ]
    ids.sort(key=lambda name: (name == "column_1", not names.only(name, names.ID, names.ITEM)))
    texts = [c.name for c in profile.own if c.is_text]
    for key in [*((name,) for name in ids), *((*profile.file_key, name) for name in ids)]:
        # A few repeats are for the audit to report, unless they are different items after all.
        is_unique = profile.uniqueness(*key) >= 0.98
        if is_unique and profile.n_keys(*key, *texts) == profile.n_keys(*key):
            return key
    systems = [
        c.name
        for c in profile.own
        if c.fill == 1 and names.only(c.name, names.SYSTEM, names.PERSON_DETAIL)
    ]
    for key in combinations([*ids[:4], *(name for name in systems if name not in ids)], 2):
        if profile.uniqueness(*key) == 1:
            return key
    places = (f"{name}._key" for name in profile.shape.get("explode", ()))
    return (*profile.position, *places)
