"""Propose the ways in which a sheet might hold several ratings, or several items, on a row."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import duckdb

from ..errors import InputError
from ..loaders.labels.nesting import stacked_columns
from ..manifest.sections import EXPORT_SKIPS, KeyedFile
from ..text import fold
from . import names
from .columns import Column, parsed, plain
from .profiles import Profile

WITHDRAWN = {"discarded", "draft", "rejected", "pending", "cancelled", "survey preview", "spam"}
MAX_EXPLODED = 4
MAX_STACKED_CHARACTERS = 2000


def shaped(profile: Profile, **keys: Any) -> Profile | None:
    """The profile with more keys, and without withdrawn answers. None if the loader refuses."""
    found = Profile(profile.sheet, profile.shape | keys) if keys else profile
    try:
        if not found.n_rows:
            return None
        skip = {
            c.name: sorted(WITHDRAWN.intersection(c.values))
            for c in found.own
            if names.words(c.name)[-1:] == ("status",)
            and 0 < len(WITHDRAWN & {*c.values}) < len(c.values)
        }
        for name, value in EXPORT_SKIPS.get(found.sheet.keys.get("export", ""), {}).items():
            skip |= {
                own: [value]
                for own in [found.find(name)]
                if own and plain(value) in found[own].values
            }
        found = (
            Profile(found.sheet, found.shape | {"skip": found.shape.get("skip", {}) | skip})
            if skip
            else found
        )
        return found if found.n_rows else None
    except (InputError, duckdb.InvalidInputException):
        return None


def series(columns: list[Column]) -> dict[str, dict[str, Column]]:
    """Columns whose names differ in one number or letter, by their pattern and then by that key."""
    found: dict[str, dict[str, Column]] = {}
    for column in columns:
        name = column.name
        for key in re.finditer(r"\d+|(?<![^\W_])[A-Za-z](?![^\W_])|(?<=[a-z])[A-Z]$", name):
            found.setdefault(f"{name[: key.start()]}*{name[key.end() :]}", {})[key[0]] = column
    chosen, taken = {}, set()
    for pattern in sorted(
        found, key=lambda own: (not names.counts(own, names.PERSON), -len(found[own]))
    ):
        if len(found[pattern]) > 1 and taken.isdisjoint(found[pattern].values()):
            chosen[pattern] = found[pattern]
            taken.update(found[pattern].values())
    return {pattern: chosen[pattern] for pattern in found if pattern in chosen}


def alike_columns(columns: list[Column]) -> list[Column]:
    """The largest set of columns that draw on one set of labels."""
    own = [c for c in columns if c.could_be_labels or len(c.values) == 1]
    seeds = {frozenset(c.vocabulary): c for c in own if c.could_be_labels or c.fill < 0.9}
    groups = ([c for c in own if c.shares_scale(seed)] for seed in list(seeds.values())[:30])
    return max(groups, key=len, default=[])


def stack_of(profile: Profile, groups: dict[str, dict[str, Column]]) -> dict[str, Any]:
    """The key `stack` for these series: patterns, if they match just the right columns."""
    table, spec = profile.table(profile.sheet.sample), KeyedFile(path=[""])
    taken, stack = set(map(fold, profile.columns)), {}
    is_exact = all(
        pattern.count("*") == 1
        and all(column.name in table.columns for column in own.values())
        and stacked_columns(table, spec, [pattern]).keys() == own.keys()
        for pattern, own in groups.items()
    )
    keys = max((list(own) for own in groups.values()), key=len)
    for pattern, own in groups.items():
        name = re.sub(r"^[\W_]+|[\W_]+$", "", re.sub(r"[\W_]*\*[\W_]*", "_", pattern)) or "label"
        while fold(name) in taken:
            name += "_"
        taken.add(fold(name))
        if is_exact or set(own) == set(keys):
            stack[name] = pattern if is_exact else [own[key].name for key in keys]
    return stack


def _is_in_a_document(profile: Profile, column: Column) -> bool:
    """Whether it is a path into long cells, which would be parsed again for each stacked path."""
    outer = profile.columns.get(column.name.partition(".")[0])
    is_path = outer is not None and outer is not column and column.name not in profile.sheet.columns
    return bool(is_path and outer and len(outer.cells[0] or "") > MAX_STACKED_CHARACTERS)


def stacks(profile: Profile) -> Iterator[Profile]:
    """Series that run in parallel, such as text_1, label_1, text_2, label_2."""
    own = [c for c in profile.own if c.nested is not dict and not _is_in_a_document(profile, c)]
    groups = series(own)
    sizes = Counter(frozenset(own) for own in groups.values())
    labelled = [own for own in groups.values() if any(c.could_be_labels for c in own.values())]
    if not labelled:
        return
    keys = set(max(labelled, key=lambda own: sizes[frozenset(own)] * len(own)))
    parallel = {
        p: own
        for p, own in groups.items()
        if 2 * len(keys & set(own)) > len(keys) and len(own) <= len(keys) + 1
    }
    if len(parallel) > 1 or profile.sheet.keys.get("export") == "mturk":
        yield from filter(None, [shaped(profile, stack=stack_of(profile, parallel))])


def _is_keyed_by_people(column: Column) -> bool:
    objects = [
        found for cell in column.cells[:500] if isinstance(found := parsed(cell or ""), dict)
    ]
    keys = Counter(plain(key) for own in objects for key in own)
    is_sparse = len(keys) >= 8 and keys.total() < 0.7 * len(keys) * len(objects)
    is_named = names.has(names.leaf(column.name), names.PERSON, frozenset({"annotation", "vote"}))
    is_numbered = all(map(str.isdecimal, keys)) and len(keys) > 2
    has_field_names = any(names.label_rank(key) < 4 or names.is_person(key) for key in keys)
    return names.looks_like_people(list(keys)) or (
        (is_sparse or is_named or is_numbered) and not has_field_names
    )


def _may_hold_rows(column: Column) -> bool:
    """Whether its elements might be ratings or items, rather than one item's set of labels."""
    if column.nested is dict:
        # An object of like records, such as one for each system, is a list with names.
        layouts = {
            frozenset(x) if isinstance(x, dict) else None for own in column.lists[:50] for x in own
        }
        is_of_records = len(layouts) == 1 and None not in layouts and len(column.lists[0]) > 1
        has_several = any(len(own) > 1 for own in column.lists)
        return is_of_records or (has_several and _is_keyed_by_people(column))
    if not (column.nested or column.separator) or names.has(
        names.leaf(column.name), names.SEQUENCE
    ):
        return False
    lists = [own for own in column.lists if own]
    if any(isinstance(value, dict | list) for own in lists for value in own):
        return True
    n_repeating = sum(len(set(map(plain, own))) < len(own) for own in lists)
    return n_repeating > 0.1 * len(lists) or (
        is_people(column) and any(len(own) > 1 for own in lists)
    )


def is_people(column: Column) -> bool:
    return names.is_person(column.name, names.PERSON | names.MAYBE_PERSON)


def explosions(profile: Profile, depth: int = 0) -> Iterator[Profile]:
    """Each list of ratings or of records, with the lists that run in parallel to it."""
    done = profile.shape.get("explode", [])
    own = [c for c in profile.own if c.name not in done and (not done or profile.is_inner(c.name))]
    lists = [c for c in own if c.nested is list or c.separator]
    seeds = sorted(
        filter(_may_hold_rows, own),
        key=lambda c: (not names.has(c.name, names.PERSON, names.LABEL, names.ANSWER), -c.fill),
    )
    seen: set[Column] = set()
    for seed in seeds[:MAX_EXPLODED]:
        if seed in seen:
            continue
        lengths = [len(seed.elements(cell)) for cell in seed.cells]
        parallel = [
            c
            for c in (lists if seed in lists else [seed])
            if c.separator in (None, seed.separator)
            and not c.name.startswith(f"{seed.name}.")
            and all(len(c.elements(cell)) == n for cell, n in zip(c.cells, lengths, strict=True))
        ]
        seen.update(parallel)
        separator = {"list_separator": seed.separator} if seed.separator else {}
        if found := shaped(profile, explode=[*done, *(c.name for c in parallel)], **separator):
            yield found
            if depth < 2:
                yield from explosions(found, depth + 1)
