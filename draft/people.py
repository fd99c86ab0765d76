"""The columns that might say who gave each rating."""

from collections.abc import Iterator
from typing import NamedTuple

from ..manifest.sections import EXPORT_DEFAULTS
from . import names
from .columns import Column
from .profiles import Profile

NOT_PEOPLE = names.SYSTEM | names.SLICE | names.QUESTION | names.KIND | names.BY_PRODUCT
MAX_PLAIN_COLUMNS = 4


class Person(NamedTuple):
    column: str
    is_named: bool
    """Whether its name, or its values, say that it holds people."""
    needs_confirming: bool = False
    """It is only one of several ids that might."""


def _keys_of_elements(profile: Profile, column: Column, has_other: bool) -> Iterator[Person]:
    """An object's keys may be annotators. So may the slots of a row that names nobody else."""
    is_object = "explode" in profile.shape and column.values[:2] != ["1", "2"]
    is_slot = "stack" in profile.shape and not has_other and names.are_counted_off(column.values)
    # The numbers of stance_turn_1 and stance_turn_2 count turns.
    is_slot = is_slot and not names.counts(names.leaf(column.name), names.PART)
    if (is_object or is_slot) and not names.looks_like_systems(column.values):
        is_named = names.looks_like_people(column.values) or names.has(column.name, names.PERSON)
        yield Person(column.name, is_named)


def _files(profile: Profile) -> Iterator[Person]:
    """Files are people unless their names differ by a split, a model or a version."""
    for made in profile.file_key:
        files = profile[made].values
        words = [set(names.words(file)) for file in files]
        differing = set.union(*words) - set.intersection(*words)
        # "ratings" beside "ratings_clean" is a version, whatever else their names say.
        if set.intersection(*words) in words:
            continue
        if all(names.has(file, names.PERSON, frozenset({"user", "subject"})) for file in files):
            yield Person(made, is_named=True)
        elif not any(names.has(w, NOT_PEOPLE, names.VERSION, names.GOLD) for w in differing):
            is_versioned = any(names.has(file, names.SYSTEM, frozenset({"v"})) for file in files)
            if not is_versioned and "explode" not in profile.shape:
                yield Person(made, is_named=False)


def people(profile: Profile) -> Iterator[Person]:
    """The likeliest first."""
    if tool := profile.sheet.keys.get("export"):
        name = EXPORT_DEFAULTS[tool].get("annotator", "annotations.annotator")
        if name in profile.columns and (len(profile[name].values) > 1 or not profile.file_key):
            yield Person(name, is_named=True)
        else:
            # Each annotator is user 1 of their own copy of the tool.
            yield from (Person(made, is_named=True) for made in profile.file_key[:1])
        return
    own = [c for c in profile.own if c.fill > 0.5 and len(c.values) > 1]
    own = [c for c in own if not (c.is_text or c.is_time or c.nested or c.separator)]
    named = [c for c in own if names.is_person(c.name) and not c.name.endswith("._key")]
    # Inside a list, the rating's own author comes before the author of what is rated.
    named.sort(key=lambda c: (not profile.is_inner(c.name), names.has(c.name, names.SUBJECT_TOO)))
    yield from (Person(column.name, is_named=True) for column in named[:2])
    texts = [column.name for column in profile.own if column.is_text and column.fill > 0.9]
    are_texts_repeated = bool(texts) and min(map(profile.uniqueness, texts)) < 0.4
    # Beside a tweet's own id, `user_id` is its author.
    unique = (
        column.name for column in own if column.uniqueness > 0.98 and names.is_id(column.name)
    )
    has_row_for_each_item = any(names.has(name, names.ITEM) for name in unique)
    for column in (c for c in own if c not in named and c.uniqueness <= 0.6):
        name = column.name
        is_likely = len(own) <= MAX_PLAIN_COLUMNS or names.looks_like_people(column.values)
        is_said_otherwise = names.has(names.leaf(name), NOT_PEOPLE, names.ITEM)
        if name.endswith("._key"):
            yield from _keys_of_elements(profile, column, has_other=bool(named))
        elif has_row_for_each_item and not profile.is_inner(name):
            continue
        elif names.is_person(name, names.MAYBE_PERSON):
            yield Person(name, is_named=profile.is_inner(name) or names.has(name, names.ID))
        elif (
            are_texts_repeated
            and names.is_id(name)
            and not names.has(name, names.SYSTEM, names.ITEM)
        ):
            yield Person(name, False, needs_confirming=not names.looks_like_people(column.values))
        elif is_likely and names.label_rank(name) > 2 and not is_said_otherwise:
            yield Person(name, is_named=False)
    yield from _files(profile)
