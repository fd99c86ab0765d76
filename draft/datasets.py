"""Which of a folder's readings is its dataset, and whether it holds several."""

from pathlib import PurePosixPath

from . import names
from .companions import link
from .evidence import Concord, likeness
from .families import is_predictions, stem
from .profiles import listed
from .readings import Reading

MIN_RIVAL_ITEMS = 50


def is_aside(reading: Reading) -> bool:
    """Whether its path says that it is an example, an output or a leftover."""
    path = PurePosixPath(reading.profile.sheet.name)
    # A study's own ratings are often kept among its results.
    aside = names.ASIDE - ({"result", "results", "output"} if reading.has_annotators else set())
    is_in_results = names.has(str(path.parent), aside)
    is_sample = names.has(
        str(path), frozenset({"sample", "example", "demo", "toy", "pilot", "copy"})
    )
    is_by_models = names.has(path.stem, frozenset({"llm", "gpt", "chatgpt", "automatic"}))
    is_by_models = is_by_models and not names.has(path.stem, frozenset({"human"}))
    return is_by_models or is_in_results or is_sample or is_predictions(str(path))


def _texts(reading: Reading) -> set[str]:
    own = (column for column in reading.profile.own if column.is_text)
    return {"".join(filter(str.isalnum, value[:60]))[:30] for c in own for value in c.values}


def _share_items(main: Reading, other: Reading) -> bool:
    ours, theirs = _texts(main), _texts(other)
    sampled = min(main.profile.sheet.share_sampled, other.profile.sheet.share_sampled)
    if ours and theirs and len(ours & theirs) >= 0.3 * sampled * min(len(ours), len(theirs)):
        return True
    # The same study, with its texts left out and its rows in another order.
    if (
        not (ours and theirs)
        and main.rated
        and (main.n_items, main.n_labels) == (other.n_items, other.n_labels)
    ):
        return True
    if not (found := link(main, other.profile)):
        return False
    return found.is_proven or likeness(*found.paired(main.verdicts, other.verdicts)).is_above_chance


def _likeness(main: Reading, other: Reading) -> Concord | None:
    """How alike their labels are on the same items, if those can be paired."""
    if (found := link(main, other.profile)) and found.is_proven:
        return likeness(*found.paired(main.verdicts, other.verdicts))
    is_in_step = (
        main.profile.n_rows == other.profile.n_rows and "_row" in main.item and _texts(other)
    )
    return likeness(main.verdicts, other.verdicts) if is_in_step else None


def _is_another_task(main: Reading, other: Reading) -> bool:
    """Whether two readings of the same items are rivals, with neither made from the other."""
    ours, theirs = main.labels[0], other.labels[0]
    if other.n_items < 0.5 * main.n_items or other.ask or is_aside(other):
        return False
    is_same_scale = ours.shares_scale(theirs)
    found = _likeness(main, other) if is_same_scale else None
    if main.rated:
        is_as_full = other.rated and other.has_annotators == main.has_annotators
        is_as_full = is_as_full and other.n_labels >= 0.5 * main.n_labels
        # Files named in a series, such as group_1 and group_2, are separate panels.
        is_sibling = (
            stem(main.profile.sheet) == stem(other.profile.sheet)
            and main.profile.sheet.name != other.profile.sheet.name
        )
        is_named_apart = names.label_rank(ours.name) > 2 < names.label_rank(theirs.name) and not (
            main.profile.find(theirs.name) or other.profile.find(ours.name)
        )
        is_unrelated = (
            is_sibling or is_named_apart or not is_same_scale or (found and found.best < 0.2)
        )
        return bool(
            is_as_full
            and is_unrelated
            and (is_named_apart or other.n_questions >= main.n_questions)
        )
    if ours.name != theirs.name and main.profile.find(theirs.name):
        return False
    if ours.vocabulary != theirs.vocabulary:
        return not (
            ours.is_discrete and len(ours.values) == len(theirs.values) and not is_same_scale
        ) and names.label_rank(theirs.name) <= max(names.label_rank(ours.name), 1)
    return bool(found and found.best < 0.9 and other.n_items > 0.9 * main.n_items)


def _merit(reading: Reading) -> tuple[object, ...]:
    return (
        reading.is_strong,
        not is_aside(reading),
        bool(reading.rated) and not reading.ask,
        reading.has_annotators and not reading.ask,
        reading.has_annotators and reading.profile.sheet.has_names,
        not reading.ask
        and min(names.label_rank(reading.labels[0].name), 2) < 2
        and not reading.rated,
        round(reading.n_labels) * reading.n_questions,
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
    joined = first[0].profile.sheet.keys.get("join", [])
    partners = {name for entry in joined for name in listed(entry["path"])}
    others = [group for group in others if partners.isdisjoint(group[0].profile.sheet.files)]

    def is_rival(group: list[Reading]) -> bool:
        reading, size = group[0], max(own.n_items for own in first)
        has_text = any(column.is_text for column in reading.profile.own)
        if is_aside(reading) and not is_aside(first[0]):
            return reading.is_strong and bool(reading.rated) and not first[0].rated
        if first[0].is_said and not reading.is_said and reading.n_items < size:
            return False
        if not reading.is_strong:
            return (has_text or not first[0].is_strong) and reading.n_items >= (
                3 if first[0].is_strong else 0.2
            ) * size
        return reading.n_items >= min(max(MIN_RIVAL_ITEMS, 0.02 * size), 0.5 * size)

    return [first, *filter(is_rival, others)]
