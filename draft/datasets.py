"""Which of a folder's readings is its dataset, and whether it holds several."""

from pathlib import PurePosixPath

from . import names
from .companions import link
from .evidence import likeness
from .families import is_predictions
from .readings import Reading

MIN_RIVAL_ITEMS = 50


def _is_aside(reading: Reading) -> bool:
    """Whether its path says that it is an example, an output or a leftover."""
    path = PurePosixPath(reading.profile.sheet.name)
    is_in_results = names.has(str(path.parent), names.ASIDE) and not reading.has_annotators
    is_sample = names.has(
        str(path), frozenset({"sample", "example", "demo", "toy", "trial", "pilot"})
    )
    return is_in_results or is_sample or is_predictions(str(path))


def _texts(reading: Reading) -> set[str]:
    own = (column for column in reading.profile.own if column.is_text)
    return {"".join(filter(str.isalnum, value[:60]))[:30] for c in own for value in c.values}


def _share_items(main: Reading, other: Reading) -> bool:
    ours, theirs = _texts(main), _texts(other)
    sampled = min(main.profile.sheet.share_sampled, other.profile.sheet.share_sampled)
    if ours and theirs and len(ours & theirs) >= 0.3 * sampled * min(len(ours), len(theirs)):
        return True
    found = link(main, other.profile)
    return bool(found and (found.is_proven or _agree(main, other)))


def _agree(main: Reading, other: Reading) -> bool:
    found = link(main, other.profile)
    return bool(found and likeness(*found.paired(main.verdicts, other.verdicts)).is_above_chance)


def _is_another_task(main: Reading, other: Reading) -> bool:
    """Two files of gold for the same items, with neither made from the other."""
    ours, theirs = main.labels[0], other.labels[0]
    is_as_large = other.n_items >= 0.5 * main.n_items
    if main.rated and not other.rated or not is_as_large:
        return False
    if main.rated:
        is_as_full = (
            other.has_annotators == main.has_annotators and other.n_labels >= 0.5 * main.n_labels
        )
        return (
            is_as_full
            and other.concord.is_above_chance
            and len(ours.vocabulary) != len(theirs.vocabulary)
            and not ours.shares_scale(theirs)
        )
    return (
        ours.vocabulary != theirs.vocabulary
        and not main.profile.find(theirs.name)
        or (ours.name == theirs.name and ours.vocabulary != theirs.vocabulary)
    )


def _merit(reading: Reading) -> tuple[object, ...]:
    return (
        reading.is_strong,
        not _is_aside(reading),
        bool(reading.rated) and not reading.ask,
        reading.has_annotators and not reading.ask,
        not reading.ask
        and min(names.label_rank(reading.labels[0].name), 2) < 2
        and not reading.rated,
        round(reading.n_labels) * len(reading.labels),
        reading.profile.sheet.has_splits,
        len(reading.profile.own),
    )


def datasets(readings: list[Reading]) -> list[list[Reading]]:
    """The readings that are about separate items, each with the lesser ones about the same."""
    groups: list[list[Reading]] = []
    for reading in sorted(readings, key=_merit, reverse=True):
        for group in groups:
            if _share_items(group[0], reading) and (
                not reading.is_strong or not _is_another_task(group[0], reading)
            ):
                group.append(reading)
                break
        else:
            groups.append([reading])
    first, *others = groups

    def is_rival(group: list[Reading]) -> bool:
        reading, size = group[0], max(own.n_items for own in first)
        has_text = any(column.is_text for column in reading.profile.own)
        if _is_aside(reading) and not _is_aside(first[0]):
            return reading.is_strong and bool(reading.rated) and not first[0].rated
        if not reading.is_strong:
            return (has_text or not first[0].is_strong) and reading.n_items >= (
                3 if first[0].is_strong else 0.2
            ) * size
        return reading.n_items >= min(max(MIN_RIVAL_ITEMS, 0.02 * size), 0.5 * size)

    return [first, *filter(is_rival, others)]
