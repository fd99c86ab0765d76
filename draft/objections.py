"""Reasons to ask, even about the best reading of a table."""

from itertools import combinations

from . import names
from .columns import Column
from .evidence import concord
from .profiles import Key, Profile
from .readings import NOBODY, Ask, Reading, each_row_an_item

MIN_ROWS_IN_STEP = 30


def _are_in_step(reading: Reading) -> bool:
    """Whether two files have the same labels in the same order, however their texts differ."""
    name, parts = reading.labels[0].name, reading.profile.sheet.parts
    labels = [
        part.profile[name]
        for part in parts[:20]
        if name in part.columns and part.n_rows >= MIN_ROWS_IN_STEP
    ]
    # Files that are sorted by their labels, or take turns, are in step by design.
    mixed = [c for c in labels if (c.codes[2:] != c.codes[:-2]).mean() > 0.1]
    return any(one.cells == two.cells for one, two in combinations(mixed, 2))


def _share_items(reading: Reading) -> bool:
    profile, files = reading.profile, reading.profile.file_key
    texts = [column.name for column in profile.own if column.is_text]
    same = texts or [name for name in reading.item if name not in files]
    if not same or profile.n_keys(*same) > 0.7 * profile.n_keys(*same, *files):
        return False
    if texts:
        return "annotators" not in (reading.rated or {})
    if not all(profile[name].is_whole for name in same):
        return True
    # Numbers may merely start again in each file. Then the labels would not agree.
    first_rows = list(profile.rows_by_key(reading.item).values())
    verdicts = Column("", [reading.verdicts[row] for row in first_rows])
    return concord(profile.key(*same)[first_rows], verdicts).best > 0.5


def _which_version(reading: Reading) -> Ask | None:
    """Files may label the same items again, as versions or annotators would."""
    profile = reading.profile
    if not profile.file_key or not set(profile.file_key) <= set(reading.item):
        return None
    are_shared = _share_items(reading)
    if not (are_shared or _are_in_step(reading)):
        return None
    versions: dict[str, Key] = {}
    for file in profile.sheet.files:
        pattern = names.split_of(file)[1]
        versions[pattern] = (*versions.get(pattern, ()), file)
    who = (reading.rated or {}).get("annotator", NOBODY)
    as_people = [("a file for each annotator", {"annotator": profile.file_key[:1]})]
    return Ask(
        "Several files label the same items. How are they to be read?",
        [
            *(as_people if are_shared and not reading.rated else []),
            *((f"only {', '.join(own)}", {"files": own}) for own in versions.values()),
            ("all of them, as separate items", {"annotator": (who,)}),
        ],
    )


def _who_rated(reading: Reading, profiles: list[Profile]) -> Ask | None:
    """Ratings whose annotators are a guess, or nobody, must not pass over a column of people."""
    keys = reading.rated or {}
    is_slots = keys.get("annotator", "").endswith("._key") and "annotator" in reading.doubts
    if not (is_slots or keys.get("anonymous") or "counts" in keys):
        return None
    # Beside ratings that nobody signs, a `user` wrote what was rated.
    people = names.PERSON | names.MAYBE_PERSON if is_slots else names.PERSON - names.SUBJECT_TOO
    unused = {
        c.name: None
        for profile in profiles
        for c in profile.own
        if names.is_person(c.name, people) and c.name not in reading.label_columns
        if not c.nested and 1 < len(c.values) < c.n_filled / 5
    }
    if not unused:
        return None
    as_read = {"annotator": (keys.get("annotator", NOBODY),)}
    return Ask(
        f"The ratings in {reading.labels[0].name} leave a column of people unused. Who rated?",
        [
            *((f"the people in {name}", {"annotator": (name,)}) for name in unused),
            ("the numbered columns" if is_slots else "nobody who is named", as_read),
        ],
    )


def _all_in_doubt(reading: Reading) -> Ask | None:
    """One guess can be checked in the verdict. Two would only prop each other up."""
    if not {"item", "annotator"} <= reading.doubts.keys():
        return None
    who, label = (reading.rated or {})["annotator"], reading.labels[0].name
    return Ask(
        f"Neither the items nor the annotators of {reading.profile.sheet.name} are clear. "
        "How is it to be read?",
        [
            (f"{who} rates {', '.join(reading.item)}", {"annotator": (who,), "item": reading.item}),
            each_row_an_item(label),
        ],
    )


def objection(reading: Reading, profiles: list[Profile]) -> Ask | None:
    """`profiles` are the shapes of its table that were tried."""
    return _which_version(reading) or _who_rated(reading, profiles) or _all_in_doubt(reading)
